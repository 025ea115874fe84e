//! A tool's `skills` folder holds BMad's skills beside others that have nothing to do with it.

use camino::Utf8Path;

use super::scope::{DEFAULTS_FILE, SKILL_FILE};
use super::{Scope, copies};
use crate::method::shipped;
use crate::project::{Query, Snapshot};

/// Only a skill that is published says these of itself.
const CREDITS: [&str; 5] = ["license:", "author:", "source:", "homepage:", "repository:"];
const LICENCES: [&str; 3] = ["LICENSE", "LICENSE.txt", "LICENSE.md"];
/// Skill installers copy into every tool that they know.
const INSTALLERS_COPIES: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SkillOrigin {
    /// BMad's, or written to work with it.
    Method,
    /// The team's, for all that shows, and no part of the method.
    Unrelated,
    /// Unrelated, and installed from elsewhere.
    ThirdParty,
}

impl SkillOrigin {
    /// What lies in no skill is the method's.
    pub fn around(snapshot: &Snapshot, scope: &Scope) -> Self {
        scope.skill.as_ref().map_or(Self::Method, |skill| snapshot.get::<Self>(skill))
    }
}

impl Query for SkillOrigin {
    type Value = Self;

    fn compute(snapshot: &Snapshot, skill: &Utf8Path) -> Self {
        let (scope, name) = (Scope::of(snapshot, skill), skill.file_name().unwrap_or_default());
        if scope.module.is_some()
            || scope.in_install
            || name.contains("bmad")
            || shipped::has_name(name)
            || snapshot.is_file(&skill.join(DEFAULTS_FILE))
        {
            return Self::Method;
        }
        let source = snapshot.saved_source(&skill.join(SKILL_FILE));
        let text = source.map(|it| it.text.to_lowercase()).unwrap_or_default();
        if text.contains("bmad") || text.contains("{project-root}") {
            return Self::Method;
        }
        let mut front_matter = text.lines().skip(1).take_while(|it| it.trim_end() != "---");
        let is_published = front_matter
            .any(|line| CREDITS.iter().any(|key| line.trim_start().starts_with(key)))
            || snapshot.first_file(skill, &LICENCES).is_some()
            || is_locked(snapshot, &scope, name)
            || copies::of_skill(snapshot, skill).len() >= INSTALLERS_COPIES;
        if scope.in_tool && is_published { Self::ThirdParty } else { Self::Unrelated }
    }
}

/// Whether the `skills` installer has recorded it.
fn is_locked(snapshot: &Snapshot, scope: &Scope, name: &str) -> bool {
    let lock = scope.project().and_then(|it| snapshot.source(&it.join("skills-lock.json")).ok());
    lock.is_some_and(|it| it.text.contains(&format!("\"{name}\"")))
}
