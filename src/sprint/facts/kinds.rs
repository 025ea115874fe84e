//! The kinds of reference in the sprint's files. `references` says where each leads.

use crate::project::{Need, Reference};
use crate::syntax::Span;

/// The `3` of `(AC: 3)`.
#[derive(Debug)]
pub struct CriterionNumber;

/// The `2` of `Epic 2`.
#[derive(Debug)]
pub struct EpicId;

/// A path in a story's File List. The list is a record, so a file that is gone is no fault.
#[derive(Debug)]
pub struct ListedFile;

/// `FR7`, `NFR-2` or `AD-8`.
#[derive(Debug)]
pub struct RequirementId;

/// A status in a story or a tracker, or a gate's verdict. It leads nowhere, and is completed.
#[derive(Debug)]
pub struct StatusWord;

/// The `2.1` of `Story 2.1`.
#[derive(Debug)]
pub struct StoryId;

/// A key of `development_status`.
#[derive(Debug)]
pub struct TrackerKey;

/// A requirement of the parent. Each envelope numbers its own, or cites a spec's or a PRD's.
#[derive(Debug)]
pub struct Covers;

/// The id or the slug in `after = [{ epic = 1 }]`.
#[derive(Debug)]
pub struct Declared;

/// The folder that a leaf file or an envelope says it belongs to.
#[derive(Debug)]
pub struct Parent;

/// An item of the `after` of an entry, a leaf file or an envelope.
#[derive(Debug)]
pub struct After {
    pub is_integer: bool,
    /// The id of the ticket that waits.
    pub own_id: String,
}

/// The folder of a listed epic or initiative, which need not exist yet.
#[derive(Debug)]
pub struct Slug;

/// A document that a ticket cites: in `references`, `sources`, `companions` or `context`, or
/// under its References heading.
#[derive(Debug)]
pub struct SourcePath;

/// A plan's `ticket`, or a leaf file's `id`.
#[derive(Debug)]
pub struct TicketId;

/// A reference to the epic or the story whose id is at `span`.
pub fn to_id(span: Span, is_epic: bool, need: Need) -> Reference {
    if is_epic { Reference::new(span, EpicId, need) } else { Reference::new(span, StoryId, need) }
}
