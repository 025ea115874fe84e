//! Statuses in all their spellings.

use super::prose;
use crate::syntax::Span;

/// The first six are in the order of progress.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Backlog,
    Draft,
    Ready,
    InProgress,
    Review,
    Done,
    Blocked,
    /// Superseded, split or dropped.
    Closed,
}

/// Without case, spaces and hyphens.
const SPELLINGS: [(Status, &[&str]); 8] = [
    (Status::Backlog, &["backlog", "todo", "notstarted", "待办", "未开始", "pendiente"]),
    (Status::Draft, &["draft", "草稿", "borrador"]),
    (
        Status::Ready,
        &[
            "readyfordev",
            "readyfordevelopment",
            "readyforimplementation",
            "ready",
            "approved",
            "drafted",
            "待开发",
        ],
    ),
    (
        Status::InProgress,
        &["inprogress", "contexted", "indevelopment", "wip", "进行中", "enprogreso"],
    ),
    (
        Status::Review,
        &[
            "review",
            "inreview",
            "readyforreview",
            "readyfordone",
            "readyforqa",
            "codereview",
            "underreview",
            "待审查",
            "enrevisión",
        ],
    ),
    (
        Status::Done,
        &["done", "complete", "completed", "已完成", "完成", "completado", "completada", "hecho"],
    ),
    (Status::Blocked, &["blocked", "onhold"]),
    (
        Status::Closed,
        &[
            "superseded",
            "split",
            "cancelled",
            "canceled",
            "deferred",
            "obsolete",
            "deprecated",
            "dropped",
            "skipped",
            "removed",
            "merged",
            "wontdo",
        ],
    ),
];

/// A status as a file gives it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stated {
    /// The status word without its decoration; if it is unknown, the first word.
    pub span: Span,
    pub status: Option<Status>,
}

impl Status {
    /// The tracker's word.
    pub fn name(self) -> &'static str {
        match self {
            Self::Backlog => "backlog",
            Self::Draft => "draft",
            Self::Ready => "ready-for-dev",
            Self::InProgress => "in-progress",
            Self::Review => "review",
            Self::Done => "done",
            Self::Blocked => "blocked",
            Self::Closed => "closed",
        }
    }

    /// The word to put in place of `written` in a story: v4 capitalises, v6 does not.
    pub fn spelt_like(self, written: &str) -> &'static str {
        match self {
            _ if !written.starts_with(char::is_uppercase) => self.name(),
            Self::Backlog => "Backlog",
            Self::Draft => "Draft",
            Self::Ready => "Ready for Dev",
            Self::InProgress => "InProgress",
            Self::Review => "Review",
            Self::Done => "Done",
            Self::Blocked => "Blocked",
            Self::Closed => "Closed",
        }
    }

    pub fn is_finished(self) -> bool {
        matches!(self, Self::Done | Self::Closed)
    }
}

impl Stated {
    /// Reads the longest known status that starts `value`, a slice of `text`.
    pub fn read(text: &str, value: &str) -> Option<Self> {
        let current = value.rsplit_once("~~").map_or(value, |(_, after)| after);
        let start = current.trim_start_matches(|c: char| !c.is_alphabetic());
        let start = &start[..start.floor_char_boundary(40)];
        let phrase = start.split(|c: char| !c.is_alphanumeric() && !" -_".contains(c)).next()?;
        let words = phrase.split([' ', '-', '_']).filter(|word| !word.is_empty());
        let prefixes: Vec<&str> = words.map(|it| &phrase[..Span::of(phrase, it).end]).collect();
        let known = prefixes.iter().rev().find_map(|prefix| {
            let folded = prose::squashed(prefix);
            // "Ready for launch" is not "ready".
            let is_cut_short =
                folded == "ready" && phrase[prefix.len()..].to_lowercase().contains("for");
            let (status, _) = SPELLINGS.iter().find(|(_, words)| words.contains(&&*folded))?;
            (!is_cut_short).then(|| Self { span: Span::of(text, prefix), status: Some(*status) })
        });
        let word = phrase.split(' ').next().filter(|word| !word.is_empty())?;
        known.or(Some(Self { span: Span::of(text, word), status: None }))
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
            ("Superseded by Story 2.4", "Superseded", Some(Status::Closed)),
            ("Reviewing", "Reviewing", None),
            ("Ready for launch", "Ready", None),
        ] {
            let stated = Stated::read(value, value).unwrap();
            assert_eq!((&value[stated.span], stated.status), (word, status));
        }
    }
}
