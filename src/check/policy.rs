//! Gives each finding its level. A rule only says what it saw.

use super::{Rule, Severity};
use crate::project::Need;
use crate::project::settings::Settings;

/// What a finding rests on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Evidence {
    /// It is inferred from prose or from likeness.
    Guess,
    /// Two records disagree, or a link, a path or a variable leads nowhere.
    Contradiction,
    /// A program refuses it, markup is unbalanced, or what a field declares is missing.
    Broken,
}

impl Evidence {
    /// Of a reference that has no target.
    pub fn of_need(need: Need) -> Self {
        match need {
            Need::Required => Self::Broken,
            Need::Expected => Self::Contradiction,
            _ => Self::Guess,
        }
    }
}

/// These run only where `callsheet.toml` gives them a level.
const OFF_BY_DEFAULT: [&str; 2] = ["skill-style", "stale-key"];

/// The rules on ids and statuses, which count in a finished story too.
const ON_RECORDS: [&str; 7] = [
    "conflicting-status",
    "duplicate-story",
    "invalid-status",
    "merge-conflict",
    "status-drift",
    "story-id-mismatch",
    "untracked-story",
];

pub(super) fn is_on_records(rule: &Rule) -> bool {
    ON_RECORDS.contains(&rule.name)
}

/// The level of a finding in a file in force that the team owns; `None` if the rule is off.
pub fn level(rule: &Rule, evidence: Evidence, settings: &Settings) -> Option<Severity> {
    let earned = match evidence {
        Evidence::Broken => Severity::Error,
        Evidence::Contradiction => Severity::Warning,
        Evidence::Guess => Severity::Hint,
    };
    match settings.rules.get(rule.name).map(|it| (it, Severity::named(it))) {
        Some((level, _)) if level == "off" => None,
        // What a rule only guesses stays a hint when the rule is raised.
        Some((_, Some(chosen))) if evidence > Evidence::Guess || evidence == rule.evidence => {
            Some(chosen)
        }
        _ => (!OFF_BY_DEFAULT.contains(&rule.name)).then_some(earned),
    }
}

impl Rule {
    /// The highest level that it has with no settings.
    pub fn severity(&self) -> Option<Severity> {
        level(self, self.evidence, &Settings::default())
    }
}
