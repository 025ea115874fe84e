//! Findings: how rules report them, which of them show, and their fixes.

pub mod annotation;
pub mod baseline;
mod engine;
pub mod findings;
pub mod fix;
#[cfg(test)]
mod freshness;
mod grouping;
pub mod manual;
pub mod owner;
pub mod policy;
mod precision;
pub mod recording;
mod report;
mod rules;

pub mod since;
mod suggest;
pub mod suppression;
#[cfg(test)]
pub mod testing;
pub mod visibility;
mod why;

#[cfg(test)]
pub use engine::check_paths;
pub use engine::{Checked, check_file};
pub use policy::Evidence;
pub use report::{Broken, Check, Diagnostic, Report};
pub use suggest::{closest, did_you_mean};

use std::sync::OnceLock;

/// The rule that reports the failures of `verify`, and is slow because it asks git.
pub const CLAIMS_RULE: &str = "false-claim";

/// How many findings of one rule show in one file.
const MAX_PER_RULE: usize = 500;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    /// Something a careful author might mean.
    Hint,
    Info,
    /// Very probably a mistake.
    Warning,
    /// It will break an agent, a build or a script.
    Error,
}

impl Severity {
    pub const ALL: [Self; 4] = [Self::Hint, Self::Info, Self::Warning, Self::Error];

    pub fn name(self) -> &'static str {
        match self {
            Self::Hint => "hint",
            Self::Info => "info",
            Self::Warning => "warning",
            Self::Error => "error",
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|severity| severity.name() == name)
    }
}

#[derive(Debug)]
pub struct Rule {
    pub name: &'static str,
    /// The strongest that it finds. `policy` makes a level of it.
    pub evidence: Evidence,
    pub summary: &'static str,
    /// Markdown: the harm, the remedy, and whether the fix is safe.
    pub explanation: &'static str,
    /// Runs on every document, so it starts by asking whether this one concerns it.
    pub check: fn(&mut Check),
}

/// The rules on one subject, as the manual lists them.
pub struct RuleGroup {
    pub title: &'static str,
    pub rules: &'static [&'static Rule],
}

static GROUPS: OnceLock<Vec<&RuleGroup>> = OnceLock::new();

/// Adds the rules of the folders that come after this one. `dialects::snapshot` calls it.
pub fn register(later: &[&'static RuleGroup]) {
    GROUPS.get_or_init(|| {
        let mut groups = [&[&rules::RULES], later].concat();
        groups[1..].sort_by_key(|group| group.title);
        groups
    });
}

/// The general rules, then the others by their title.
pub fn groups() -> impl Iterator<Item = &'static RuleGroup> {
    GROUPS.get().expect("the rules are registered with the first snapshot").iter().copied()
}

pub fn all() -> impl Iterator<Item = &'static Rule> {
    groups().flat_map(|group| group.rules.iter().copied())
}

pub fn named(name: &str) -> Option<&'static Rule> {
    all().find(|rule| rule.name == name)
}
