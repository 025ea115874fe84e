//! The places that a change leaves for the user to judge.

use camino::{Utf8Path, Utf8PathBuf};
use serde::Serialize;

use crate::project::{Source, paths};
use crate::syntax::lines::{self, Unit};

/// How much of a long line is quoted on each side of the place, in bytes.
const QUOTED: usize = 100;

/// A place in the files as they are after the change.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Leftover {
    #[serde(skip)]
    pub file: Utf8PathBuf,
    /// `file`, from the project.
    pub path: String,
    /// Counted from 1, as is `column`, which is in characters.
    pub line: usize,
    pub column: usize,
    /// Such as "2.4 is the end of a range".
    pub reason: String,
    /// The line, cut if it is long.
    pub text: String,
}

impl Leftover {
    pub const HEADING: &str = "Left for you to judge:";

    pub fn new(
        project: &Utf8Path,
        (file, source): (&Utf8Path, &Source),
        offset: usize,
        reason: &str,
    ) -> Self {
        let text = &source.text;
        let line = lines::line_at(text, offset);
        let start = text.ceil_char_boundary(offset.saturating_sub(QUOTED)).max(line.start);
        let end = text.floor_char_boundary(offset + QUOTED).min(line.end).max(start);
        let [lead, tail] =
            [start > line.start, end < line.end].map(|cut| if cut { "…" } else { "" });
        // A file's text must not steer the terminal.
        let plain = |text: &str| text.replace(char::is_control, " ");
        let position = source.lines().position(text, offset, Unit::Characters);
        Self {
            file: file.to_owned(),
            path: paths::relative(file, project),
            line: position.line + 1,
            column: position.column + 1,
            reason: plain(reason),
            text: format!("{lead}{}{tail}", plain(text[start..end].trim())),
        }
    }

    /// In the order of the files, and one for each line.
    pub fn tidy(all: &mut Vec<Self>) {
        all.sort();
        all.dedup_by(|next, first| {
            let is_same_line = (&next.file, next.line) == (&first.file, first.line);
            if is_same_line && !first.reason.contains(&next.reason) && first.reason.len() < QUOTED {
                first.reason += &format!("; {}", next.reason);
            }
            is_same_line
        });
    }

    /// Two lines on each of the first `most` of `all`, to follow the line that introduces them.
    pub fn listing(all: &[Self], most: usize) -> String {
        let entry = |Self { path, line, reason, text, .. }: &Self| {
            format!("\n  {path}:{line}: {reason}\n    {text}")
        };
        let rest = (all.len() > most).then(|| format!("\n  and {} more", all.len() - most));
        all.iter().take(most).map(entry).chain(rest).collect()
    }

    /// The part of a message that lists them, if there are any.
    pub fn notice(all: &[Self], most: usize) -> Option<String> {
        (!all.is_empty()).then(|| format!("{}{}", Self::HEADING, Self::listing(all, most)))
    }
}
