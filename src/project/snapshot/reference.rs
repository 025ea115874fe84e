//! References, and what each kind of them must answer. Diagnostics, completion, hover,
//! navigation, rename and the graph are all built on these answers.

use std::any::Any;
use std::cell::RefCell;
use std::fmt::Debug;
use std::rc::Rc;
use std::sync::Arc;

use camino::Utf8PathBuf;

use super::{Document, Resolution, Snapshot};
use crate::syntax::Span;

#[derive(Clone, Debug)]
pub struct Reference {
    /// The text that a completion or a suggestion replaces.
    pub span: Span,
    pub kind: Arc<dyn ReferenceKind>,
    pub need: Need,
}

impl Reference {
    pub fn new(span: Span, kind: impl ReferenceKind, need: Need) -> Self {
        Self { span, kind: Arc::new(kind), need }
    }

    /// Its kind, if that is a `K`.
    pub fn of_kind<K: ReferenceKind>(&self) -> Option<&K> {
        (&*self.kind as &dyn Any).downcast_ref()
    }

    pub fn is<K: ReferenceKind>(&self) -> bool {
        self.of_kind::<K>().is_some()
    }

    /// Whether `other` is of the same kind.
    pub fn is_like(&self, other: &Self) -> bool {
        (&*self.kind as &dyn Any).type_id() == (&*other.kind as &dyn Any).type_id()
    }
}

/// What it means when a reference has no target.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Need {
    /// Nothing: the text is the definition's own name.
    Declaration,
    /// Nothing: the text may be prose, an example or an output.
    Optional,
    /// A hint.
    Likely,
    /// A warning.
    Expected,
    /// An error.
    Required,
}

pub trait ReferenceKind: Any + Debug + Send + Sync {
    /// A target that is a file carries its `Spelling`, by which a move rewrites the reference.
    fn resolve(&self, at: &Lookup, reference: &Reference) -> Resolution;

    /// Everything that would resolve in the reference's place.
    fn candidates(&self, _: &Lookup, _: &Reference) -> Vec<Candidate> {
        Vec::new()
    }

    /// The candidates that may be what a broken reference means. A kind that has thousands
    /// narrows them down, so that many faults do not each cost a pass over all.
    fn similar(&self, at: &Lookup, reference: &Reference) -> Vec<String> {
        Candidate::unique(self.candidates(at, reference)).into_iter().map(|it| it.text).collect()
    }

    /// Markdown for a hover, where the target's summary is not the best answer.
    fn explain(&self, _: &Lookup, _: &Reference) -> Option<String> {
        None
    }

    /// The value that it stands for, in a few words, to show beside it.
    fn hint(&self, _: &Lookup, _: &Reference) -> Option<String> {
        None
    }
}

/// Text that could stand in a reference or at a cursor.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Candidate {
    pub text: String,
    /// The file it names, whose summary describes it.
    pub file: Option<Utf8PathBuf>,
    pub detail: Option<String>,
}

impl Candidate {
    pub fn file(text: impl Into<String>, file: Utf8PathBuf) -> Self {
        Self { text: text.into(), file: Some(file), detail: None }
    }

    pub fn described(text: impl Into<String>, detail: impl Into<String>) -> Self {
        Self { text: text.into(), file: None, detail: Some(detail.into()) }
    }

    pub fn unique(mut candidates: Vec<Self>) -> Vec<Self> {
        let mut seen = rustc_hash::FxHashSet::default();
        candidates.retain(|it| !it.text.is_empty() && seen.insert(it.text.clone()));
        candidates
    }
}

/// A document whose references are being followed, with what those look-ups share.
/// A query makes its own, or it would miss changes to what another has read.
pub struct Lookup<'a> {
    pub snapshot: &'a Snapshot,
    pub document: &'a Document,
    shared: RefCell<Vec<Rc<dyn Any>>>,
}

impl<'a> Lookup<'a> {
    pub fn new(snapshot: &'a Snapshot, document: &'a Document) -> Self {
        Self { snapshot, document, shared: RefCell::default() }
    }

    pub fn written(&self, reference: &Reference) -> &'a str {
        &self.document.text()[reference.span]
    }

    pub fn resolve(&self, reference: &Reference) -> Resolution {
        reference.kind.resolve(self, reference)
    }

    /// Each text once.
    pub fn candidates(&self, reference: &Reference) -> Vec<Candidate> {
        Candidate::unique(reference.kind.candidates(self, reference))
    }

    pub fn explain(&self, reference: &Reference) -> Option<String> {
        reference.kind.explain(self, reference)
    }

    /// The one `T` of this document, made on first use.
    pub fn shared<T: Any>(&self, make: impl FnOnce() -> T) -> Rc<T> {
        let known = self.shared.borrow().iter().find_map(|it| Rc::clone(it).downcast().ok());
        known.unwrap_or_else(|| {
            let new = Rc::new(make());
            self.shared.borrow_mut().push(Rc::clone(&new) as Rc<dyn Any>);
            new
        })
    }
}
