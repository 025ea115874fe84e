//! A story's title and status, read from its first lines. Most stories are finished, and nothing
//! else of them is needed.

use std::sync::Arc;

use super::outline::Item;
use super::story::Record;
use super::{Artifact, status_line};
use crate::language;
use crate::project::{Document, Facts};
use crate::syntax::{Format, Parsers, lines, markdown};

/// A title, the four sections that may hold a status, and one to spare.
const MAX_HEADINGS: usize = 6;

/// Facts that agree with the document's own in its title, its statuses and its front matter. They
/// may lack all else.
pub fn of(document: &Document) -> Arc<Facts> {
    let is_unread = document.is(Artifact::Story) && !document.facts.are_known();
    let opening = is_unread.then(|| read(document.text())).flatten();
    opening.map_or_else(|| Arc::clone(document.facts.get()), Arc::new)
}

/// The title of a story. Its extent may be cut short.
pub fn title(document: &Document) -> Option<Item> {
    Record::among(&of(document))?.title
}

/// `None` if the rest of the text may change the answer.
fn read(text: &str) -> Option<Facts> {
    let body = markdown::front_matter(text).map_or(0, |matter| matter.span.end);
    let headings = lines::spans(text).filter(|it| it.start >= body && text[*it].starts_with('#'));
    let (_, last) = (1..).zip(headings).find(|&(count, line)| {
        count == MAX_HEADINGS || count > 1 && language::occurs_in(|it| it.criteria, &text[line])
    })?;
    let (opening, rest) = text.split_at(last.end);
    let facts = super::read(Artifact::Story, Format::Markdown, opening, &mut Parsers::default());
    let statuses = &Record::among(&facts)?.statuses;
    let is_settled = facts.markdown.headings(opening).last()?.span.start == last.start
        && facts.fences.closed.is_empty()
        && facts.fences.unclosed.is_none()
        && status_line::content_start(opening, &facts).is_some()
        && (statuses.iter().any(|it| it.span.start >= body) || !may_head_a_status(&text[body..]));
    // A link's definition may change how a title reads.
    let may_define = opening[body..].contains('[') && rest.contains("]:");
    (is_settled && !may_define).then_some(facts)
}

fn may_head_a_status(text: &str) -> bool {
    let mut previous = "";
    lines::spans(text).map(|line| &text[line]).any(|line| {
        let bare = line.trim_matches([' ', '\t', '>']);
        let is_underline = !bare.is_empty() && bare.trim_matches(['=', '-']).is_empty();
        let above = std::mem::replace(&mut previous, line);
        let heading = if is_underline { above } else { line };
        (is_underline || line.contains('#')) && language::occurs_in(|it| it.status, heading)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_opening_says_what_the_whole_story_says() {
        let pieces: Vec<_> = "# Story 1.2: Lids\n;# <!-- a -->\n;# [r]\n;## Story\n;## Notes\n;## Tasks\n;\
            ## Acceptance Criteria\n;## Acceptance Criteria\n;## Status\n;Status\n===\n;Done\n;Status: review\n;\
            ## Status: draft\n;\n;\n;words\n;```\n;<!--\n;-->\n;- ;> ;[r]: a.md\n;a | Status\n-|-\nb | done\n"
            .split(';')
            .collect();
        let (mut random, mut shortened) = (fastrand::Rng::with_seed(4), 0);
        for _ in 0..5000 {
            let mut text = random.choice(["", "---\nstatus: done\n---\n"]).unwrap().to_owned();
            text.extend((0..16).filter_map(|_| random.choice(&pieces).copied()));
            let Some(opening) = read(&text) else { continue };
            let whole = super::super::read(
                Artifact::Story,
                Format::Markdown,
                &text,
                &mut Parsers::default(),
            );
            let said = |facts: &Facts| {
                let Record { title, statuses, .. } = Record::among(facts).unwrap();
                let statuses: Vec<_> = statuses.iter().map(|it| (it.span, it.status)).collect();
                (title.map(|it| (it.id, it.span, it.title)), statuses, facts.summary.clone())
            };
            assert_eq!(said(&opening), said(&whole), "{text:?}");
            shortened += 1;
        }
        assert!(shortened > 500, "{shortened}");
    }
}
