//! `callsheet graph`.

use serde_json::Value;

use crate::support::{KEEPER, example};

#[test]
fn a_graph_from_one_name_holds_what_it_leads_to_and_marks_the_missing() {
    let graph: Value =
        serde_json::from_str(&example().succeed(&["graph", "keeper", "--format", "json"])).unwrap();
    let nodes = graph["nodes"].as_array().unwrap();
    let names = |missing: bool| -> Vec<_> {
        nodes
            .iter()
            .filter(|node| node["missing"] == missing)
            .map(|node| node["name"].as_str().unwrap())
            .collect()
    };
    assert_eq!(
        names(false),
        ["keeper", "night-checklist", "inspect-lamp", "write-log", "log-tmpl"]
    );
    assert_eq!(names(true), ["log-tmpl.md", "write-lgo.md"]);
    assert!(
        graph["edges"]
            .as_array()
            .unwrap()
            .iter()
            .any(|edge| edge["from"] == KEEPER && edge["to"] == "missing:write-lgo.md")
    );
}

#[test]
fn a_name_stays_a_label() {
    let project = example();
    project.replace(KEEPER, "write-lgo.md", "'a\"] --> <b>'");
    assert!(project.succeed(&["graph"]).contains("[\"a#34;#93; --#62; #60;b#62;<br>(missing)\"]"));
    assert!(
        project
            .succeed(&["graph", "--format", "dot"])
            .contains("label=\"a\\\"] --> <b>\\n(missing)\"")
    );
    assert!(project.refuse(&["graph", "keepr"]).contains("did you mean `keeper`"));
}

#[test]
fn a_star_in_a_team_leads_to_every_agent() {
    let project = example();
    project.replace(".bmad-core/agent-teams/night-shift.yaml", "- keeper", "- '*'");
    project.replace(".bmad-core/agent-teams/night-shift.yaml", "- nightly-round.yaml", "");
    assert!(project.succeed(&["graph", "night-shift"]).contains("keeper<br>(agent)"));
}
