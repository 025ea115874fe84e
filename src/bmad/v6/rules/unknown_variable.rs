use rustc_hash::FxHashMap;

use crate::bmad::v6::V6File;
use crate::bmad::v6::references::{PlainVariable, Rendered, SkillSetting, SourcedKey};
use crate::check::{Check, MAX_PER_RULE, Rule, Severity};
use crate::project::Resolution;

pub static RULE: Rule = Rule {
    name: "unknown-variable",
    severity: Some(Severity::Error),
    summary: "A variable names a key that is not defined",
    explanation: "`{workflow.x}` and `{agent.x}` must be keys of the skill's `customize.toml`, `{{.x}}` of the central
configuration, and `{config_source}:x` of that file. In a rendered skill a miss stops the render, and
is an error. A plain `{x}` is usually set as the agent works, so it is reported only if it is a slip
for a configuration key, or is an `{installed_path}` or a step file that nothing defines.",
    check,
};

const BUILT_IN: [&str; 2] = ["project-root", "skill-root"];

fn check(cx: &mut Check) {
    let Some(kind) = cx.v6_kind() else { return };
    for (reference, resolution) in cx.resolved() {
        if *resolution != Resolution::MISSING {
            continue;
        }
        let (key, span) = (&cx.text[reference.span], reference.span);
        // The renderer reads examples and templates too.
        let stops_render = || {
            kind != V6File::Skill
                && cx.document.file_name().ends_with(".md")
                && cx.text[span.end..].starts_with('}')
                && cx.resolver().is_rendered()
        };
        let (problem, is_fatal) = match reference.of_kind() {
            Some(SkillSetting(table)) => (
                format!("the skill's customize.toml has no `{key}` in `[{table}]`"),
                *table == "workflow" && stops_render(),
            ),
            _ if reference.is::<Rendered>() && stops_render() => {
                (format!("the central configuration has no `{key}`"), true)
            }
            _ if reference.is::<SourcedKey>() => {
                (format!("the file that `config_source` names has no `{key}`"), false)
            }
            _ => continue,
        };
        if is_fatal || reference.need > crate::project::Need::Optional {
            let names = cx.lookup.candidates(reference);
            cx.report_misspelt(span, &problem, names.iter().map(|it| it.text.as_str()))
                .at_most(if is_fatal { Severity::Error } else { Severity::Warning });
        }
    }
    if !matches!(kind, V6File::Material | V6File::Guide | V6File::Module | V6File::Package) {
        check_plain(cx);
    }
}

fn check_plain(cx: &mut Check) {
    let mut verdicts = FxHashMap::default();
    let mut config = None;
    for (reference, resolution) in cx.resolved() {
        let name = &cx.text[reference.span];
        let is_slot = || cx.text[..reference.span.start].trim_end().ends_with("{{");
        if !reference.is::<PlainVariable>()
            || *resolution != Resolution::Unknown
            || BUILT_IN.contains(&name)
            || is_slot()
        {
            continue;
        }
        if verdicts.len() > MAX_PER_RULE {
            return;
        }
        let config = config.get_or_insert_with(|| cx.resolver().config());
        let verdict = verdicts.entry(name).or_insert_with(|| {
            let plain = |name: &str| name.to_lowercase().replace('-', "_");
            // Another separator or a longer name still reads well, or means something else.
            let is_meant = |key: &&str| {
                key.len() > 8
                    && super::is_slip(name, key)
                    && plain(name) != plain(key)
                    && !name.starts_with(key)
            };
            let meant = config.0.keys().map(String::as_str).chain(BUILT_IN).find(is_meant);
            let scope = || cx.resolver().scope.clone();
            let is_pointer = (name == "installed_path" || name.ends_with("StepFile"))
                && (scope().workflow.is_some() || scope().skill.is_some());
            let is_set_in_prose =
                || cx.text.match_indices(name).any(|(at, _)| !cx.text[..at].ends_with('{'));
            ((meant.is_some() || is_pointer) && !is_set_in_prose() && !cx.is_foreign_skill())
                .then(|| meant.map(str::to_owned))
        });
        if let Some(meant) =
            verdict.clone().filter(|_| cx.facts.fences.at(reference.span.start).is_none())
        {
            // A file that is no step may be teaching how steps are written.
            let is_sure = meant.is_some()
                || cx
                    .document
                    .kind()
                    .resource(cx.snapshot, cx.document)
                    .is_some_and(|it| it.kind != "reference")
                || name == "installed_path" && cx.document.file_name().starts_with("instructions");
            cx.report_misspelt(
                reference.span,
                &format!("nothing defines `{name}`"),
                meant.as_deref(),
            )
            .at_most(if is_sure { Severity::Warning } else { Severity::Hint });
        }
    }
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::bmad::v6::rules::install;
    use crate::check::testing::assert_finds;

    #[test]
    fn settings_and_slips_are_judged_and_run_time_names_are_not() {
        let files = install("
            === .claude/skills/bmad-agent-pm/notes.md
            {agent.icon} {agent.icno} {agent.<name>} {agent.menu.code} {workflow.other} {{.go_template}}
            {product_knowledge} {project_knowledge} {project_root} {date} {{slot}}");
        let expected =
            [("icno", "did you mean `icon`"), ("product_knowledge", "`project_knowledge`")];
        assert_finds(&RULE, &files, &expected);
    }

    #[test]
    fn a_rendered_skill_stops_at_any_miss() {
        let files = install("
            === .claude/skills/r/SKILL.md
            Run render_skill.py --skill here
            === .claude/skills/r/customize.toml
            workflow.a = ''
            === .claude/skills/r/workflow.md
            {{.output_folder}} {{config.core.output_folder}} {{.nope}} {{config.core.project_knowledge}}
            ```
            {workflow.b} {{ workflow.c }}
            ```");
        assert_finds(
            &RULE,
            &files,
            &[("nope", "error"), ("core.project_knowledge", "error"), ("b", "error")],
        );
    }

    #[test]
    fn workflow_variables_come_from_the_step_the_workflow_or_its_configuration() {
        let files = install(
            "
            === _bmad/core/w/step-01-a.md
            ---
            nextStepFile: ./step-01-a.md
            ---
            Load {nextStepFile}, or {skipStepFile}.
            === _bmad/core/w/workflow.yaml
            config_source: '{project-root}/_bmad/core/config.yaml'
            a: '{config_source}:output_folder'
            b: '{config_source}:language'",
        );
        assert_finds(&RULE, &files, &[("skipStepFile", "warning"), ("language", "warning")]);
    }
}
