use crate::check::{Check, Evidence, Rule, closest};
use crate::method::bmod::SKILL_FILE;
use crate::method::v7::jinja::{self, IsRendered, RENDERER};
use crate::method::v7::references::{ModuleFile, Setting};
use crate::syntax::Span;
use crate::syntax::jinja::{free_names, syntax_error};

pub static RULE: Rule = Rule {
    name: "invalid-jinja",
    evidence: Evidence::Broken,
    summary: "A template of a rendered skill does not parse, or names what is not defined",
    explanation: "In a packaged skill that runs `render_skill.py`, every Markdown file but `SKILL.md` is a Jinja template,
code blocks included, and any miss stops the skill from starting. `workflow.x` and `agent.x` are keys of
its `customize.toml`, and `rendered(\"x.md\")` is a path from its folder. Put text that only looks like
Jinja between `{% raw %}` and `{% endraw %}`.

A missing `config.x` is a warning, since personal settings are not committed. So is any other unknown
name, unless the project's own renderer shows that it has none.",
    check,
};

/// BMad's names, then Jinja's own.
const GLOBALS: [&str; 12] = [
    "workflow",
    "agent",
    "config",
    "initiative_folder",
    "rendered",
    "halt",
    "range",
    "dict",
    "namespace",
    "cycler",
    "joiner",
    "lipsum",
];

fn check(cx: &mut Check) {
    if cx.document.file_name() == SKILL_FILE {
        return check_entry(cx);
    }
    if cx.document.place.overlay.is_none() {
        return;
    }
    // BMad renders its templates before it ships them, so a fault inside the skill is an edit's.
    if let Some((span, problem)) = syntax_error(cx.text) {
        cx.report(span, format!("invalid Jinja: {problem}"));
    }
    for broken in cx.broken(|it| it.is::<ModuleFile>()) {
        cx.report_broken(broken, &format!("this skill has no template `{}`", broken.written));
    }
    for broken in cx.broken(|it| it.is::<Setting>()) {
        let key = broken.written;
        match broken.reference.of_kind() {
            Some(Setting::Own(table)) => cx.report_broken(
                broken,
                &format!("the skill's customize.toml has no `{key}` in `[{table}]`"),
            ),
            _ => cx
                .report_broken(broken, &format!("the central configuration has no `{key}`"))
                .evidence(Evidence::Contradiction),
        };
    }
    check_names(cx);
}

fn check_entry(cx: &mut Check) {
    let folder = cx.document.folder();
    if let Some(at) = cx.text.find(RENDERER)
        && cx.snapshot.get::<IsRendered>(folder)
        && !cx.snapshot.is_file(&folder.join("workflow.md"))
    {
        cx.report(Span::at(at, RENDERER.len()), "a rendered skill needs a workflow.md");
    }
}

fn check_names(cx: &mut Check) {
    let renderer = jinja::renderer(cx.snapshot, &cx.document.place.project);
    for (name, span) in free_names(cx.text).into_iter().filter(|(name, _)| !GLOBALS.contains(name))
    {
        let evidence = match &renderer {
            Some(renderer) if renderer.text.contains(&format!("\"{name}\":")) => continue,
            Some(_) => Evidence::Broken,
            None => Evidence::Contradiction,
        };
        let report = match closest(name, GLOBALS) {
            Some(near) => cx.report(span, format!("`{name}` is not defined{}", near.advice())).replacement(near.text, false),
            None => cx.report(span, format!("`{name}` is not defined; for a value that the agent fills in, write `{{{name}}}`")),
        };
        report.evidence(evidence);
    }
}
