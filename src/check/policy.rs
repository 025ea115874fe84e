//! Who hears of a finding, and at what level. A rule only says what it saw.
//!
//! `docs/checking.md` has the same as a table. `precision.tsv` has the measurements.

use camino::Utf8Path;

use super::owner::{self, Owner};
use super::{Diagnostic, Rule, Severity, precision};
use crate::project::settings::{self, Settings};
use crate::project::{FileInfo, Need, Snapshot, Standing, paths};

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

    pub fn name(self) -> &'static str {
        match self {
            Self::Guess => "guess",
            Self::Contradiction => "contradiction",
            Self::Broken => "broken",
        }
    }

    pub(super) fn severity(self) -> Severity {
        match self {
            Self::Guess => Severity::Hint,
            Self::Contradiction => Severity::Warning,
            Self::Broken => Severity::Error,
        }
    }
}

/// These run only where `callsheet.toml` gives them a level.
pub(super) const OFF_BY_DEFAULT: &[&str] = &["skill-style", "stale-key", "unknown-anchor"];

/// The rules on ids and statuses, which count in finished work too. BMad's script reads every
/// ticket, and stops at a finished one as at any other.
pub(super) const ON_RECORDS: &[&str] = &[
    "circular-prerequisite",
    "conflicting-status",
    "duplicate-story",
    "duplicate-ticket",
    "invalid-status",
    "invalid-ticket-file",
    "invalid-ticket-list",
    "invalid-toml",
    "merge-conflict",
    "repeated-story",
    "status-drift",
    "story-id-mismatch",
    "ticket-layout",
    "unknown-prerequisite",
    "unreadable-file",
    "untracked-story",
    "unusable-plan",
];

pub(super) fn is_on_records(rule: &Rule) -> bool {
    ON_RECORDS.contains(&rule.name)
}

/// The level of a finding in a file in force that the team wrote; `None` if the rule is off.
pub(super) fn level(rule: &Rule, evidence: Evidence, settings: &Settings) -> Option<Severity> {
    match settings.rules.get(rule.name).map(|it| (it, Severity::named(it))) {
        Some((level, _)) if level == "off" => None,
        // What a rule only guesses stays a hint when the rule is raised.
        Some((_, Some(chosen))) if evidence > Evidence::Guess || evidence == rule.evidence => {
            Some(chosen)
        }
        Some((_, Some(_))) => Some(Severity::Hint),
        _ => (!OFF_BY_DEFAULT.contains(&rule.name)).then(|| evidence.severity()),
    }
}

impl Rule {
    /// The highest level that it has with no settings.
    pub fn severity(&self) -> Option<Severity> {
        level(self, self.evidence, &Settings::default())
    }
}

/// What is asked for beyond the team's files in force.
#[derive(Clone, Copy)]
pub(super) struct Asked {
    pub stock: bool,
    pub history: bool,
    pub is_named: bool,
    /// Only findings that an earlier state lacks are wanted.
    pub is_new: bool,
}

/// How much of a file is checked.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Depth {
    Nothing,
    Records,
    /// Only what needs no reading of the whole sprint.
    Own,
    Whole,
}

/// What the policy knows of the file that a finding is in.
#[derive(Clone, Copy, Debug, Default)]
pub struct Grounds {
    pub owner: Owner,
    pub standing: Standing,
    pub is_new: bool,
}

impl Grounds {
    pub(super) fn of(snapshot: &Snapshot, path: &Utf8Path, asked: Asked) -> (Self, Depth) {
        let Some(place) = snapshot.place(path) else { return (Self::default(), Depth::Whole) };
        let (owner, standing) =
            (owner::of(snapshot, &place, path), standing(snapshot, &place, path));
        let is_wanted = match owner {
            Owner::Installed => asked.stock || place.kind.is_disturbed(snapshot, &place, path),
            Owner::Foreign => asked.stock,
            _ => true,
        };
        let depth = match standing {
            _ if asked.is_named => Depth::Whole,
            _ if !is_wanted => Depth::Nothing,
            _ if asked.history || asked.is_new => Depth::Whole,
            Standing::InForce => Depth::Whole,
            Standing::Finished => Depth::Records,
            Standing::Unused => Depth::Nothing,
        };
        (Self { owner, standing, is_new: asked.is_new }, depth)
    }

    /// Whether its form falls a level by measurement. New findings were not measured.
    pub(super) fn lowers(self, found: &Diagnostic) -> bool {
        let form = found.form.unwrap_or(found.evidence.name());
        !self.is_new && !found.is_level_set && precision::falls_short(found.rule.name, form)
    }

    /// The level that `found` is shown at, if it is. `was_shipped` tells whether the file had it
    /// as it was installed.
    pub(super) fn judge(
        self,
        found: &Diagnostic,
        asked: Asked,
        was_shipped: impl FnOnce() -> bool,
    ) -> Option<Severity> {
        let is_teams = match self.owner {
            Owner::Foreign => false,
            _ if asked.stock || found.is_caused_elsewhere => true,
            Owner::Team => true,
            Owner::Edited if was_shipped() => return None,
            Owner::Edited => true,
            // It may hold an edit, so what is broken is not hidden.
            Owner::Presumed => self.is_new || found.evidence == Evidence::Broken,
            Owner::Installed if asked.is_named => false,
            Owner::Installed => return None,
        };
        let matters = self.is_new
            || match self.standing {
                _ if found.is_of_finished_work => false,
                Standing::InForce => true,
                Standing::Finished => is_on_records(found.rule),
                Standing::Unused => false,
            };
        let level = match found.severity {
            _ if !is_teams || !matters => Severity::Hint,
            earned if !self.lowers(found) => earned,
            Severity::Error => Severity::Warning,
            _ => Severity::Hint,
        };
        (matters || asked.history || asked.is_named).then_some(level)
    }
}

fn standing(snapshot: &Snapshot, place: &FileInfo, path: &Utf8Path) -> Standing {
    let project = &*place.project;
    // A whole project may be put away inside its repository.
    let top = project.ancestors().find(|it| snapshot.entry(&it.join(".git")).is_some());
    if top.is_some_and(|top| paths::is_archived(top, &project.join(settings::FILE_NAME))) {
        return Standing::Unused;
    }
    let own = place.kind.standing(snapshot, place, path);
    let settings = settings::governing(snapshot, path.parent().unwrap_or(path));
    if settings.is_history(path) { own.min(Standing::Finished) } else { own }
}
