//! Requirement ids: `FR7`, `NFR-2`, `FR-AUTH-1`, and those of other families such as `AD-8`.

use super::{Status, mentions, prose};
use crate::language;
use crate::project::{Facts, Need, Reference, Symbol};
use crate::sprint::Artifact;
use crate::sprint::references::RequirementId;
use crate::syntax::markdown::tree::{Block, Tree};
use crate::syntax::{Span, lines};

const OTHER_FAMILIES: [&str; 9] = ["ADR", "AD", "AR", "UX-DR", "UJ", "SM", "SM-C", "CAP", "CR"];

#[derive(Debug)]
pub struct Requirement {
    /// As `key` gives it.
    pub key: String,
    pub span: Span,
    /// What it says, as far as its line goes.
    pub statement: Span,
}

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

fn is_requirement(family: &str) -> bool {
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

/// `ids` are those that `find` gives.
pub(super) fn read(
    kind: Artifact,
    text: &str,
    tree: &Tree,
    ids: &[Span],
    facts: &mut Facts,
) -> Vec<Requirement> {
    let mut defined = Vec::new();
    for &span in ids {
        if facts.fences.at(span.start).is_some() {
            continue;
        }
        let is_checked = is_requirement(family(&text[span]));
        let may_define = match kind {
            Artifact::Prd | Artifact::Epics => true,
            Artifact::Architecture => !is_checked,
            _ => false,
        };
        let need = match may_define.then(|| statement(text, tree, span, facts)).flatten() {
            Some(statement) => {
                let (name, extent) = (text[span].to_owned(), Span::new(span.start, statement.end));
                let keys = [key(&name)].into_iter().chain(rest_of_range(text, span).0);
                defined.extend(keys.map(|key| Requirement { key, span, statement }));
                facts.symbols.push(Symbol { name, kind: "requirement", span, extent });
                Need::Declaration
            }
            None if is_checked && kind != Artifact::Note && !text[..span.start].ends_with("~~") => {
                // A story that spells the requirement out misleads nobody.
                let is_spelt_out = kind == Artifact::Story
                    && statement(text, tree, span, facts).is_some_and(|it| !it.is_empty());
                if is_spelt_out { Need::Likely } else { Need::Expected }
            }
            None => Need::Optional,
        };
        facts.references.push(Reference::new(span, RequirementId, need));
    }
    let typed = prose::typed_word(text, "-")
        .filter(|&it| text[it].starts_with("FR") || text[it].starts_with("NFR"));
    facts.references.extend(typed.map(|span| Reference::new(span, RequirementId, Need::Optional)));
    defined
}

/// Whether the sentence around an id says "removed" or "deferred", and not of "cancelled orders".
pub fn is_said_to_be_gone(text: &str, id: Span) -> bool {
    const FOLLOWERS: &str = "and as by for from in on per to until with";
    let before = lines::before(text, id.start).rsplit(". ").next().unwrap_or_default();
    let after = lines::after(text, id.end).split(". ").next().unwrap_or_default();
    let is_gap = |c: char| !c.is_alphabetic();
    [before, after].into_iter().any(|part| {
        part.split(is_gap).any(|word| {
            let next = part[Span::of(part, word).end..].trim_start().split(is_gap).next();
            let is_gone = |it| Status::meant_by(it).is_some_and(Status::is_shelved);
            // Romance languages put the word in the plural.
            let singular = word
                .strip_suffix(['s', 'S'])
                .filter(|it| !it.is_ascii() || it.ends_with(['o', 'O']));

            (is_gone(word) || singular.is_some_and(is_gone))
                && next
                    .is_none_or(|it| it.is_empty() || FOLLOWERS.split(' ').any(|known| known == it))
        })
    })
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

/// What follows an id that leads its line, unless the line only maps it to an epic.
fn statement(text: &str, tree: &Tree, id: Span, facts: &Facts) -> Option<Span> {
    let line = tree.line_at(id.start)?;
    let lead = text[line.span.start..id.start].trim_end();
    let bare = ["new", "新增"].iter().find_map(|it| prose::strip_suffix(lead, it)).unwrap_or(lead);
    // `[v2] FR12:` has a tag before its id.
    let untagged =
        bare.split_once('[').and_then(|(before, rest)| Some((before, rest.split_once(']')?.1)));
    let (before, after) = untagged.unwrap_or((bare, ""));
    if !prose::is_decoration(before) || !prose::is_decoration(after) {
        return None;
    }
    let end = rest_of_range(text, id).1;
    let rest = lines::after(text, end);
    let is_cell = matches!(line.block, Block::Cell { .. });
    let is_marked = line.is_heading()
        || line.strong.is_some()
        || (is_cell && prose::is_decoration(lines::before(text, id.start)))
        || rest
            .trim_start_matches([' ', '*', '_', '`', ']'])
            .starts_with([':', '：', '-', '–', '—', '.', '(', '[']);
    let said = rest.trim_start_matches(|c: char| c.is_whitespace() || "*_:：-–—.|]`~".contains(c));
    let is_listed =
        rest.trim_start_matches('*').starts_with([',', '/']) || (end > id.end && said.is_empty());
    let opening = &said[..said.floor_char_boundary(24)];
    let is_mapped = mentions::find(opening).first().is_some_and(|it| it.keyword == Some(0));
    let is_covered = || {
        let heading = prose::heading_above(text, facts, id.start);
        // "Traceability & Security" is a group of requirements, and maps nothing.
        heading.is_some_and(|(_, it)| {
            language::occurs_in(|it| it.coverage, &it.title)
                && !(names_a_pair(&it.title) && mentions::find(said).is_empty())
        })
    };
    let is_definition =
        is_marked && !is_listed && !is_mapped && (line.is_heading() || !is_covered());
    is_definition.then(|| Span::of(text, said.trim_end_matches([' ', '|', '*'])))
}

fn names_a_pair(title: &str) -> bool {
    title.split(' ').any(|word| word == "&" || language::is(|it| it.and, word))
        && !title.to_lowercase().contains("requirement")
}
