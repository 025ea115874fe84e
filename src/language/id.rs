//! The ids of epics and stories: `2`, `2.1`, `2.1a`, `1a.2`, `1.1bis`, `2.1.3`, `4.5-1`, `se2-4`, `LEND-1`.

use std::fmt;

use crate::syntax::Span;

/// Longer numbers are years, unless they are a ticket's.
const MAX_DIGITS: usize = 3;
const MAX_TICKET_DIGITS: usize = 5;
const MAX_DEPTH: usize = 4;
const ORDINALS: [&str; 3] = ["bis", "ter", "quater"];
/// These number other things than a team's stories.
const NO_SERIES: &str = "ac ad adr day epic epics fr nfr part phase prd retro round spec sprint \
    step stories story task v version week";

/// A few ASCII characters in lower case, held in place so that an id is `Copy`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Letters([u8; 10]);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Part {
    number: u32,
    suffix: Letters,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Id {
    /// The `se` of `se2-4`, or the `lend-` of `LEND-1`. The `E-` of `E-05-1` only says "epic".
    series: Letters,
    parts: [Option<Part>; MAX_DEPTH],
}

/// An id and where it is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct WrittenId {
    pub id: Id,
    pub span: Span,
}

impl Letters {
    fn new(text: &str) -> Option<Self> {
        let mut letters = Self::default();
        letters.0.get_mut(..text.len())?.copy_from_slice(text.as_bytes());
        letters.0.make_ascii_lowercase();
        Some(letters)
    }

    fn as_str(&self) -> &str {
        str::from_utf8(&self.0).unwrap_or_default().trim_end_matches('\0')
    }
}

fn leading(text: &str, is_part: fn(&u8) -> bool) -> &str {
    &text[..text.bytes().take_while(is_part).count()]
}

/// Whether `rest` is like the end of `epic-2-story-7`. In `epic-2-story-2.7` the epic comes twice.
fn names_its_story(rest: &str) -> bool {
    let is_digit = |c: char| c.is_ascii_digit();
    let number = rest.trim_start_matches(is_digit).strip_prefix("-story");
    number.map(|it| it.trim_start_matches('-')).is_some_and(|it| {
        let next = it.trim_start_matches(is_digit).trim_start_matches(['.', '-']);
        it.starts_with(is_digit) && !next.starts_with(is_digit)
    })
}

impl Id {
    /// All of `text` as an id.
    pub fn parse(text: &str) -> Option<Self> {
        WrittenId::readings(text, 0, ".-_")
            .into_iter()
            .find(|it| it.span.end == text.len())
            .map(|it| it.id)
    }

    /// An id as a user types it: `3`, `2-1a`, `epic-3`, `Story 2.1`.
    pub fn typed(text: &str) -> Option<Self> {
        let text = text.trim();
        let bare = ["epic", "Epic", "story", "Story"].iter().find_map(|it| text.strip_prefix(it));
        Self::parse(bare.unwrap_or(text).trim_start_matches([' ', '-']))
            .or_else(|| Self::parse(text))
    }

    pub fn depth(self) -> usize {
        self.parts.iter().flatten().count()
    }

    pub fn has_series(self) -> bool {
        self.series != Letters::default()
    }

    /// Whether it is like `LEND-1`, which names a story and not its epic.
    pub fn is_ticket(self) -> bool {
        self.depth() == 1 && self.series.as_str().ends_with('-')
    }

    pub fn can_be_a_story(self) -> bool {
        self.depth() > 1 || self.is_ticket()
    }

    /// Whether it has its place by counting, so that a story before it moves it on.
    pub fn is_counted(self) -> bool {
        !self.is_ticket() && self == self.with_last(|it| it.suffix = Letters::default())
    }

    pub fn plus(self, count: u32) -> Self {
        self.with_last(|it| it.number += count)
    }

    /// `2.1a` to `2.1z`.
    pub fn lettered(self) -> impl Iterator<Item = Self> {
        (b'a'..=b'z').map(move |letter| {
            self.with_last(|it| {
                it.suffix = Letters::default();
                it.suffix.0[0] = letter;
            })
        })
    }

    fn with_last(mut self, change: impl FnOnce(&mut Part)) -> Self {
        if let Some(last) = self.parts.iter_mut().flatten().next_back() {
            change(last);
        }
        self
    }

    pub fn epic(mut self) -> Self {
        self.parts[1..].fill(None);
        self
    }

    /// The story that `2.1a` or `2.1.3` was split from.
    pub fn parent(mut self) -> Option<Self> {
        let last = self.depth() - 1;
        let part = self.parts[last].as_mut()?;
        if let Some((ordinal, _)) = part.suffix.as_str().split_once('-') {
            part.suffix = Letters::new(ordinal)?;
        } else if std::mem::take(&mut part.suffix) == Letters::default() {
            self.parts[last] = None;
            return (last > 1).then_some(self);
        }
        self.can_be_a_story().then_some(self)
    }

    /// Itself, and the stories that it was split from.
    pub fn lineage(self) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self), |it| it.parent())
    }

    /// Tickets name no epic, so those of one series count as one.
    pub fn shares_epic_with(self, other: Self) -> bool {
        self.series == other.series && (self.is_ticket() || self.parts[0] == other.parts[0])
    }

    pub fn is_within(self, epic: Self) -> bool {
        self.series == epic.series && self.parts[..epic.depth()] == epic.parts[..epic.depth()]
    }

    /// This id once `from`, its epic or a story that it was split from, has become `to`.
    pub fn moved(mut self, from: Self, to: Self) -> Option<Self> {
        if self == from {
            return Some(to);
        }
        if to.depth() != from.depth() {
            return None;
        }
        let last = from.depth() - 1;
        let mut joint = to.parts[last]?;
        if !self.is_within(from) {
            if !self.lineage().any(|it| it == from) || joint.suffix != Letters::default() {
                return None;
            }
            joint.suffix = self.parts[last]?.suffix;
        }
        self.parts[..last].copy_from_slice(&to.parts[..last]);
        (self.series, self.parts[last]) = (to.series, Some(joint));
        Some(self)
    }

    /// This id with the prefix, separator, zero padding and letter case of `model`.
    pub fn spelt_like(self, model: &str) -> String {
        let (lead, rest) = model.split_at(model.find(|c: char| c.is_ascii_digit()).unwrap_or(0));
        let series = self.series.as_str();
        let mut spelt = if Self::parse(model).is_some_and(|it| it.series == self.series) {
            lead.to_owned()
        } else if series.ends_with('-') {
            series.to_ascii_uppercase()
        } else {
            series.to_owned()
        };
        let numbers: Vec<_> =
            rest.split(|c: char| !c.is_ascii_digit()).filter(|it| !it.is_empty()).collect();
        let separator = numbers.get(1).map_or(".", |second| {
            let before = &rest[..Span::of(rest, second).start];
            &before[before.find(['.', '-', '_']).unwrap_or(0)..]
        });
        let has_dashed_part = separator == "." && numbers.len() == 3 && rest.contains('-');
        let is_padded =
            |width| width > 1 && numbers.iter().any(|it| it.len() == width && it.starts_with('0'));
        let is_upper = rest.ends_with(|c: char| c.is_ascii_uppercase());
        for (index, Part { number, suffix }) in self.parts.iter().flatten().enumerate() {
            let width =
                numbers.get(index).map(|it| it.len()).filter(|&it| is_padded(it)).unwrap_or(0);
            spelt += match index {
                0 => "",
                2 if has_dashed_part => "-",
                2 if numbers.len() == 3 && rest.contains('.') => ".",
                _ => separator,
            };
            spelt += &format!("{number:0width$}");
            let is_last = index + 1 == self.depth();
            if is_last
                && !suffix.as_str().is_empty()
                && rest.trim_end_matches(char::is_alphabetic).ends_with('-')
            {
                spelt.push('-');
            }
            spelt.extend(
                suffix
                    .as_str()
                    .chars()
                    .map(|it| if is_upper { it.to_ascii_uppercase() } else { it }),
            );
        }
        spelt
    }
}

impl fmt::Display for Id {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.pad(&self.spelt_like(""))
    }
}

impl WrittenId {
    /// The longest id at `start` whose numbers are joined by one of `separators`.
    pub fn at(text: &str, start: usize, separators: &str) -> Option<Self> {
        Self::prefixes(text, start, separators).pop()
    }

    /// The story ids that a file name or a tracker key can be read as, the longer first:
    /// `3-4-5-day-trial` is 3.4.5 or 3.4, and `1-2-a-map` is 1.2a or 1.2.
    pub fn in_name(name: &str) -> Vec<Self> {
        let lead = leading(name, u8::is_ascii_alphabetic);
        // `US2.1` is a user story, and `US-21` a ticket.
        let is_user_story =
            lead == "US" && Self::at(name, 0, ".").is_some_and(|it| it.id.depth() > 1);
        let is_labelled =
            is_user_story || ["story", "spec"].iter().any(|it| it.eq_ignore_ascii_case(lead));
        let rest = if is_labelled {
            name[lead.len()..].trim_start_matches(['-', '_', '.', ' '])
        } else {
            name
        };
        let mut readings = Self::readings(name, name.len() - rest.len(), ".-_");
        if readings.iter().any(|it| it.id.depth() > 1) {
            readings.retain(|it| it.id.depth() > 1);
        } else {
            readings.retain(|it| name[it.span].contains('-'));
        }
        // Only a dash may also start the title.
        if let Some(dotted) = readings.iter().position(|it| {
            name[it.span].contains('.')
                && !name[it.span].rsplit('.').next().is_some_and(|it| it.contains('-'))
        }) {
            readings.truncate(dotted + 1);
        }
        readings
    }

    /// `4.5-1`, the first story of epic 4.5. `2.1-2.5` is a range.
    pub fn with_dashed_part(mut self, text: &str) -> Option<Self> {
        let rest = text[self.span.end..].strip_prefix('-')?;
        let part = leading(rest, u8::is_ascii_alphanumeric);
        let last = self.id.parts[self.id.depth() - 1].as_mut()?;
        // `2bis-a` is a part of story `2bis`.
        if ORDINALS.contains(&last.suffix.as_str())
            && part.len() == 1
            && part.starts_with(char::is_alphabetic)
        {
            last.suffix = Letters::new(&format!("{}-{part}", last.suffix.as_str()))?;
            self.span.end += 2;
            return Some(self);
        }
        let (digits, letter) = part.split_at(leading(part, u8::is_ascii_digit).len());
        let is_range =
            rest[part.len()..].strip_prefix('.').is_some_and(|it| it.starts_with(char::is_numeric));
        let is_dotted =
            self.id.depth() == 2 && self.id.is_counted() && text[self.span].contains('.');
        // `3d` and `2x` start a title.
        if !is_dotted || is_range || digits.len() > 2 || !["", "a", "b", "c"].contains(&letter) {
            return None;
        }
        self.id.parts[2] =
            Some(Part { number: digits.parse().ok()?, suffix: Letters::new(letter)? });
        self.span.end += 1 + part.len();
        Some(self)
    }

    /// Every id that starts at `start`, the longest first.
    fn readings(text: &str, start: usize, separators: &str) -> Vec<Self> {
        let mut all = Self::prefixes(text, start, separators);
        let lettered = all.last().and_then(|&Self { mut id, span }| {
            let letter = leading(text[span.end..].strip_prefix('-')?, u8::is_ascii_alphanumeric);
            let is_plain = text[span].ends_with(char::is_numeric) && !text[span].contains('.');
            let is_letter = letter.len() == 1 && letter.starts_with(char::is_alphabetic);
            let depth = id.depth();
            id.parts[depth - 1].as_mut()?.suffix = Letters::new(letter)?;
            (is_plain && is_letter && depth > 1)
                .then_some(Self { id, span: Span::new(start, span.end + 2) })
        });
        let dashed = all.last().and_then(|it| it.with_dashed_part(text));
        all.extend(lettered.or(dashed));
        all.reverse();
        all
    }

    /// The ids of one number, of two and so on that start at `start`.
    fn prefixes(text: &str, start: usize, separators: &str) -> Vec<Self> {
        let mut found = Vec::new();
        let word = leading(&text[start..], u8::is_ascii_alphabetic);
        let has_dash = !word.is_empty() && text[start + word.len()..].starts_with('-');
        let mut at = start + word.len() + usize::from(has_dash);
        let is_spelt_out = word.eq_ignore_ascii_case("epic") && names_its_story(&text[at..]);
        let says_epic = is_spelt_out || word.eq_ignore_ascii_case("e");
        let series = Letters::new(if says_epic { "" } else { &text[start..at] });
        let is_other = !word.is_empty()
            && !says_epic
            && NO_SERIES.split(' ').any(|it| it.eq_ignore_ascii_case(word));
        let (Some(series), false) = (series, is_other) else { return found };
        let is_ticket = has_dash && !word.contains(char::is_lowercase);
        let (mut id, mut separator) = (Id { series, parts: [None; MAX_DEPTH] }, None);
        for index in 0..MAX_DEPTH {
            let digits = leading(&text[at..], u8::is_ascii_digit);
            let rest = &text[at + digits.len()..];
            let dashed = rest.strip_prefix('-').map(|it| leading(it, u8::is_ascii_alphanumeric));
            let ordinal = dashed.filter(|it| ORDINALS.contains(it));
            let suffix = ordinal.unwrap_or(leading(rest, u8::is_ascii_alphanumeric));
            let is_suffix = suffix.len() <= 1 || ORDINALS.contains(&suffix);
            let fits = digits.len()
                <= if is_ticket && index == 0 { MAX_TICKET_DIGITS } else { MAX_DIGITS };
            let (Ok(number), Some(letters), true) =
                (digits.parse(), Letters::new(suffix), is_suffix && fits)
            else {
                break;
            };
            id.parts[index] = Some(Part { number, suffix: letters });
            at = Span::of(text, suffix).end;
            found.push(Self { id, span: Span::new(start, at) });
            let next = text[at..].chars().next().filter(|&it| separators.contains(it));
            // `2-1.5` was fitted in after `2-1`.
            let is_fitted_in = index == 1 && (separator, next) == (Some('-'), Some('.'));
            if next.is_none_or(|it| *separator.get_or_insert(it) != it && !is_fitted_in)
                || (index > 0 && !suffix.is_empty())
            {
                break;
            }
            at += 1;
            // The `S` of `E1-S2`.
            if says_epic && index == 0 {
                let marks = ["story-", "story", "s", "S"];
                at += marks.iter().find(|it| text[at..].starts_with(**it)).map_or(0, |it| it.len());
            }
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
            ("2.1-3-tips.md", "2.1.3 2.1"),
            ("2.1-2.5.md", "2.1"),
            ("2.1-3a-tips.md", "2.1.3a 2.1"),
            ("2.1-3d-view.md", "2.1"),
            ("2.1-404-page.md", "2.1"),
            ("3-4-5-day-trial", "3.4.5 3.4"),
            ("1-2-a-map", "1.2a 1.2"),
            ("1a-2-map", "1a.2"),
            ("2-1.5-map", "2.1.5"),
            ("2-1.story.md", "2.1"),
            ("1-1bis-map", "1.1bis"),
            ("1-1-bis-map", "1.1bis"),
            ("1-1-bisect", "1.1"),
            ("1-1bis-a-map", "1.1bis-a 1.1bis"),
            ("US2.1-map", "2.1"),
            ("US-21-map", "US-21"),
            ("E-05-1-map", "5.1"),
            ("e1-s2-map", "1.2"),
            ("se2-4-map", "se2.4"),
            ("LEND-1042.md", "LEND-1042"),
            ("oauth2-setup", ""),
            ("epic-2-story-7.md", "2.7"),
            ("epic2-story7-map", "2.7"),
            ("epic-2-story-2.7.md", ""),
            ("epic-2-story-map.md", ""),
            ("epic-2-1.md", ""),
            ("notes-2026-03-02.md", ""),
            ("2026-03-02-notes.md", ""),
            ("3-tech-stack.md", ""),
        ] {
            let found: Vec<_> =
                WrittenId::in_name(name).iter().map(|it| it.id.to_string()).collect();
            assert_eq!(found.join(" "), ids, "{name}");
        }
    }

    #[test]
    fn a_new_id_keeps_the_old_spelling() {
        let id = Id::parse("12.3b").unwrap();
        let models = ["2-1", "002.001", "2.01", "2.1A", "e-05-1", "E1-S2", "1-2-a"];
        let expected = ["12-3b", "012.003b", "12.03b", "12.3B", "e-12-3b", "E12-S3b", "12-3-b"];
        assert_eq!(models.map(|model| id.spelt_like(model)), expected);
        assert_eq!(Id::parse("7.5-2").unwrap().spelt_like("4.5-1"), "7.5-2");
        assert_eq!(Id::parse("7-2.5").unwrap().spelt_like("4-1.5"), "7-2.5");
    }
}
