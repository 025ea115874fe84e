//! `callsheet resolve`.

use serde_json::{Value, json};

use super::{OVERRIDE, install};
use crate::support::Project;

fn resolved(project: &Project, arguments: &[&str]) -> Value {
    serde_json::from_str(&project.succeed(&[&["resolve"], arguments].concat())).unwrap()
}

#[test]
fn layers_merge_and_can_be_explained() {
    let project = install();
    project.write("_bmad/custom/acme-plan.user.toml", "workflow.chart = 'star'");
    let merged =
        json!({ "workflow": { "chart": "star", "facts": ["Tides turn.", "Winds shift."] } });
    assert_eq!(resolved(&project, &["skill", "acme-plan"]), merged);
    let explained = resolved(&project, &["skill", "acme-plan", "--explain"]);
    assert_eq!(explained["workflow"]["chart"]["layer"], "personal");
    assert_eq!(
        explained["workflow"]["facts"][1],
        json!({ "value": "Winds shift.", "layer": "team", "file": OVERRIDE })
    );
    let keys = ["config", "--key", "core.output_folder", "--key", "core.unset"];
    assert_eq!(resolved(&project, &keys), json!({ "core.output_folder": "out" }));
}

#[test]
fn a_party_seats_its_members_by_any_handle() {
    let project = install();
    assert_eq!(resolved(&project, &["party"])["members"][0]["name"], "Mae");
    let room = resolved(&project, &["party", "--party", "watch"]);
    assert_eq!([&room["members"][0]["name"], &room["members"][1]["name"]], ["Lou", "Mae"]);
}

#[test]
fn what_cannot_be_resolved_says_why() {
    let project = install();
    assert!(project.refuse(&["resolve", "skill", "acme-pln"]).contains("did you mean `acme-plan`"));
    assert!(
        project.refuse(&["resolve", "party", "--party", "x"]).contains("the parties are: watch")
    );
    project.write(OVERRIDE, "[workflow]\nchart = ocean\n");
    assert!(project.refuse(&["resolve", "skill", "acme-plan"]).contains("acme-plan.toml:2"));
    assert!(Project::new(&[]).refuse(&["resolve", "config"]).contains("no _bmad folder"));
}
