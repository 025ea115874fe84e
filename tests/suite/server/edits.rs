//! Quick fixes, renames and new documents leave a project whole, or say what they left.

use serde_json::json;

use crate::support::{Client, Project};

const TEMPLATE: &str = ".bmad-core/templates/plan-tmpl.md";
const NESTED: &str = "# Plan\n\n<<REPEAT: bed>>\n\n## Bed {{n}}\n\nIts soil.\n\n<<REPEAT: row>>\n\n\
    ### Row {{m}}\n\n```sh\n# water it\n```\n\n#### Seeds\n\n<<REPEAT: seed>>\n\n- {{seed}}\n\n\
    <</REPEAT>>\n<</REPEAT>>\n<</REPEAT>>\n\n<<REPEAT: tool>>\n\n## Tool {{t}}\n\n<</REPEAT>>\n";

#[test]
fn a_nested_repeat_is_closed_where_its_section_ends() {
    for (lost, ending) in [(1, "\n"), (1, "\r\n"), (2, "\n")] {
        let damaged = NESTED.replacen("<</REPEAT>>\n", "", lost).replace('\n', ending);
        let project = Project::new(&[(TEMPLATE, &damaged)]);
        let mut client = Client::start(&project);
        client.open(TEMPLATE);
        for opener in ["§<<REPEAT: row", "§<<REPEAT: bed"].into_iter().skip(2 - lost) {
            client.run_action(TEMPLATE, opener, "Close with");
        }
        assert_eq!(project.read(TEMPLATE), NESTED.replace('\n', ending));
    }
}

#[test]
fn no_closer_is_offered_where_the_end_is_unsure() {
    for text in [
        "^^CONDITION: dry^^\nWater.\n\n<<REPEAT: bed>>\n## Bed\n<</REPEAT>>\n",
        "^^CONDITION: dry^^\nWater.\n\n^^CONDITION: wet^^\nWait.\n^^/CONDITION: wet^^\n",
    ] {
        let project = Project::new(&[(TEMPLATE, text)]);
        let mut client = Client::start(&project);
        client.open(TEMPLATE);
        assert_eq!(client.diagnostics(TEMPLATE)[0]["code"], "unclosed-markup");
        let actions = client.code_actions(TEMPLATE, "§^^CONDITION");
        assert!(!json!(actions).to_string().contains("Close with"));
    }
}

fn notice(client: &mut Client) -> String {
    client.wait_for("window/showMessage", |_| true)["message"].as_str().unwrap().to_owned()
}

#[test]
fn a_renamed_task_changes_in_the_early_configuration_and_each_copy_is_listed() {
    let (task, config) = (".bmad-core/tasks/sow-seeds.md", ".bmad-core/bmad-core-config.yml");
    for in_file_tree in [false, true] {
        let project = Project::new(&[
            (task, "# Sow\n"),
            (config, "bmad_core_dependencies:\n  tasks:\n    - .bmad-core/tasks/sow-seeds.md\n"),
            (".cursor/rules/gardener.mdc", "tasks:\n  - sow-seeds\n"),
            (".cursor/rules/other.mdc", "Say *sow-seeds, or re-sow-seeds.\n"),
            (".roomodes", "roleDefinition: runs tasks/sow-seeds.md\n"),
            (".windsurf/rules/gardener.md", "tasks:\n  - sow-seeds\n"),
        ]);
        let mut client = Client::start(&project);
        let edit = if in_file_tree {
            let new = client.uri(".bmad-core/tasks/plant.md");
            let files = json!([{ "oldUri": client.uri(task), "newUri": new }]);
            client.request("workspace/willRenameFiles", json!({ "files": files }))
        } else {
            let mut rename = client.at(task, "§Sow");
            rename["newName"] = json!("plant");
            client.request("textDocument/rename", rename)
        };
        client.save_edit(&edit);
        assert!(project.read(config).ends_with("- .bmad-core/tasks/plant.md\n"));
        let notice = notice(&mut client);
        let listed = ": .cursor/rules/gardener.mdc, .roomodes, .windsurf/rules/gardener.md. ";
        assert!(notice.contains(listed), "{notice}");
    }
}

#[test]
fn a_renamed_skill_lists_its_pointers() {
    let skill = ".agents/skills/bmad-sow/SKILL.md";
    let project = Project::new(&[
        ("_bmad/config.toml", ""),
        (skill, "---\nname: bmad-sow\ndescription: Use when sowing.\n---\n"),
        (".opencode/commands/bmad-sow.md", "@skills/bmad-sow\n"),
    ]);
    let mut client = Client::start(&project);
    let mut rename = client.at(skill, "name: §bmad-sow");
    rename["newName"] = json!("bmad-plant");
    client.request("textDocument/rename", rename);
    assert!(notice(&mut client).contains("`bmad-sow`: .opencode/commands/bmad-sow.md. "));
}

#[test]
fn a_core_agent_reaches_a_new_task_by_the_advice_or_by_the_fix() {
    let agent = ".bmad-core/agents/keeper.md";
    let header = "# keeper\n\n```yaml\nagent:\n  id: keeper\n  name: Kim\n  title: Keeper\npersona:\n  \
        role: Keeper\ncommands:\n  - help: Help\ndependencies:\n  tasks:\n    - sow-seeds.md\n```\n";
    let project =
        Project::new(&[(".bmad-core/core-config.yaml", "slashPrefix: BMad\n"), (agent, header)]);
    let path = ".bmad-custom/tasks/sow-seeds.md";
    let advice = project.succeed(&["new", "task", "sow-seeds"]);
    assert!(advice.contains(&format!("any other agent as `{path}`")), "{advice}");
    let mut client = Client::start(&project);
    client.open(agent);
    assert!(!json!(client.code_actions(agent, "§sow-seeds")).to_string().contains("Create ."));
    client.run_action(agent, "§sow-seeds", path);
    assert_eq!(project.read(agent), header.replace("sow-seeds.md", path));
    assert_eq!(project.faults(), []);
}

#[test]
fn a_story_template_with_no_output_asks_for_the_number() {
    let v4 = [
        (".bmad-core/core-config.yml", "devStoryLocation: work\n"),
        (
            ".bmad-core/templates/story-tmpl.md",
            "# Story {{EpicNum}}.{{StoryNum}}: {{Story Title}}\n",
        ),
    ];
    let v6 = [
        ("_bmad/bmm/config.yaml", "implementation_artifacts: '{project-root}/work'\n"),
        (
            "_bmad/bmm/workflows/create-story/template.md",
            "# Story {{epic_num}}.{{story_num}}: {{story_title}}\n",
        ),
    ];
    for (files, written) in [(v4, "work/2.3.story.md"), (v6, "work/2-3-count-jars-lids.md")] {
        let project = Project::new(&files);
        let mut client = Client::start(&project);
        let mut create = |set| {
            let arguments = json!([{ "template": "story", "ask": true, "set": set }]);
            let params = json!({ "command": "callsheet.createDoc", "arguments": arguments });
            let id = client.ask("workspace/executeCommand", params);
            client.response(json!(id))
        };
        let questions = create(json!({}))["error"]["data"]["needsValues"].take();
        assert_eq!([&questions[0]["suggestion"], &questions[1]["suggestion"]], ["1", "1"]);
        create(json!({ "epic_num": "2", "story_num": "3", "story_title": "Count Jars & Lids" }));
        assert!(project.read(written).starts_with("# Story 2.3: Count Jars "));
    }
}
