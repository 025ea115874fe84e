use rustc_hash::FxHashMap;

use crate::check::{Check, Evidence, Rule};
use crate::method::v6::V6File;
use crate::method::v6::references::{PlainVariable, Rendered, SkillSetting, SourcedKey};
use crate::project::{Need, Reference, Resolution};
use crate::syntax::{Span, lines};

pub static RULE: Rule = Rule {
    name: "unknown-variable",
    evidence: Evidence::Broken,
    summary: "A variable names a key that is not defined",
    explanation: "`{workflow.x}` and `{agent.x}` must be keys of the skill's `customize.toml`, `{{.x}}` of the central
configuration, and `{config_source}:x` of that file. In a rendered skill a miss stops the render, and
is an error. A plain `{x}` is usually set as the agent works, so it is reported only if it is a typo
for a configuration key, is an `{installed_path}` or a step file, or starts an output path, and no file
of the skill sets it.",
    check,
};

const BUILT_IN: [&str; 2] = ["project-root", "skill-root"];
/// Slots that prompts fill as they go, though each is two letters from a setting.
const EVERYDAY: [&str; 2] = ["product_name", "project_type"];

fn check(cx: &mut Check) {
    let Some(kind) = cx.v6_kind() else { return };
    let is_setting =
        |it: &Reference| it.is::<SkillSetting>() || it.is::<Rendered>() || it.is::<SourcedKey>();
    for (reference, resolution) in cx.resolved(is_setting) {
        if *resolution != Resolution::MISSING {
            continue;
        }
        let (key, span) = (&cx.text[reference.span], reference.span);
        // The renderer reads examples and templates too.
        let stops_render = || {
            kind != V6File::Skill
                && cx.document.file_name().ends_with(".md")
                && cx.text[span.end..].starts_with('}')
                && cx.context().is_rendered()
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
        if is_fatal || reference.need > Need::Optional {
            let names = cx.lookup.candidates(reference);
            let report = cx
                .report_misspelt(span, &problem, names.iter().map(|it| it.text.as_str()))
                .evidence(if is_fatal { Evidence::Broken } else { Evidence::Contradiction });
            if reference.is::<SourcedKey>() {
                report.caused_by(key);
            }
        }
    }
    if !matches!(kind, V6File::Manifest | V6File::Material | V6File::Guide | V6File::Module) {
        check_plain(cx);
    }
}

fn check_plain(cx: &mut Check) {
    let mut verdicts = FxHashMap::default();
    for (reference, resolution) in cx.resolved(Reference::is::<PlainVariable>) {
        let (name, span) = (&cx.text[reference.span], reference.span);
        if *resolution != Resolution::Unknown
            || BUILT_IN.contains(&name)
            || cx.text[..span.start].trim_end().ends_with("{{")
            || cx.facts.fences.at(span.start).is_some()
        {
            continue;
        }
        let starts_output = starts_an_output_path(cx, span);
        let Some((meant, evidence)) = verdicts
            .entry((name, starts_output))
            .or_insert_with(|| judge(cx, name, starts_output))
            .clone()
        else {
            continue;
        };
        let cause = format!("{} {name}", cx.document.place.root);
        cx.report_misspelt(span, &format!("nothing defines `{name}`"), meant.as_deref())
            .evidence(evidence)
            .caused_by(cause);
    }
}

/// Whether a variable with no definition in sight is a fault, and the key that it is a typo for.
fn judge(cx: &Check, name: &str, starts_output: bool) -> Option<(Option<String>, Evidence)> {
    let context = cx.context();
    let config = context.config();
    let plain = |name: &str| name.to_lowercase().replace('-', "_");
    // Another separator or a longer name still reads well, or means something else.
    let is_meant = |key: &&str| {
        key.len() > 8
            && super::is_typo(name, key)
            && plain(name) != plain(key)
            && !name.starts_with(key)
            && !EVERYDAY.contains(&name)
    };
    let meant = config.0.keys().map(String::as_str).chain(BUILT_IN).find(is_meant);
    let home = context.scope.skill.as_ref().or(context.scope.workflow.as_ref());
    let is_pointer = (name == "installed_path" || name.ends_with("StepFile")) && home.is_some();
    // Only in an install is all of the configuration in sight.
    let is_folder =
        starts_output && context.scope.source.is_none() && config.get("output_folder").is_some();
    if meant.is_none() && !is_pointer && !is_folder || is_set_in(cx.text, name) {
        return None;
    }
    let steps = match home {
        Some(home) if !is_pointer => cx.snapshot.files_under(home),
        _ => Default::default(),
    };
    if steps
        .paths
        .iter()
        .filter_map(|it| cx.snapshot.source(it).ok())
        .any(|it| is_set_in(&it.text, name))
    {
        return None;
    }
    // A file that is no step may be teaching how steps are written.
    let is_step = cx
        .document
        .kind()
        .resource(cx.snapshot, cx.document)
        .is_some_and(|it| it.kind != "reference");
    let is_sure = meant.is_some()
        || is_step
        || name == "installed_path" && cx.document.file_name().starts_with("instructions");
    Some((
        meant.map(str::to_owned),
        if is_sure { Evidence::Contradiction } else { Evidence::Guess },
    ))
}

/// Whether `text` gives the variable a value: as a key, or in words such as "store it as {name}".
fn is_set_in(text: &str, name: &str) -> bool {
    text.match_indices(name).any(|(at, _)| {
        let Some(before) = lines::before(text, at).strip_suffix('{') else { return true };
        let word =
            before.trim_end_matches(['{', '`', '*', ' ']).rsplit(' ').next().unwrap_or_default();
        let after = text[at + name.len()..].trim_start_matches(['}', '`', '*', ' ']);
        after.starts_with('=')
            || ["set", "as", "store", "bind", "resolve", "derive"]
                .iter()
                .any(|it| word.trim_start_matches('*').eq_ignore_ascii_case(it))
    })
}

/// As in `outputFile: '{home}/loans.md'`.
fn starts_an_output_path(cx: &Check, name: Span) -> bool {
    let key = lines::before(cx.text, name.start)
        .trim_end_matches(['{', '\'', '"', ' '])
        .strip_suffix(':');
    cx.text[name.end..].starts_with("}/")
        && key.is_some_and(|it| !it.contains(' ') && it.to_lowercase().contains("output"))
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::check::testing::assert_finds;
    use crate::method::v6::rules::install;

    #[test]
    fn settings_and_typos_are_judged_and_run_time_names_are_not() {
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
