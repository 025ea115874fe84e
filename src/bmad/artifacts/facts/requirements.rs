//! Requirement ids: `FR7`, `NFR-2`, `FR-AUTH-1`, and those of other families such as `AD-8`.

use super::{Target, prose};
use crate::bmad::artifacts::Artifact;
use crate::project::{Facts, Need, Symbol};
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
    (letters <= 1).then(|| Span::new(start, number + digits + letters))
}

pub fn find(text: &str) -> impl Iterator<Item = Span> {
    prose::numbers(text).filter_map(|number| id_at(text, number))
}

pub(super) fn read(kind: Artifact, text: &str, facts: &mut Facts) -> Vec<Requirement> {
    let mut defined = Vec::new();
    for span in find(text) {
        if facts.fences.at(span.start).is_some() {
            continue;
        }
        let is_checked = is_requirement(family(&text[span]));
        let may_define = match kind {
            Artifact::Prd | Artifact::Epics => true,
            Artifact::Architecture => !is_checked,
            _ => false,
        };
        let need = match may_define.then(|| statement(text, span, facts)).flatten() {
            Some(statement) => {
                let (name, extent) = (text[span].to_owned(), Span::new(span.start, statement.end));
                defined.push(Requirement { key: key(&name), span, statement });
                facts.symbols.push(Symbol { name, kind: "requirement", span, extent });
                Need::Declaration
            }
            None if is_checked && kind != Artifact::Note && !text[..span.start].ends_with("~~") => {
                Need::Expected
            }
            None => Need::Optional,
        };
        facts.references.push(Target::Requirement.at(span, need));
    }
    let typed = prose::typed_word(text, "-")
        .filter(|&it| text[it].starts_with("FR") || text[it].starts_with("NFR"));
    facts.references.extend(typed.map(|span| Target::Requirement.at(span, Need::Optional)));
    defined
}

/// What follows an id that leads its line, unless the line only maps it to an epic.
fn statement(text: &str, id: Span, facts: &Facts) -> Option<Span> {
    let (lead, rest) = (lines::before(text, id.start), lines::after(text, id.end));
    if !prose::is_decoration(lead) || rest.trim_start_matches('*').starts_with([',', '/']) {
        return None;
    }
    let is_marked = lead.contains(['#', '*', '|', '['])
        || rest.trim_start().starts_with([':', '：', '-', '–', '—', '.', '(']);
    let said = rest.trim_start_matches(|c: char| c.is_whitespace() || "*_:：-–—.|]`~".contains(c));
    let is_range = said.starts_with(family(&text[id])) && !rest.contains([':', '：', '|']);
    let is_mapped = said.starts_with("Epic ") || said.starts_with("Story ");
    let is_covered = || {
        let title =
            prose::heading_above(text, facts, id.start).map(|(_, it)| it.title.to_lowercase());
        title.is_some_and(|it| {
            ["coverage map", "covered", "traceab"].iter().any(|word| it.contains(word))
        })
    };
    let is_definition =
        is_marked && !is_range && !is_mapped && (lead.contains('#') || !is_covered());
    is_definition.then(|| Span::of(text, said.trim_end_matches([' ', '|', '*'])))
}
