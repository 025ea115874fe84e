use serde_json::{Value, json};

use super::{DEFAULTS, v6_install};
use crate::support::{Client, Project};

fn execute(client: &mut Client, command: &str, argument: Value) -> Value {
    client
        .request("workspace/executeCommand", json!({ "command": command, "arguments": [argument] }))
}

#[test]
fn the_commands_make_a_skill_and_forecast_an_upgrade() {
    let project = v6_install();
    project.write("_bmad/scripts/run.py", "ours");
    let mut client = Client::start(&project);
    assert_eq!(execute(&mut client, "callsheet.newKinds", json!({}))[1]["name"], "skill");
    execute(&mut client, "callsheet.new", json!({ "kind": "skill", "name": "ours" }));
    assert!(project.read(".claude/skills/ours/SKILL.md").contains("# Ours"));
    let forecast = execute(&mut client, "callsheet.upgradeCheck", json!({}));
    assert_eq!(forecast["items"][0]["path"], "_bmad/scripts/run.py");
    assert_eq!(forecast["text"], project.run(&["upgrade-check"]).stdout);
}

#[test]
#[cfg_attr(windows, ignore = "needs git and `sh`, which Wine lacks")]
fn an_edited_stock_file_has_a_notice_and_its_committed_edit_moves_to_an_override() {
    let (project, path) = (v6_install(), ".claude/skills/bmad-agent-pm/customize.toml");
    let commit = || {
        let script = "git init -q && git add . && git -c user.name=t -c user.email=t@example.com commit -qm t";
        assert_eq!(Project::output_of(project.shell(script)).status, 0);
    };
    commit();
    project.replace(path, "\"P\"", "\"Q\"");
    commit();
    assert!(project.check(&[]).is_empty());
    let mut client = Client::start(&project);
    client.open(path);
    let notice = client.diagnostics(path).remove(0);
    assert_eq!(notice["code"], "edited-stock-file");
    assert!(notice["message"].as_str().unwrap().contains("_bmad/custom/bmad-agent-pm.toml"));
    client.run_action(path, "§[agent]", "Move this file's edits");
    assert_eq!(project.read("_bmad/custom/bmad-agent-pm.toml"), "[agent]\nicon = \"Q\"\n");
    assert_eq!(project.read(path), DEFAULTS);
}

/// Types `text` into a new file, up to the `§`, and expects `key` to complete and to explain itself.
#[track_caller]
fn assert_completes(path: &str, text: &str, key: &str) {
    let project = Project::new(&[
        (".bmad-core/core-config.yaml", ""),
        ("m/module-help.csv", ""),
        ("m/s/SKILL.md", ""),
        (".bmad-p/agents/x.md", ""),
    ]);
    let mut client = Client::start(&project);
    let offset = text.find('§').unwrap();
    let at = json!({ "textDocument": { "uri": client.uri(path) }, "position": Client::position(text, offset) });
    client.open_with(path, &text.replace('§', ""));
    let answer = client.request("textDocument/completion", at.clone());
    let items = answer.as_array().or(answer["items"].as_array()).cloned().unwrap_or_default();
    assert!(items.iter().any(|it| it["label"] == key), "{path} {text:?}: {answer}");
    client.change(path, json!([{ "text": text.replace('§', &format!("{key}: x")) }]));
    assert!(!client.request("textDocument/hover", at).is_null(), "{key} has no meaning");
}

#[test]
fn keys_complete_and_have_meanings() {
    assert_completes(".bmad-p/config.yaml", "§", "slashPrefix");
    assert_completes(".bmad-p/config.yaml", "name: p\n§\n", "short-title");
    assert_completes(".bmad-p/agents/a.md", "# a\n\n```yaml\n§\n```\n", "agent");
    assert_completes(".bmad-p/agents/a.md", "```yaml\nagent:\n  §\n```\n", "whenToUse");
    assert_completes(".bmad-p/workflows/w.yaml", "workflow:\n  §\n", "sequence");
    assert_completes("m/module.yaml", "§", "code");
    assert_completes("m/module.yaml", "code: m\nlevel:\n  §\n", "single-select");
    assert_completes("m/module.yaml", "code: m\nlevel:\n  single-select:\n    - §\n", "label");
    assert_completes("m/module.yaml", "code: m\nagents:\n  - code: a\n    §\n", "team");
    assert_completes("m/s/SKILL.md", "---\n§\n---\n", "description");
}
