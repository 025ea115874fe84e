//! A story's acceptance criteria, and the tasks that cite them.

use std::collections::BTreeMap;

use super::kinds::CriterionNumber;
use crate::language::{self, Id, mentions, prose};
use crate::project::{Facts, Need, PROBE, Reference};
use crate::syntax::markdown::tree::{Block, Line, Tree};
use crate::syntax::{Span, lines};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Criterion {
    pub number: usize,
    /// The number as written.
    pub span: Span,
    pub line: Span,
}

/// The criterion that `3`, `3a`, `3.2` or, in story 2.1, `2.1.3` means.
pub fn number(written: &str, story: Option<Id>) -> Option<usize> {
    let own =
        written.rsplit_once('.').filter(|(lead, _)| story.is_some() && Id::parse(lead) == story);
    let digits = own.map_or(written, |(_, last)| last);
    digits.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()
}

pub(super) fn numbered(criteria: &[Criterion]) -> BTreeMap<usize, usize> {
    // Where the numbers start again in each group, a task may count straight through.
    let restarts = criteria.iter().skip(1).any(|it| it.number == 1);
    let counted = (0..if restarts { criteria.len() } else { 0 }).map(|index| (index + 1, index));
    counted.chain(criteria.iter().enumerate().rev().map(|(index, it)| (it.number, index))).collect()
}

pub(super) fn read(
    text: &str,
    tree: &Tree,
    story: Option<Id>,
    facts: &mut Facts,
) -> Vec<Criterion> {
    let mut criteria: Vec<Criterion> = Vec::new();
    let (mut end, mut are_all_numbered) = (0, true);
    for (index, heading) in facts.markdown.headings(text).iter().enumerate().skip(1) {
        if heading.span.start < end || !language::occurs_in(|it| it.criteria, &heading.title) {
            continue;
        }
        let section = facts.markdown.section(index, text);
        end = section.end;
        let body = tree.within(Span::new(heading.span.end, section.end));
        let mut found: Vec<_> =
            body.iter().filter_map(|it| Some((it, leading_number(text, it)?))).collect();
        let first = found.first().map(|(line, _)| line.span.start);
        let mut above = body.iter().take_while(|it| Some(it.span.start) < first);
        are_all_numbered &= !criteria.is_empty()
            || !above.any(|it| text[it.span].trim_start_matches('*').starts_with("Given*"));
        let labels = found.iter().take_while(|(_, (_, is_labelled))| *is_labelled).count();
        // Labels such as `AC 1-4` only say where the list below them came from.
        if found[..labels].iter().any(|(_, (number, _))| opens_a_range(text, number))
            && found.len() >= 2 * labels
            && found[labels..].iter().all(|(_, (_, is_labelled))| !is_labelled)
        {
            found.drain(..labels);
        }
        if labels_only_group(&found, story) {
            found.retain(|(_, (_, is_labelled))| !is_labelled);
        }
        // Under `AC1` labels, a numbered list holds the steps of one criterion.
        let has_labels = found.first().is_some_and(|&(_, (_, is_labelled))| is_labelled);
        let mut is_in_steps = false;
        for (line, (written, is_labelled)) in
            found.into_iter().filter(|&(_, (_, it))| it || !has_labels)
        {
            let Some(mut number) = number(written, story) else { continue };
            // A nested list holds steps too, unless it carries the count on.
            let counts_on =
                number.checked_sub(1) == Some(criteria.last().map_or(0, |it| it.number));
            is_in_steps = !is_labelled && line.depth > 1 && (is_in_steps || !counts_on);
            if is_in_steps {
                continue;
            }
            // Markdown counts on where every item is written `1.`.
            if let Some(last) =
                criteria.last().filter(|it| !has_labels && text[it.span] == *written)
            {
                number = last.number.saturating_add(1);
            }
            let span = Span::of(text, written);
            criteria.push(Criterion { number, span, line: lines::line_at(text, span.start) });
        }
    }
    facts.references.extend(
        criteria.iter().map(|it| Reference::new(it.span, CriterionNumber, Need::Declaration)),
    );
    read_citations(text, if are_all_numbered { Need::Expected } else { Need::Optional }, facts);
    criteria
}

/// Whether the list numbers run on from one `AC1` label to the next, and so are the criteria.
fn labels_only_group(found: &[(&Line, (&str, bool))], story: Option<Id>) -> bool {
    let numbers = |labelled: bool| {
        let alike = found.iter().filter(move |(line, (_, it))| *it == labelled && line.depth <= 1);
        alike.filter_map(|(_, (written, _))| number(written, story))
    };
    let groups = found.split(|(_, (_, is_labelled))| *is_labelled).skip(1);
    groups.filter(|group| !group.is_empty()).count() > 1
        && numbers(false).is_sorted_by(|a, b| a < b)
        && numbers(false).max() >= numbers(true).max()
}

/// The number that starts a criterion's line, and whether `AC` comes before it.
fn leading_number<'a>(text: &'a str, line: &Line) -> Option<(&'a str, bool)> {
    let is_cell = match line.block {
        Block::Code | Block::Cell { column: 1.., .. } => return None,
        block => matches!(block, Block::Cell { .. }),
    };
    let whole = &text[line.marker.unwrap_or(line.span).start..line.span.end];
    let start = whole.trim_start_matches(|c: char| !c.is_alphanumeric() || c == 'x');
    let listed = token(start).filter(|number| {
        let follows = start[number.len()..].trim_start_matches(['*', ' ']);
        follows.starts_with(['.', ')', '、', ':']) || (is_cell && follows.is_empty())
    });
    let after_list =
        start[listed.map_or(0, str::len)..].trim_start_matches(|c: char| !c.is_alphanumeric());
    let labelled =
        after_list.strip_prefix("AC").and_then(|it| token(it.trim_start_matches(['-', ' ', '#'])));
    // `4. AC2 and AC3 hold` is criterion 4.
    let is_own = |label: &&str| {
        let rest = lines::after(text, Span::of(text, label).end);
        let next = rest.trim_start_matches([' ', '*', '`', '-', '–', ',', '&', '/', '\'', '’']);
        let is_sentence = next.starts_with(char::is_lowercase)
            && !rest.starts_with(" -")
            && !rest.starts_with(" –");
        listed.is_none_or(|listed| listed == *label || !is_sentence && !next.starts_with("AC"))
    };
    labelled.filter(is_own).map(|it| (it, true)).or(listed.map(|it| (it, false)))
}

fn opens_a_range(text: &str, number: &str) -> bool {
    let rest = text[Span::of(text, number).end..].strip_prefix(['-', '–', ',']);
    rest.is_some_and(|it| it.trim_start_matches(' ').starts_with(|c: char| c.is_ascii_digit()))
}

/// `3`, `3a` or `2.1.3` at the start of `text`.
fn token(text: &str) -> Option<&str> {
    let end = text.find(|c: char| !c.is_ascii_alphanumeric() && c != '.').unwrap_or(text.len());
    let token = text[..end].trim_end_matches('.');
    (token.starts_with(|c: char| c.is_ascii_digit()) || token.starts_with(PROBE)).then_some(token)
}

fn read_citations(text: &str, own_need: Need, facts: &mut Facts) {
    for start in memchr::memmem::find_iter(text.as_bytes(), "AC") {
        if !text[..start].ends_with(['(', '（']) || prose::is_in_code(text, facts, start) {
            continue;
        }
        let (before, mut rest) = (lines::before(text, start), lines::after(text, start));
        // Outside a task, or beside another story's id, it may be that story's criterion.
        let item = before.trim_start_matches([' ', '\t', '-', '*', '+']);
        let has_box = ["[ ]", "[x]", "[X]"].iter().any(|it| item.starts_with(it));
        let (inside, after) = rest.split_once(')').unwrap_or((rest, ""));
        let ends_task = has_box && !after.contains(char::is_alphanumeric);
        let is_about_another = || before.contains(".md") || !mentions::find(before).is_empty();
        let is_own = mentions::find(inside).is_empty()
            && (ends_task || (has_box || before.contains("Task")) && !is_about_another());
        loop {
            rest =
                rest.trim_start_matches([':', '：', ' ', '#', ',', '，', '、', '-', '–', '&', '/']);
            if let Some(after) = ["ACs", "AC", "and "].iter().find_map(|it| rest.strip_prefix(it)) {
                rest = after;
                continue;
            }
            let Some(number) = token(rest) else { break };
            let need = if is_own { own_need } else { Need::Optional };
            facts.references.push(Reference::new(Span::of(text, number), CriterionNumber, need));
            rest = &rest[number.len()..];
            // "(AC: 2 - 100 rows)" goes on in words.
            if rest.starts_with(" -") || rest.starts_with([':', '：']) || opens_a_quantity(rest) {
                break;
            }
        }
    }
}

/// Whether only a space leads to the next number, and a unit or a word follows: `(AC2 12 jars)`.
fn opens_a_quantity(rest: &str) -> bool {
    let number = rest.trim_start_matches(' ');
    let after = number.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.');
    let word = after.trim_start_matches([' ', '-']);
    after.len() < number.len()
        && word.starts_with(|c: char| c.is_alphabetic() || c == '%')
        && !["AC", "and "].iter().any(|it| word.starts_with(it))
}
