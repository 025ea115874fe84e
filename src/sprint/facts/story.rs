//! A story file: its title, status, criteria, tasks and quoted gate.

use std::collections::BTreeMap;

use super::claims::{Claims, may_have_a_box, task_lines};
use super::criteria::{self, Criterion};
use super::file_list::FileList;
use super::kinds::{StatusWord, StoryId};
use super::outline::{self, Item};
use super::status_line::{statuses, ticked, titled};
use super::ticket_words::BUILT;
use super::{Details, Stated, TicketDetails, VERDICTS, file_list};
use crate::language::mentions::Mention;
use crate::language::{self, Status, Topic, prose};
use crate::links::Citation;
use crate::project::settings::Settings;
use crate::project::{Document, Facts, Need, Reference};
use crate::syntax::markdown;
use crate::syntax::markdown::tree::{Block, Tree};
use crate::syntax::{Span, paths};

#[derive(Debug, Default)]
pub struct Record {
    /// The `title` of its front matter.
    pub declared_title: Option<Span>,
    /// Whether its front matter is a build spec's.
    pub is_spec: bool,
    /// Whether it has a section for them, numbered or not.
    pub has_criteria: bool,
    /// `# Story 2.1: Title`.
    pub title: Option<Item>,
    /// The body's, then the front matter's. Any document may have these.
    pub statuses: Vec<Stated>,
    pub criteria: Vec<Criterion>,
    /// The index in `criteria` that each number means.
    pub numbered: BTreeMap<usize, usize>,
    /// The boxes of the task list that are not ticked.
    pub open_tasks: Vec<Span>,
    pub has_ticked_tasks: bool,
    /// The last verdict after `Gate:` that is not struck out.
    pub verdict: Option<Span>,
    pub file_lists: Vec<FileList>,
    pub claims: Claims,
}

impl Record {
    pub fn of(document: &Document) -> Option<&Self> {
        Self::among(&document.facts)
    }

    pub fn among(facts: &Facts) -> Option<&Self> {
        let of_ticket = || Some(&facts.details::<TicketDetails>()?.record);
        facts.details::<Details>().map(|it| &it.story).or_else(of_ticket)
    }

    /// By the usual words alone; a `StoryFile` also knows those that the team declares.
    pub fn status(&self) -> Option<Status> {
        self.statuses.iter().find_map(|it| it.status)
    }
}

pub(super) fn read(text: &str, tree: &Tree, mentions: &[Mention], facts: &mut Facts) -> Record {
    let top = titled(text, facts).next().map(|it| it.span);
    let in_title =
        mentions.iter().filter(|it| !it.is_epic && top.is_some_and(|top| top.covers(it.span)));
    let title = in_title.filter_map(|it| outline::item(text, tree, it, facts)).next();
    let statuses = statuses(text, tree, facts);
    facts.references.extend(title.map(|it| Reference::new(it.span, StoryId, Need::Declaration)));
    facts
        .references
        .extend(statuses.iter().map(|it| Reference::new(it.span, StatusWord, Need::Optional)));
    let criteria = criteria::read(text, tree, title.map(|it| it.id), facts);
    let (verdict, file_lists) = (gate_lines(text, tree, facts), file_list::read(text, tree, facts));
    let task_lines = task_lines(text, tree, facts);
    let tasks = || task_lines.iter().filter(|it| may_have_a_box(it));
    let open = tasks().filter(|it| text[it.span].starts_with("[ ]"));
    Record {
        declared_title: field(text, "title"),
        is_spec: is_spec(text),
        has_criteria: titled(text, facts)
            .skip(1)
            .any(|it| language::occurs_in(|it| it.criteria, &it.title)),
        title,
        statuses,
        numbered: criteria::numbered(&criteria),
        criteria,
        open_tasks: open.map(|it| Span::at(it.span.start, "[ ]".len())).collect(),
        has_ticked_tasks: tasks().any(|it| ticked(&text[it.span]).is_some()),
        verdict,
        file_lists,
        claims: Claims::read(text, tree, facts),
    }
}

/// The value of a key of the front matter, without quotes or a comment. It need not be valid YAML.
pub fn field(text: &str, key: &str) -> Option<Span> {
    let mut lines = prose::lines(&text[markdown::front_matter(text)?.body]);
    let value = lines.find_map(|line| line.strip_prefix(key)?.strip_prefix(':'))?.trim();
    let quoted = ['\'', '"']
        .into_iter()
        .find_map(|quote| Some(value.strip_prefix(quote)?.rsplit_once(quote)?.0));
    let value = quoted.unwrap_or_else(|| value.split(" #").next().unwrap_or(value).trim_end());
    (!value.is_empty()).then(|| Span::of(text, value))
}

fn is_spec(text: &str) -> bool {
    let has = |key| field(text, key).is_some();
    has("status") && has("title") && (has("route") || has("created") && has("type"))
}

/// Whether a file with no id in its name is a spec or a story, by its front matter or its headings.
pub fn looks_like_one(text: &str) -> bool {
    let headings: Vec<_> = prose::lines(text).filter(|line| line.starts_with('#')).collect();
    let has = |topic: Topic| headings.iter().skip(1).any(|line| language::occurs_in(topic, line));
    let is_titled = || headings.first().is_some_and(|it| outline::story_label(it).is_some());
    is_spec(text) || has(|it| it.criteria) && (is_titled() || has(|it| it.tasks))
}

/// Reads each `Gate: PASS → path`, and gives the verdict that stands.
fn gate_lines(text: &str, tree: &Tree, facts: &mut Facts) -> Option<Span> {
    let mut verdict = None;
    for line in tree.lines.iter().filter(|it| it.block != Block::Code) {
        let labelled = text[line.span].trim_start_matches(|c: char| !c.is_alphabetic() && c != '~');
        let rest = labelled
            .strip_prefix("Gate")
            .and_then(|it| it.trim_start_matches('*').strip_prefix(':'));
        let Some(rest) = rest else { continue };
        let standing = rest.split("~~").step_by(2);
        let mut words = standing.flat_map(|part| part.split(|c: char| !c.is_ascii_alphabetic()));
        verdict =
            words.find(|word| VERDICTS.contains(word)).map(|it| Span::of(text, it)).or(verdict);
        let words = rest.split(|c: char| c.is_whitespace() || "`*()[]→".contains(c));
        let mut names = words.map(|word| word.trim_end_matches(['.', ',']));
        let path = names
            .find(|it| (it.ends_with(".yml") || it.ends_with(".yaml")) && !paths::is_pattern(it));
        if let Some(path) = path
            && !rest.contains("](")
        {
            facts.references.push(Reference::new(
                Span::of(text, path),
                Citation::OfGate,
                Need::Expected,
            ));
        }
    }
    verdict
}

/// How far an old text of a story had come.
#[derive(Clone, Copy, Default)]
pub struct Progress {
    pub status: Option<Status>,
    pub ticks: usize,
    pub is_story: bool,
}

impl Progress {
    pub fn read(text: &str, settings: &Settings) -> Self {
        let (markdown, tree) = Tree::parse(text);
        let facts = Facts::of_markdown(markdown, text);
        let stated = statuses(text, &tree, &facts);
        let status = stated.iter().find_map(|it| it.as_declared(text, settings).status);
        let is_built = field(text, "status").is_some_and(|word| &text[word] == BUILT);
        Self {
            status: status.or(is_built.then_some(Status::Review)),
            ticks: Claims::read(text, &tree, &facts).ticks(),
            is_story: looks_like_one(text),
        }
    }
}
