//! Long chains and deep nesting, which would overflow the stack and abort the process.

use crate::support::{Client, Project};

const WORKFLOW: &str = ".claude/skills/bmad-sow/workflow.md";

fn rendered_skill(workflow: &str) -> Project {
    let entry = "---\nname: bmad-sow\ndescription: Use when sowing.\n---\n\
        Run `uv run render_skill.py --skill {skill-root}`\n";
    Project::new(&[
        ("_bmad/config.toml", ""),
        (".claude/skills/bmad-sow/SKILL.md", entry),
        (".claude/skills/bmad-sow/bmod.toml", "[skill]\nbmod = \"bmod-sow\"\n"),
        (WORKFLOW, workflow),
    ])
}

fn jinja_faults(workflow: &str) -> Vec<String> {
    let faults = rendered_skill(workflow).faults().into_iter();
    faults.filter(|fault| fault.path == WORKFLOW).map(|fault| fault.message).collect()
}

#[test]
fn a_jinja_chain_is_read_up_to_its_limit_and_reported_past_it() {
    for (start, link, end) in [
        ("{% if 1 %}", "{% elif 2 %}", "{% endif %}"),
        ("{{ 1", "|e", " }}"),
        ("{{ config", "[0]", " }}"),
        ("{{ range", "()", " }}"),
        ("{{ 1", " ~ 1", " }}"),
        ("{{ ", "not ", "1 }}"),
        ("{{ ", "1 if 2 else ", "3 }}"),
        ("{{ 'a' * 99999999", " ~ 'a' * 99999999", " }}"),
    ] {
        assert_eq!(jinja_faults(&format!("{start}{}{end}", link.repeat(120))), [""; 0], "{link}");
        let faults = jinja_faults(&format!("{start}{}{end}", link.repeat(5000)));
        assert!(faults[0].contains("more than 255 parts"), "{link}: {faults:?}");
    }
    let nested = format!("{{% if 1 %}}{}", "{% elif 2 %}".repeat(100)).repeat(100);
    assert!(jinja_faults(&nested)[0].contains("more than 255 parts"));
    for deep in ["{% if 1 %}".repeat(5000), format!("{{{{ {} }}}}", "(".repeat(250))] {
        assert!(jinja_faults(&deep)[0].starts_with("invalid Jinja"));
    }
    let flat = "{% if 1 %}{% elif 2 %}{{ 3 }}{% endif %}".repeat(1000);
    assert_eq!(jinja_faults(&format!("{flat}{{{{ [{}] }}}}", "'a', ".repeat(1000))), [""; 0]);
}

#[test]
fn the_server_outlives_a_jinja_chain() {
    let project = rendered_skill(&format!("{{{{ 1{} }}}}", "|e".repeat(50_000)));
    let mut client = Client::start(&project);
    client.open(WORKFLOW);
    assert_eq!(client.diagnostics(WORKFLOW)[0]["code"], "invalid-jinja");
}

#[test]
fn dotted_keys_in_inline_tables_are_limited_together() {
    let level = format!("{{{}a = ", "a.".repeat(70));
    let deep = format!("x = {}1{}\n", level.repeat(70), "}".repeat(70));
    let project = Project::new(&[("_bmad/config.toml", ""), ("_bmad/custom/config.toml", &deep)]);
    assert!(project.faults()[0].message.contains("nested more than 255 levels"));
    assert!(project.refuse(&["resolve", "config"]).contains("nested more than 255 levels"));
}

#[test]
fn a_path_of_thousands_of_folders_is_passed_over() {
    let path = "a/".repeat(20_000) + "b.md";
    let text =
        format!("# Plan\n\n[far]({path}) [Source: docs/{path}] `docs/{path}` [near](c.md)\n");
    let project = Project::new(&[("_bmad/config.toml", ""), ("docs/prd.md", &text)]);
    let messages: Vec<_> = project.faults().into_iter().map(|fault| fault.message).collect();
    assert!(matches!(&messages[..], [only] if only.contains("`c.md`")), "{}", messages.len());
}
