//! When a file that is not there may still be there for others.

use camino::{Utf8Path, Utf8PathBuf};

use crate::project::spelling::Style;
use crate::project::{Lookup, Resolution, absence, paths};

/// The resolution of a path that is in none of `bases`. It is expected where most of it exists.
pub fn resolution(at: &Lookup, written: &str, bases: &[Style]) -> Resolution {
    let project = &at.document.place.project;
    let mut steps = Utf8Path::new(written).iter().skip_while(|it| *it == ".." || *it == ".");
    let is_uncommitted = steps.next().is_some_and(|it| {
        (it.contains("bmad") || [".claude", "memory", "node_modules"].contains(&it))
            && !at.snapshot.is_folder(&project.join(it))
    });
    if is_uncommitted || !paths::join(at.document.folder(), written).starts_with(project) {
        return Resolution::Unknown;
    }
    let decoded = paths::percent_decoded(written);
    let places = bases.iter().map(|style| match style {
        Style::From(base) => paths::join(base, &*decoded),
        _ => paths::join(at.document.folder(), &*decoded),
    });
    let missing_steps = |path: &Utf8PathBuf| {
        absence::outermost(at.snapshot, path)
            .map_or(0, |it| path.as_str().len() - it.as_str().len())
    };
    Resolution::Missing {
        expected: places.filter(|it| it.starts_with(project)).min_by_key(missing_steps),
    }
}
