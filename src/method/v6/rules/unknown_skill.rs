use crate::check::{Check, Evidence, Rule};
use crate::method::v6::references::SkillName;
use crate::method::v6::renames::{self, Fate};
use crate::project::{Need, stock};

pub static RULE: Rule = Rule {
    name: "unknown-skill",
    evidence: Evidence::Broken,
    summary: "A menu, a `skill:` entry, a help row or an instruction names a skill that does not exist",
    explanation: "Skills are sought in the sources, the project's tool folders, the `roots` of `callsheet.toml` and
the home folder. A skill that BMad renamed is given its successor, if this version has one. A module's
sources may name BMad's own skills and other modules', so there an unfamiliar name is only a hint.",
    check,
};

fn check(cx: &mut Check) {
    let broken = cx.broken(|it| it.is::<SkillName>());
    if broken.is_empty() {
        return;
    }
    let context = cx.context();
    let sees_core = context.sees_core();
    let exists = |id: &str| context.has_skill(id) || !sees_core && renames::is_shipped(id);
    for broken in broken {
        let (id, span) = (broken.written, broken.reference.span);
        let kind = broken.reference.of_kind();
        let fate =
            if kind == Some(&SkillName::Command) { None } else { renames::fate(id, &exists) };
        let was_installed =
            broken.expected.is_some_and(|it| stock::was_installed(cx.snapshot, cx.document, it));
        let own = || context.skills().map(|(id, _)| id);
        let is_near =
            own().map(str::to_owned).chain(renames::shipped()).any(|it| super::is_typo(id, &it));
        let is_related = || own().any(|it| family(it).is_some() && family(it) == family(id));
        let is_sure = match kind {
            _ if is_near || was_installed => true,
            Some(SkillName::Mention) => sees_core && id.starts_with("bmad-") || is_related(),
            _ => {
                sees_core
                    || is_related()
                    || context.scope.install.is_some() && context.scope.source.is_none()
            }
        };
        let evidence = match broken.reference.need {
            Need::Required if is_sure => Evidence::Broken,
            Need::Expected if is_sure => Evidence::Contradiction,
            _ => Evidence::Guess,
        };
        match fate {
            Some(Fate::Renamed(successor)) if !was_installed => {
                cx.report(span, format!("the skill `{id}` is now `{successor}`"))
                    .evidence(evidence)
                    .caused_by(id)
                    .replacement(&successor, false);
            }
            Some(Fate::Removed) if !was_installed => {
                cx.report(span, format!("BMad has removed the skill `{id}`, with no successor"))
                    .evidence(evidence)
                    .caused_by(id);
            }
            // A slash command that is only mentioned may be any module's.
            None if kind == Some(&SkillName::Mention)
                && broken.reference.need == Need::Likely
                && !is_sure => {}
            _ => {
                let noun = if kind == Some(&SkillName::Command) { "command" } else { "skill" };
                cx.report_broken(broken, &format!("there is no {noun} `{id}`")).evidence(evidence);
            }
        }
    }
}

/// The prefix that a module gives its skills: `gds` in `gds-plan`, `cis` in `bmad-cis-plan`.
fn family(id: &str) -> Option<&str> {
    let (first, _) = id.strip_prefix("bmad-").unwrap_or(id).split_once('-')?;
    Some(first).filter(|it| !matches!(*it, "agent" | "create" | "review"))
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::check::testing::assert_finds;
    use crate::method::v6::rules::install;

    #[test]
    fn an_install_knows_its_skills_and_their_predecessors() {
        let files = install(
            r#"
            === _bmad/custom/bmad-agent-pm.toml
            [agent]
            principles = ["skill:bmad-biuld fast", "skill:vendor:tool", "Invoke the `bmad-shard-doc` skill",
              "Files go to _bmad-output, says bmad-master"]
            menu = [{ code = "Q", skill = "bmad-quick-dev" }]"#,
        );
        let expected = [
            ("bmad-biuld", "warning: there is no skill `bmad-biuld`; did you mean `bmad-build`"),
            ("bmad-shard-doc", "removed"),
            ("bmad-quick-dev", "error: the skill `bmad-quick-dev` is now `bmad-build`"),
        ];
        assert_finds(&RULE, &files, &expected);
    }

    #[test]
    fn a_module_may_name_skills_that_are_out_of_sight() {
        let files = "
            === m/module.yaml
            === m/acme-plan/SKILL.md
            === m/module-help.csv
            module,skill,preceded-by
            M,_meta,
            M,acme-plan,bmad-prd:create
            M,acme-ship,other-thing";
        assert_finds(&RULE, files, &[("acme-ship", "warning"), ("other-thing", "hint")]);
    }

    #[test]
    fn a_checkout_without_tool_folders_misses_nothing() {
        assert_finds(&RULE, "=== _bmad/custom/a.toml\nx = 'skill:b'", &[]);
    }
}
