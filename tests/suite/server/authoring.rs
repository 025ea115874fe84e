//! Writing agents and overrides of one's own.

use serde_json::json;

use crate::support::{Client, Project};

const DEFAULTS: &str = ".claude/skills/keeper/customize.toml";

fn customizable() -> Project {
    Project::new(&[
        ("_bmad/config.toml", "[core]\n"),
        ("_bmad/custom/keeper.toml", "[agent]\nicon = \"K\"\n"),
        (".claude/skills/keeper/SKILL.md", "---\nname: keeper\ndescription: Keeps the lamp\n---\n"),
        (DEFAULTS, "[agent]\nicon = \"L\"\nrole = \"Trims the wick\"\n"),
    ])
}

#[test]
fn hover_says_what_a_key_of_a_skill_is_for() {
    let project = customizable();
    let mut client = Client::start(&project);
    let hover = client.request("textDocument/hover", client.at(DEFAULTS, "ro§le")).to_string();
    assert!(hover.contains("Trims the wick") && hover.contains("What the agent does"), "{hover}");
}

#[test]
fn an_override_in_another_file_is_written_and_not_left_unsaved() {
    let project = customizable();
    let mut client = Client::start(&project);
    let actions = client.code_actions(DEFAULTS, "ro§le");
    let for_team = actions.iter().find(|it| it["title"].to_string().contains("custom/keeper.toml"));
    client.request("workspace/executeCommand", for_team.expect("an override")["command"].clone());
    assert!(project.read("_bmad/custom/keeper.toml").contains("Trims the wick"));
}

#[test]
fn a_new_agent_gets_a_cursor_rule_beside_those_of_an_early_install() {
    let project = Project::new(&[
        (".bmad-core/core-config.yaml", "markdownExploder: false\n"),
        (".bmad-core/tasks/trim.md", "# Trim\n"),
        (".cursor/rules/bmad-master.mdc", "Rule\n"),
    ]);
    assert_eq!(project.run(&["new", "agent", "keeper"]).status, 0);
    assert!(project.read(".cursor/rules/keeper.mdc").contains("agents/keeper.md"));
}

#[test]
fn the_overview_folds_steps_into_the_workflow_that_runs_them() {
    let workflow =
        |name: &str| format!("---\nname: {name}\n---\n\nRead `./{name}/step-01-ask.md`.\n");
    let project = Project::new(&[
        ("_bmad/_config/manifest.yaml", "installation:\n  version: 6.0.0\n"),
        ("_bmad/bmm/config.yaml", "project_name: Tides\n"),
        ("_bmad/bmm/workflows/survey/workflow-sea.md", &workflow("sea-steps")),
        ("_bmad/bmm/workflows/survey/workflow-shore.md", &workflow("shore-steps")),
        ("_bmad/bmm/workflows/survey/sea-steps/step-01-ask.md", "# Ask\n"),
        ("_bmad/bmm/workflows/survey/shore-steps/step-01-ask.md", "# Ask\n"),
    ]);
    let mut client = Client::start(&project);
    let mut counts = |overview: bool| {
        let request =
            json!({ "command": "callsheet.graph", "arguments": [{ "overview": overview }] });
        let graph = client.request("workspace/executeCommand", request);
        ["nodes", "edges"].map(|key| graph[key].as_array().unwrap().len())
    };
    assert_eq!([counts(false), counts(true)], [[4, 2], [2, 0]]);
}
