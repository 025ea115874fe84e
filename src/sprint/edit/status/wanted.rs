//! A status that a user asks for, and how the tracker and a story each spell it.

use anyhow::{Context, Result};

use crate::check::did_you_mean;
use crate::language::{self, Status};
use crate::project::{Snapshot, settings};
use crate::sprint::facts::tracker::tracker_word;
use crate::sprint::read::Sources;

pub struct Wanted {
    pub status: Status,
    /// A word that says more than its meaning does: `superseded`, or one of the team's own.
    word: Option<String>,
}

/// The words to offer, in the order of progress.
pub fn words(snapshot: &Snapshot, sources: &Sources) -> Vec<String> {
    let mut usual = Status::ALL.to_vec();
    // A tracker has no word for a draft, and a story that has a file is out of the backlog.
    let lacking = if sources.tracker.is_some() { Status::Draft } else { Status::Backlog };
    usual.retain(|it| *it != lacking);
    let word = |it: Status| if it.is_aside() { tracker_word(it) } else { it.name() };
    let settings = settings::governing(snapshot, &sources.project);
    let declared = settings.statuses.iter().map(|(word, _)| word.clone());
    usual.into_iter().map(|it| word(it).to_owned()).chain(declared).collect()
}

impl From<Status> for Wanted {
    fn from(status: Status) -> Self {
        Self { status, word: None }
    }
}

impl Wanted {
    pub fn read(snapshot: &Snapshot, sources: &Sources, typed: &str) -> Result<Self> {
        let settings = settings::governing(snapshot, &sources.project);
        let is_typed = |word: &str| language::folded(word).eq(language::folded(typed));
        if let Some((word, meaning)) = settings.statuses.iter().find(|(word, _)| is_typed(word))
            && let Some(status) = Status::meant_by(meaning)
        {
            return Ok(Self { status, word: Some(word.clone()) });
        }
        let status = Status::meant_by(typed).with_context(|| {
            let words = words(snapshot, sources);
            let advice = did_you_mean(typed, words.iter().map(String::as_str));
            format!("`{typed}` is none of the statuses {}{advice}", words.join(", "))
        })?;
        let parts = typed.split(|c: char| !c.is_alphanumeric()).filter(|it| !it.is_empty());
        let word = status.is_aside().then(|| parts.collect::<Vec<_>>().join("-").to_lowercase());
        Ok(Self { status, word })
    }

    pub fn is_own_word(&self) -> bool {
        self.word.is_some()
    }

    pub fn in_tracker(&self) -> &str {
        self.word.as_deref().unwrap_or(tracker_word(self.status))
    }

    /// The word to put in place of `written`, in its language and its case.
    pub fn in_story(&self, written: &str, sources: &Sources) -> String {
        let is_capitalised = written.starts_with(char::is_uppercase);
        match self.word.as_deref().or(self.status.translated_like(written)) {
            Some(word) if is_capitalised => {
                let mut letters = word.chars();
                letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
            }
            Some(word) => word.to_owned(),
            // Where stories keep their own status, this is the word that the developer waits for.
            None if is_capitalised && self.status == Status::Ready && sources.tracker.is_none() => {
                "Approved".to_owned()
            }
            None => self.status.spelt_like(written).to_owned(),
        }
    }
}
