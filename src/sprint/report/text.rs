//! The daily view: what is being worked on, the open epics, what needs a look, and what is next.

use super::changes::{Change, ChangeKind};
use super::{EpicRow, Queued, Report, StoryRow};
use crate::language::{Status, prose};

const BAR_WIDTH: usize = 20;
/// Of each list, unless all is asked for.
const MAX_LINES: usize = 8;
/// Fewer finished epics take no more room each on its own line.
const FEWEST_FOLDED: usize = 3;

/// `all` lists finished epics too, and cuts no list short.
pub fn render(report: &Report, all: bool) -> String {
    let source = report.tracker.as_deref().unwrap_or("the story files; there is no tracker");
    let built =
        if report.built > 0 { format!(" and {} more built", report.built) } else { String::new() };
    let mut page = Page {
        blocks: vec![format!(
            "{} of {} stories done{built}, by {source}",
            report.done, report.total
        )],
        all,
    };
    if let Some(changes) = &report.changes {
        page.changes(changes);
    }
    let (in_review, in_progress): (Vec<_>, Vec<_>) =
        report.in_progress.iter().partition(|it| it.story.meaning == Some(Status::Review));
    page.list("In progress", in_progress.into_iter().map(queued));
    page.list("In review", in_review.into_iter().map(queued));
    page.list("Blocked", report.blocked.iter().map(queued));
    page.list("Ready to start", report.ready_to_start.iter().map(queued));
    page.list("Ready to refine", report.ready_to_refine.iter().map(queued));
    page.block(epics(&report.epics, all));
    page.open_work(report);
    page.doubts(report);
    page.block(next(report));
    page.blocks.join("\n\n") + "\n"
}

struct Page {
    blocks: Vec<String>,
    all: bool,
}

impl Page {
    /// A document's own line breaks must not pass for ours.
    fn block(&mut self, lines: impl IntoIterator<Item = String>) {
        let lines: Vec<_> = lines
            .into_iter()
            .map(|it| it.replace(char::is_control, " ").trim_end().to_owned())
            .collect();
        self.blocks.extend((!lines.is_empty()).then(|| lines.join("\n")));
    }

    fn list(&mut self, heading: &str, lines: impl Iterator<Item = String>) {
        self.list_of(heading, lines, if self.all { usize::MAX } else { MAX_LINES });
    }

    fn list_of(&mut self, heading: &str, lines: impl Iterator<Item = String>, most: usize) {
        let mut lines: Vec<_> = lines.map(|line| format!("  {line}")).collect();
        if lines.len() - lines.len().min(1) > most {
            let more = lines.drain(most..).count();
            lines.push(format!("  and {more} more, which `--all` lists"));
        }
        if !lines.is_empty() {
            self.block([format!("{heading}:")].into_iter().chain(lines));
        }
    }

    fn changes(&mut self, changes: &[Change]) {
        let line = |change: &Change| {
            let was = change
                .old_id
                .iter()
                .filter(|old| **old != change.id)
                .map(|old| format!("was {old}"));
            let mut statuses: Vec<_> =
                [&change.old_status, &change.status].into_iter().flatten().cloned().collect();
            statuses.dedup();
            format!(
                "{} {} ({})",
                change.id,
                change.title,
                was.chain([statuses.join(" → ")]).collect::<Vec<_>>().join("; ")
            )
        };
        for (heading, kind) in [
            ("Moved", ChangeKind::Moved),
            ("Appeared", ChangeKind::Appeared),
            ("Vanished", ChangeKind::Vanished),
        ] {
            self.list_of(
                heading,
                changes.iter().filter(|it| it.kind == kind).map(line),
                usize::MAX,
            );
        }
        if changes.iter().all(|change| change.kind != ChangeKind::Vanished) {
            let said = if changes.is_empty() {
                "No story has moved, appeared or vanished."
            } else {
                "No story has vanished."
            };
            self.block([said.to_owned()]);
        }
    }

    fn open_work(&mut self, report: &Report) {
        let done = report.specs.iter().filter(|it| it.meaning == Some(Status::Done)).count();
        let mut lines = Vec::from_iter(
            (!report.specs.is_empty())
                .then(|| format!("Specs with no key: {done} of {} done", report.specs.len())),
        );
        for (name, items) in
            [("Deferred work", &report.deferred_work), ("Action items", &report.action_items)]
        {
            lines.extend(
                items
                    .first()
                    .map(|first| format!("{name}: {} open, in {}", items.len(), first.path)),
            );
            lines.extend(
                items
                    .iter()
                    .filter(|_| self.all)
                    .map(|it| format!("  line {}: {}", it.line, it.summary)),
            );
        }
        self.block(lines);
    }

    fn doubts(&mut self, report: &Report) {
        let drift = report.drift.iter().map(|it| {
            format!("{} is {} in the tracker and {} in {}", it.id, it.tracker, it.story, it.file)
        });
        self.list("Drift", drift);
        self.list("Status to correct", report.contradictions.iter().map(queued));
        let (keys, others) = report.unread.split_at(report.unread_keys);
        self.list("Not read", others.iter().cloned());

        let shown =
            |items: &[String]| if self.all { items.join(", ") } else { prose::listed(items) };
        let unknown = report.stories().chain(&report.specs).filter(|it| it.meaning.is_none());
        let unknown: Vec<_> =
            unknown.map(|story| format!("{} ({})", story.id, story.status)).collect();
        let stale = if report.has_sprint_script { &report.stale_keys[..] } else { &[] };
        let lines = [
            ("Not in the tracker", &report.untracked[..], "`callsheet sprint sync` adds them."),
            ("Not read as epics or stories", keys, "A story's key starts like `2-1-`."),
            ("Status not understood", &unknown, "Declare it under `[statuses]` in callsheet.toml."),
            (
                "Keys that BMad's sprint planning would reset",
                stale,
                "Turn on the rule `stale-key` for the fixes.",
            ),
        ];
        let lines = lines.into_iter().filter(|(_, items, _)| !items.is_empty());
        let mut lines: Vec<_> = lines
            .map(|(what, items, remedy)| format!("{what}: {}. {remedy}", shown(items)))
            .collect();
        let others = report.trackers.iter().filter(|it| Some(*it) != report.tracker.as_ref());
        lines.extend(others.map(|other| format!("Another tracker: --tracker {other}")));
        self.block(lines);
    }
}

fn described(story: &StoryRow, remark: &str) -> String {
    let title = Some(&story.title).filter(|it| !it.is_empty()).or(story.key.as_ref());
    format!("{} {} ({remark})", story.id, title.map_or("", |it| it))
}

fn queued(Queued { story, reason, .. }: &Queued) -> String {
    described(story, reason.as_ref().unwrap_or(&story.status))
}

fn epics(epics: &[EpicRow], all: bool) -> Vec<String> {
    let is_all_done = |epic: &EpicRow| epic.total > 0 && epic.done == epic.total;
    let is_left_open = |epic: &EpicRow| {
        let status = epic.status.as_deref().and_then(Status::meant_by);
        is_all_done(epic) && status.is_some_and(|it| !it.is_finished() && !it.is_aside())
    };
    let is_finished =
        |epic: &&EpicRow| is_all_done(epic) && !is_left_open(epic) && !epic.id.is_empty();
    let (mut finished, mut shown): (Vec<_>, Vec<_>) = epics.iter().partition(is_finished);
    if all || finished.len() < FEWEST_FOLDED {
        (finished, shown) = (Vec::new(), epics.iter().collect());
    }
    let label = |epic: &EpicRow| {
        if epic.id.is_empty() { String::new() } else { format!("Epic {}", epic.id) }
    };
    let width = shown.iter().map(|epic| label(epic).chars().count()).max().unwrap_or(0);
    let line = |epic: &&EpicRow| {
        let filled = (epic.done * BAR_WIDTH).checked_div(epic.total).unwrap_or(0);
        let bar = "█".repeat(filled) + &"░".repeat(BAR_WIDTH - filled);
        let status = match (&epic.status, &epic.key) {
            (Some(status), Some(key)) if is_left_open(epic) => {
                format!("({status}; `callsheet sprint set {key} done` closes it)")
            }
            (Some(status), _) => format!("({status})"),
            _ => String::new(),
        };
        let about = format!("{} {status}", epic.title);
        format!("{:width$}  {bar} {:>3}/{:<3} {}", label(epic), epic.done, epic.total, about.trim())
            .trim_start()
            .to_owned()
    };
    let mut lines: Vec<_> = shown.iter().map(line).collect();
    if !finished.is_empty() {
        let ids: Vec<_> = finished.iter().map(|epic| &*epic.id).collect();
        let stories: usize = finished.iter().map(|epic| epic.total).sum();
        lines.push(format!("Finished: epics {}, with {stories} stories", ids.join(", ")));
    }
    lines
}

fn next(report: &Report) -> Vec<String> {
    let Some(story) = &report.next else { return vec!["No story is waiting.".to_owned()] };
    let mut lines = vec![format!("Next: story {}", described(story, &story.status))];
    lines.extend(report.next_command.iter().map(|command| format!("  In BMad, run {command}")));
    let other =
        report.next_to_start.iter().filter(|new| (&new.id, &new.key) != (&story.id, &story.key));
    lines.extend(other.map(|new| {
        format!("  For new work, `callsheet sprint start` takes {}", described(new, &new.status))
    }));
    lines
}
