//! What a team writes while it works: PRDs, epics, stories, gates, trackers and proposals.

pub mod criteria;
mod id;
pub mod mentions;
pub mod outline;
pub mod placeholders;
pub mod proposal;
pub mod prose;
pub mod requirements;
mod status;
pub mod story;
pub mod tracker;

pub use self::id::{Id, Written};
pub use self::status::{Stated, Status};
use super::{Artifact, links};
use crate::project::{Facts, Need, Reference};
use crate::syntax::{Format, Span};

pub const VERDICTS: [&str; 4] = ["PASS", "CONCERNS", "FAIL", "WAIVED"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    Story,
    Epic,
    /// A key of `development_status`.
    Key,
    Requirement,
    Criterion,
    /// A status in a story or a tracker, or a gate's verdict.
    Status,
}

#[derive(Debug, Default)]
pub struct Details {
    /// The epics and stories that a PRD or an epics file lays out.
    pub outline: Vec<outline::Item>,
    pub requirements: Vec<requirements::Requirement>,
    pub story: story::Story,
    pub tracker: tracker::Tracker,
    pub proposal: proposal::Proposal,
}

impl Target {
    pub fn of(reference: &Reference) -> Option<Self> {
        reference.of_kind().copied()
    }

    fn at(self, span: Span, need: Need) -> Reference {
        Reference::new(span, self, need)
    }
}

pub(super) fn read(kind: Artifact, format: Format, text: &str) -> Facts {
    let mut facts = Facts::parse(format, text);
    let mut details = Details::default();
    match kind {
        Artifact::Memlog => {}
        Artifact::Tracker => details.tracker = tracker::read(text, &mut facts),
        Artifact::Gate => read_gate(text, &mut facts),
        _ => read_markdown(kind, text, &mut facts, &mut details),
    }
    facts.details = Some(Box::new(details));
    facts
}

fn read_markdown(kind: Artifact, text: &str, facts: &mut Facts, details: &mut Details) {
    let mentions = mentions::find(text);
    if matches!(kind, Artifact::Prd | Artifact::Epics) {
        details.outline = outline::read(text, &mentions, facts);
    }
    match kind {
        Artifact::Story => details.story = story::read(text, &mentions, facts),
        Artifact::Proposal => details.proposal = proposal::read(text, facts),
        _ => {}
    }
    for mention in mentions.iter().filter(|it| facts.fences.at(it.span.start).is_none()) {
        let target = if mention.is_epic { Target::Epic } else { Target::Story };
        facts.references.push(target.at(mention.span, Need::Optional));
    }
    facts.references.extend(mentions::being_typed(text));
    details.requirements = requirements::read(kind, text, facts);
    links::scan::read(text, facts);
    if kind == Artifact::Proposal {
        // A proposal names what is yet to be, and later what once was.
        facts.references.iter_mut().for_each(|it| it.need = it.need.min(Need::Optional));
    }
    let title = facts.markdown.headings(text).first().map(|heading| heading.title.clone());
    facts.summarize(&title.unwrap_or_default());
}

fn read_gate(text: &str, facts: &mut Facts) {
    for (key, target) in [("story", Target::Story), ("gate", Target::Status)] {
        let value = facts.root().get(key).filter(|node| node.text().is_some());
        let reference = value.map(|node| target.at(node.content(text), Need::Optional));
        facts.references.extend(reference);
    }
    let said = ["gate", "status_reason"].map(|key| facts.root().text_at(&[key]));
    facts.summarize(&said.into_iter().flatten().collect::<Vec<_>>().join(": "));
}
