//! Criteria that changed once their story had begun, and frozen text once it was approved.

use camino::Utf8Path;

use super::{Interval, Lapse, Sprints};
use crate::language::Status;
use crate::sprint::goal::{self, Moved, Part};
use crate::sprint::model::Story;
use crate::syntax::lines::LineIndex;

/// How much of the words before the difference is quoted.
const LEAD: usize = 80;

pub(super) fn find(interval: &Interval, sprints: &Sprints) -> Vec<Lapse> {
    let pairs = sprints.pairs();
    let pairs: Vec<_> = pairs.into_iter().filter_map(|(old, new)| old.zip(new)).collect();
    let is_renumbered = pairs.iter().any(|(old, new)| old.id != new.id);
    let mut lapses = Vec::new();
    for (old, new) in pairs {
        let Some((old_path, file)) = old.path().zip(new.file.as_ref()) else { continue };
        let (path, text) = (&file.document.path, file.document.text());
        // A spec that takes over from a story file is another text.
        let is_same_file = path == old_path || !interval.now.is_file(old_path);
        if !is_same_file || own_status(old).is_none_or(|it| it < Status::Ready) {
            continue;
        }
        let has_begun = |story: &Story| {
            [story.status, own_status(story)].iter().flatten().any(|it| !it.is_unbegun())
        };
        for moved in in_file(interval, old_path, path) {
            let [was, is] = [&moved.old, &moved.new].map(|it| it.replace(char::is_numeric, ""));
            let what = match moved.part {
                _ if is_renumbered && was == is => continue,
                Part::Criteria if !has_begun(old) && !has_begun(new) => continue,
                Part::Criteria => format!("story {} has begun, and its criteria changed", new.id),
                Part::Frozen => "text changed that is frozen since its approval".to_owned(),
            };
            let line = LineIndex::new(text).line_of(moved.span.start) + 1;
            let remedy = "undo that, unless the user asked for it";
            let mut lines = vec![format!("- {}:{line}: {what}; {remedy}", interval.shown(path))];
            lines.extend(quoted(&moved));
            let wordings = [moved.old, moved.new].into_iter().filter(|it| !it.is_empty());
            let wordings = wordings.map(|words| format!("{path} {words}")).collect();
            lapses.push(Lapse { files: vec![path.clone()], lines, wordings });
        }
    }
    lapses
}

pub(super) fn in_file(interval: &Interval, old: &Utf8Path, new: &Utf8Path) -> Vec<Moved> {
    match (interval.then.source(old), interval.now.source(new)) {
        (Ok(old), Ok(new)) => goal::moved(&old.text, &new.text),
        _ => Vec::new(),
    }
}

/// A draft is still being written, whatever the tracker says.
fn own_status(story: &Story) -> Option<Status> {
    story.file.as_ref().and_then(|file| file.status()).or(story.status)
}

fn quoted(Moved { old, new, .. }: &Moved) -> [String; 2] {
    let shared = old.bytes().zip(new.bytes()).take_while(|(old, new)| old == new).count();
    let start = old.floor_char_boundary(shared.saturating_sub(LEAD));
    [("was", old), ("now", new)].map(|(label, words)| match start {
        _ if words.is_empty() => format!("  {label}: (nothing)"),
        0 => format!("  {label}: {words}"),
        _ => format!("  {label}: …{}", &words[start..]),
    })
}
