//! The deferred findings and the action items that name a story.

use super::part::{Gathered, PartKind};
use crate::language::{Id, mentions};
use crate::project::Document;
use crate::sprint::facts::ledger::{self, Deferral};
use crate::sprint::facts::tracker;
use crate::sprint::model::Story;
use crate::sprint::store::Store;
use crate::syntax::{Span, lines};

pub fn add(to: &mut Gathered, store: &Store, story: &Story) {
    if let Some(path) = store.ledger(to.snapshot)
        && let Ok(source) = to.snapshot.source(&path)
    {
        let own_text = story.file.as_ref().map_or("", |file| file.document.text());
        let entries = ledger::entries(&source.text);
        let sections = to.snapshot.document(&path).map(|it| sections_of(&it, &entries, story));
        let sections = sections.unwrap_or_default();
        for &section in &sections {
            to.add(PartKind::OpenItem, "Deferred work", &path, Some(section));
        }
        for entry in
            entries.iter().filter(|it| !sections.iter().any(|own| own.touches(it.summary.start)))
        {
            let number = source.text[entry.summary].split_once(':').map(|(number, _)| number);
            let is_cited = number.is_some_and(|it| it.starts_with("DW-") && has_word(own_text, it));
            if is_cited || entry.is_open && names(&source.text[entry.extent], story) {
                let span = from_line_start(&source.text, entry.extent);
                to.add(PartKind::OpenItem, "Deferred work", &path, Some(span));
            }
        }
    }
    if let Some(document) = store.path.as_ref().and_then(|path| to.snapshot.document(path)) {
        let text = document.text();
        for item in tracker::open_action_items(document.facts.root()) {
            if names(&text[item.span], story) {
                let span = from_line_start(text, item.span);
                to.add(PartKind::OpenItem, "Action item", &document.path, Some(span));
            }
        }
    }
}

/// The sections whose heading names the story, unless all their entries are closed.
fn sections_of(ledger: &Document, entries: &[Deferral], story: &Story) -> Vec<Span> {
    let (text, mut sections) = (ledger.text(), Vec::<Span>::new());
    for (index, heading) in ledger.headings().iter().enumerate() {
        let section = ledger.facts.markdown.section(index, text);
        let own: Vec<_> = entries.iter().filter(|it| section.covers(it.summary)).collect();
        // A heading needs no keyword: "Deferred from: review of 1.2".
        let mut words = heading.title.split(|c: char| !c.is_alphanumeric() && !".-".contains(c));
        let has_id = story.number.is_some() && words.any(|it| Id::parse(it) == story.number);
        if (has_id || names(&heading.title, story))
            && (own.is_empty() || own.iter().any(|it| it.is_open))
            && !sections.iter().any(|it| it.covers(section))
        {
            sections.push(section);
        }
    }
    sections
}

fn from_line_start(text: &str, span: Span) -> Span {
    Span::new(lines::line_at(text, span.start).start, span.end)
}

/// Whether `text` has the story's key, its file's name, or its id or its parent's after "Story".
fn names(text: &str, story: &Story) -> bool {
    let id = story.number.or_else(|| Id::parse(&story.id));
    let is_own = |named: Id| id.is_some_and(|id| id.lineage().any(|it| it == named));
    let mut names = story.key.iter().map(|(key, _)| key).chain(&story.aliases);
    mentions::find(text).iter().any(|it| !it.is_epic && is_own(it.id))
        // A shorter name may be any word or number.
        || names.any(|name| name.len() > 5 && has_word(text, name))
}

fn has_word(text: &str, word: &str) -> bool {
    text.match_indices(word).any(|(start, _)| {
        !text[..start].ends_with(char::is_alphanumeric)
            && !text[start + word.len()..].starts_with(|c: char| c.is_alphanumeric() || c == '-')
    })
}
