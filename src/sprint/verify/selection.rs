//! Which stories to verify.

use anyhow::Result;

use crate::language::Status;
use crate::project::Snapshot;
use crate::sprint::model::{Sprint, Story};
use crate::sprint::report::changes;
use crate::sprint::store::Store;

fn those(sprint: &Sprint, is_wanted: impl Fn(&Story) -> bool) -> Vec<usize> {
    (0..sprint.stories.len()).filter(|&index| is_wanted(&sprint.stories[index])).collect()
}

/// Those in review, and those that were finished since the last commit.
pub fn current(snapshot: &Snapshot, store: &Store, sprint: &Sprint) -> Vec<usize> {
    let mut wanted = handed_in_since(snapshot, store, sprint, "HEAD").unwrap_or_default();
    wanted.extend(those(sprint, |story| story.is_claimed() && story.status != Some(Status::Done)));
    wanted.sort_unstable();
    wanted.dedup();
    wanted
}

pub fn claimed(sprint: &Sprint) -> Vec<usize> {
    those(sprint, Story::is_claimed)
}

/// Those that went to review or to done since `HEAD` parted from `revision`.
pub fn handed_in_since(
    snapshot: &Snapshot,
    store: &Store,
    sprint: &Sprint,
    revision: &str,
) -> Result<Vec<usize>> {
    let before = changes::earlier(snapshot, store, revision)?;
    let moved = changes::pair(&before, sprint).into_iter().filter_map(|(old, new)| {
        let is_same = |old: &Story| old.is_claimed() && old.status >= new.and_then(|it| it.status);
        new.filter(|new| new.is_claimed() && !old.is_some_and(is_same))
    });
    let moved: Vec<_> = moved.collect();
    Ok(those(sprint, |story| moved.iter().any(|it| std::ptr::eq(*it, story))))
}
