use crate::project::{Candidate, Lookup, Reference, ReferenceKind, Resolution};
use crate::sprint::facts::kinds::Declared;
use crate::sprint::facts::record::Record;
use crate::sprint::model::Target;
use crate::sprint::read::tickets::Tree;

impl ReferenceKind for Declared {
    fn resolve(&self, at: &Lookup, reference: &Reference) -> Resolution {
        let Some((tree, _)) = Tree::around(at.snapshot, at.document) else {
            return Resolution::Unknown;
        };
        let listing =
            tree.listed(at.written(reference)).and_then(|it| tree.groups[it].listing.as_ref());
        listing.map_or(Resolution::MISSING, Record::resolution)
    }

    fn candidates(&self, at: &Lookup, reference: &Reference) -> Vec<Candidate> {
        let Some((tree, _)) = Tree::around(at.snapshot, at.document) else { return Vec::new() };
        let is_quoted = at.document.text()[..reference.span.start].ends_with(['"', '\'']);
        let listed = tree.groups.iter().enumerate().filter_map(|(place, group)| {
            let text = match group.id()? {
                _ if is_quoted => group.slug.clone(),
                id if id.parse::<u64>().is_ok() => id.to_owned(),
                id => format!("\"{id}\""),
            };
            Some(tree.candidate(at.snapshot, text, Target::Epic(place)))
        });
        listed.collect()
    }

    fn explain(&self, at: &Lookup, reference: &Reference) -> Option<String> {
        let (tree, _) = Tree::around(at.snapshot, at.document)?;
        Some(tree.hover(at.snapshot, Target::Epic(tree.listed(at.written(reference))?)))
    }
}
