//! A story file: its title, status, criteria, tasks and quoted gate.

use std::collections::BTreeMap;

use super::criteria::{self, Criterion};
use super::mentions::Mention;
use super::outline::{self, Item};
use super::{Stated, Status, Target, VERDICTS, prose};
use crate::bmad::artifacts::links::Citation;
use crate::project::{Facts, Need, Reference};
use crate::syntax::markdown::Heading;
use crate::syntax::{Span, lines, paths};

const STATUS_LABELS: [&str; 10] = [
    "status",
    "storystatus",
    "currentstatus",
    "状态",
    "狀態",
    "estado",
    "statut",
    "статус",
    "ステータス",
    "상태",
];

#[derive(Debug, Default)]
pub struct Story {
    /// `# Story 2.1: Title`.
    pub title: Option<Item>,
    /// The body's, then the front matter's.
    pub statuses: Vec<Stated>,
    pub criteria: Vec<Criterion>,
    /// The index in `criteria` that each number means.
    pub numbered: BTreeMap<usize, usize>,
    /// The boxes of the task list that are not ticked.
    pub open_tasks: Vec<Span>,
    /// The last verdict after `Gate:` that is not struck out.
    pub verdict: Option<Span>,
}

impl Story {
    pub fn stated(&self) -> Option<Stated> {
        self.statuses.iter().find(|it| it.status.is_some()).or(self.statuses.first()).copied()
    }

    pub fn status(&self) -> Option<Status> {
        self.stated()?.status
    }
}

pub(super) fn read(text: &str, mentions: &[Mention], facts: &mut Facts) -> Story {
    let top = titled(text, facts).next().map(|it| it.span);
    let in_title =
        mentions.iter().filter(|it| !it.is_epic && top.is_some_and(|top| top.covers(it.span)));
    let title = in_title.filter_map(|it| outline::item(text, it, facts)).next();
    let statuses: Vec<_> =
        in_body(text, facts).into_iter().chain(in_front_matter(text, facts)).collect();
    facts.references.extend(title.map(|it| Target::Story.at(it.span, Need::Declaration)));
    facts.references.extend(statuses.iter().map(|it| Target::Status.at(it.span, Need::Optional)));
    let criteria = criteria::read(text, title.map(|it| it.id), facts);
    Story {
        title,
        statuses,
        numbered: criteria::numbered(&criteria),
        criteria,
        open_tasks: open_tasks(text, facts),
        verdict: gate_lines(text, facts),
    }
}

/// v4 stories may start with a heading that holds only a comment.
fn titled<'a>(text: &str, facts: &'a Facts) -> impl Iterator<Item = &'a Heading> + use<'a> {
    facts.markdown.headings(text).iter().filter(|it| !it.title.trim().is_empty())
}

fn status_value(line: &str) -> Option<&str> {
    let (label, value) = prose::labelled(line)?;
    (label.len() < 24 && STATUS_LABELS.contains(&&*prose::squashed(label))).then_some(value)
}

fn in_front_matter(text: &str, facts: &Facts) -> Option<Stated> {
    let lines = text[facts.markdown.front_matter?.body].lines();
    Stated::read(
        text,
        lines.filter(|it| it.starts_with(char::is_alphabetic)).find_map(status_value)?,
    )
}

/// Above the story's content any `Status:` line counts. Further down, reviews and tasks have
/// statuses of their own, so only a top-level heading or a bare line under it does.
fn in_body(text: &str, facts: &Facts) -> Option<Stated> {
    let markdown = &facts.markdown;
    let start = markdown.front_matter.map_or(0, |matter| matter.span.end);
    let is_content = |title: &str| {
        let title = title.to_lowercase();
        ["accept", "task", "dev ", "review", "qa "].iter().any(|it| title.contains(it))
            && !title.contains("status")
    };
    let sections = || titled(text, facts).skip(1);
    let first_content = sections().find(|it| is_content(&it.title)).or(sections().nth(3));
    let head = &text[start..first_content.map_or(text.len(), |it| it.span.start)];
    let value_from = |line: &str| {
        let value = status_value(line)?;
        if facts.fences.at(Span::of(text, line).start).is_some() {
            return None;
        }
        let below = text[Span::of(text, line).end..].lines().map(str::trim).take(6);
        let mut values = [value].into_iter().chain(below);
        let value = values.find(|it| !it.is_empty() && !it.starts_with("<!--"))?;
        Stated::read(text, status_value(value).unwrap_or(value))
            .filter(|_| !value.starts_with(['#', '{']))
    };
    let in_table = |line: &str| {
        let mut cells = line.strip_prefix('|')?.split('|');
        let is_status = STATUS_LABELS.contains(&&*prose::squashed(cells.next()?));
        Stated::read(text, cells.next().filter(|_| is_status)?).filter(|it| it.status.is_some())
    };
    let headings =
        sections().filter(|it| it.level <= 2).filter_map(|it| text[it.span].lines().next());
    head.lines()
        .find_map(|line| value_from(line).or_else(|| in_table(line)))
        .or_else(|| headings.filter_map(value_from).next())
}

fn open_tasks(text: &str, facts: &Facts) -> Vec<Span> {
    let is_tasks =
        |title: &str| ["task", "任务", "tareas"].iter().any(|it| title.to_lowercase().contains(it));
    let found =
        facts.markdown.headings(text).iter().position(|it| it.level > 1 && is_tasks(&it.title));
    let Some(section) = found.map(|index| facts.markdown.section(index, text)) else {
        return Vec::new();
    };
    let boxes = text[section].lines().filter_map(|line| {
        let item = line.trim_start().strip_prefix(['-', '*', '+'])?.trim_start();
        item.starts_with("[ ]").then(|| Span::of(text, &item[..3]))
    });
    boxes.filter(|it| facts.fences.at(it.start).is_none()).collect()
}

/// Reads each `Gate: PASS → path`, and gives the verdict that stands.
fn gate_lines(text: &str, facts: &mut Facts) -> Option<Span> {
    let mut verdict = None;
    for start in memchr::memmem::find_iter(text.as_bytes(), "Gate") {
        let is_label =
            prose::is_decoration(lines::before(text, start)) && facts.fences.at(start).is_none();
        let Some(rest) = lines::after(text, start + 4)
            .trim_start_matches('*')
            .strip_prefix(':')
            .filter(|_| is_label)
        else {
            continue;
        };
        if lines::before(text, start).contains("~~") {
            continue;
        }
        let standing = rest.split("~~").step_by(2);
        let mut words = standing.flat_map(|part| part.split(|c: char| !c.is_ascii_alphabetic()));
        verdict =
            words.find(|word| VERDICTS.contains(word)).map(|it| Span::of(text, it)).or(verdict);
        let words = rest.split(|c: char| c.is_whitespace() || "`*()[]→".contains(c));
        let mut names = words.map(|word| word.trim_end_matches(['.', ',']));
        let path = names
            .find(|it| (it.ends_with(".yml") || it.ends_with(".yaml")) && !paths::is_pattern(it));
        if let Some(path) = path.filter(|_| !rest.contains("](")) {
            facts.references.push(Reference::new(
                Span::of(text, path),
                Citation::OfGate,
                Need::Expected,
            ));
        }
    }
    verdict
}
