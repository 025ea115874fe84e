//! The ids of epics and stories: `2`, `2.1`, `2.1a`, `2.1.3`.

use std::fmt;

use crate::syntax::Span;

/// Longer numbers are years.
const MAX_DIGITS: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Id {
    numbers: [Option<u16>; 3],
    letter: Option<char>,
}

/// An id and where it is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Written {
    pub id: Id,
    pub span: Span,
}

impl Id {
    /// All of `text` as an id.
    pub fn parse(text: &str) -> Option<Self> {
        Written::at(text, 0, b".-_").filter(|it| it.span.end == text.len()).map(|it| it.id)
    }

    pub fn depth(self) -> usize {
        self.numbers.iter().flatten().count()
    }

    pub fn epic(self) -> Self {
        Self { numbers: [self.numbers[0], None, None], letter: None }
    }

    /// The story that `2.1a` or `2.1.3` was split from.
    pub fn parent(self) -> Option<Self> {
        match (self.letter, self.numbers) {
            (Some(_), _) => Some(Self { letter: None, ..self }),
            (_, [epic, story, Some(_)]) => Some(Self { numbers: [epic, story, None], ..self }),
            _ => None,
        }
    }

    /// This id once the epic `from` has become `to`, if it lies in that epic.
    pub fn moved(mut self, from: Self, to: Self) -> Option<Self> {
        if self == from {
            return Some(to);
        }
        let depth = from.depth();
        let is_inside = self.depth() > depth && self.numbers[..depth] == from.numbers[..depth];
        self.numbers[..depth].copy_from_slice(&to.numbers[..depth]);
        (is_inside && from.letter.is_none()).then_some(self)
    }

    /// As a tracker key starts: `2-1a`.
    pub fn dashed(self) -> String {
        self.to_string().replace('.', "-")
    }

    /// This id with the separator, zero padding and letter case of `model`.
    pub fn spelt_like(self, model: &str) -> String {
        let separator = model.matches(['.', '-', '_']).next().unwrap_or(".");
        let digits = model.trim_end_matches(|c: char| c.is_ascii_alphabetic());
        let parts: Vec<&str> = digits.split(separator).collect();
        let is_padded =
            |width| width > 1 && parts.iter().any(|it| it.len() == width && it.starts_with('0'));
        let numbers = self.numbers.iter().flatten().enumerate().map(|(index, number)| {
            let width = parts.get(index).map(|it| it.len()).filter(|&it| is_padded(it));
            format!("{number:0width$}", width = width.unwrap_or(0))
        });
        let mut spelt = numbers.collect::<Vec<_>>().join(separator);
        let is_upper = model.ends_with(|c: char| c.is_ascii_uppercase());
        spelt.extend(self.letter.map(|it| if is_upper { it.to_ascii_uppercase() } else { it }));
        spelt
    }
}

impl fmt::Display for Id {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.pad(&self.spelt_like(""))
    }
}

impl Written {
    /// The longest id at `start` whose numbers are joined by one of `separators`.
    pub fn at(text: &str, start: usize, separators: &[u8]) -> Option<Self> {
        Self::up_to(3, text.as_bytes(), start, separators)
    }

    /// The story ids that a file name or a tracker key can be read as, the longer first:
    /// `3-4-5-day-trial` is 3.4.5 or 3.4.
    pub fn in_name(name: &str) -> Vec<Self> {
        let lead = ["story", "spec"].into_iter().find(|lead| {
            name.get(..lead.len()).is_some_and(|start| start.eq_ignore_ascii_case(lead))
        });
        let rest =
            lead.map_or(name, |it| name[it.len()..].trim_start_matches(['-', '_', '.', ' ']));
        let start = name.len() - rest.len();
        let Some(long) = Self::at(name, start, b".-_").filter(|it| it.id.depth() > 1) else {
            return Vec::new();
        };
        let is_ambiguous = long.id.depth() == 3 && !name[long.span].contains('.');
        let short = Self::up_to(2, name.as_bytes(), start, b"-_").filter(|_| is_ambiguous);
        [long].into_iter().chain(short).collect()
    }

    fn up_to(depth: usize, bytes: &[u8], start: usize, separators: &[u8]) -> Option<Self> {
        let mut id = Id { numbers: [None; 3], letter: None };
        let (mut found, mut at, mut separator) = (None, start, None);
        for index in 0..depth {
            let rest = bytes.get(at..)?;
            let digits = rest.iter().take(MAX_DIGITS + 1).take_while(|it| it.is_ascii_digit());
            let (count, number) = digits
                .fold((0, 0), |(count, sum), it| (count + 1, sum * 10 + u16::from(it - b'0')));
            let letter = rest.get(count).filter(|it| it.is_ascii_alphabetic());
            let end = at + count + usize::from(letter.is_some());
            let next = bytes.get(end);
            if count == 0 || count > MAX_DIGITS || next.is_some_and(u8::is_ascii_alphanumeric) {
                break;
            }
            id.numbers[index] = Some(number);
            id.letter = letter.map(|it| char::from(it.to_ascii_lowercase()));
            found = Some(Self { id, span: Span::new(start, end) });
            let joins = |it: &u8| separators.contains(it) && *separator.get_or_insert(*it) == *it;
            if letter.is_some() || !next.is_some_and(joins) {
                break;
            }
            at = end + 1;
        }
        found
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_read_in_every_habit() {
        for (name, ids) in [
            ("2.1.story.md", "2.1"),
            ("2.10.login.md", "2.10"),
            ("2-1a-login.md", "2.1a"),
            ("story-2.1.3a-login.md", "2.1.3a"),
            ("002.001.login.md", "2.1"),
            ("spec-2-1-2fa.md", "2.1"),
            ("2.1-3-tips.md", "2.1"),
            ("3-4-5-day-trial", "3.4.5 3.4"),
            ("2026-03-02-notes.md", ""),
            ("3-tech-stack.md", ""),
        ] {
            let found: Vec<_> = Written::in_name(name).iter().map(|it| it.id.to_string()).collect();
            assert_eq!(found.join(" "), ids, "{name}");
        }
    }

    #[test]
    fn a_new_id_keeps_the_old_spelling() {
        let id = Id::parse("12.3b").unwrap();
        let spelt = ["2-1", "002.001", "2.01", "2.1A"].map(|model| id.spelt_like(model));
        assert_eq!(spelt, ["12-3b", "012.003b", "12.03b", "12.3B"]);
    }
}
