//! Files beside a plan or a story that are neither.

use super::*;

#[test]
fn a_log_or_a_review_beside_a_prd_records_the_past() {
    for (name, severity) in [
        (".decision-log.md", "hint"),
        ("review-readiness.md", "hint"),
        ("validation-report.md", "hint"),
        ("addendum.md", "warning"),
    ] {
        let folder = "_bmad-output/planning-artifacts/prds/prd-kiln";
        let project = Project::new(&[]);
        project.write(&format!("{folder}/prd.md"), "# Kiln\n\n- FR1: It heats.\n");
        project.write(&format!("{folder}/{name}"), "# Notes\n\nSee [the plan](./gone.md).\n");
        assert_findings(&project, &[&format!("{name}: {severity} dead-link")]);
    }
}

#[test]
fn a_file_that_adds_to_a_storys_name_is_its_companion_whatever_the_words() {
    for (name, rivals) in
        [("fire-a-pot-handoff", 0), ("fire-a-pot.old", 0), ("qa-handoff", 1), ("paint-the-shed", 1)]
    {
        let project = Project::new(&[]);
        for (name, title) in [("fire-a-pot", "Fire a pot"), (name, "Word from the owner")] {
            let story = format!("# Story 3.9: {title}\n\nStatus: Draft\n");
            project.write(&format!("docs/stories/story-3.9-{name}.md"), story);
        }
        let faults = project.faults();
        assert_eq!(
            faults.iter().filter(|it| it.rule == "duplicate-story").count(),
            rivals,
            "{name}"
        );
    }
}

#[test]
fn a_title_in_quotes_is_quoted_once() {
    let project = Project::new(&[
        ("docs/epics.md", "## Epic 1: Pots\n\n### Story 1.1: \"Fire clay pots\"\n"),
        ("docs/stories/1.1.story.md", "# Story 1.1: Paint wooden sheds\n\nStatus: Draft\n"),
    ]);
    assert!(project.faults()[0].message.contains("is \"Fire clay pots\" in the epics"));
}

#[test]
fn a_stray_tracker_among_the_plans_does_not_take_them() {
    let project = Project::new(&[
        (EPICS, "## Epic 1: 窑\n\n### Story 1.1: 烧制陶器\n"),
        (TRACKER, "development_status:\n  1-1-fire-pots: backlog\n"),
        ("_bmad-output/planning-artifacts/sprint-status.yaml", "sprint: 1\n"),
    ]);
    assert!(project.succeed(&["sprint", "status"]).contains("Next: story 1.1 烧制陶器"));
}
