use serde_json::Value;

use crate::support::Project;

const AGENTS: [&str; 6] = ["claude", "codex", "cursor", "gemini", "copilot", "opencode"];

fn json(project: &Project, path: &str) -> Value {
    serde_json::from_str(&project.read(path)).unwrap()
}

#[test]
fn a_dry_run_and_a_second_run_change_nothing() {
    for agent in AGENTS {
        let project = Project::new(&[]);
        project.succeed(&["setup", agent, "--dry-run"]);
        assert!(project.contents().is_empty());
        project.succeed(&["setup", agent]);
        let first = project.contents();
        assert!(!first.is_empty());
        assert!(project.succeed(&["setup", agent]).contains("already"));
        assert_eq!(project.contents(), first, "{agent}");
    }
}

#[test]
fn every_line_that_was_there_stays_with_its_line_end() {
    let settings = "\u{feff}{\r\n\t// Ours\r\n\t\"hooks\": {\r\n\t\t\"Stop\": [\r\n\
        \t\t\t{ \"hooks\": [{ \"type\": \"command\", \"command\": \"make lint\" }] }, /* slow */\r\n\
        \t\t],\r\n\t},\r\n}\r\n";
    let config =
        "# Ours\r\nmodel = 'big'  # for now\r\n\r\n[mcp_servers.docs]\r\ncommand = \"docs\"\r\n";
    let files = [(".claude/settings.json", settings), (".codex/config.toml", config)];
    let project = Project::new(&files);
    project.succeed(&["setup", "claude"]);
    project.succeed(&["setup", "codex"]);
    for (path, old) in files {
        let new = project.read(path);
        let mut lines = new.split_inclusive('\n');
        assert!(old.split_inclusive('\n').all(|line| lines.any(|it| it == line)), "{new}");
        assert!(new.contains("callsheet") && !new.replace("\r\n", "").contains('\n'), "{new:?}");
    }
}

#[test]
fn what_the_user_adapted_is_not_added_again() {
    let servers = r#"{"mcpServers":{"callsheet":{"command":"npx","args":["callsheet","mcp"]}}}"#;
    let settings = r#"{"hooks":{"Stop":[{"hooks":[{"command":"\"/opt/bin/callsheet\" hook"}]}]}}"#;
    let project = Project::new(&[(".mcp.json", servers), (".claude/settings.json", settings)]);
    project.succeed(&["setup", "claude"]);
    assert_eq!(project.read(".mcp.json"), servers);
    let hooks = &json(&project, ".claude/settings.json")["hooks"];
    assert_eq!(["Stop", "PostToolUse"].map(|it| hooks[it].as_array().unwrap().len()), [1, 1]);
}

#[test]
fn what_the_first_release_wrote_is_brought_up_to_date() {
    let earlier: Value = serde_json::from_str(include_str!("first_release.json")).unwrap();
    for (agent, line_end) in AGENTS.iter().flat_map(|agent| [(agent, "\n"), (agent, "\r\n")]) {
        let (old, new) = (Project::new(&[]), Project::new(&[]));
        let files = earlier[agent].as_object().unwrap();
        for (path, text) in files {
            old.write(path, text.as_str().unwrap().replace('\n', line_end));
        }
        old.succeed(&["setup", agent]);
        new.succeed(&["setup", agent]);
        assert!(old.contents().keys().eq(new.contents().keys()));
        for path in files.keys() {
            if path.ends_with(".json") {
                assert_eq!(json(&old, path), json(&new, path), "{path}");
            } else {
                assert_eq!(old.read(path), new.read(path).replace('\n', line_end), "{path}");
            }
        }
    }
}

#[test]
fn an_upgrade_keeps_what_the_user_added() {
    let settings = r#"{"hooks":{"BeforeAgent":[{"hooks":[{"command":"make"},
        {"command":"callsheet hook --agent gemini","timeout":5} // Ours
    ]}]}}"#;
    let plugin =
        (".opencode/plugins/callsheet.js", "// Written by `callsheet setup`, and by us.\n");
    let project = Project::new(&[(".gemini/settings.json", settings), plugin]);
    project.succeed(&["setup", "gemini"]);
    project.succeed(&["setup", "opencode"]);
    let new = project.read(".gemini/settings.json");
    assert!(
        new.contains(r#"gemini; exit 0","timeout":5} // Ours"#) && new.contains("make"),
        "{new}"
    );
    assert_eq!(project.read(plugin.0), plugin.1);
}

#[cfg(unix)] // Needs `sh`.
#[test]
fn geminis_hooks_succeed_where_callsheet_is_not_installed() {
    let project = Project::new(&[]);
    project.succeed(&["setup", "gemini"]);
    let command = &json(&project, ".gemini/settings.json")["hooks"]["BeforeAgent"][0]["hooks"][0];
    let script = format!("PATH=/nowhere; {}", command["command"].as_str().unwrap());
    assert_eq!(Project::output_of(project.shell(&script)).status, 0);
}

#[test]
fn a_program_that_is_on_path_for_one_command_counts_as_absent() {
    for (folder, is_installed) in [
        (".local/bin", true),
        (".venv/bin", true),
        ("cache/archive-v0/x/bin", false),
        ("node_modules/.bin", false),
    ] {
        let program = format!("{folder}/callsheet");
        let files = [(&*program, ""), ("cache/CACHEDIR.TAG", ""), (".venv/CACHEDIR.TAG", "")];
        let (disk, project) = (Project::new(&files), Project::new(&[]));
        let mut setup = project.command(&["setup", "claude"]);
        setup.env("PATH", disk.path(folder));
        let said = Project::output_of(setup).stderr;
        assert_eq!(said.contains("not on your PATH"), !is_installed, "{folder}: {said}");
        assert_eq!(json(&project, ".mcp.json")["mcpServers"]["callsheet"]["command"], "callsheet");
    }
}

#[test]
fn servers_in_any_toml_form_get_a_sibling() {
    for config in ["mcp_servers = { docs = { command = 'd' } }", "mcp_servers.docs.command = 'd'\n"]
    {
        let project = Project::new(&[(".codex/config.toml", config)]);
        project.succeed(&["setup", "codex"]);
        let new: toml::Table = project.read(".codex/config.toml").parse().unwrap();
        let commands = ["docs", "callsheet"].map(|it| new["mcp_servers"][it]["command"].as_str());
        assert_eq!(commands, [Some("d"), Some("callsheet")]);
    }
}

#[test]
fn the_file_that_a_project_has_is_used() {
    let project = Project::new(&[("opencode.jsonc", "// Ours\n{}\n")]);
    project.succeed(&["setup", "opencode"]);
    assert!(project.read("opencode.jsonc").contains("\"callsheet\""));
    assert!(!project.path("opencode.json").exists());
}

#[test]
fn one_file_that_cannot_be_understood_stops_all_writing() {
    for (agent, path, text, cause) in [
        ("claude", ".claude/settings.json", "{ \"a\": 1 \"b\": 2 }", "line 1"),
        ("claude", ".claude/settings.json", "[]", "not a JSON object"),
        ("claude", ".claude/settings.json", "{\"hooks\": []}", "`hooks` is not an object"),
        ("claude", ".claude/settings.json", "{\"hooks\": {}, \"hooks\": {}}", "`hooks` twice"),
        ("cursor", ".cursor/hooks.json", "{\"hooks\": {\"stop\": 1}}", "`stop` is not a list"),
        ("codex", ".codex/config.toml", "model = \n", "not valid TOML"),
        ("codex", ".codex/config.toml", "mcp_servers = 1\n", "`mcp_servers` is not a table"),
    ] {
        let project = Project::new(&[(path, text)]);
        let before = project.contents();
        let error = project.refuse(&["setup", agent]);
        assert!(error.contains(path) && error.contains(cause), "{error}");
        assert_eq!(project.contents(), before);
    }
}

#[test]
fn the_plugin_holds_what_setup_writes() {
    let (project, plugin) = (Project::new(&[]), Project::from_repository("editors/claude-code"));
    project.succeed(&["setup", "claude"]);
    assert_eq!(json(&plugin, ".mcp.json"), json(&project, ".mcp.json"));
    assert_eq!(json(&plugin, "hooks/hooks.json"), json(&project, ".claude/settings.json"));
    assert_eq!(json(&plugin, ".claude-plugin/plugin.json")["version"], env!("CARGO_PKG_VERSION"));
}
