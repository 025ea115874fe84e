//! The ids of requirements and decisions: `FR7`, `NFR-2`, `FR-AUTH-1`, `RF-01`, `E01-FR-02`, `AD-8`.

use super::prose;
use crate::syntax::{Span, lines};

const MAX_FAMILY_BYTES: usize = 20;

/// One spelling for `FR7`, `FR-7` and `FR-007`.
pub fn key(written: &str) -> String {
    let (family, number) = written.split_at(family(written).len());
    let trimmed = number.trim_start_matches('0');
    let zero = if trimmed.starts_with(|c: char| c.is_ascii_digit()) { "" } else { "0" };
    family.split('-').chain([zero, trimmed]).collect()
}

/// What comes before the number.
pub fn family(id: &str) -> &str {
    let start = id.len() - unscoped(id).len();
    &id[..id[start..].find(|c: char| c.is_ascii_digit()).map_or(id.len(), |at| start + at)]
}

/// `FR-02` of `E01-FR-02`, which an epic's own PRD defines.
fn unscoped(id: &str) -> &str {
    let number = id.strip_prefix('E').filter(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
    let rest =
        number.and_then(|it| it.trim_start_matches(|c: char| c.is_ascii_digit()).strip_prefix('-'));
    rest.filter(|it| it.starts_with(char::is_alphabetic)).unwrap_or(id)
}

/// The `FR` of `FR-AUTH-1` and of `E01-FR-02`.
pub fn kind(written: &str) -> &str {
    let id = unscoped(written);
    &id[..id.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(id.len())]
}

/// Whether an id is of the kinds that BMad's own templates give requirements.
pub fn is_usual(written: &str) -> bool {
    matches!(kind(written), "FR" | "NFR")
}

/// The id whose number starts at `number`.
fn id_at(text: &str, number: usize) -> Option<Span> {
    let bytes = text.as_bytes();
    let is_lead = |byte: &&u8| byte.is_ascii_uppercase() || **byte == b'-';
    let length = bytes[..number].iter().rev().take(MAX_FAMILY_BYTES).take_while(is_lead).count();
    let lead = text[number - length..number].trim_start_matches('-');
    let mut start = number - lead.len();
    // Acceptance criteria and user stories are numbered too.
    let kind = kind(lead);
    if kind.len() < 2 || kind == "AC" || kind == "US" {
        return None;
    }
    if let Some(scope) =
        text[..start].strip_suffix('-').map(|it| it.trim_end_matches(|c: char| c.is_ascii_digit()))
        && scope.ends_with('E')
        && scope.len() + 1 < start
    {
        start = scope.len() - 1;
    }
    if text[..start].ends_with(|c: char| c.is_ascii_alphabetic() || c == '_') {
        return None;
    }
    let rest = lines::after(text, number);
    let digits =
        rest.len() - rest.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.').len();
    let digits = rest[..digits].trim_end_matches('.').len();
    let letters = rest[digits..].bytes().take_while(u8::is_ascii_alphanumeric).count();
    let is_stand_in = rest[digits..].starts_with(['X', 'x', 'N']);
    (letters <= 1 && !is_stand_in).then(|| Span::new(start, number + digits + letters))
}

pub fn find(text: &str) -> impl Iterator<Item = Span> {
    prose::numbers(text).filter_map(|number| id_at(text, number))
}

/// The keys after the first in `FR1-FR3` or `FR1-3`, and where the range ends.
pub fn rest_of_range(text: &str, first: Span) -> (Vec<String>, usize) {
    const LONGEST: u32 = 200;
    let read = || {
        let (family, number) = text[first].split_at(family(&text[first]).len());
        let rest = lines::after(text, first.end).trim_start_matches(' ');
        let rest =
            ["-", "–", "..", "to ", "through "].iter().find_map(|it| rest.strip_prefix(it))?;
        let rest = rest.trim_start_matches(' ').strip_prefix(family).unwrap_or(rest);
        let digits = rest.split(|c: char| !c.is_ascii_digit()).next()?;
        let (from, to) = (number.parse::<u32>().ok()?, digits.parse::<u32>().ok()?);
        let keys = (from..=to).skip(1).map(|it| key(&format!("{family}{it}")));
        (from < to && to - from < LONGEST).then(|| (keys.collect(), Span::of(text, digits).end))
    };
    read().unwrap_or((Vec::new(), first.end))
}
