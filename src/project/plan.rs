//! A change to files, worked out without touching them.

use std::collections::BTreeMap;

use camino::{Utf8Path, Utf8PathBuf};

use crate::syntax::Span;
use crate::syntax::encoding::Encoding;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Edit {
    pub span: Span,
    pub text: String,
}

impl Edit {
    pub fn replace(span: Span, text: impl Into<String>) -> Self {
        Self { span, text: text.into() }
    }

    pub fn insert(offset: usize, text: impl Into<String>) -> Self {
        Self::replace(Span::empty(offset), text)
    }

    pub fn delete(span: Span) -> Self {
        Self::replace(span, "")
    }

    /// `text` after `edits`; `None` if two of them overlap. Insertions at one place keep their order.
    pub fn apply(edits: &[Self], text: &str) -> Option<String> {
        let mut sorted: Vec<&Self> = edits.iter().collect();
        sorted.sort_by_key(|edit| edit.span);
        let (mut edited, mut offset) = (String::with_capacity(text.len()), 0);
        for edit in sorted {
            edited.push_str(text.get(offset..edit.span.start)?);
            edited.push_str(&edit.text);
            offset = edit.span.end;
        }
        edited.push_str(text.get(offset..)?);
        Some(edited)
    }

    /// Where `span` is after `edits`, with any edit that reaches into it; `None` if it is deleted.
    pub fn follow(edits: &[Self], span: Span) -> Option<Span> {
        let (mut whole, mut before, mut inside) = (span, 0, 0);
        for edit in edits {
            let growth = edit.text.len() as isize - edit.span.len() as isize;
            if edit.span.end <= span.start {
                before += growth;
            } else if edit.text.is_empty() && edit.span.covers(span) {
                return None;
            } else if edit.span.start < span.end {
                whole = Span::new(whole.start.min(edit.span.start), whole.end.max(edit.span.end));
                inside += growth;
            }
        }
        Some(Span::new(whole.start, whole.shifted(inside).end).shifted(before))
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NewFile {
    pub path: Utf8PathBuf,
    pub text: String,
    pub encoding: Encoding,
    /// Whether it may take the place of a file that is there.
    pub overwrite: bool,
}

impl NewFile {
    pub fn new(path: Utf8PathBuf, text: impl Into<String>) -> Self {
        Self { path, text: text.into(), encoding: Encoding::Utf8, overwrite: false }
    }
}

/// A file or a folder under a new path.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Move {
    pub from: Utf8PathBuf,
    pub to: Utf8PathBuf,
}

impl Move {
    /// `moves`, which are made one after another, each with the place where its file ends up.
    pub fn direct(moves: &[Self]) -> Vec<Self> {
        let onward = |path: Utf8PathBuf, next: &Self| match super::paths::below(&path, &next.from) {
            Some(below) => super::paths::join(&next.to, below),
            None => path,
        };
        let direct = |(index, it): (usize, &Self)| Self {
            from: it.from.clone(),
            to: moves[index + 1..].iter().fold(it.to.clone(), onward),
        };
        moves.iter().enumerate().map(direct).collect()
    }

    /// Where `path` is after `moves`.
    pub fn apply(moves: &[Self], path: &Utf8Path) -> Utf8PathBuf {
        let moved = moves.iter().find_map(|it| Some((it, path.strip_prefix(&it.from).ok()?)));
        moved.map_or_else(|| path.to_owned(), |(it, below)| super::paths::join(&it.to, below))
    }
}

/// Text that a plan cuts out and puts in again.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Carried {
    from: Utf8PathBuf,
    piece: Span,
    /// Counted from the start of the piece.
    inside: Vec<Edit>,
    to: Utf8PathBuf,
    insertion: Edit,
}

/// Edits come first, at the paths that files have now; then deletes, moves and new files.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Plan {
    /// Spans are in the text of the snapshot that the plan was made from.
    pub edits: BTreeMap<Utf8PathBuf, Vec<Edit>>,
    pub deletes: Vec<Utf8PathBuf>,
    pub moves: Vec<Move>,
    pub creates: Vec<NewFile>,
    /// The file whose text the new ones hold. They get its owner and mode, so it stays as private.
    pub made_from: Option<Utf8PathBuf>,
    /// What it leaves for the user to judge, each with the rest of a sentence: "is the end of a range".
    pub left: BTreeMap<Utf8PathBuf, Vec<(Span, &'static str)>>,
    /// Whether it gives things other names or numbers, and so must break and lose nothing.
    pub is_refactoring: bool,
    /// Which of the edits move text, so that it can be followed.
    pub carried: Vec<Carried>,
}

impl Plan {
    pub fn editing(path: &Utf8Path, edit: Edit) -> Self {
        let mut plan = Self::default();
        plan.edit(path, edit);
        plan
    }

    pub fn creating(file: NewFile) -> Self {
        Self { creates: vec![file], ..Self::default() }
    }

    pub fn edit(&mut self, path: &Utf8Path, edit: Edit) {
        self.edits.entry(path.to_owned()).or_default().push(edit);
    }

    pub fn leave(&mut self, path: &Utf8Path, span: Span, why: &'static str) {
        self.left.entry(path.to_owned()).or_default().push((span, why));
    }

    /// Moves a piece of `text`, which is that of `from`, with the edits that are made in it.
    pub fn carry(&mut self, (from, text): (&Utf8Path, &str), piece: Span, to: (&Utf8Path, usize)) {
        let edits = self.edits.entry(from.to_owned()).or_default();
        let is_inside = |it: &mut Edit| !it.span.is_empty() && piece.covers(it.span);
        let inside: Vec<_> = (edits.extract_if(.., is_inside))
            .map(|it| Edit::replace(it.span.shifted(-(piece.start as isize)), it.text))
            .collect();
        let text = Edit::apply(&inside, &text[piece]).expect("the edits of a piece are apart");
        edits.push(Edit::delete(piece));
        let (from, insertion, to) = (from.to_owned(), Edit::insert(to.1, text), to.0.to_owned());
        self.edit(&to, insertion.clone());
        self.carried.push(Carried { from, piece, inside, to, insertion });
    }

    /// Where some text is after the edits, in a file that has not moved yet; `None` if it is deleted.
    pub fn follow<'a>(&'a self, path: &'a Utf8Path, span: Span) -> Option<(&'a Utf8Path, Span)> {
        let edits = |path| self.edits.get(path).map_or(&[][..], Vec::as_slice);
        let carried = self.carried.iter().find(|it| it.from == path && it.piece.covers(span));
        let Some(Carried { piece, inside, to, insertion, .. }) = carried else {
            return Some((path, Edit::follow(edits(path), span)?));
        };
        let own = edits(to).iter().position(|it| it == insertion)?;
        let earlier =
            edits(to).iter().enumerate().filter(|(at, it)| (it.span, *at) < (insertion.span, own));
        let growth = earlier.map(|(_, it)| it.text.len() as isize - it.span.len() as isize);
        let start = insertion.span.shifted(growth.sum()).start;
        let within = Edit::follow(inside, span.shifted(-(piece.start as isize)))?;
        Some((to, within.shifted(start as isize)))
    }

    /// The paths that get a new or a moved file.
    pub fn arriving(&self) -> impl Iterator<Item = &Utf8PathBuf> {
        self.moves.iter().map(|it| &it.to).chain(self.creates.iter().map(|it| &it.path))
    }

    /// The paths that lose their file.
    pub fn leaving(&self) -> impl Iterator<Item = &Utf8PathBuf> {
        self.moves.iter().map(|it| &it.from).chain(&self.deletes)
    }

    pub fn is_empty(&self) -> bool {
        self.edits.is_empty()
            && self.deletes.is_empty()
            && self.moves.is_empty()
            && self.creates.is_empty()
    }
}

/// A plan that a user can choose by its title.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fix {
    pub title: String,
    pub plan: Plan,
    /// Whether `check --fix` applies it: it must be the only sensible reading, and only edit.
    pub safe: bool,
}

/// A code action that a dialect offers at a place in a document.
#[derive(Debug)]
pub struct Offer {
    pub title: String,
    /// What it would do, or why it cannot be done here.
    pub plan: Result<Plan, String>,
}
