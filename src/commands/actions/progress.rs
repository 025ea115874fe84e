//! A tracker's progress in one line.

use camino::Utf8Path;

use crate::project::{Snapshot, paths};
use crate::sprint;
use crate::sprint::{Artifact, kind_of};

/// `None` for any other file than a tracker with stories.
pub fn progress(snapshot: &Snapshot, path: &Utf8Path) -> Option<String> {
    let document = snapshot.document(path).filter(|it| kind_of(it) == Some(Artifact::Tracker))?;
    let report = sprint::status(snapshot, path, Default::default()).ok()?;
    if report.tracker? != paths::relative(path, &document.place.project) {
        return None;
    }
    let next = report.next.map(|it| format!(" · next: {} {}", it.id, it.title)).unwrap_or_default();
    Some(format!("{} of {} stories done{}", report.done, report.total, next.trim_end()))
}
