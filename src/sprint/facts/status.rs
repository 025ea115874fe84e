//! A status as a file gives it.

use crate::language::{self, Status};
use crate::project::settings::Settings;
use crate::syntax::{Span, lines};

const LONGEST_PHRASE: usize = 60;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stated {
    /// The status word without its decoration; if it is unknown, the whole phrase.
    pub span: Span,
    pub status: Option<Status>,
}

/// The words that start `value`, as far as any punctuation but a joining hyphen.
fn phrase(value: &str) -> &str {
    let near = &value[..value.floor_char_boundary(LONGEST_PHRASE)];
    let end = near.find(|c: char| !c.is_alphanumeric() && !" -_'".contains(c));
    let words = near[..end.unwrap_or(near.len())].split(" -").next().unwrap_or_default();
    words.trim_end_matches(|c: char| !c.is_alphanumeric())
}

/// The first word of `phrase`, its first two and so on, the longest first.
fn prefixes(phrase: &str) -> impl Iterator<Item = &str> {
    let words = phrase.rsplit([' ', '-', '_']).filter(|word| !word.is_empty());
    words.map(|word| &phrase[..Span::of(phrase, word).end])
}

impl Stated {
    /// Reads the longest known status that starts `value`, a slice of `text`.
    pub fn read(text: &str, value: &str) -> Option<Self> {
        let current = value.rsplit_once("~~").map_or(value, |(_, after)| after);
        let phrase = phrase(current.trim_start_matches(|c: char| !c.is_alphabetic()));
        let known = prefixes(phrase).find_map(|prefix| {
            let (status, rest) = (Status::meant_by(prefix)?, &phrase[prefix.len()..]);
            // "Ready for launch" is not "ready", and `done-in-part` is not `done`.
            let goes_on = rest.starts_with(['-', '_'])
                || (status == Status::Ready
                    && (rest.starts_with(" for") || rest.starts_with(" to")));
            (!goes_on || status.is_aside())
                .then(|| Self { span: Span::of(text, prefix), status: Some(status) })
        });
        (!phrase.is_empty())
            .then(|| known.unwrap_or(Self { span: Span::of(text, phrase), status: None }))
    }

    /// With the meaning that the team has declared for it, which outranks the usual one.
    pub fn as_declared(self, text: &str, settings: &Settings) -> Self {
        if settings.statuses.is_empty() {
            return self;
        }
        let declared = prefixes(phrase(lines::after(text, self.span.start))).find_map(|prefix| {
            let is_it = |word: &str| language::folded(word).eq(language::folded(prefix));
            let (_, meaning) = settings.statuses.iter().find(|(word, _)| is_it(word))?;
            Some(Self { span: Span::of(text, prefix), status: Some(Status::meant_by(meaning)?) })
        });
        declared
            .filter(|it| self.status.is_none() || it.span.len() >= self.span.len())
            .unwrap_or(self)
    }

    /// The status in a remark on a title: `Labels (REMOVED)`, `Labels - superseded by 2.4`.
    pub fn remarked(title: &str) -> Option<Status> {
        let parts = title.split(['(', '[', '（', '—', '–']).flat_map(|it| it.split(" - "));
        parts.enumerate().find_map(|(index, part)| {
            let Self { span, status } = Self::read(part, part)?;
            let next =
                part[span.end..].split(|c: char| !c.is_alphabetic()).find(|it| !it.is_empty());
            let is_loud =
                part[span].contains(char::is_uppercase) && !part[span].contains(char::is_lowercase);
            let is_whole = next.is_none_or(|it| ["by", "to", "into", "in", "per"].contains(&it));
            let is_remark = is_loud || (index > 0 && is_whole);
            status.filter(|it| is_remark && (it.is_shelved() || it.is_finished()))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn decoration_is_not_part_of_the_status() {
        for (value, word, status) in [
            ("**Done** (signed off)", "Done", Some(Status::Done)),
            ("✅ COMPLETED - shipped", "COMPLETED", Some(Status::Done)),
            ("'Ready for Review'", "Ready for Review", Some(Status::Review)),
            ("_in_progress_", "in_progress", Some(Status::InProgress)),
            ("~~review~~ → done", "done", Some(Status::Done)),
            ("superseded-by-2.4", "superseded", Some(Status::Closed)),
            ("Terminée", "Terminée", Some(Status::Done)),
            ("진행 중", "진행 중", Some(Status::InProgress)),
            ("Reviewing", "Reviewing", None),
            ("done-in-part", "done-in-part", None),
            ("Ready for launch", "Ready for launch", None),
        ] {
            let stated = Stated::read(value, value).unwrap();
            assert_eq!((&value[stated.span], stated.status), (word, status));
        }
    }

    #[test]
    fn a_title_may_use_a_status_word_as_a_word() {
        for title in ["Removed items list", "Editor (split view)", "Loading - deferred images"] {
            assert_eq!(Stated::remarked(title), None, "{title}");
        }
        for title in ["[REMOVED]", "Labels (cancelled)", "Labels — superseded by 2.4"] {
            assert_eq!(Stated::remarked(title), Some(Status::Closed), "{title}");
        }
    }
}
