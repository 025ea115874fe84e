use super::skeleton;
use crate::check::{Check, Evidence, Rule};
use crate::method::v4::references::{Mention, Named, PlainPath, RootedPath};
use crate::project::Reference;

pub static RULE: Rule = Rule {
    name: "unknown-reference",
    evidence: Evidence::Broken,
    summary: "A team, a workflow or prose names a resource that does not exist",
    explanation: "A name in a YAML field or after `tasks#` is an error. A `{root}/...` or `.bmad-core/...` path in
prose is a warning, as is a template that an agent's command names. An example, a path with a stated fallback, a link
in a guide or a template named in passing is a hint. `various`, `pm/architect` and `creates:` are prose.

The fixes take the nearest name or create the file. Correcting letter case or the extension is safe.",
    check,
};

fn check(cx: &mut Check) {
    let is_path = |it: &Reference| {
        it.is::<PlainPath>()
            || it.of_kind::<RootedPath>().is_some_and(|it| *it != RootedPath::CustomDependency)
    };
    let is_name =
        |it: &Reference| it.is::<Mention>() || it.is::<Named>() && !Named::is_dependency(it);
    for broken in cx.broken(|it| is_path(it) || is_name(it)) {
        let what = match broken.reference.of_kind() {
            Some(Named::In(folder)) => folder.noun(),
            Some(Named::Used) => "template, checklist or task",
            _ if broken.reference.is::<Mention>() => "template",
            _ => "file",
        };
        let creation = skeleton::creation(cx.document, broken.expected);
        let report = cx.report_broken(broken, &format!("there is no {what} `{}`", broken.written));
        if let Some((title, plan)) = creation {
            report.plan(title, plan);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::check::testing::assert_finds;

    #[test]
    fn fields_of_teams_and_workflows() {
        let files = "
            === .bmad-core/agent-teams/t.yaml
            agents: ['*', pm, pm.md]
            workflows: [w, w.md]
            === .bmad-core/agents/pm.md
            === .bmad-core/workflows/w.yaml
            workflow:
              sequence:
                - {agent: various, creates: prd.md, uses: a b OR c}
                - routes: {big: {agent: pm/ghost, uses: nothing, task: none-such}}";
        let expected = [
            ("pm.md", "did you mean `pm`"),
            ("w.md", "did you mean `w.yaml`"),
            ("ghost", "error: there is no agent"),
            ("nothing", "template, checklist or task"),
            ("none-such", "no task"),
        ];
        assert_finds(&RULE, files, &expected);
    }

    #[test]
    fn prose_is_judged_by_how_sure_it_is() {
        let files = "
            === .bmad-core/tasks/real.md
            Apply `tasks#real`, then tasks#gone. Read {root}/tasks/real and {root}/data/gone.md.
            Load .bmad-core/agents/new.md if it exists. Fill in lost-tmpl.yaml.
            Not references: tasks#, `[[LLM: run tasks#other]]`, {root}/{type}/{name}, {root}/utils/, prd.md";
        let expected = [
            ("gone", "error"),
            ("data/gone.md", "warning"),
            ("agents/new.md", "hint"),
            ("lost-tmpl.yaml", "hint"),
        ];
        assert_finds(&RULE, files, &expected);
    }
}
