//! Copies of the link and footnote definitions that a shard uses and another shard holds.

use std::collections::BTreeSet;

use pulldown_cmark::{Event, LinkType, Tag};
use rustc_hash::FxHashMap;

use super::manifest::checksum;
use super::part::parser;
use crate::syntax::{Span, lines, markdown};

const OPENER: &str = "<!-- definitions copied from other shards ";
const CLOSER: &str = "<!-- end of copied definitions -->";

/// The offset of each reference in a document, in order, with its definition.
#[derive(Default)]
pub struct Uses(Vec<(usize, Span)>);

impl Uses {
    pub fn find(text: &str) -> Self {
        if !text.contains("]:") {
            return Self::default();
        }
        let start = markdown::front_matter(text).map_or(0, |matter| matter.span.end);
        let (mut uses, mut notes, mut noted) = (Vec::new(), FxHashMap::default(), Vec::new());
        let mut events = parser(&text[start..]).into_offset_iter();
        while let Some((event, range)) = events.next() {
            let span = Span::from(range).shifted(start as isize);
            match event {
                Event::Start(
                    Tag::Link { link_type, id, .. } | Tag::Image { link_type, id, .. },
                ) if link_type != LinkType::Inline => {
                    if let Some(definition) = events.reference_definitions().get(&id) {
                        let definition = Span::from(definition.span.clone());
                        uses.push((span.start, definition.shifted(start as isize)));
                    }
                }
                Event::Start(Tag::FootnoteDefinition(label)) => {
                    notes.entry(label.to_lowercase()).or_insert(span);
                }
                Event::FootnoteReference(label) => noted.push((span.start, label.to_lowercase())),
                _ => {}
            }
        }
        uses.extend(noted.iter().filter_map(|(at, label)| Some((*at, *notes.get(label)?))));
        uses.sort_unstable();
        Self(uses)
    }

    /// The definitions outside `section` that it needs, directly or through a footnote.
    pub fn needed_by(&self, section: Span) -> BTreeSet<Span> {
        let (mut needed, mut pending) = (BTreeSet::new(), vec![section]);
        while let Some(user) = pending.pop() {
            let first = self.0.partition_point(|(at, _)| *at < user.start);
            for &(_, definition) in self.0[first..].iter().take_while(|(at, _)| *at < user.end) {
                if !section.contains(definition.start) && needed.insert(definition) {
                    pending.push(definition);
                }
            }
        }
        needed
    }
}

/// What is added to the end of a file to give it `copies`.
pub fn block(copies: &str, eol: &str) -> String {
    format!("{eol}{OPENER}{} -->{eol}{eol}{copies}{eol}{eol}{CLOSER}{eol}", checksum(copies))
}

/// `text` without its `block`. Copies that someone has edited are their work, and stay.
pub fn without_block(text: &str) -> String {
    let parts = || {
        let opener = lines::line_at(text, text.rfind(OPENER)?);
        let closer = opener.end + text[opener.end..].find(CLOSER)?;
        let before = text[..opener.start].strip_suffix('\n')?;
        let eol = &text[opener.end..lines::with_ending(text, opener).end];
        let before = before.strip_suffix(eol.trim_end_matches('\n')).unwrap_or(before);
        let after = &text[lines::with_ending(text, Span::at(closer, CLOSER.len())).end..];
        let copies = text[opener.end..closer].trim_matches(['\r', '\n']);
        Some(if text[opener].contains(&checksum(copies)) {
            format!("{before}{after}")
        } else {
            format!("{before}{eol}{copies}{eol}{after}")
        })
    };
    parts().unwrap_or_else(|| text.to_owned())
}
