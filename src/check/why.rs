//! Why a finding has its level, in words.

use serde::Serialize;

use super::owner::Owner;
use super::{Diagnostic, Evidence, Severity};
use crate::project::Standing;

#[derive(Serialize)]
pub struct Why {
    pub evidence: &'static str,
    pub owner: &'static str,
    pub standing: &'static str,
    /// The same as a sentence, with the level.
    pub text: String,
}

impl Diagnostic {
    pub fn why(&self) -> Why {
        let proof = match self.evidence {
            Evidence::Broken => "It is broken",
            Evidence::Contradiction => "It contradicts another record or the disk",
            Evidence::Guess => "It is a guess",
        };
        let (owner, whose) = match self.grounds.owner {
            Owner::Team => ("team", "the team's"),
            Owner::Edited => ("edited", "BMad's, edited by the team"),
            Owner::Presumed => ("presumed", "BMad's by its place and name"),
            Owner::Installed => ("installed", "BMad's, as installed"),
            Owner::Foreign => ("foreign", "of a skill that has nothing to do with BMad"),
        };
        let (standing, reliance) = match self.grounds.standing {
            _ if self.grounds.is_new => ("new", "the finding is new"),
            _ if self.is_of_finished_work => ("finished", "the work in question is finished"),
            Standing::InForce => ("in-force", "it is in force"),
            Standing::Finished => ("finished", "only its ids and statuses count"),
            Standing::Unused => ("unused", "no workflow loads it"),
        };
        let cause = if self.is_caused_elsewhere {
            " The cause is the team's, in another file."
        } else {
            ""
        };
        let setting = match (self.is_level_set, self.grounds.lowers(self)) {
            (true, _) => " callsheet.toml sets this rule's level.",
            (_, true) => {
                " Fewer than nine in ten findings of this form were useful on real projects."
            }
            _ => "",
        };
        let level = match self.severity {
            Severity::Error => "an error",
            Severity::Warning => "a warning",
            Severity::Info => "a note",
            Severity::Hint => "a hint",
        };
        let text = format!(
            "{proof}. The file is {whose}, and {reliance}.{cause}{setting} So it is {level}."
        );
        Why { evidence: self.evidence.name(), owner, standing, text }
    }
}
