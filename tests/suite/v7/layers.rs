//! Rules among a skill's layers, and personal layers in a linked worktree.

use serde_json::{Value, json};

use crate::support::Project;

const RULES: &str = "_bmad/custom/rules.toml";

fn rule(matching: &str, fact: &str) -> String {
    format!("[[rules]]\n{matching}\n[rules.workflow]\nfacts = [\"{fact}\"]\n")
}

fn install() -> Project {
    Project::new(&[
        ("_bmad/config.toml", "[core]\noutput_folder = \"out\"\n"),
        (
            ".claude/skills/sow/SKILL.md",
            "---\nname: sow\ndescription: Use when sowing.\n---\nSow.\n",
        ),
        (".claude/skills/sow/customize.toml", "[workflow]\nfacts = [\"Default.\"]\n"),
    ])
}

fn resolved(project: &Project, arguments: &[&str]) -> Value {
    serde_json::from_str(&project.succeed(&[&["resolve"], arguments].concat())).unwrap()
}

#[test]
fn each_rules_file_lies_below_its_own_override() {
    let project = install();
    let rules = [
        rule("", "Any."),
        rule("match = \"reap\"", "Other."),
        rule("match = [\"reap\", \"s?w\"]\nsurface = \"workflow\"", "Listed."),
    ];
    project.write(RULES, rules.concat() + "depth = 2\n");
    project.write("_bmad/custom/rules.user.toml", rule("", "My rule."));
    project.write("_bmad/custom/sow.toml", "[workflow]\nfacts = [\"Team.\"]\n");
    project.write("_bmad/custom/sow.user.toml", "[workflow]\nfacts = [\"Mine.\"]\n");
    let facts = ["Default.", "Any.", "Listed.", "Team.", "My rule.", "Mine."];
    assert_eq!(resolved(&project, &["skill", "sow"]), json!({ "workflow": { "facts": facts } }));
    let explained = resolved(&project, &["skill", "sow", "--explain"]);
    assert_eq!(explained["workflow"]["facts"][1]["file"], RULES);
    let findings = project.check(&[]);
    let unread: Vec<_> = findings.iter().filter(|it| it.path == RULES).collect();
    assert!(unread[0].message.contains("`surface`") && unread[1].message.contains("`depth`"));
    assert_eq!(project.faults(), []);

    project.write("_bmad/_config/manifest.yaml", "installation: {version: 6.12.0}\n");
    let in_v6 = resolved(&project, &["skill", "sow"]);
    assert_eq!(in_v6["workflow"]["facts"], json!(["Default.", "Team.", "Mine."]));
    assert!(project.faults().iter().any(|it| it.message.contains("only BMad v7 has rules")));
}

#[test]
fn a_rule_that_cannot_work_is_reported() {
    for (text, words) in [
        ("[workflow]\nfacts = []\n".to_owned(), "start a rule with `[[rules]]`"),
        (rule("id = \"a\"", "One.").repeat(2), "has this `id`"),
        (rule("match = 3", "One."), "`match` is a glob"),
        (rule("", "file:{project-root}/_bmad/custom/gone.md"), "gone.md"),
    ] {
        let project = install();
        project.write(RULES, &text);
        let faults = project.faults();
        assert!(matches!(&faults[..], [only] if only.message.contains(words)), "{text}{faults:?}");
    }
}

#[test]
fn what_is_not_followed_is_named() {
    let project = install();
    project.write("app/_bmad/config.toml", "[core]\nstandalone = true\n");
    let findings = project.check(&[]).into_iter().filter(|it| it.rule == "unread-setting");
    let messages: Vec<_> = findings.map(|it| it.message).collect();
    assert!(messages[0].contains("workspace") && messages[1].contains("`core.standalone`"));
}

#[cfg(unix)] // Needs git and `sh`, which Wine lacks.
#[test]
fn a_worktree_of_v7_takes_each_personal_layer_that_it_lacks_from_the_main_checkout() {
    let project = install();
    let script = "git init -q && git add . && git -c user.name=t -c user.email=t@example.com commit -qm t \
        && git worktree add -q side";
    assert_eq!(Project::output_of(project.shell(script)).status, 0);
    project.write("_bmad/custom/config.user.toml", "[core]\nactive_initiative = \"beans\"\n");
    project.write("_bmad/custom/rules.user.toml", rule("", "Main rule."));
    project.write("_bmad/custom/sow.user.toml", "[workflow]\nfacts = [\"Main.\"]\n");
    project.write("side/_bmad/custom/sow.user.toml", "[workflow]\nfacts = [\"Side.\"]\n");
    let in_side =
        |script: &str| Project::output_of(project.shell(&format!("cd side && {script}"))).stdout;
    assert!(in_side("\"$0\" resolve config").contains("beans"));
    let skill: Value = serde_json::from_str(&in_side("\"$0\" resolve skill sow")).unwrap();
    assert_eq!(skill["workflow"]["facts"], json!(["Default.", "Main rule.", "Side."]));

    let messages = [
        json!({ "jsonrpc": "2.0", "id": 1, "method": "initialize", "params": {
            "protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": { "name": "t", "version": "1" } } }),
        json!({ "jsonrpc": "2.0", "method": "notifications/initialized" }),
        json!({ "jsonrpc": "2.0", "id": 2, "method": "tools/call", "params": {
            "name": "resolve", "arguments": { "what": "config" } } }),
    ];
    project.write("messages", messages.map(|it| format!("{it}\n")).concat());
    let answers = in_side("\"$0\" mcp < ../messages");
    assert!(answers.contains("beans"), "{answers}");

    project.write("side/_bmad/_config/manifest.yaml", "installation: {version: 6.12.0}\n");
    assert!(!in_side("\"$0\" resolve config").contains("beans"));
}
