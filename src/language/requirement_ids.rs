//! Requirement ids: `FR7`, `NFR-2`, `FR-AUTH-1`, and those of other families such as `AD-8`.

use super::prose;
use crate::syntax::{Span, lines};

const OTHER_FAMILIES: [&str; 9] = ["ADR", "AD", "AR", "UX-DR", "UJ", "SM", "SM-C", "CAP", "CR"];

/// One spelling for `FR7`, `FR-7` and `FR-007`.
pub fn key(written: &str) -> String {
    let (family, number) = written.split_at(family(written).len());
    let trimmed = number.trim_start_matches('0');
    let zero = if trimmed.starts_with(|c: char| c.is_ascii_digit()) { "" } else { "0" };
    family.split('-').chain([zero, trimmed]).collect()
}

/// What comes before the number.
pub fn family(id: &str) -> &str {
    &id[..id.find(|c: char| c.is_ascii_digit()).unwrap_or(id.len())]
}

/// `FR` or `NFR`; nothing for a decision or another family.
pub fn kind(written: &str) -> &'static str {
    let kind = ["FR", "NFR"].into_iter().find(|it| written.starts_with(it));
    if is_requirement(family(written)) { kind.unwrap_or_default() } else { "" }
}

pub fn is_requirement(family: &str) -> bool {
    let rest = family.strip_prefix("NFR").or(family.strip_prefix("FR"));
    rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('-'))
}

/// The id whose number starts at `number`.
fn id_at(text: &str, number: usize) -> Option<Span> {
    let bytes = text.as_bytes();
    let is_lead = |byte: &&u8| byte.is_ascii_uppercase() || **byte == b'-';
    let length = bytes[..number].iter().rev().take(20).take_while(is_lead).count();
    let lead = text[number - length..number].trim_start_matches('-');
    let (start, family) = (number - lead.len(), lead.trim_end_matches('-'));
    let is_known = is_requirement(family) || OTHER_FAMILIES.contains(&family);
    if !is_known || text[..start].ends_with(|c: char| c.is_ascii_alphabetic()) {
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
