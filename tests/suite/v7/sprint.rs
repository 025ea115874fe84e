//! The sprint commands and the graph on tickets.

use serde_json::{Value, json};

use super::{FARES, FARES_ENVELOPE, Ferry, PLAN, ROUTES};
use crate::support::Project;

pub fn status(project: &Project) -> Value {
    serde_json::from_str(&project.succeed(&["sprint", "status", "--format", "json"])).unwrap()
}

/// The ids in progress, ready to start, ready to refine, and blocked.
pub fn lists(status: &Value) -> [String; 4] {
    ["in_progress", "ready_to_start", "ready_to_refine", "blocked"].map(|name| {
        let ids = status[name].as_array().unwrap().iter().map(|it| it["id"].as_str().unwrap());
        ids.collect::<Vec<_>>().join(" ")
    })
}

#[test]
fn built_is_not_done_but_lets_the_next_ticket_start() {
    for nested in [false, true] {
        let ferry = Ferry::new(nested);
        let report = status(&ferry.project);
        assert_eq!(lists(&report), ["1.10", "2.1", "2.2a", "2.2 2.4"]);
        assert_eq!([&report["done"], &report["built"], &report["total"]], [1, 1, 6]);
        assert_eq!(report["blocked"][0]["waiting_on"], json!(["2.1"]));
        assert_eq!(report["next"]["id"], "2.1");
        assert_eq!(report["tracker"], ferry.path("tickets.toml"));
        let text = ferry.project.succeed(&["sprint", "status"]);
        assert!(text.starts_with("1 of 6 stories done and 1 more built"), "{text}");
        assert!(text.contains("Blocked:\n  2.2 Refunds (waits on 2.1)\n"), "{text}");
    }
}

#[test]
fn a_gate_opens_only_when_its_target_is_done() {
    let ferry = Ferry::new(true);
    ferry.replace(FARES_ENVELOPE, "after: []", "after: [1.10]");
    assert_eq!(lists(&status(&ferry.project))[3], "2.1 2.2 2.2a 2.4");
    ferry.replace(PLAN, "'built'", "done");
    assert_eq!(lists(&status(&ferry.project))[1], "2.1");
    ferry.replace(FARES_ENVELOPE, "[1.10]", "[epic-routes]");
    assert_eq!(lists(&status(&ferry.project))[1], "");
}

#[test]
fn the_active_initiative_comes_first_and_the_backlog_stands_apart() {
    let Ferry { project, .. } = Ferry::new(true);
    project.write("_bmad-output/backlog/bug-leak.md", "---\ntype: bug\ntitle: Leak\n---\n");
    project.write("_bmad-output/港/港.md", "---\ntype: initiative\n---\n");
    project.write("_bmad-output/港/tickets.toml", "[[entry]]\nid = 7\ntype = \"story\"\n");
    assert_eq!(status(&project)["total"], 6);
    project.write("_bmad/custom/config.user.toml", "core.active_initiative = \"港\"\n");
    let report = status(&project);
    assert_eq!(lists(&report)[1], "7");
    assert_eq!(report["trackers"][2], "_bmad-output/backlog");
    let backlog = project.succeed(&["sprint", "status", "--tracker", "_bmad-output/backlog"]);
    assert!(backlog.contains("Ready to refine:\n  bug-leak Leak"), "{backlog}");
}

#[test]
fn a_parent_initiative_lists_its_children() {
    let Ferry { project, .. } = Ferry::new(true);
    let list = "[[initiative]]\nid = 1\nslug = \"initiative-ferry\"\n\n[[initiative]]\nid = 2\nslug = \"initiative-bus\"\nafter = [{ initiative = 1 }]\n";
    project.write("_bmad-output/initiative-all/initiative-all.md", "---\ntype: initiative\n---\n");
    project.write("_bmad-output/initiative-all/tickets/tickets.toml", list);
    project.write("_bmad/custom/config.user.toml", "core.active_initiative = \"initiative-all\"\n");
    let report = status(&project);
    assert_eq!(lists(&report), ["", "initiative-ferry", "", "initiative-bus"]);
    assert_eq!(report["total"], 6);
    project.replace(
        "_bmad-output/initiative-all/tickets/tickets.toml",
        "id = 1\n",
        "id = 1\nafter = [{ initiative = 2 }]\n",
    );
    assert_eq!(project.faults()[0].rule, "circular-prerequisite");
}

#[test]
fn a_broken_list_and_a_renumbering_are_refused_with_the_reason() {
    let ferry = Ferry::new(true);
    assert!(
        ferry.project.refuse(&["sprint", "renumber", "2.4", "2.3"]).contains("ids are permanent")
    );
    ferry.replace(ROUTES, "id = 10", "id = = 10");
    assert!(
        ferry.project.refuse(&["sprint", "status"]).contains("tickets.toml:7 is not valid TOML")
    );
}

#[test]
fn the_graph_draws_what_waits_on_what() {
    let ferry = Ferry::new(true);
    let graph = ferry.project.succeed(&["graph", &ferry.path(FARES), "--format", "json"]);
    let graph: Value = serde_json::from_str(&graph).unwrap();
    let label = |id: &Value| id.as_str().unwrap().rsplit('#').next().unwrap().to_owned();
    let edges = graph["edges"].as_array().unwrap().iter();
    let edges: Vec<_> =
        edges.map(|it| format!("{} {}", label(&it["from"]), label(&it["to"]))).collect();
    assert_eq!(
        edges,
        ["1.10 1.1", "2.1 1.10", "2.2 2.1", "epic-fares 2.2", "epic-fares 2.2a", "epic-fares 2.4"]
    );
    assert!(ferry.project.succeed(&["graph"]).contains("1.10 Timetable - built"));
}
