//! Skills and overrides through the language server.

use serde_json::json;

use super::{OVERRIDE, install};
use crate::support::Client;

const SKILL: &str = ".claude/skills/acme-plan/SKILL.md";

#[test]
fn a_hover_gives_the_merged_value_and_its_layer() {
    let project = install();
    project.write("_bmad/acme/config.yaml", "log_folder: old");
    let mut client = Client::start(&project);
    for (path, context, expected) in [
        (
            SKILL,
            "{workflow.ch§art}",
            &["\"ocean\"", "team layer", "replaces `coastal`", "steer by"][..],
        ),
        (OVERRIDE, "fa§cts", &["`Tides turn.` (default)", "`Winds shift.` (team)"]),
        (
            SKILL,
            "{log§_folder}",
            &["{project-root}/out/logs", "_bmad/config.toml", "still gets `old`"],
        ),
        ("_bmad/acme/module-help.csv", "acme-§plan", &["Plans a voyage", "Overridden in"]),
    ] {
        let hover = client.request("textDocument/hover", client.at(path, context));
        let text = hover["contents"]["value"].as_str().unwrap_or_default();
        assert!(expected.iter().all(|words| text.contains(words)), "{context}: {text}");
    }
}

#[test]
fn variables_have_inlay_hints() {
    let project = install();
    let mut client = Client::start(&project);
    let mut request = client.document(SKILL);
    request["range"] =
        json!({ "start": { "line": 5, "character": 0 }, "end": { "line": 6, "character": 0 } });
    let hints = client.request("textDocument/inlayHint", request);
    let labels: Vec<_> = hints.as_array().unwrap().iter().map(|hint| &hint["label"]).collect();
    assert_eq!(labels, ["= ocean", "= out/logs"]);
}

#[test]
fn every_kind_of_reference_completes() {
    let project = install();
    let mut client = Client::start(&project);
    let (party, agent) = ("_bmad/custom/bmad-party-mode.toml", "_bmad/custom/bmad-agent-mate.toml");
    for (path, typed, expected) in [
        (SKILL, "Read `./steps/§", "./steps/step-01-route.md"),
        (SKILL, "See [it](§", "steps/"),
        (SKILL, "Read {skill-root}/§", "customize.toml"),
        (SKILL, "Read {project-root}/_bmad/§", "_bmad/acme/"),
        (SKILL, "Use {workflow.§", "chart"),
        (SKILL, "Use {§", "log_folder"),
        (SKILL, "Invoke the `§", "bmad-party-mode"),
        (SKILL, "<step n=\"4\"><goto step=\"§\"/></step>", "4"),
        (OVERRIDE, "[§", "workflow"),
        (OVERRIDE, "[workflow]\n§", "facts"),
        (OVERRIDE, "[workflow]\nchart = \"§\"", "ocean"),
        (OVERRIDE, "[workflow]\nfacts = [\"skill:§\"]", "acme-plan"),
        (OVERRIDE, "[workflow]\nfacts = [\"file:{project-root}/§\"]", "_bmad/"),
        (agent, "[[agent.menu]]\n§", "prompt"),
        (agent, "[[agent.menu]]\ncode = \"§\"", "PL"),
        (agent, "[[agent.menu]]\nskill = \"§", "acme-plan"),
        (party, "[workflow]\ndefault_party = \"§\"", "watch"),
        (party, "[workflow]\nparty_mode = \"§\"", "subagent"),
        (party, "[[workflow.party_groups]]\nmembers = [\"§\"]", "mate"),
        ("_bmad/custom/config.toml", "[modules.acme]\n§", "log_folder"),
        ("_bmad/acme/module-help.csv", "module,skill\nAcme,§", "acme-plan"),
    ] {
        let text = typed.replace('§', "");
        client.open_with(path, &text);
        let mut request = client.document(path);
        request["position"] = Client::position(&text, typed.find('§').unwrap());
        let found = client.request("textDocument/completion", request);
        let items = found.as_array().or(found["items"].as_array()).cloned().unwrap_or_default();
        let labels: Vec<_> = items.iter().filter_map(|item| item["label"].as_str()).collect();
        assert!(labels.contains(&expected), "{typed}: {labels:?}");
        client.close(path);
    }
}

#[test]
fn renaming_a_skill_or_a_step_reaches_every_copy_and_the_override() {
    let project = install();
    let mut client = Client::start(&project);
    for (context, name) in
        [("step-01-§route", "step-01-course"), ("name: acme-§plan", "acme-chart")]
    {
        let mut request = client.at(SKILL, context);
        request["newName"] = name.into();
        let edit = client.request("textDocument/rename", request);
        client.save_edit(&edit);
    }
    assert_eq!(project.check(&["--stock"]), []);
    for (path, bytes) in project.contents() {
        let all = path + &String::from_utf8(bytes).unwrap();
        assert!(!all.contains("acme-plan") && !all.contains("01-route"), "{all}");
    }
}

#[test]
fn a_key_of_the_defaults_starts_an_override() {
    let project = install();
    let mut client = Client::start(&project);
    let defaults = ".claude/skills/acme-plan/customize.toml";
    client.run_action(defaults, "§chart =", "for me");
    assert_eq!(
        project.read("_bmad/custom/acme-plan.user.toml"),
        "[workflow]\nchart = \"coastal\"\n"
    );
}
