//! What a status means, however it is spelt.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::{ALL, Language, folded, with_folded};

/// The first six are in the order of progress.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Backlog,
    Draft,
    Ready,
    InProgress,
    Review,
    Done,
    /// It waits for something or someone.
    Blocked,
    /// Put off, and still part of the product.
    Deferred,
    /// Cancelled, superseded, split or removed.
    Closed,
}

static MEANINGS: LazyLock<FxHashMap<String, Status>> = LazyLock::new(|| {
    let lists = ALL.iter().flat_map(|language| language.statuses.into_iter().zip(Status::ALL));
    let words = lists.flat_map(|(words, status)| words.split(", ").map(move |it| (it, status)));
    words.map(|(word, status)| (folded(word).collect(), status)).collect()
});

impl Status {
    pub const ALL: [Self; 9] = [
        Self::Backlog,
        Self::Draft,
        Self::Ready,
        Self::InProgress,
        Self::Review,
        Self::Done,
        Self::Blocked,
        Self::Deferred,
        Self::Closed,
    ];

    /// The meaning of a whole word or phrase, in any language.
    pub fn meant_by(word: &str) -> Option<Self> {
        with_folded(word, |it| MEANINGS.get(it).copied())
    }

    /// The tracker's word.
    pub fn name(self) -> &'static str {
        self.spellings().0
    }

    /// The word to put in place of `written` in a story: v4 capitalises, v6 does not.
    pub fn spelt_like(self, written: &str) -> &'static str {
        let (plain, capitalised) = self.spellings();
        if written.starts_with(char::is_uppercase) { capitalised } else { plain }
    }

    /// The word for it in the language of the status `written`, unless that is English.
    pub fn translated_like(self, written: &str) -> Option<&'static str> {
        let is_written = |word: &str| folded(word).eq(folded(written));
        let has_it =
            |it: &Language| it.statuses.iter().flat_map(|it| it.split(", ")).any(is_written);
        let index = ALL.iter().position(has_it).filter(|&it| it > 0)?;
        ALL[index].statuses[self as usize].split(", ").next()
    }

    fn spellings(self) -> (&'static str, &'static str) {
        match self {
            Self::Backlog => ("backlog", "Backlog"),
            Self::Draft => ("draft", "Draft"),
            Self::Ready => ("ready-for-dev", "Ready for Dev"),
            Self::InProgress => ("in-progress", "InProgress"),
            Self::Review => ("review", "Review"),
            Self::Done => ("done", "Done"),
            Self::Blocked => ("blocked", "Blocked"),
            Self::Deferred => ("deferred", "Deferred"),
            Self::Closed => ("closed", "Closed"),
        }
    }

    pub fn is_unbegun(self) -> bool {
        self <= Self::Ready
    }

    pub fn is_finished(self) -> bool {
        matches!(self, Self::Done | Self::Closed)
    }

    /// Whether it takes a story off the way from the backlog to done.
    pub fn is_aside(self) -> bool {
        self > Self::Done
    }

    /// Whether nobody means to work on the story now.
    pub fn is_shelved(self) -> bool {
        matches!(self, Self::Deferred | Self::Closed)
    }
}
