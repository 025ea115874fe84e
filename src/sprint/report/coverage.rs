//! The coverage of requirements as text.

use std::collections::BTreeSet;
use std::fmt::Write;

use anyhow::Result;

use crate::language::requirement_ids;
use crate::sprint::model::coverage::{Coverage, State};

pub fn render(coverage: &Coverage) -> Result<String> {
    let (untraced, judged): (Vec<_>, Vec<_>) =
        coverage.requirements.iter().partition(|it| it.state == State::Untraced);
    let (mut out, width) = (String::new(), judged.iter().map(|it| it.id.len()).max().unwrap_or(0));
    for it in &judged {
        let state = match it.state {
            State::Done => "done",
            State::Open => "open",
            State::Uncovered | State::Untraced => "uncovered",
        };
        let covers = it.covers();
        let said = if covers.is_empty() { &it.text } else { &covers };
        writeln!(out, "{:width$}  {state:9}  {said}", it.id)?;
    }
    if !judged.is_empty() {
        let done = judged.iter().filter(|it| it.state == State::Done).count();
        let covered = judged.len() - coverage.uncovered.len();
        // Those that a mention in passing names must not pass for the whole of their kind.
        let kinds: BTreeSet<_> = judged.iter().map(|it| requirement_ids::kind(&it.id)).collect();
        let all = judged.len()
            + untraced.iter().filter(|it| kinds.contains(requirement_ids::kind(&it.id))).count();
        writeln!(out, "\n{covered} of {all} requirements are covered, and {done} done.")?;
    }
    if !coverage.uncovered.is_empty() {
        writeln!(out, "Nothing covers {}.", coverage.uncovered.join(", "))?;
    }
    if !untraced.is_empty() {
        let (kinds, count) = (coverage.untraced.join("s or "), untraced.len());
        writeln!(
            out,
            "This project does not trace its {kinds}s to epics or stories, so {count} cannot be judged."
        )?;
    }
    Ok(out)
}
