//! One file per rule: its name, its explanation, its check and its fixes.

mod artifacts;
mod check;
mod duplicate_key;
mod encoding;
mod engine;
pub mod findings;
pub mod fix;
#[cfg(test)]
mod freshness;
mod invalid_settings;
mod invalid_toml;
mod invalid_yaml;
mod malformed_markup;
mod mismatched_markup;
pub mod reference;
mod suggest;
pub mod suppression;
#[cfg(test)]
pub mod testing;
mod unclosed_fence;
mod unclosed_markup;
mod unopened_markup;
mod unquoted_placeholder;
mod unreadable_file;
mod unused_resource;
mod v4;
mod v6;

pub use check::{Check, Diagnostic};
pub use engine::{Checked, check_file, check_paths};
pub use suggest::{closest, did_you_mean};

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
    /// The highest severity it reports at; `None` for a rule that is off unless asked for.
    pub severity: Option<Severity>,
    pub summary: &'static str,
    /// Markdown: the harm, the remedy, and whether the fix is safe.
    pub explanation: &'static str,
    /// Runs on every document, so it starts by asking whether this one concerns it.
    pub check: fn(&mut Check),
}

static GENERAL: &[&Rule] = &[
    &unreadable_file::RULE,
    &encoding::RULE,
    &invalid_yaml::RULE,
    &invalid_toml::RULE,
    &duplicate_key::RULE,
    &unquoted_placeholder::RULE,
    &unclosed_fence::RULE,
    &unclosed_markup::RULE,
    &unopened_markup::RULE,
    &mismatched_markup::RULE,
    &malformed_markup::RULE,
    &unused_resource::RULE,
    &invalid_settings::RULE,
];

pub static GROUPS: [(&str, &[&Rule]); 4] = [
    ("Every dialect", GENERAL),
    ("BMad v4", v4::RULES),
    ("BMad v6", v6::RULES),
    ("Project artifacts", artifacts::RULES),
];

pub fn all() -> impl Iterator<Item = &'static Rule> {
    GROUPS.iter().flat_map(|(_, rules)| rules.iter().copied())
}

pub fn named(name: &str) -> Option<&'static Rule> {
    all().find(|rule| rule.name == name)
}
