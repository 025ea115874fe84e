//! The HALT gates of Correct Course, judged from a proposal's text.

use anyhow::Result;

use super::is_filled;
use crate::language::prose;
use crate::project::Facts;
use crate::syntax::Span;

#[derive(Debug, PartialEq, Eq)]
pub struct Unmet {
    /// The label to fill in, else the section, else the title.
    pub span: Span,
    pub message: &'static str,
}

struct Reader<'a> {
    text: &'a str,
    facts: &'a Facts,
}

pub(super) fn unmet(text: &str, facts: &Facts) -> Vec<Unmet> {
    let reader = Reader { text, facts };
    let issue = reader.section(&["issue", "trigger", "problem"], '1');
    let impact = reader.section(&["impact"], '2');
    let handoff = reader.section(&["handoff", "hand-off", "next steps"], '5');
    let gates = [
        (
            reader.trigger(issue),
            "the trigger is unclear; say which story or event exposed the problem",
        ),
        (
            reader.evidence(issue),
            "there is no evidence; give an error, a measurement or a decision that a reader can check",
        ),
        (
            reader.impact(impact),
            "the impact analysis is incomplete; answer for the epics, the stories and each planning document",
        ),
        (
            reader.handoff(handoff),
            "the handoff is unclear; give the scope (Minor, Moderate or Major) and who acts next",
        ),
        (reader.approval(), UNAPPROVED),
    ];
    gates
        .into_iter()
        .filter_map(|(gate, message)| Some(Unmet { span: gate.err()?, message }))
        .collect()
}

/// Where the gate is unmet.
type Gate = Result<(), Span>;

impl<'a> Reader<'a> {
    fn title(&self) -> Span {
        self.facts.markdown.headings(self.text).first().map_or(Span::empty(0), |it| it.content)
    }

    /// A section's title and body, by a word of the title or, in any language, by its number.
    fn section(&self, words: &[&str], number: char) -> Option<(Span, &'a str)> {
        let markdown = &self.facts.markdown;
        let sections = || markdown.headings(self.text).iter().enumerate().skip(1);
        let named = sections()
            .filter(|(_, it)| words.iter().any(|word| it.title.to_lowercase().contains(word)));
        let numbered = || {
            sections().find(|(_, it)| it.title.matches(char::is_numeric).eq([number.to_string()]))
        };
        let (index, heading) = named.min_by_key(|(_, it)| it.level).or_else(numbered)?;
        Some((
            heading.content,
            &self.text[heading.span.end..markdown.section(index, self.text).end],
        ))
    }

    /// Each label in `body` that has one of `words`, with its value or else the next line.
    fn fields(&self, body: &'a str, words: &[&str]) -> Vec<(Span, &'a str)> {
        let field = |line: &'a str| {
            let (label, value) = prose::labelled(line)?;
            let lower = label.to_lowercase();
            if label.len() > 40 || !words.iter().any(|word| lower.contains(word)) {
                return None;
            }
            let mut below = prose::lines(&body[Span::of(body, line).end..]).take(4);
            let is_own = |next: &&str| {
                // `**Story 2.1:**` answers the label above it, and `**Stories:**` is the next one.
                let is_field = next.starts_with("**")
                    && prose::labelled(next)
                        .is_some_and(|(label, _)| !label.contains(char::is_numeric));
                line.starts_with('#') || !(next.starts_with('#') || is_field)
            };
            let next = if value.is_empty() {
                below.find(|it| !it.trim().is_empty()).filter(is_own)
            } else {
                None
            };
            Some((Span::of(self.text, label), next.unwrap_or(value)))
        };
        prose::lines(body).filter_map(field).collect()
    }

    /// Met by a filled field, and where there is no such field, by `otherwise`.
    fn field_or(
        &self,
        section: Option<(Span, &'a str)>,
        words: &[&str],
        otherwise: fn(&str) -> bool,
    ) -> Gate {
        let (title, body) = section.ok_or(self.title())?;
        let fields = self.fields(body, words);
        match fields.first() {
            Some((label, _)) => {
                fields.iter().any(|(_, it)| is_filled(it)).then_some(()).ok_or(*label)
            }
            None => otherwise(body).then_some(()).ok_or(title),
        }
    }

    fn trigger(&self, issue: Option<(Span, &'a str)>) -> Gate {
        self.field_or(issue, &["trigger"], has_content)
    }

    fn evidence(&self, issue: Option<(Span, &'a str)>) -> Gate {
        const WORDS: [&str; 5] = ["evidenc", "evidênc", "证据", "preuve", "observed"];
        let whole = Some((issue.map_or(self.title(), |(title, _)| title), self.text));
        let is_quoted =
            issue.is_some_and(|(_, body)| body.contains("```") || body.contains("\n> "));
        let gate = self.field_or(whole, &WORDS, |_| false);
        gate.or_else(|span| {
            (is_quoted && self.fields(self.text, &WORDS).is_empty()).then_some(()).ok_or(span)
        })
    }

    fn impact(&self, impact: Option<(Span, &'a str)>) -> Gate {
        let (title, body) = impact
            .filter(|(_, body)| has_content(body))
            .ok_or(impact.map_or(self.title(), |it| it.0))?;
        let fields = self.fields(body, &["epic", "stor", "prd", "architecture", "ux", "artifact"]);
        let is_open = |(_, value): &&(Span, &str)| !is_filled(value);
        match fields.iter().find(is_open) {
            Some((label, _)) => Err(*label),
            None => (!body.contains("[!]")).then_some(()).ok_or(title),
        }
    }

    fn handoff(&self, handoff: Option<(Span, &'a str)>) -> Gate {
        self.field_or(handoff, &["scope", "classification"], has_content)?;
        self.field_or(handoff, &["handoff", "route"], has_content)
    }

    fn approval(&self) -> Gate {
        const YES: [&str; 7] =
            ["approved", "yes", "aprobad", "aprovad", "approuvé", "已批准", "granted"];
        const NOT_YET: [&str; 8] =
            ["not ", "pending", "await", "unapproved", "to be", "{{", "[ ]", "___"];
        let fields = self
            .fields(self.text, &["approv", "status", "aprob", "estado", "statut", "批准", "状态"]);
        let approves = |(label, value): &(Span, &str)| {
            let value = value.to_lowercase();
            let is_signed = self.text[*label].to_lowercase().starts_with("approved")
                && is_filled(&value)
                && value != "no";
            (is_signed || YES.iter().any(|it| value.contains(it)))
                && !NOT_YET.iter().any(|it| value.contains(it))
        };
        let asked =
            fields.iter().rfind(|(label, _)| self.text[*label].to_lowercase().contains("approv"));
        fields
            .iter()
            .any(approves)
            .then_some(())
            .ok_or(asked.map_or(self.title(), |(label, _)| *label))
    }
}

fn has_content(body: &str) -> bool {
    let mut lines =
        prose::lines(body).filter(|line| !line.starts_with('#') && line.trim() != "---");
    lines.any(|line| is_filled(prose::labelled(line).map_or(line, |(_, value)| value)))
}

pub const UNAPPROVED: &str =
    "there is no explicit approval; once it is given, write `Approval: Approved`";
