//! What the agent is told. It is brief, since it stays in the model's context.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use camino::{Utf8Path, Utf8PathBuf};

use super::lapses::Lapse;
use crate::check::findings::Finding;
use crate::project::Snapshot;
use crate::sprint;
use crate::sprint::Status;
use crate::sprint::report::{Report, StoryRow};
use crate::write;

const MAX_ITEMS: usize = 10;
const MAX_RELATED: usize = 3;
const MAX_UNDER_WAY: usize = 5;
const MAX_LINE_BYTES: usize = 500;
/// For all items. With the lines around them, that is under the smallest limit of any agent:
/// 10 KB, or 2,500 tokens. An agent cuts a longer text, or gives the model a file's name for it.
const MAX_LIST_BYTES: usize = 5000;

pub fn after_edit(projects: &[Utf8PathBuf], caused: &[Finding], moved: &[Lapse]) -> Option<String> {
    let of_faults = format!("Callsheet: this edit caused {}.", counted(caused));
    let lines = both(("Callsheet: this edit moved a story's goal.", moved), (&of_faults, caused))?;
    Some(joined(&[lines, interrupted_writes(projects)].concat()))
}

pub fn before_stop(projects: &[Utf8PathBuf], left: &[Finding], lapses: &[Lapse]) -> Option<String> {
    let of_faults = format!("Callsheet: this turn leaves {} in the BMad documents.", counted(left));
    let lines = both(("Callsheet: look at this before you stop.", lapses), (&of_faults, left))?;
    let advice = "Mend what you caused, or tell the user why it stays. This is said only once.";
    Some(joined(&[lines, interrupted_writes(projects), vec![advice.into()]].concat()))
}

/// Each list that is not empty, under its headline.
fn both(lapses: (&str, &[Lapse]), findings: (&str, &[Finding])) -> Option<Vec<String>> {
    let mut lines = Vec::new();
    if let (headline, lapses @ [_, ..]) = lapses {
        let items = lapses.iter().map(|lapse| lapse.lines.clone()).collect();
        lines.push(headline.to_owned());
        lines.extend(listed(
            items,
            MAX_LIST_BYTES * 3 / 4,
            "`callsheet verify` or `git diff` shows",
        ));
    }
    if let (headline, findings @ [_, ..]) = findings {
        let mut gravest: Vec<_> = findings.iter().collect();
        gravest.sort_by_key(|it| Reverse(it.diagnostic.severity));
        let room = MAX_LIST_BYTES.saturating_sub(joined(&lines).len());
        lines.push(headline.to_owned());
        let items = gravest.into_iter().map(lines_of).collect();
        lines.extend(listed(items, room, "`callsheet check` lists"));
    }
    (!lines.is_empty()).then_some(lines)
}

/// The hook writes nothing, so it can only tell of them.
pub fn interrupted_writes(folders: &[Utf8PathBuf]) -> Vec<String> {
    let notices: BTreeSet<_> = folders.iter().flat_map(|folder| write::pending(folder)).collect();
    notices.iter().take(2).map(|notice| format!("Callsheet: {notice} Tell the user.")).collect()
}

/// The sprint in a few lines, if the project has one.
pub fn sprint(snapshot: &Snapshot, project: &Utf8Path) -> Vec<String> {
    let Ok(Report { done, total, epics, next, .. }) =
        sprint::status(snapshot, project, Default::default())
    else {
        return Vec::new();
    };
    let mut lines = vec![format!("Callsheet: {done} of {total} stories are done.")];
    let stories = epics.iter().flat_map(|epic| &epic.stories);
    let is_under_way =
        |it: &&StoryRow| matches!(it.meaning, Some(Status::InProgress | Status::Review));
    let named = |it: &StoryRow| format!("{} {} ({})", it.id, it.title, it.status);
    let under_way: Vec<_> = stories.filter(is_under_way).map(named).collect();
    if under_way.len() > 1 {
        lines.push("Under way:".to_owned());
        lines.extend(under_way.iter().take(MAX_UNDER_WAY).map(|story| format!("- {story}")));
        if let more @ 1.. = under_way.len().saturating_sub(MAX_UNDER_WAY) {
            lines.push(format!("- and {more} more, which `callsheet sprint status` lists"));
        }
    }
    if let Some(next) = &next {
        lines.push(format!("Next: {}.", named(next)));
        lines.push(
            "The `story_context` tool, or `callsheet context ID`, gives what a story needs.".into(),
        );
    }
    lines
}

fn counted(findings: &[Finding]) -> String {
    match findings.len() {
        1 => "1 new fault".to_owned(),
        count => format!("{count} new faults"),
    }
}

/// As many items as fit in `room` bytes, or the start of the first. `rest` says where the others are.
fn listed(items: Vec<Vec<String>>, room: usize, rest: &str) -> Vec<String> {
    let (mut lines, mut shown) = (Vec::new(), 0);
    for item in items.iter().take(MAX_ITEMS) {
        let fits = |count: &usize| joined(&lines).len() + joined(&item[..*count]).len() < room;
        let count = (1..=item.len()).take_while(fits).count();
        if count == item.len() || shown == 0 {
            lines.extend_from_slice(&item[..count]);
        }
        if count < item.len() {
            break;
        }
        shown += 1;
    }
    if let more @ 1.. = items.len() - shown {
        lines.push(format!("- and {more} more, which {rest}"));
    }
    lines
}

fn lines_of(Finding { region, diagnostic, related, .. }: &Finding) -> Vec<String> {
    let (severity, rule) = (diagnostic.severity.name(), diagnostic.rule.name);
    let (path, line, message) = (&region.path, region.start.line, &diagnostic.message);
    let mut lines = vec![format!("- {path}:{line}: {severity}: {message} [{rule}]")];
    let places = related.iter().take(MAX_RELATED);
    lines.extend(places.map(|(at, note)| format!("  {}:{}: {note}", at.path, at.start.line)));
    if related.len() > MAX_RELATED {
        lines.push(format!("  and {} more places", related.len() - MAX_RELATED));
    }
    let fixes: Vec<_> = diagnostic.fixes.iter().take(2).map(|it| it.title.as_str()).collect();
    if !fixes.is_empty() {
        lines.push(format!("  Fix: {}", fixes.join(", or: ")));
    }
    lines
}

/// A document's own words, quoted in a message, must not pass for further lines of ours.
pub fn joined(lines: &[String]) -> String {
    let one_line = |text: &String| {
        let kept = &text[..text.floor_char_boundary(MAX_LINE_BYTES)];
        let cut = if kept.len() < text.len() { "…" } else { "" };
        kept.replace(char::is_control, " ") + cut
    };
    lines.iter().map(one_line).collect::<Vec<_>>().join("\n")
}
