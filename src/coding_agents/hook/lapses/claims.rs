//! The failed claims of the stories that a turn took to review or done.

use std::collections::BTreeSet;

use camino::Utf8PathBuf;

use super::{Interval, Lapse, Sprints, is_touched};
use crate::check::CLAIMS_RULE;
use crate::language::Status;
use crate::project::git::Repository;
use crate::project::{paths, settings};
use crate::sprint::model::Story;
use crate::sprint::verify::{self, CheckName, Verdict, Verification};

pub(super) fn find(interval: &Interval, sprints: &Sprints) -> Vec<Lapse> {
    let settings = settings::governing(interval.now, interval.project);
    if settings.rules.get(CLAIMS_RULE).is_some_and(|level| level == "off") {
        return Vec::new();
    }
    // `pair` keeps the order of the new sprint.
    let is_handed_in = |&(old, new): &(Option<&Story>, Option<&Story>)| {
        let [was, is] = [old, new].map(|story| story.and_then(Story::path));
        // A second build hands in a spec of its own, beside the first.
        let is_rebuilt = was.is_some_and(|was| {
            is.is_some_and(|it| it != was && !interval.then.is_file(it))
                && interval.now.is_file(was)
        });
        claim(new) > claim(old) || is_rebuilt && claim(new).is_some()
    };
    let pairs = sprints.pairs().into_iter().enumerate();
    let wanted: Vec<_> = pairs.filter(|(_, it)| is_handed_in(it)).map(|(index, _)| index).collect();
    let mut stories = verify::stories(interval.now, sprints.new_store, &sprints.new, &wanted);
    stories.retain(Verification::has_failed);
    if stories.is_empty() {
        return Vec::new();
    }
    let left_over = left_over(interval).unwrap_or_default();
    let lapse = |mut story: Verification| {
        excuse(interval, &mut story, &left_over);
        story.file = story.path.as_ref().map(|path| interval.shown(path));
        let text = verify::text::failures(&story);
        let mut lines = text.lines();
        let first = format!("- {}", lines.next()?);
        let lines = [first].into_iter().chain(lines.map(|line| format!("  {line}"))).collect();
        let files = story.path.into_iter().chain(sprints.new_store.path.clone()).collect();
        Some(Lapse { files, lines, wordings: Vec::new() })
    };
    stories.into_iter().filter_map(lapse).collect()
}

/// The furthest that the tracker or its file says that it is, if that is review or done.
fn claim(story: Option<&Story>) -> Option<Status> {
    let statuses = [story?.status, story?.drift].into_iter().flatten();
    statuses.filter(|it| matches!(it, Status::Review | Status::Done)).max()
}

/// The uncommitted changes that are older than the conversation.
fn left_over(interval: &Interval) -> Option<BTreeSet<Utf8PathBuf>> {
    let repository = Repository::containing(interval.project).ok()?;
    let staged = repository.staged_since("HEAD").unwrap_or_default().into_iter().map(|it| it.name);
    let dirty = repository.unstaged().ok()?.into_iter().chain(staged);
    let paths = dirty.map(|name| repository.path(&name));
    Some(paths.filter(|path| !is_touched(path, interval.opened)).collect())
}

/// The File List need not name what may be someone else's work.
fn excuse(interval: &Interval, story: &mut Verification, left_over: &BTreeSet<Utf8PathBuf>) {
    let project = paths::real_path(interval.project).unwrap_or_else(|| interval.project.into());
    let lists = story.checks.iter_mut().filter(|it| it.name == CheckName::ChangedFilesListed);
    for check in lists.filter(|it| it.verdict == Verdict::Failed) {
        check.items.retain(|item| !left_over.contains(&paths::join(&project, &item.text)));
        let lacking = verify::counted(check.items.len(), "changed file");
        check.message = format!("the File List lacks {lacking}");
        if check.items.is_empty() {
            check.verdict = Verdict::CannotTell;
        }
    }
}
