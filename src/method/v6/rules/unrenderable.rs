use crate::check::{Check, Evidence, Rule};
use crate::method::v6::V6File;
use crate::method::v6::merge::Shape;
use crate::method::v6::references::{Rendered, SkillSetting};
use crate::syntax::Span;

pub static RULE: Rule = Rule {
    name: "unrenderable",
    evidence: Evidence::Broken,
    summary: "A rendered skill holds something that `render_skill.py` cannot fill in",
    explanation: "A skill whose `SKILL.md` runs the renderer needs a `workflow.md`. `{{.x}}` must match exactly one
setting, and `{workflow.x}` must be a string or a list. In a template `{{.x}}` renders, but it bakes
one machine's value into every document, which is a warning.",
    check,
};

fn check(cx: &mut Check) {
    if !cx.document.file_name().ends_with(".md") {
        return;
    }
    let Some(kind) = cx.v6_kind() else {
        return;
    };
    if kind == V6File::Skill {
        if let Some(at) = cx.text.find("render_skill.py")
            && cx.context().is_rendered()
            && !cx.snapshot.is_file(&cx.document.folder().join("workflow.md"))
        {
            cx.report(
                Span::at(at, "render_skill.py".len()),
                "a rendered skill needs a workflow.md",
            );
        }
        return;
    }
    let settings = cx.resolved(|it| it.is::<Rendered>() || it.is::<SkillSetting>());
    for (reference, _) in settings.filter(|(_, it)| it.found().is_some()) {
        let (key, span) = (&cx.text[reference.span], reference.span);
        match reference.of_kind() {
            _ if reference.of_kind() == Some(&Rendered::Key) => {
                if let [first, second, ..] = &cx.context().rendered_settings(key)[..] {
                    let (first, second) = (&first.table, &second.table);
                    let message = format!(
                        "`{key}` is in both `[{first}]` and `[{second}]`; write `{{{{config.{first}.{key}}}}}`"
                    );
                    cx.report(span, message).caused_elsewhere().caused_by(key);
                } else if cx.document.file_name().contains("template") {
                    let message =
                        format!("this bakes a local value into the template; write `{{{key}}}`");
                    cx.report(span, message).evidence(Evidence::Contradiction);
                }
            }
            Some(SkillSetting("workflow"))
                if cx.text[span.end..].starts_with('}') && cx.context().is_rendered() =>
            {
                let stack = cx.context().stack().unwrap_or_default();
                let default =
                    stack.layers.first().and_then(|it| it.own.get("workflow")?.at(key.split('.')));
                if let Some(default) = default
                    .filter(|it| it.string().is_none() && !matches!(it.shape, Shape::List(_)))
                {
                    cx.report(
                        span,
                        format!(
                            "`{key}` is {}; only strings and lists are rendered",
                            default.describe()
                        ),
                    );
                }
            }
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::check::testing::assert_finds;

    #[test]
    fn each_thing_that_stops_or_spoils_a_render() {
        let files = super::super::install(
            "
            === _bmad/custom/config.toml
            core.project_knowledge = 'x'
            === .claude/skills/r/SKILL.md
            Run render_skill.py --skill here
            === .claude/skills/r/customize.toml
            workflow.flag = true
            === .claude/skills/r/template.md
            {{.project_knowledge}} {{.output_folder}} {workflow.flag}",
        );
        let expected = [
            ("render_skill.py", "needs a workflow.md"),
            ("project_knowledge", "both `[core]` and `[modules.bmm]`"),
            ("output_folder", "warning: this bakes"),
            ("flag", "a boolean"),
        ];
        assert_finds(&super::RULE, &files, &expected);
    }
}
