//! The passages that a context is made of.

use std::sync::Arc;

use camino::Utf8Path;
use serde::Serialize;

use crate::project::{Document, Snapshot, paths};
use crate::syntax::Span;

/// A document that is cited with no section is given only if it is as short as a shard.
pub const MAX_WHOLE_BYTES: usize = 6 << 10;

/// The most useful first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum PartKind {
    Story,
    /// Its entry in the plan, where that says more than its file.
    PlannedStory,
    /// The story that it was split from.
    ParentStory,
    EpicGoal,
    Requirement,
    /// An open entry of the ledger, or an action item, that names it.
    OpenItem,
    CitedSection,
    /// A file of its `context:` list, or its epic's `epic-N-context.md`.
    ContextFile,
    /// The headings of a document, each with its lines.
    Outline,
    AlwaysLoaded,
    PreviousStory,
    /// What was written into the story while it was built and reviewed.
    StoryRecord,
    /// What follows the goal, where an epic says much before its first story.
    EpicNotes,
    CitedDocument,
}

#[derive(Clone, Serialize)]
pub struct Part {
    pub kind: PartKind,
    pub title: String,
    pub path: String,
    pub line: usize,
    pub end_line: usize,
    pub bytes: usize,
    /// Empty in a part that is only named.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub text: String,
}

/// A citation, a requirement or a configured file that leads nowhere.
#[derive(Clone, PartialEq, Serialize)]
pub struct Unresolved {
    pub reference: String,
    pub problem: String,
}

/// Text whose references are followed.
pub struct Passage {
    pub document: Arc<Document>,
    pub span: Span,
}

pub struct Gathered<'a> {
    pub snapshot: &'a Snapshot,
    pub project: &'a Utf8Path,
    pub parts: Vec<Part>,
    pub unresolved: Vec<Unresolved>,
}

impl Part {
    pub fn covers(&self, other: &Self) -> bool {
        let are_alike = (self.kind == PartKind::Outline) == (other.kind == PartKind::Outline);
        are_alike
            && self.path == other.path
            && self.line <= other.line
            && other.end_line <= self.end_line
    }

    pub fn is_only_named(&self) -> bool {
        self.kind == PartKind::CitedDocument && self.bytes > MAX_WHOLE_BYTES
    }

    pub fn without_text(&self) -> Self {
        let (title, path) = (self.title.clone(), self.path.clone());
        Self { title, path, text: String::new(), ..*self }
    }

    /// Its first `count` lines, and the others.
    pub fn split(&self, count: usize) -> (Self, Self) {
        let at = self.text.split_inclusive('\n').take(count).map(str::len).sum();
        let with = |text: &str| Self { text: text.to_owned(), bytes: text.len(), ..self.clone() };
        let start = Self { end_line: self.line + count - 1, ..with(self.text[..at].trim_end()) };
        let title = "The rest of the story".to_owned();
        (start, Self { title, line: self.line + count, ..with(&self.text[at..]) })
    }
}

impl<'a> Gathered<'a> {
    pub fn new(snapshot: &'a Snapshot, project: &'a Utf8Path) -> Self {
        Self { snapshot, project, parts: Vec::new(), unresolved: Vec::new() }
    }

    /// Adds the lines of `span`, or the whole file, or says why it cannot.
    pub fn add(&mut self, kind: PartKind, title: &str, file: &Utf8Path, span: Option<Span>) {
        let path = paths::relative(file, self.project);
        if !file.starts_with(self.project) {
            return self.miss(&path, "it leads outside the project");
        }
        if self.is_private(file) {
            return self
                .miss(&path, "git ignores it and it is no BMad document, so it may hold secrets");
        }
        let source = match self.snapshot.source(file) {
            Ok(source) => source,
            Err(error) => return self.miss(&path, &error.to_string()),
        };
        let span = span.unwrap_or(Span::at(0, source.text.len()));
        let text = source.text[span].trim_end().replace("\r\n", "\n");
        let line = source.text[..span.start].matches('\n').count() + 1;
        let end_line = line + text.matches('\n').count();
        if !text.is_empty() {
            let (title, bytes) = (title.to_owned(), text.len());
            self.parts.push(Part { kind, title, path, line, end_line, bytes, text });
        }
    }

    /// Adds the document's headings, to the deepest level that has at most `most` of them.
    pub fn add_outline(&mut self, document: &Document, most: usize) {
        let (text, headings) = (document.text(), document.headings());
        let count = |level: u8| headings.iter().filter(|it| it.level <= level).count();
        let deepest = (3..=4).rev().find(|&level| count(level) <= most).unwrap_or(2);
        let line = |offset| text[..offset].trim_end().matches('\n').count() + 1;
        let shown = headings.iter().enumerate().filter(|(_, heading)| heading.level <= deepest);
        let rows = shown.map(|(index, heading)| {
            let (first, last) =
                (line(heading.span.end), line(document.facts.markdown.section(index, text).end));
            format!("{} {} ({first}-{last})", "#".repeat(heading.level.into()), heading.title)
        });
        let (outline, before) = (rows.collect::<Vec<_>>().join("\n"), self.parts.len());
        if !outline.is_empty() {
            self.add(PartKind::Outline, "Headings", &document.path, None);
        }
        if let Some(part) = self.parts.get_mut(before) {
            (part.bytes, part.text) = (outline.len(), outline);
        }
    }

    /// Whether `file`, or what it links to, is ignored by git and is no document. Teams often have
    /// git ignore their plans, but those are Markdown files where BMad keeps them.
    fn is_private(&self, file: &Utf8Path) -> bool {
        let real = paths::real_path(file).zip(paths::real_path(self.project));
        let Some((real, top)) = real else { return false };
        let target = paths::join(self.project, paths::relative(&real, &top));
        let is_document = |path: &Utf8Path| {
            path.extension() == Some("md")
                && real.extension() == Some("md")
                && self.snapshot.place(path).is_some()
        };
        // A linked folder of documents is known by the link's name.
        let named = if file.is_symlink() { &*target } else { file };
        self.snapshot.is_git_ignored(self.project, &target) && !is_document(named)
    }

    pub fn miss(&mut self, reference: &str, problem: &str) {
        let new = Unresolved { reference: reference.to_owned(), problem: problem.to_owned() };
        if !self.unresolved.contains(&new) {
            self.unresolved.push(new);
        }
    }
}
