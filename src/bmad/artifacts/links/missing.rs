//! When a file that is not there may still be there for others.

use camino::Utf8Path;

use crate::project::{Lookup, paths};

/// Whether `written` leads outside the project, or into an install that is not committed.
pub fn is_out_of_sight(at: &Lookup, written: &str) -> bool {
    let project = &at.document.place.project;
    let mut steps = Utf8Path::new(written).iter().skip_while(|it| *it == ".." || *it == ".");
    let is_uncommitted = steps.next().is_some_and(|it| {
        (it.contains("bmad") || it == ".claude" || it == "node_modules")
            && !at.snapshot.is_folder(&project.join(it))
    });
    is_uncommitted || !paths::join(at.document.folder(), written).starts_with(project)
}
