//! Prerequisites, coverage and File Lists.

use serde_json::json;

use super::*;

#[test]
fn the_next_story_waits_for_its_prerequisites() {
    let project = project(APIARY);
    sprint(&project, &["set", "1.2", "done"]);
    sprint(&project, &["set", "1.3", "blocked"]);
    assert_eq!(json(&project, "status")["next"]["id"], "2.1");
    assert_has(&sprint(&project, &["start"]), "story 2.1");
    assert_has(&sprint(&project, &["start", "1.4"]), "story 1.4 waits for 1.3 (blocked)");
    sprint(&project, &["set", "1.3", "done"]);
    assert_eq!(json(&project, "status")["next"]["prerequisites"], json!(["1.3"]));
}

#[test]
fn a_prerequisite_that_cannot_come_first_is_reported_once() {
    for (path, old, new, cause) in [
        (EPICS, "Covers FR4.", "Depends on: Story 1.4", "a circle: 1.3 → 1.4 → 1.3"),
        (EPICS, "**Prerequisites:** 1.1", "**Prerequisites:** 1.3", "which comes later"),
        (TRACKER, "jars: backlog", "jars: cancelled", "which was cancelled"),
    ] {
        let project = project(APIARY);
        project.replace(path, old, new);
        let [finding] = &project.faults()[..] else { panic!("{:?}", project.faults()) };
        assert_eq!((&*finding.path, &*finding.rule), (EPICS, "invalid-prerequisite"));
        assert_has(&finding.message, cause);
    }
}

#[test]
fn coverage_reads_maps_and_ranges_and_shows_what_is_left() {
    let project = project(APIARY);
    assert_eq!(
        sprint(&project, &["coverage"]),
        "FR1  done       epic 1 (1/4 done); story 1.1 (done)\n\
         FR2  open       epic 1 (1/4 done); story 1.2 (backlog)\n\
         FR3  open       epic 1 (1/4 done)\n\
         FR4  open       epic 1 (1/4 done); story 1.3 (backlog)\n\
         FR5  uncovered  A keeper can sell honey.\n\n\
         4 of 5 requirements are covered, and 1 done.\nNothing covers FR5.\n\
         This project does not trace its NFRs to epics or stories, so 1 cannot be judged.\n"
    );
    sprint(&project, &["set", "1.3", "cancelled"]);
    project.replace(EPICS, "- hives\n", "- hives\nFR5: Phase 1 complete - the shop\n");
    assert_eq!(json(&project, "coverage")["uncovered"], json!(["FR4"]));
}

#[test]
fn a_project_that_traces_nothing_has_nothing_uncovered() {
    let coverage = json(&project(SHARDED), "coverage");
    assert_eq!((&coverage["uncovered"], &coverage["untraced"]), (&json!([]), &json!(["FR"])));
}

#[test]
fn a_source_file_leads_to_the_stories_that_list_it() {
    let project = project(APIARY);
    for path in ["src/hives.ts", "src/gone.ts", "src"] {
        let expected = "1.1 List hives (done)  work/1-1-list-hives.md\n";
        assert_eq!(sprint(&project, &["touched", path]), expected);
    }
    assert_eq!(
        sprint(&project, &["touched", "src/jars.ts"]),
        "No story lists or changed src/jars.ts.\n"
    );
}
