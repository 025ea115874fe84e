use crate::project::{Candidate, Lookup, Reference, ReferenceKind, Resolution};
use crate::sprint::facts::kinds::Slug;
use crate::sprint::facts::record::Record;
use crate::sprint::model::Target;
use crate::sprint::read::tickets::Tree;

impl ReferenceKind for Slug {
    fn resolve(&self, at: &Lookup, reference: &Reference) -> Resolution {
        let Some((tree, _)) = Tree::around(at.snapshot, at.document) else {
            return Resolution::Unknown;
        };
        let envelope =
            tree.listed(at.written(reference)).and_then(|it| tree.groups[it].envelope.as_ref());
        envelope.map_or(Resolution::MISSING, Record::resolution)
    }

    /// The folders that no other table lists.
    fn candidates(&self, at: &Lookup, reference: &Reference) -> Vec<Candidate> {
        let Some((tree, _)) = Tree::around(at.snapshot, at.document) else { return Vec::new() };
        let groups = tree.groups[..tree.top()].iter().enumerate();
        let free =
            groups.filter(|(_, it)| it.listing.is_none() || it.slug == at.written(reference));
        let with_folder = free.filter(|(_, it)| it.container.is_some());
        with_folder
            .map(|(place, it)| tree.candidate(at.snapshot, &it.slug, Target::Epic(place)))
            .collect()
    }

    fn explain(&self, at: &Lookup, reference: &Reference) -> Option<String> {
        let (tree, _) = Tree::around(at.snapshot, at.document)?;
        Some(tree.hover(at.snapshot, Target::Epic(tree.listed(at.written(reference))?)))
    }
}
