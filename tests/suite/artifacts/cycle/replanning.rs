//! `insert`, `split`, and moving a story to another epic.

use super::*;

fn stories(project: &Project) -> Vec<String> {
    let report = json(project, "status");
    let epics = report["epics"].as_array().unwrap().iter();
    let stories = epics.flat_map(|it| it["stories"].as_array().unwrap());
    stories.map(|it| format!("{} {}", it["id"], it["title"]).replace('"', "")).collect()
}

#[test]
fn insert_moves_on_what_follows_everywhere() {
    let project = with_line_ends(APIARY, "\r\n");
    sprint(&project, &["start", "1.3"]);
    sprint(&project, &["insert", "1.3", "Buy [jars](x.md):\n2 kinds"]);
    let epics = project.read(EPICS);
    assert_has(
        &epics,
        "### Story 1.3: Buy [jars\\](x.md): 2 kinds\r\n\r\n### Story 1.4: Label jars",
    );
    assert_has(&epics, "**Depends on:** 1.4\r\n");
    assert_has(&epics, "Follows Story 1.5.");
    assert_has(&project.read("plans/prd.md"), "#story-14-label-jars");
    assert_has(
        &project.read(TRACKER),
        "1-3-buy-jars-x-md-2-kinds: backlog\r\n  # The printer is ordered.\r\n  1-4-label-jars:",
    );
    assert_has(&project.read("work/1-4-label-jars.md"), "# Story 1.4: Label jars");
    assert_findings(&project, &[]);
}

#[test]
fn files_named_only_by_number_move_in_a_chain_that_stops_at_a_gap() {
    let numbers = [8, 9, 10, 12];
    let plan: String = numbers.map(|n| format!("\n- Story 1.{n}: Step {n}")).concat();
    let project =
        Project::new(&[("docs/epics.md", &format!("## Epic 1: Steps\n{plan}\n\nThe end.\n"))]);
    for n in numbers {
        let story = format!("# Story 1.{n}: Step {n}\n\nStatus: Draft\n");
        project.write(&format!("docs/stories/1.{n}.story.md"), story);
    }
    sprint(&project, &["insert", "1.9", "Rest"]);
    sprint(&project, &["insert", "1.13", "Stop"]);
    assert_eq!(
        stories(&project),
        ["1.8 Step 8", "1.9 Rest", "1.10 Step 9", "1.11 Step 10", "1.12 Step 12", "1.13 Stop"]
    );
    assert_has(&project.read("docs/epics.md"), "Step 12\n- Story 1.13: Stop\n\nThe end.\n");
}

#[test]
fn started_work_keeps_its_number_unless_forced() {
    let project = project(APIARY);
    sprint(&project, &["start", "1.4"]);
    sprint(&project, &["set", "1.4", "in-progress"]);
    assert_has(&refusal(&project, &["insert", "1.3", "Wash jars"]), "insert story 1.2a");
    assert_has(&refusal(&project, &["split", "1.2", "Tare"]), "story 1.4 is `in-progress`");
    sprint(&project, &["insert", "1.2a", "Wash jars"]);
    assert_has(&refusal(&project, &["insert", "1.2a", "Dry jars"]), "insert story 1.2b");
    sprint(&project, &["insert", "1.2", "Buy a scale", "--force"]);
    assert_eq!(stories(&project)[1..4], ["1.2 Buy a scale", "1.3 Weigh a hive", "1.3a Wash jars"]);
    assert_has(&project.read("work/1-5-log-a-harvest.md"), "Status: in-progress");
    assert_has(&refusal(&project, &["insert", "7.1", "Far"]), "no plan lays out epic 7");
    assert_has(&refusal(&project, &["insert", "2.2", " "]), "needs a word");
}

#[test]
fn split_retitles_the_first_part_with_its_key_file_and_anchors() {
    let project = project(APIARY);
    sprint(&project, &["start", "1.3"]);
    sprint(&project, &["split", "1.3", "Design labels", "Print labels", "Stick labels"]);
    assert_eq!(
        stories(&project)[2..6],
        ["1.3 Design labels", "1.4 Print labels", "1.5 Stick labels", "1.6 Log a harvest"]
    );
    assert_has(&project.read("work/1-3-design-labels.md"), "# Story 1.3: Design labels");
    assert_has(&project.read(TRACKER), "1-3-design-labels: backlog\n  1-4-print-labels: backlog\n");
    assert_has(&project.read("plans/prd.md"), "#story-13-design-labels");
    assert_findings(&project, &[]);
}

#[test]
fn a_whole_document_and_its_shards_stay_alike() {
    let project = project(SHARDED);
    sprint(&project, &["split", "1.1", "Draw a bed", "Fill a bed", "--force"]);
    assert_has(&project.read("docs/prd.md"), "\n### Story 1.2 Fill a bed\n\n### Story 1.3 Rem");
    assert_has(
        &project.read("docs/prd/epic-1-beds.md"),
        "\n## Story 1.2 Fill a bed\n\n## Story 1.3",
    );
    assert_has(&project.read("docs/stories/story-1.3.1-quiet-hours.md"), "# Story 1.3.1");
    assert_findings(&project, &[]);
}

#[test]
fn a_story_that_joins_another_epic_moves_there_and_back() {
    let project = project(APIARY);
    let before = project.contents();
    sprint(&project, &["renumber", "1.3", "2.2"]);
    let end = "Follows Story 1.4.\n\n### Story 2.2: Label jars\n\nCovers FR4.\n";
    assert!(project.read(EPICS).ends_with(end), "{}", project.read(EPICS));
    assert_has(&project.read(TRACKER), "swarm: backlog\n  # The printer is ordered.\n  2-2-label");
    sprint(&project, &["renumber", "2.2", "1.3"]);
    assert!(project.contents() == before);
}

#[test]
fn links_follow_a_story_into_another_shard() {
    let project = project(SHARDED);
    project.write("docs/prd/epic-2-paths.md", "# Epic 2: Paths\n\n## Story 2.1 Lay a path\n");
    sprint(&project, &["renumber", "1.1", "2.2"]);
    assert_has(&project.read("docs/prd/epic-2-paths.md"), "## Story 2.2 Plan a bed\n\nSee [the");
    assert_eq!(
        project.read("docs/prd/epic-1-beds.md"),
        "# Epic 1: Beds\n\n## Story 1.2 Reminders\n"
    );
    assert_has(&project.read("docs/prd/index.md"), "(./epic-2-paths.md#story-22-plan-a-bed)");
}

#[test]
fn where_no_plan_has_the_epic_a_new_story_is_a_file() {
    let story = "# Story 1.1: Dig\n\nStatus: Draft\n";
    let project = Project::new(&[("docs/stories/1.1.story.md", story)]);
    sprint(&project, &["insert", "1.1", "Measure"]);
    assert_eq!(stories(&project), ["1.1 Measure", "1.2 Dig"]);
    assert_eq!(project.read("docs/stories/1.2.story.md"), story.replace("1.1", "1.2"));
}
