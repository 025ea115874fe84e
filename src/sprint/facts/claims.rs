//! What a story says of its tasks and its review.

use crate::language::{self, prose};
use crate::project::Facts;
use crate::syntax::markdown::Heading;
use crate::syntax::markdown::tree::{Block, Line, Tree};
use crate::syntax::{Span, paths};

#[derive(Debug, Default)]
pub struct Claims {
    /// Without those that are struck out.
    pub tasks: Vec<Checkbox>,
    /// What a review asked for.
    pub findings: Vec<Checkbox>,
    /// The findings that are marked as put off.
    pub deferrals: Vec<Span>,
    /// The last outcome of a review, if it asks for changes.
    pub changes_requested: Option<Span>,
}

#[derive(Clone, Copy, Debug)]
pub struct Checkbox {
    /// What follows the box.
    pub span: Span,
    pub is_ticked: bool,
}

impl Claims {
    pub(super) fn read(text: &str, tree: &Tree, facts: &Facts) -> Self {
        let mut claims = Self::default();
        let task_lines = task_lines(text, tree, facts);
        let is_task =
            |line: &Line| task_lines.binary_search_by_key(&line.span, |it| it.span).is_ok();
        let mut headings: Vec<(u8, String)> = Vec::new();
        let (mut is_in_review, mut may_give_outcome) = (false, false);
        for line in tree.lines.iter().filter(|line| line.block != Block::Code) {
            let written = &text[line.span];
            if let Block::Heading(level) = line.block {
                headings.retain(|(outer, _)| *outer < level);
                headings.push((level, written.to_lowercase()));
                let is_in = |word: &str| headings.iter().any(|it| it.0 > 1 && it.1.contains(word));
                is_in_review = is_in("review");
                may_give_outcome = (is_in_review || is_in("qa "))
                    && !headings[headings.len() - 1].1.contains("change log");
            }
            let is_under = |word: &str| headings.last().is_some_and(|it| it.1.contains(word));
            if let Some(checkbox) = Checkbox::read(text, line) {
                let said = text[checkbox.span].trim_start_matches(['*', '`']);
                let is_finding = is_tagged(said)
                    || is_in_review
                        && (["follow-up", "findings", "action items"].into_iter().any(is_under)
                            // Below it, a review that approves files its advice.
                            || claims.changes_requested.is_some()
                                && headings.iter().any(|it| it.1.contains("action items")));
                if said.starts_with("[Review][Defer]") {
                    claims.deferrals.push(checkbox.span);
                } else if is_finding {
                    claims.findings.push(checkbox);
                } else if is_task(line) {
                    claims.tasks.push(checkbox);
                }
            } else if may_give_outcome {
                let outcome = match prose::labelled(written) {
                    Some((label, value)) if is_outcome(label) && !value.is_empty() => value,
                    _ if !line.is_heading()
                        && headings.last().is_some_and(|it| is_outcome(&it.1)) =>
                    {
                        written
                    }
                    _ => continue,
                };
                if let Some(asks) = asks_for_changes(outcome) {
                    // A later review that approves has looked at what the earlier one listed.
                    if let Some(asked) = claims.changes_requested.filter(|_| approves(outcome)) {
                        claims.findings.retain(|it| {
                            it.is_ticked || it.span.start < asked.start || is_tagged(&text[it.span])
                        });
                    }
                    claims.changes_requested = asks.then_some(line.span);
                }
            }
        }
        claims
    }

    pub fn ticks(&self) -> usize {
        self.tasks.iter().chain(&self.findings).filter(|it| it.is_ticked).count()
    }

    /// The files that ticked tasks say were created, as in "Create `src/jars.js`".
    pub fn created<'a>(&'a self, text: &'a str) -> impl Iterator<Item = Span> + 'a {
        let ticked = self.tasks.iter().filter(|task| task.is_ticked);
        ticked.flat_map(|task| created_by(&text[task.span])).map(|path| Span::of(text, path))
    }
}

fn created_by(task: &str) -> Vec<&str> {
    let parts: Vec<_> = task.split('`').collect();
    let is_joiner = |it: &str| ["", "and"].contains(&it.trim_matches([' ', ',', '+', '&']));
    // The paths are the odd parts, up to the first words after one.
    let Some(end) =
        (2..parts.len()).step_by(2).find(|&it| !is_joiner(parts[it]) || it + 1 == parts.len())
    else {
        return Vec::new();
    };
    let (lead, rest) = (parts[0], parts[end]);
    // A build spec puts the paths first.
    let is_said = if lead.contains(char::is_alphabetic) {
        lead.split_whitespace().next_back().is_some_and(|verb| language::is(|it| it.create, verb))
    } else {
        let first = rest.split_whitespace().find(|it| it.contains(char::is_alphabetic));
        first.is_some_and(|word| {
            language::is(|it| it.create, word) || language::is(|it| it.added, word)
        })
    };
    let has_a_way_out = rest.trim_start_matches([' ', '(']).starts_with("or ");
    let is_file =
        |path: &&str| paths::has_extension(path) && path.contains('/') && !path.contains(' ');
    let named = parts[1..end].iter().copied().step_by(2).filter(is_file);
    named.filter(|_| is_said && !has_a_way_out).collect()
}

impl Checkbox {
    fn read(text: &str, line: &Line) -> Option<Self> {
        let (mark, rest) = text[line.span].split_at_checked("[x]".len())?;
        let is_ticked = mark.eq_ignore_ascii_case("[x]");
        let is_live = !rest.trim_start_matches([' ', '*']).starts_with("~~");
        (may_have_a_box(line) && is_live && (is_ticked || mark == "[ ]"))
            .then(|| Self { span: Span::of(text, rest.trim_start()), is_ticked })
    }
}

pub(super) fn may_have_a_box(line: &Line) -> bool {
    line.marker.is_some() || line.is_heading()
}

pub(super) fn task_lines<'a>(text: &str, tree: &'a Tree, facts: &Facts) -> &'a [Line] {
    let is_tasks = |it: &Heading| it.level > 1 && language::occurs_in(|it| it.tasks, &it.title);
    let headings = facts.markdown.headings(text).iter().enumerate().filter(|(_, it)| is_tasks(it));
    let mut sections =
        headings.map(|(index, it)| (it.level, tree.within(facts.markdown.section(index, text))));
    let Some((level, first)) = sections.next() else { return &[] };
    // A criterion's heading may speak of the product's own tasks.
    let has_boxes = first.iter().any(|line| Checkbox::read(text, line).is_some());
    let higher = if has_boxes { None } else { sections.find(|it| it.0 < level) };
    higher.map_or(first, |it| it.1)
}

/// Whether a box bears the tag that BMad's reviews give to work for the developer.
fn is_tagged(checkbox: &str) -> bool {
    let said = checkbox.trim_start_matches(['*', '`']);
    said.starts_with("[AI-Review]") || said.starts_with("[Review]")
}

/// The labels of BMad's review workflows.
fn is_outcome(label: &str) -> bool {
    let label = prose::squashed(label);
    ["outcome", "recommendedstatus", "finalstatus"].iter().any(|it| label.ends_with(it))
}

/// Whether `outcome` is an approval and nothing else, as "Not approved" and a template's choice are not.
fn approves(outcome: &str) -> bool {
    let words = prose::squashed(outcome);
    ["approve", "readyfordone"].iter().any(|it| words.starts_with(it))
        && !words.contains("changesre")
}

/// `None` if `outcome` gives no verdict. Of "Changes Requested → Fixed" the end counts.
fn asks_for_changes(outcome: &str) -> Option<bool> {
    let last = outcome.rsplit(['→', '>']).next().unwrap_or(outcome);
    let words = prose::squashed(last);
    let asks =
        ["changesrequested", "changesrequired", "blocked"].iter().any(|it| words.starts_with(it));
    let is_settled = last != outcome || words.contains("approve") || words.contains("readyfordone");
    (asks || is_settled).then_some(asks && !words.contains("approve"))
}
