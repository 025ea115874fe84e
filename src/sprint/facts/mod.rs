//! What a team writes while it works: PRDs, epics, stories, gates, trackers and proposals.

pub mod claims;
pub mod criteria;
pub mod file_list;
mod front_matter;
pub mod goal;
pub mod kinds;
pub mod ledger;
pub mod opening;
pub mod outline;
pub mod placeholders;
mod prerequisites;
pub mod proposal;
pub mod record;
pub mod requirements;
mod sightings;
mod status;
mod status_line;
pub mod story;
pub mod ticket_words;
pub mod tickets;
pub mod tracker;

use self::kinds::{StatusWord, StoryId};
use self::sightings::Sightings;
pub use self::status::Stated;
use crate::language::{Status, mentions};
use crate::links;
use crate::project::{Document, Facts, Need, Reference};
use crate::syntax::data::SyntaxError;
use crate::syntax::{Format, Parsers};

/// What a story that has a file goes through.
pub const STORY_STATUSES: [Status; 5] =
    [Status::Draft, Status::Ready, Status::InProgress, Status::Review, Status::Done];
pub const VERDICTS: [&str; 4] = ["PASS", "CONCERNS", "FAIL", "WAIVED"];

#[derive(Debug, Default)]
pub struct Details {
    /// The epics and stories that a PRD or an epics file lays out.
    pub outline: Vec<outline::Item>,
    pub requirements: Vec<requirements::Requirement>,
    /// The ids after labels such as `Depends on:`, in a story or a plan.
    pub prerequisites: Vec<mentions::Mention>,
    pub story: story::Record,
    pub tracker: tracker::Rows,
    pub proposal: proposal::Proposal,
}

pub fn read(kind: Artifact, format: Format, text: &str, parsers: &mut Parsers) -> Facts {
    let mut details = Details::default();
    let mut facts = match kind {
        Artifact::Memlog | Artifact::StoryList | Artifact::Tracker | Artifact::Gate => {
            Facts::parse(format, text)
        }
        _ => read_markdown(kind, text, parsers, &mut details),
    };
    match kind {
        Artifact::Tracker => details.tracker = tracker::read(text, &mut facts),
        Artifact::Gate => read_gate(text, &mut facts),
        _ => {}
    }
    facts.details = Some(Box::new(details));
    facts
}

fn read_markdown(
    kind: Artifact,
    text: &str,
    parsers: &mut Parsers,
    details: &mut Details,
) -> Facts {
    let (markdown, tree, sighted) = parsers.markdown(text, sightings::find);
    let mut facts = Facts::of_markdown(markdown, text);
    let Sightings { mentions, mut prerequisites, neighbours, requirements, method_paths } =
        Sightings::sorted_out(sighted);
    match kind {
        Artifact::Prd | Artifact::Epics => {
            details.outline = outline::read(text, tree, &mentions, &mut facts)
        }
        Artifact::Story => details.story = story::read(text, tree, &mentions, &mut facts),
        Artifact::Proposal => details.proposal = proposal::read(text, &facts),
        _ => {}
    }
    if kind != Artifact::Story {
        details.story.statuses = status_line::statuses(text, tree, &facts);
    }
    if let Some(title) = details.story.title {
        prerequisites.extend(neighbours.into_iter().filter(|mention| mention.id < title.id));
        prerequisites.sort_by_key(|mention| mention.span);
    }
    if matches!(kind, Artifact::Prd | Artifact::Epics | Artifact::Story) {
        details.prerequisites = prerequisites;
    }
    let bare = details
        .prerequisites
        .iter()
        .filter(|it| mentions.binary_search_by_key(&it.span, |it| it.span).is_err());
    let in_prose =
        mentions.iter().chain(bare).filter(|it| facts.fences.at(it.span.start).is_none());
    facts.references.extend(in_prose.map(|it| kinds::to_id(it.span, it.is_epic, Need::Optional)));
    let typed = mentions::being_typed(text);
    facts
        .references
        .extend(typed.map(|(span, is_epic)| kinds::to_id(span, is_epic, Need::Optional)));
    details.requirements = requirements::read(kind, text, tree, &requirements, &mut facts);
    links::scan::read(text, method_paths, &mut facts);
    if kind == Artifact::Proposal {
        // A proposal names what is yet to be, and later what once was.
        facts.references.iter_mut().for_each(|it| it.need = it.need.min(Need::Optional));
    }
    let title = facts.markdown.headings(text).first().map(|heading| heading.title.clone());
    facts.summarize(&title.unwrap_or_default());
    facts
}

fn read_gate(text: &str, facts: &mut Facts) {
    let value =
        |key| facts.root().get(key).filter(|it| it.text().is_some()).map(|it| it.content(text));
    let story = value("story").map(|span| Reference::new(span, StoryId, Need::Optional));
    let verdict = value("gate").map(|span| Reference::new(span, StatusWord, Need::Optional));
    facts.references.extend(story.into_iter().chain(verdict));
    let said = ["gate", "status_reason"].map(|key| facts.root().text_at(&[key]));
    facts.summarize(&said.into_iter().flatten().collect::<Vec<_>>().join(": "));
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Artifact {
    Prd,
    Epics,
    Architecture,
    /// Named or headed like a story or a spec. Its text decides whether it is one.
    Story,
    Gate,
    Tracker,
    /// `stories.yaml`.
    StoryList,
    /// `deferred-work.md`.
    Ledger,
    Proposal,
    Memlog,
    /// Any other Markdown.
    Note,
}

pub fn kind_of(document: &Document) -> Option<Artifact> {
    document.place.of_kind()
}

pub fn details(document: &Document) -> Option<&Details> {
    document.facts.details()
}

/// The epics and stories that a plan lays out. No other document is parsed for it.
pub fn outline_of(document: &Document) -> &[outline::Item] {
    let is_plan = matches!(kind_of(document), Some(Artifact::Prd | Artifact::Epics));
    is_plan.then(|| details(document)).flatten().map_or(&[], |it| &it.outline)
}

/// What only a ticket's Markdown has.
#[derive(Debug, Default)]
pub struct TicketDetails {
    pub yaml_error: Option<SyntaxError>,
    /// The `Unknown:` lines of the body.
    pub unknown: String,
    pub record: story::Record,
}
