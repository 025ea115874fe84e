use crate::check::{Check, Evidence, Rule};
use crate::method::v6::Scope;
use crate::method::v6::references::{Base, FilePath};
use crate::project::{Need, paths};

pub static RULE: Rule = Rule {
    name: "path-into-skill",
    evidence: Evidence::Guess,
    summary: "A skill reaches into another skill's folder",
    explanation: "Skills are installed one by one, and flat, so the path holds only while both lie as they do now.
Invoke the other skill by name, or copy what is needed.",
    check,
};

fn check(cx: &mut Check) {
    for (reference, resolution) in cx.resolved(|it| it.is::<FilePath>() && it.need > Need::Likely) {
        if let Some(FilePath { base: Base::Near | Base::Skill, .. }) = reference.of_kind()
            && let Some(found) = resolution.found()
            && paths::below(&found.location.path, &cx.document.place.root).is_none()
            && cx.context().scope.skill.is_some()
            && let Some(folder) = found.location.path.parent()
            && let Some(other) = &Scope::of(cx.snapshot, folder).skill
            && !cx.document.path.starts_with(other)
        {
            let id = other.file_name().unwrap_or_default();
            cx.report(
                reference.span,
                format!("this path leads into the skill `{id}`; invoke it instead"),
            );
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_neighbours_file_is_fragile() {
        let files = super::super::install(
            "=== .claude/skills/bmad-build/a.md\nRead ../bmad-agent-pm/SKILL.md, ./SKILL.md",
        );
        let expected = [("../bmad-agent-pm/SKILL.md", "into the skill `bmad-agent-pm`")];
        crate::check::testing::assert_finds(&super::RULE, &files, &expected);
    }
}
