use crate::check::{Check, Evidence, Rule};
use crate::method::v6::references::SkillName;
use crate::method::v6::renames::{self, Fate};
use crate::project::Need;

pub static RULE: Rule = Rule {
    name: "deprecated-skill",
    evidence: Evidence::Guess,
    summary: "A skill that is named is only a shim for its successor",
    explanation: "The shim forwards to the new skill for now, but a fresh install leaves it out. Name the successor.",
    check,
};

fn check(cx: &mut Check) {
    for (reference, resolution) in
        cx.resolved(|it| it.is::<SkillName>() && it.need >= Need::Expected)
    {
        let (Some(SkillName::Field | SkillName::Mention), Some(found)) =
            (reference.of_kind(), resolution.found())
        else {
            continue;
        };
        let (id, shim) = (&cx.text[reference.span], &found.location.path);
        if shim.starts_with(&cx.document.place.root) && cx.context().scope.skill.is_some() {
            continue;
        }
        let context = cx.context();
        let Some(Fate::Renamed(successor)) = renames::fate(id, &|id| context.has_skill(id)) else {
            continue;
        };
        let shim = cx.snapshot.document(shim);
        if shim
            .is_some_and(|it| it.facts.root().text_at(&["metadata", "lifecycle"]) == Some("shim"))
        {
            cx.report(reference.span, format!("`{id}` is deprecated; use `{successor}`"))
                .replacement(&successor, false);
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::check::testing::assert_finds;

    #[test]
    fn only_a_shim_is_deprecated() {
        let files = super::super::install(
            "
            === .claude/skills/bmad-quick-dev/SKILL.md
            ---
            metadata: {lifecycle: shim}
            ---
            === .claude/skills/bmad-dev-story/SKILL.md
            === _bmad/custom/bmad-agent-pm.toml
            agent.principles = ['skill:bmad-quick-dev', 'skill:bmad-dev-story']",
        );
        assert_finds(&super::RULE, &files, &[("bmad-quick-dev", "use `bmad-build`")]);
    }
}
