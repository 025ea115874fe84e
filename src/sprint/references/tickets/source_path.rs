use crate::project::spelling::Style;
use crate::project::{Candidate, Lookup, Reference, ReferenceKind, Resolution};
use crate::sprint::facts::kinds::SourcePath;
use crate::sprint::read::tickets::{Container, output_folder};

fn bases(at: &Lookup) -> Vec<Style> {
    let place = &at.document.place;
    let top = Container::at(at.snapshot, &place.root).map(|it| it.top.clone());
    let output = output_folder(at.snapshot, &place.project);
    let folders =
        [place.project.clone()].into_iter().chain(top).chain([place.root.clone(), output]);
    folders.map(Style::From).chain([Style::FromFile]).collect()
}

impl ReferenceKind for SourcePath {
    fn resolve(&self, at: &Lookup, reference: &Reference) -> Resolution {
        at.resolve_path(reference.span, &bases(at))
    }

    fn candidates(&self, at: &Lookup, reference: &Reference) -> Vec<Candidate> {
        at.path_candidates(at.written(reference), &bases(at)[..2])
    }
}
