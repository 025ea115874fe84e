//! Completion. A word is typed at the cursor and the file is read again, so whatever
//! a dialect can recognise, it can complete, however little of it is written.

mod markup;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::plain_text;
use crate::project::settings::SettingsFile;
use crate::project::{Candidate, Document, Lookup, PROBE, Reference, Snapshot, Source};
use crate::syntax::data::Node;
use crate::syntax::paths::stem;
use crate::syntax::{Format, Span, lines};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CompletionKind {
    File,
    Value,
    Key,
    Markup,
}

#[derive(Debug)]
pub struct Completion {
    pub label: String,
    pub kind: CompletionKind,
    pub detail: String,
    pub replace: Span,
    pub text: String,
    /// `text` with tab stops, for editors that expand snippets.
    pub snippet: Option<&'static str>,
}

/// The document as it would be with more typed at the cursor.
struct Probe<'a> {
    document: &'a Document,
    cursor: usize,
    /// What is typed before the probe word, and so before each completion.
    lead: &'a str,
    inserted: usize,
}

pub fn complete(snapshot: &Snapshot, document: &Document, cursor: usize) -> Vec<Completion> {
    let as_written = Probe { document, cursor, lead: "", inserted: 0 };
    let mut completions = as_written.references(snapshot);
    for (lead, tail) in attempts(document, cursor) {
        if !completions.is_empty() {
            return completions;
        }
        let typed = [lead, PROBE, &tail].concat();
        let probed = with_typed(snapshot, document, cursor, &typed);
        let probe = Probe { document: &probed, cursor, lead, inserted: typed.len() };
        completions = probe.keys(snapshot);
        if completions.is_empty() {
            completions = probe.references(snapshot);
        }
    }
    if completions.is_empty() { markup::complete(document, cursor) } else { completions }
}

/// A full stop or a dash in prose is no wish for markup.
pub fn drop_unasked_markup(completions: &mut Vec<Completion>, cursor: usize) {
    completions.retain(|it| it.kind != CompletionKind::Markup || it.replace.start + 2 <= cursor);
}

/// Keeps those that hold a typed name with a hyphen, and tells whether there was one. Helix
/// matches only the word after the last hyphen, and nearly every name has one.
pub fn narrow(completions: &mut Vec<Completion>, document: &Document, cursor: usize) -> bool {
    let typed = |it: &Completion| &document.text()[it.replace.start..cursor];
    let is_narrowed =
        completions.iter().any(|it| typed(it).contains('-') && it.text.starts_with(typed(it)));
    if is_narrowed {
        completions.retain(|it| it.text.contains(typed(it)));
    }
    is_narrowed
}

/// The number at the cursor, if no completion holds it. An editor would hide them all, though it is
/// a wrong id to replace, and not the start of a name.
pub fn wrong_id<'a>(
    completions: &[Completion],
    document: &'a Document,
    cursor: usize,
) -> Option<&'a str> {
    let typed = &document.text()[completions.first()?.replace.start..cursor];
    let is_id = typed.starts_with(char::is_numeric) && !typed.contains(char::is_alphabetic);
    (is_id && completions.iter().all(|it| !it.text.contains(typed))).then_some(typed)
}

/// What might have to stand around the probe word for the text to read as the user intends.
fn attempts(document: &Document, cursor: usize) -> Vec<(&'static str, String)> {
    let (before, after) =
        (lines::before(document.text(), cursor), lines::after(document.text(), cursor));
    let closers = unclosed(before, after);
    let in_embedded = document.facts.embedded.is_some_and(|span| span.touches(cursor));
    let is_yaml = document.format() == Format::Yaml || in_embedded;
    let is_key = |c: char| c.is_alphanumeric() || " \t-_.".contains(c);
    let mut attempts = Vec::new();
    if is_yaml && before.trim() == "-" && before.ends_with('-') {
        attempts.push((" ", String::new()));
    }
    if before.chars().all(is_key)
        && after.chars().all(is_key)
        && (is_yaml || document.format() == Format::Toml)
    {
        let assignment = if is_yaml { ": " } else { " = 0 #" };
        attempts.push(("", assignment.to_owned()));
    }
    if is_yaml && before.trim().is_empty() && after.trim().is_empty() {
        attempts.push(("- ", String::new()));
    }
    attempts.push(("", closers.clone()));
    if before
        .rsplit([' ', '\t'])
        .next()
        .is_some_and(|word| word.contains(['/', ':', '(', '"', '\'']))
    {
        attempts.push(("", format!(".md{closers}")));
    }
    attempts
}

/// The closers of what the line opens before the cursor and does not close after it.
fn unclosed(before: &str, after: &str) -> String {
    let mut open: Vec<char> = Vec::new();
    let mut previous = ' ';
    for character in before.chars() {
        match character {
            _ if open.last() == Some(&character) => _ = open.pop(),
            '(' => open.push(')'),
            '[' => open.push(']'),
            '{' => open.push('}'),
            '"' | '`' => open.push(character),
            '\'' if !previous.is_alphanumeric() => open.push(character),
            _ => {}
        }
        previous = character;
    }
    open.iter().rev().take_while(|&&closer| !after.contains(closer)).collect()
}

fn with_typed(snapshot: &Snapshot, document: &Document, cursor: usize, typed: &str) -> Document {
    let (before, after) = document.text().split_at(cursor);
    let source = Arc::new(Source::new([before, typed, after].concat(), document.source.encoding));
    let probed = Document::new(&document.path, Arc::clone(&document.place), source);
    snapshot.with_parsers(&document.path, |parsers| _ = probed.facts.with_parsers(parsers));
    probed
}

impl Probe<'_> {
    fn offset(&self) -> usize {
        self.cursor + self.lead.len()
    }

    /// A span of the probed text, as it lies in the real one.
    fn unprobed(&self, span: Span) -> Span {
        Span::new(
            span.start.min(self.cursor),
            span.end.saturating_sub(self.inserted).max(self.cursor),
        )
    }

    fn references(&self, snapshot: &Snapshot) -> Vec<Completion> {
        let document = self.document;
        let Some(reference) = document.facts.reference_at(self.offset()) else { return Vec::new() };
        let taken = self.listed_beside(reference);
        let mut candidates = Lookup::new(snapshot, document).candidates(reference);
        candidates.retain(|candidate| !taken.contains(stem(&candidate.text)));
        let completion = |candidate: Candidate| {
            let summary =
                || Some(plain_text::summary(&*snapshot.document(candidate.file.as_ref()?)?));
            Completion {
                kind: if candidate.file.is_some() {
                    CompletionKind::File
                } else {
                    CompletionKind::Value
                },
                detail: candidate.detail.clone().or_else(summary).unwrap_or_default(),
                replace: self.unprobed(reference.span),
                text: [self.lead, &candidate.text].concat(),
                label: candidate.text,
                snippet: None,
            }
        };
        candidates.into_iter().map(completion).collect()
    }

    /// The other names of the list that the reference is an item of.
    fn listed_beside(&self, reference: &Reference) -> FxHashSet<&str> {
        let mut names = FxHashSet::default();
        let is_reference = |item: &Node| {
            item.text().is_some() && item.content(self.document.text()) == reference.span
        };
        self.document.facts.root().walk(&mut |_, list| {
            if list.items().iter().any(is_reference) {
                names.extend(
                    list.items()
                        .iter()
                        .filter(|item| !is_reference(item))
                        .filter_map(Node::text)
                        .map(stem),
                );
            }
        });
        names
    }

    fn keys(&self, snapshot: &Snapshot) -> Vec<Completion> {
        let (document, text) = (self.document, self.document.text());
        let Some((path, map, entry)) = document.facts.root().key_at(self.offset()) else {
            return Vec::new();
        };
        let mut keys = document.kind().keys(snapshot, document, &path);
        if document.is(SettingsFile) && path == ["rules"] {
            keys.extend(
                crate::check::all().map(|rule| Candidate::described(rule.name, rule.summary)),
            );
        }
        let mut replace = self.unprobed(entry.key.span);
        let rest = lines::after(text, self.cursor + self.inserted);
        let is_table_name = lines::before(text, self.cursor).trim_start().starts_with('[');
        let assignment = match document.format() {
            _ if rest.contains([':', '=']) || is_table_name => "",
            Format::Toml => " = ",
            _ => ": ",
        };
        if !assignment.is_empty() {
            replace.end = replace
                .end
                .max(self.cursor + rest.trim_end().len().min(rest.find(' ').unwrap_or(rest.len())));
        }
        let tables =
            if path.is_empty() && assignment == " = " { document.kind().tables() } else { &[] };
        let header = |key: &str| tables.iter().find(|it| it.trim_matches(['[', ']']) == key);
        let completion = |key: Candidate| Completion {
            kind: CompletionKind::Key,
            detail: key.detail.unwrap_or_default(),
            replace,
            text: match header(&key.text) {
                Some(&header) => header.to_owned(),
                None => [self.lead, &key.text, assignment].concat(),
            },
            label: key.text,
            snippet: None,
        };
        keys.into_iter()
            .filter(|key| is_table_name || map.entry(&key.text).is_none())
            .map(completion)
            .collect()
    }
}
