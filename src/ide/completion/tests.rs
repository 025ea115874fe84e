use super::{Completion, complete};
use crate::project::Edit;
use crate::testing::Fixture;

const RESOURCES: &str = "
=== .bmad-core/tasks/plan.md
# Plan

Lay out the trip.
=== .bmad-core/tasks/pack.md
=== .bmad-core/templates/log-tmpl.yaml
=== .bmad-core/agents/guide.md
=== .bmad-core/workflows/trip.yaml
";

fn completions(path: &str, text: &str) -> Vec<Completion> {
    let project = Fixture::new(&format!("{RESOURCES}=== .bmad-core/{path}\n{text}"));
    let (document, cursor) = project.cursor();
    complete(&project.snapshot, &document, cursor)
}

fn labels(path: &str, text: &str) -> Vec<String> {
    completions(path, text).into_iter().map(|it| it.label).collect()
}

#[track_caller]
fn accept(path: &str, text: &str, label: &str) -> String {
    let all = completions(path, text);
    let chosen =
        all.iter().find(|it| it.label == label).unwrap_or_else(|| panic!("{text:?}: {all:#?}"));
    Edit::apply(&[Edit::replace(chosen.replace, &chosen.text)], &text.replace('§', "")).unwrap()
}

fn header(yaml: &str) -> String {
    format!("# A\n\n```yaml\n{yaml}\n```\n")
}

#[test]
fn dependencies_follow_the_file_and_skip_what_is_listed() {
    let names = |yaml| labels("agents/a.md", &header(yaml));
    assert_eq!(names("dependencies:\n  tasks:\n    - pack.md\n    - §"), ["plan.md"]);
    assert_eq!(names("dependencies:\n  tasks: [pack]\n  templates:\n    - l§"), ["log-tmpl"]);
    let all = completions("agents/a.md", &header("dependencies:\n  tasks: [pl§, pack]"));
    assert_eq!(all[0].detail, "Lay out the trip.");
}

#[test]
fn half_typed_yaml_completes() {
    for (before, after) in [
        ("dependencies:\n  tasks:\n    -§", "dependencies:\n  tasks:\n    - plan.md"),
        ("dependencies:\n  tasks:\n    §", "dependencies:\n  tasks:\n    - plan.md"),
        ("dependencies:\n  tasks: [pl§", "dependencies:\n  tasks: [plan.md"),
        ("dependencies:\n  tasks:\n    - \"p§", "dependencies:\n  tasks:\n    - \"plan.md"),
        (
            "a: b: c\ndependencies:\n  tasks:\n    - p§x.md",
            "a: b: c\ndependencies:\n  tasks:\n    - plan.md",
        ),
    ] {
        assert_eq!(accept("agents/a.md", &header(before), "plan.md"), header(after));
    }
}

#[test]
fn keys_complete_without_those_present() {
    let keys = labels("agents/a.md", &header("agent:\n  id: a\n  §\npersona: {}"));
    assert_eq!(keys, ["name", "title", "icon", "whenToUse", "customization"]);
    let section = "sections:\n  - id: a\n    rep§\n    title: A\n";
    assert_eq!(
        accept("templates/t.yaml", section, "repeatable"),
        section.replace("rep§", "repeatable: ")
    );
}

#[test]
fn names_complete_in_prose_teams_and_workflows() {
    assert_eq!(labels("data/a.md", "Run `tasks#§`"), ["pack", "plan"]);
    assert_eq!(labels("data/a.md", "Read {root}/templates/§ now"), ["templates/log-tmpl.yaml"]);
    assert_eq!(labels("agent-teams/t.yaml", "agents:\n  - §\n"), ["guide"]);
    assert_eq!(labels("agent-teams/t.yaml", "workflows: [§]\n"), ["trip.yaml"]);
    assert_eq!(labels("workflows/w.yaml", "steps:\n  - agent: §\n"), ["guide"]);
}

#[test]
fn markup_and_the_open_closer_complete() {
    assert_eq!(accept("data/a.md", "[[§]]", "[[LLM: ]]"), "[[LLM: ]]");
    assert_eq!(labels("data/a.md", "^^CONDITION: ui^^\n^^/§"), ["^^/CONDITION: ui^^"]);
    assert_eq!(
        accept("data/a.md", "<<REPEAT: a>>\n<</§", "<</REPEAT>>"),
        "<<REPEAT: a>>\n<</REPEAT>>"
    );
    assert_eq!(accept("data/a.md", "{{city}} {{c§}}", "{{city}}"), "{{city}} {{city}}");
}
