mod editor;
mod known_defects;
mod layouts;
mod planted_faults;
mod resolve;
mod upstream;

use crate::support::Project;

const CORPORA: [&str; 4] = ["v6.0-source", "v6.0-installed", "v6.12-source", "v6.12-installed"];

const SKILL: &str = "---
name: acme-plan
description: Plans a voyage.
---

Read `./steps/step-01-route.md`, then use {workflow.chart} and write to {log_folder}.
";
const DEFAULTS: &str = r#"[workflow]
# The chart to steer by: "coastal" or "ocean".
chart = "coastal"
facts = ["Tides turn."]
"#;
const AGENT: &str = r#"[agent]
icon = "A"

[[agent.menu]]
code = "PL"
description = "Plan"
skill = "acme-plan"
"#;
const PARTY: &str = r#"[workflow]
default_party = ""
party_mode = "session"

[[workflow.party_members]]
code = "lookout"
name = "Lou"

[[workflow.party_groups]]
id = "watch"
members = ["lookout", "mate"]
"#;
const CONFIG: &str = r#"[core]
output_folder = "out"

[modules.acme]
log_folder = "{project-root}/{output_folder}/logs"

[agents.bmad-agent-mate]
name = "Mae"
"#;
const OVERRIDE: &str = "_bmad/custom/acme-plan.toml";

/// A sound install with its skills in two tool folders.
fn install() -> Project {
    let project = Project::new(&[
        ("_bmad/config.toml", CONFIG),
        ("_bmad/acme/module-help.csv", "module,skill,required\nAcme,acme-plan,false\n"),
        (OVERRIDE, "[workflow]\nchart = \"ocean\"\nfacts = [\"Winds shift.\"]\n"),
    ]);
    let named = |id: &str| format!("---\nname: {id}\ndescription: Talks.\n---\n\nTalk.\n");
    for tool in [".claude", ".agents"] {
        for (path, text) in [
            ("acme-plan/SKILL.md", SKILL),
            ("acme-plan/customize.toml", DEFAULTS),
            ("acme-plan/steps/step-01-route.md", "# Route\n"),
            ("bmad-agent-mate/SKILL.md", &named("bmad-agent-mate")),
            ("bmad-agent-mate/customize.toml", AGENT),
            ("bmad-party-mode/SKILL.md", &named("bmad-party-mode")),
            ("bmad-party-mode/customize.toml", PARTY),
        ] {
            project.write(&format!("{tool}/skills/{path}"), text);
        }
    }
    project
}
