//! The edits that a new number needs in one document.

use std::collections::BTreeMap;

use super::Renumbering;
use super::names::{Names, is_break};
use crate::bmad::artifacts::facts::mentions::{self, Mention};
use crate::bmad::artifacts::facts::{Id, Target};
use crate::bmad::artifacts::{Artifact, details, kind_of};
use crate::project::{Document, Edit};
use crate::syntax::paths::has_extension;
use crate::syntax::{Span, lines};

/// Edits by their start. The first to claim a stretch of text keeps it.
#[derive(Default)]
struct Edits(BTreeMap<usize, Edit>);

impl Edits {
    fn add(&mut self, span: Span, text: &str) {
        let previous = self.0.range(..span.end).next_back();
        if previous.is_none_or(|(_, it)| it.span.end <= span.start) {
            self.0.insert(span.start, Edit::replace(span, text));
        }
    }
}

pub fn edits(document: &Document, names: &Names, change: Renumbering) -> Vec<Edit> {
    let (text, mut edits) = (document.text(), Edits::default());
    for (old, new) in names.respelt.iter().rev() {
        for start in memchr::memmem::find_iter(text.as_bytes(), old) {
            let span = Span::at(start, old.len());
            if stands_alone(text, span) && !names.is_elsewhere(old, lines::before(text, start)) {
                edits.add(span, new);
            }
        }
    }
    let mut respell = |id: Option<Id>, is_epic, span: Span| {
        if let Some(new) = id.and_then(|id| change.respell(id, is_epic, &text[span])) {
            edits.add(span, &new);
        }
    };
    let Some(details) = details(document) else { return Vec::new() };
    for mention in mentions::find(text).iter().filter(|it| !is_in_a_path(text, it)) {
        respell(Some(mention.id), mention.is_epic, mention.span);
    }
    // Another tracker of the same stories may spell their keys differently.
    for row in details.tracker.rows.iter().filter(|it| it.readings.len() == 1) {
        let span = row.readings[0].span.shifted(row.key.start as isize);
        respell(
            Some(row.readings[0].id),
            row.role != crate::bmad::artifacts::facts::tracker::Role::Story,
            span,
        );
    }
    for reference in &document.facts.references {
        let written = &text[reference.span];
        match Target::of(reference) {
            // `AC-2.1.3` holds the id of its story.
            Some(Target::Criterion) => {
                let lead = written.rsplit_once('.').map_or("", |(lead, _)| lead);
                let own =
                    details.story.title.map(|it| it.id).filter(|it| Id::parse(lead) == Some(*it));
                respell(own, false, Span::at(reference.span.start, lead.len()));
            }
            Some(Target::Epic) if kind_of(document) == Some(Artifact::Tracker) => {
                respell(Id::parse(written), true, reference.span);
            }
            _ => {}
        }
    }
    edits.0.into_values().collect()
}

/// Whether `span` is a whole name, and not a part of `12-1-login` or `2-1-login-form`.
fn stands_alone(text: &str, span: Span) -> bool {
    let is_part = |c: char| c.is_ascii_alphanumeric() || c == '-';
    let (before, name, after) = (&text[..span.start], &text[span], &text[span.end..]);
    let starts = name.starts_with('#')
        || !before.trim_end_matches('.').ends_with(is_part)
        || before.ends_with("..");
    starts && (name.ends_with('/') || !after.starts_with(is_part))
}

/// A path keeps its number unless its file moves: `tests/epic-2/login.ts`, a URL, a branch.
fn is_in_a_path(text: &str, mention: &Mention) -> bool {
    let Some(keyword) =
        mention.keyword.filter(|&it| !text[it..mention.span.start].contains([' ', ':']))
    else {
        return false;
    };
    let before = lines::before(text, keyword).rsplit(is_break).next().unwrap_or_default();
    let after = lines::after(text, mention.span.end).split(is_break).next().unwrap_or_default();
    let is_anchor = before.contains('#') && !before.contains("://");
    let name = after.split('#').next().unwrap_or(after).trim_end_matches(['.', ':']);
    !is_anchor && (before.contains('/') || name.contains('/') || has_extension(&format!("x{name}")))
}
