//! `start`, `set` and `sync --from`.

use super::*;

#[test]
fn start_fills_the_projects_template_from_the_epics() {
    for ending in ["\n", "\r\n"] {
        let project = with_line_ends(APIARY, ending);
        assert_has(&sprint(&project, &["start"]), WEIGH);
        let expected = "# Story 1.2: Weigh a hive\n\nStatus: draft\n\n## Story\n\n\
            As a keeper, I want to weigh a hive, as [the PRD](../plans/prd.md) says (FR2).\n\n\
            ## Acceptance Criteria\n\n1. **Given** a scale\n   **Then** the weight is saved\n\n\
            2. **Given** no scale\n   **Then** I can type it\n\n\
            ## Tasks / Subtasks\n\n- [ ] Ask a beekeeper\n\n## Dev Notes\n\n**Prerequisites:** 1.1\n\n\
            ## Dev Agent Record\n\n### File List\n";
        assert_eq!(project.read(WEIGH), expected.replace('\n', ending));
        assert_has(&refusal(&project, &["start", "1.2"]), "has a file already");
        assert_has(&sprint(&project, &["start", "2.1"]), "Epic 2 is now `in-progress`");
        assert_findings(&project, &[]);
    }
}

#[test]
fn start_never_writes_over_a_file_that_is_no_story() {
    let project = project(APIARY);
    project.write(WEIGH, "My notes\n");
    assert_has(&refusal(&project, &["start", "1.2"]), "is there already");
}

#[test]
fn without_a_tracker_a_story_is_named_and_spelt_like_the_others() {
    let project = project(SHARDED);
    sprint(&project, &["insert", "1.3", "Frost alerts"]);
    assert_has(&refusal(&project, &["set", "1.3", "done"]), "start it first");
    sprint(&project, &["start"]);
    let story = "docs/stories/story-1.3-frost-alerts.md";
    assert_has(&project.read(story), "# Story 1.3: Frost alerts\n\n## Status\n\nDraft\n");
    for (typed, written) in [("ready", "Approved"), ("in-progress", "InProgress")] {
        sprint(&project, &["set", "1.3", typed]);
        assert_has(&project.read(story), &format!("## Status\n\n{written}\n"));
    }
    assert_findings(&project, &[]);
}

#[test]
fn set_changes_only_the_words_and_keeps_the_epic_right() {
    let project = with_line_ends(APIARY, "\r\n");
    sprint(&project, &["start"]);
    let before = project.contents();
    assert_has(&sprint(&project, &["set", "1.2", "review", "--dry-run"]), "+Status: review");
    assert!(project.contents() == before);

    let tracker = project.read(TRACKER);
    assert_has(&sprint(&project, &["set", "1.2", "Done"]), "no task is ticked, of 1");
    assert_eq!(project.read(TRACKER), tracker.replace("backlog # needs", "done # needs"));
    assert_has(&project.read(WEIGH), "Status: done\r\n");

    sprint(&project, &["set", "1-3-label-jars", "superseded"]);
    assert_has(&sprint(&project, &["set", "1.4", "done"]), "Epic 1 is now `done`");
    assert_has(&project.read(TRACKER), "1-3-label-jars: superseded\r\n");
    sprint(&project, &["set", "epic-1-retrospective", "done"]);
    sprint(&project, &["set", "1.2", "in-progress"]);
    assert_has(&project.read(TRACKER), "epic-1: in-progress\r\n");
    assert_has(&project.read(TRACKER), "epic-1-retrospective: done\r\n");
}

#[test]
fn set_gives_a_story_the_key_or_the_value_that_it_lacks() {
    let project = project(APIARY);
    let tracker = project.read(TRACKER).replace("harvest: backlog", "harvest: deferred");
    for lacking in ["", "  1-4-log-a-harvest:\n"] {
        project.write(TRACKER, tracker.replace("  1-4-log-a-harvest: deferred\n", lacking));
        sprint(&project, &["set", "1.4", "deferred"]);
        assert_eq!(project.read(TRACKER), tracker);
    }
}

#[test]
fn set_keeps_a_storys_language_and_knows_the_teams_words() {
    let project = project(APIARY);
    let story = "work/1-1-list-hives.md";
    project.write("callsheet.toml", "[statuses]\nwith-the-client = \"blocked\"\n");
    project.replace(story, "Status: done", "Statut : Terminée");
    sprint(&project, &["set", "1.1", "in-progress"]);
    assert_has(&project.read(story), "Statut : En cours\n");
    sprint(&project, &["set", "1.1", "with the client"]);
    assert_has(&project.read(TRACKER), "1-1-list-hives: with-the-client\n");
}

#[test]
fn done_over_a_failed_gate_is_warned_of() {
    let project = project(SHARDED);
    project.write("docs/qa/gates/1.2-reminders.yml", "story: \"1.2\"\ngate: FAIL\n");
    assert_has(&sprint(&project, &["set", "1.2", "done"]), "the gate is FAIL, and not waived");
}

#[test]
fn an_unknown_id_or_status_gets_the_nearest() {
    let project = project(APIARY);
    assert_has(&refusal(&project, &["set", "1.7", "done"]), "the nearest are 1.3, 1.4, 2.1");
    assert_has(&refusal(&project, &["set", "1.2", "reviw"]), "did you mean `review`");
    assert_has(&refusal(&project, &["set", "epic-1", "review"]), "backlog, in-progress, done");
}

#[test]
fn sync_from_settles_all_drift_one_way() {
    for (side, status) in [("tracker", "backlog"), ("stories", "review")] {
        let project = project(APIARY);
        project.write(WEIGH, "# Story 1.2: Weigh a hive\n\nStatus: review\n");
        project.replace(TRACKER, "  2-1-spot-a-swarm: backlog\n", "");
        sprint(&project, &["sync", "--from", side]);
        assert_has(&project.read(WEIGH), &format!("Status: {status}\n"));
        assert_has(&project.read(TRACKER), &format!("hive: {status} # needs a scale\n"));
        assert_has(&project.read(TRACKER), "2-1-spot-a-swarm: backlog\n");
        assert_findings(&project, &[]);
    }
    assert_has(&refusal(&project(SHARDED), &["sync", "--from", "tracker"]), "there is no tracker");
}

#[test]
fn a_build_spec_gets_the_builds_word_for_review() {
    let (project, spec) = (project(APIARY), "work/spec-1-2-weigh-a-hive.md");
    project.write(spec, "---\nstatus: 'in-progress'\n---\n\n# Story 1.2: Weigh a hive\n");
    sprint(&project, &["set", "1.2", "review"]);
    assert_has(&project.read(spec), "status: 'in-review'");
    assert_has(&project.read(TRACKER), "hive: review");
}
