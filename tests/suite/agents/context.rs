use expect_test::expect;
use serde_json::Value;

use crate::support::Project;

const STORY: &str = "docs/stories/1.2.sound-the-horn.md";

fn project() -> Project {
    let config = "devStoryLocation: docs/stories\ndevLoadAlwaysFiles:\n  - docs/standards.md\n";
    let prd = "# PRD\n\n## Requirements\n\n- FR1: The lamp burns.\n- FR2: The horn sounds\n  in fog.\n\
        - FR3: The log is kept.\n\n## Epic 1: Signals\n\nShips are warned.\n\n\
        ### Story 1.1: Light the lamp\n\n### Story 1.2: Sound the horn\n\n\
        ### Story 1.3: Keep the log\n\nIt meets FR3.\n";
    let architecture = "# Architecture\n\n## Lamp\n\nOil.\n\n## Horn\n\n```sh\nblow\n```\n\n\
        ## Power\n\nSteam.\n\n## Log\n\nPaper.\n";
    let before = "# Story 1.1: Light the lamp\n\nStatus: Done\n\n## Dev Agent Record\n\n\
        ### Debug Log\n\nSmoke.\n\n### Completion Notes List\n\nThe stairs are steep.\n\n\
        ### File List\n\n- src/lamp.rs\n";
    let story = "# Story 1.2: Sound the horn\n\nStatus: Approved\n\n## Dev Notes\n\nFR2 and FR9.\n\
        [Source: architecture.md#horn] [Source: architecture.md — Power] [Source: docs/tides.md]\n\n\
        ## Change Log\n\nDrafted.\n";
    Project::new(&[
        (".bmad-core/core-config.yaml", config),
        ("docs/prd.md", prd),
        ("docs/architecture.md", architecture),
        ("docs/standards.md", &"Be brief.\n".repeat(2)),
        ("docs/stories/1.1.light-the-lamp.md", before),
        (STORY, story),
    ])
}

fn json(project: &Project, arguments: &[&str]) -> Value {
    let output = project.succeed(&[&["context", "--format", "json"], arguments].concat());
    serde_json::from_str(&output).unwrap()
}

fn each<'a>(list: &'a Value, field: &str) -> Vec<&'a str> {
    list.as_array().unwrap().iter().map(|it| it[field].as_str().unwrap()).collect()
}

#[test]
fn the_next_story_comes_with_what_it_needs_and_no_more() {
    let project = project();
    let context = project.succeed(&["context"]);
    expect![[r#"
        # Story 1.2: Sound the horn (ready-for-dev)

        ## The story (docs/stories/1.2.sound-the-horn.md:1-8)

        ```
        # Story 1.2: Sound the horn

        Status: Approved

        ## Dev Notes

        FR2 and FR9.
        [Source: architecture.md#horn] [Source: architecture.md — Power] [Source: docs/tides.md]
        ```

        ## The goal of epic 1 (docs/prd.md:10-12)

        ```
        ## Epic 1: Signals

        Ships are warned.
        ```

        ## FR2 (docs/prd.md:6-7)

        ```
        - FR2: The horn sounds
          in fog.
        ```

        ## Cited (docs/architecture.md:7-11)

        ````
        ## Horn

        ```sh
        blow
        ```
        ````

        ## Cited (docs/architecture.md:13-15)

        ```
        ## Power

        Steam.
        ```

        ## Always loaded (docs/standards.md:1-2)

        ```
        Be brief.
        Be brief.
        ```

        ## From story 1.1: Completion Notes List (docs/stories/1.1.light-the-lamp.md:11-13)

        ```
        ### Completion Notes List

        The stairs are steep.
        ```

        ## From story 1.1: File List (docs/stories/1.1.light-the-lamp.md:15-17)

        ```
        ### File List

        - src/lamp.rs
        ```

        ## The story's record (docs/stories/1.2.sound-the-horn.md:10-12)

        ```
        ## Change Log

        Drafted.
        ```

        ## Does not resolve

        - docs/tides.md: the project has no such file
        - FR9: no plan defines it

        ## The plans, for what is not here

        - docs/architecture.md
        - docs/prd.md
    "#]]
    .assert_eq(&context);
    for path in project.contents().keys() {
        project.write(path, format!("\u{feff}{}", project.read(path).replace('\n', "\r\n")));
    }
    assert_eq!(project.succeed(&["context", "1-2"]), context);
}

#[test]
fn a_story_with_no_file_comes_from_the_plan() {
    let context = json(&project(), &["1.3"]);
    let texts = each(&context["parts"], "text");
    assert_eq!(texts[0], "### Story 1.3: Keep the log\n\nIt meets FR3.");
    assert_eq!(texts[2], "- FR3: The log is kept.");
    assert!(project().refuse(&["context", "7.1"]).contains("no story `7.1`"));
}

#[test]
fn the_least_useful_part_is_cut_first_and_named() {
    let project = project();
    project.write("docs/standards.md", "Be brief.\n".repeat(200));
    project.replace(STORY, "Drafted.", &"Drafted.\n".repeat(200));
    let context = json(&project, &["--max-bytes", "5000"]);
    assert_eq!(each(&context["cut"], "kind"), ["story-record"]);
    let context = json(&project, &["--max-bytes", "3000"]);
    assert_eq!(each(&context["cut"], "path"), ["docs/standards.md", STORY]);
}

#[test]
fn no_limit_is_overrun() {
    let project = project();
    project.replace(
        STORY,
        "FR2 and",
        &format!("{}FR2 and", "Le brouillard s’épaissit.\n".repeat(40)),
    );
    for format in ["markdown", "json"] {
        for limit in (1700..4000).step_by(230) {
            let limit_text = limit.to_string();
            let output =
                project.succeed(&["context", "--format", format, "--max-bytes", &limit_text]);
            assert!(output.len() <= limit && output.contains("Status: Approved"), "{output}");
        }
    }
    let output = project.succeed(&["context", "--max-bytes", "1200"]);
    assert!(
        output.contains("- The rest of the story") && !output.contains("Ships are warned"),
        "{output}"
    );
    assert!(project.refuse(&["context", "--max-bytes", "20"]).contains("too few"));
}

#[test]
fn a_requirement_is_that_of_the_storys_own_plan() {
    let project = project();
    let epics = |epic: u8, says: &str| {
        format!(
            "# Epics\n\n- FR1: {says}\n\n## Epic {epic}: More\n\n### Story {epic}.1: More\n\nIt meets FR1.\n"
        )
    };
    project.write("docs/epics-boat.md", epics(2, "The boat floats."));
    project.write("docs/epics-pier.md", epics(3, "The pier stands."));
    assert_eq!(each(&json(&project, &["3.1"])["parts"], "text")[2], "- FR1: The pier stands.");
}

fn of_kind(context: &Value, kind: &str) -> Vec<String> {
    let parts = context["parts"].as_array().unwrap().iter().filter(|it| it["kind"] == kind);
    parts.map(|it| it["text"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn a_section_after_the_record_is_part_of_the_story() {
    let project = project();
    let record = "Drafted.\n".repeat(900) + "\n## Safety\n\nCover your ears.";
    project.replace(STORY, "Drafted.", &record);
    let context = json(&project, &["--max-bytes", "4000"]);
    assert_eq!(of_kind(&context, "story")[1], "## Safety\n\nCover your ears.");
    assert_eq!(each(&context["cut"], "kind"), ["story-record"]);
}

#[test]
fn the_planned_entry_comes_only_where_it_says_more() {
    let project = project();
    project.replace(
        STORY,
        "## Dev Notes",
        "## Acceptance Criteria\n\n1. It is loud.\n\n## Dev Notes",
    );
    project.replace("docs/prd.md", "Sound the horn\n", "Sound the horn\n\n- It is **loud**.\n");
    assert!(of_kind(&json(&project, &[]), "planned-story").is_empty());
    project.replace("docs/prd.md", "**loud**.\n", "**loud**.\n\nNever at night.\n");
    assert!(of_kind(&json(&project, &[]), "planned-story")[0].ends_with("Never at night."));
}

#[test]
fn a_long_epic_gives_its_goal_first() {
    let project = project();
    let notes = format!("Ships are warned.\n\n{}", "It is foggy here.\n".repeat(800));
    project.replace("docs/prd.md", "Ships are warned.", &notes);
    let context = json(&project, &["--max-bytes", "9000"]);
    assert!(of_kind(&context, "epic-goal")[0].contains("Ships are warned."));
    assert_eq!(each(&context["cut"], "kind"), ["epic-notes"]);
}

#[test]
fn a_story_that_cites_nothing_gets_the_headings_of_the_architecture() {
    let headings =
        "# Architecture (1-19)\n## Lamp (3-5)\n## Horn (7-11)\n## Power (13-15)\n## Log (17-19)";
    assert_eq!(of_kind(&json(&project(), &["1.3"]), "outline"), [headings]);
}

#[test]
fn a_spec_brings_its_files_and_the_open_items_that_name_it() {
    let tracker = "development_status:\n  epic-1: in-progress\n  1-2-horn: in-progress\n\
        action_items:\n  - action: Oil it before story 1.2\n    status: open\n\
        \x20 - action: Test story 1.2\n    status: done\n  - action: Plan story 1.20\n";
    let spec = "---\ntitle: Horn\nstatus: draft\ncontext:\n  - '{project-root}/docs/fog.md' # why\n\
        \x20 - docs/gone.md\n  - the old notes\n---\n\n## Intent\n\nIt closes DW-1.\n";
    let ledger = "- Rust. See 1-2-horn.\n- ~~Dents, for Story 1.2~~\n- Paint, for Story 1.3\n\n\
        ### DW-1: Echo\n\n### DW-10: Hum\n";
    let at = |name: &str| format!("_bmad-output/implementation-artifacts/{name}");
    let project = Project::new(&[
        (&at("sprint-status.yaml"), tracker),
        (&at("spec-1-2-horn.md"), spec),
        (&at("deferred-work.md"), ledger),
        (&at("epic-1-context.md"), "# Epic 1 Context: Signals\n"),
        ("docs/fog.md", "# Fog\n"),
    ]);
    let context = json(&project, &["1.2"]);
    assert_eq!(of_kind(&context, "context-file"), ["# Epic 1 Context: Signals", "# Fog"]);
    assert_eq!(each(&context["unresolved"], "reference"), ["docs/gone.md"]);
    let action = "  - action: Oil it before story 1.2\n    status: open";
    assert_eq!(of_kind(&context, "open-item"), ["- Rust. See 1-2-horn.", "### DW-1: Echo", action]);
}

#[test]
fn prerequisites_come_with_their_statuses() {
    let project = project();
    project.replace(STORY, "FR2 and FR9.", "**Depends on:** Story 1.1\n");
    let listed = "- Story 1.1: Light the lamp (done), in docs/stories/1.1.light-the-lamp.md";
    assert!(project.succeed(&["context"]).contains(listed));
}

#[test]
fn a_missing_section_is_said_to_be() {
    let project = project();
    project.replace(STORY, "#horn", "#bell");
    assert!(
        each(&json(&project, &[])["unresolved"], "reference").contains(&"architecture.md#bell")
    );
}

#[cfg(unix)] // Windows makes symbolic links only with a privilege.
#[test]
fn nothing_outside_the_project_is_read() {
    let (project, outside) =
        (project(), Project::new(&[("private.md", "# Private\n\nHidden words.\n")]));
    let name = outside.root.file_name().unwrap().to_str().unwrap();
    std::os::unix::fs::symlink(outside.path("private.md"), project.path("docs/linked.md")).unwrap();
    let citations = format!("[Source: docs/linked.md#private] [a](../../../{name}/private.md)");
    project.replace(STORY, "FR2 and FR9.", &citations);
    project.replace(
        ".bmad-core/core-config.yaml",
        "docs/standards.md",
        &format!("../{name}/private.md"),
    );
    let context = project.succeed(&["context"]);
    assert!(!context.contains("Hidden words"), "{context}");
    assert!(context.contains("linked.md: it leads outside the project"), "{context}");
    assert!(context.contains("private.md: it leads outside the project"), "{context}");
}

#[test]
fn cited_lines_are_given() {
    let (lamp, horn) = ("## Lamp\n\nOil.", "## Horn\n\n```sh\nblow\n```");
    for (cited, texts, unresolved) in [
        ("[Source: architecture.md#L5]", &["Oil."][..], 0),
        ("[Source: architecture.md#L3-L5]", &[lamp], 0),
        ("[Source: architecture.md#L3-5, L15]", &[lamp, "Steam."], 0),
        ("[a](../architecture.md#L3-L5)", &[lamp], 0),
        ("[Source: architecture.md:7]", &[horn], 0),
        ("[Source: `architecture.md`, lines 17-900]", &["## Log\n\nPaper."], 0),
        ("[Source: architecture.md#L900]", &[], 1),
        ("[Source: architecture.md#L0]", &[], 1),
        ("[Source: architecture.md#L4]", &[], 1),
    ] {
        let project = project();
        project
            .write(STORY, format!("# Story 1.2: Sound the horn\n\nStatus: Approved\n\n{cited}\n"));
        let context = json(&project, &[]);
        assert_eq!(of_kind(&context, "cited-section"), texts, "{cited}");
        assert_eq!(each(&context["unresolved"], "problem").len(), unresolved, "{cited}");
    }
}

#[test]
fn a_renumbered_story_gets_the_entry_of_its_title() {
    let project = project();
    project.replace("docs/prd.md", "Sound the horn\n", "Sound the horn\n\nNever at night.\n");
    let story = project.read(STORY);
    std::fs::remove_file(project.path(STORY)).unwrap();
    for id in ["1.3", "1.7"] {
        project.write(&STORY.replace("1.2", id), story.replace("1.2", id));
        let context = project.succeed(&["context", id]);
        assert!(context.starts_with(&format!("# Story {id}: Sound the horn")), "{context}");
        assert!(context.contains("Story 1.2 of the plan, which is this one by"), "{context}");
        assert!(context.contains("Never at night.") && !context.contains("FR3"), "{context}");
        assert_eq!(context.contains("it is \"Keep the log\" there"), id == "1.3");
    }
}

#[test]
fn the_entry_of_other_work_is_named_and_left_out() {
    let project = project();
    project.write("docs/stories/1.3.story.md", "# Story 1.3: Paint a door\n\nStatus: Draft\n");
    let context = json(&project, &["1.3"]);
    assert_eq!(each(&context["unresolved"], "reference"), ["Story 1.3 in docs/prd.md:18"]);
    assert!(!context.to_string().contains("FR3"), "{context}");
}

#[test]
fn a_section_of_the_ledger_comes_with_the_story_that_its_heading_names() {
    let tracker = "development_status:\n  epic-1: in-progress\n  1-2-horn: in-progress\n";
    let own = [
        "## From the review of 1-2-horn\n\n- Rust, as 1-2-horn says\n- Dents",
        "## Before 1.2\n\nBuy oil.",
    ];
    let others = "## From story 1.2\n\n- ~~Echo~~\n\n## From 1-2-bell, 1.20\n\n- Paint\n";
    let at = |name: &str| format!("_bmad-output/implementation-artifacts/{name}");
    let project = Project::new(&[
        (&at("sprint-status.yaml"), tracker),
        (&at("1-2-horn.md"), "# Story 1.2: Horn\n\nStatus: in-progress\n"),
        (&at("deferred-work.md"), &format!("# Deferred\n\n{}\n\n{others}", own.join("\n\n"))),
    ]);
    assert_eq!(of_kind(&json(&project, &["1.2"]), "open-item"), own);
}

#[test]
fn of_two_plans_with_one_id_the_story_gets_that_of_its_title() {
    let project = project();
    let plan =
        "# Boats\n\n## Epic 1: Boats\n\nThey float.\n\n### Story 1.3: Paint a hull\n\nIn red.\n";
    project.write("docs/epics-boats.md", plan);
    for (title, texts) in
        [("Keep the log", ["FR3", "warned"]), ("Paint a hull", ["In red", "float"])]
    {
        project
            .write("docs/stories/1.3.story.md", format!("# Story 1.3: {title}\n\nStatus: Draft\n"));
        let context = json(&project, &["1.3"]);
        assert!(of_kind(&context, "planned-story")[0].contains(texts[0]), "{context}");
        assert!(of_kind(&context, "epic-goal")[0].contains(texts[1]), "{context}");
    }
}

#[test]
fn an_entry_whose_title_is_only_partly_the_storys_is_said_to_be() {
    let project = project();
    project.write("docs/stories/1.3.story.md", "# Story 1.3: Burn a log\n\nStatus: Draft\n");
    assert!(project.succeed(&["context", "1.3"]).contains("may be other work (docs/prd.md:18"));
}

#[test]
fn an_epic_whose_number_was_used_again_is_left_out() {
    let project = project();
    let boats = "# Epic 2: Boats\n\nThey float.\n\n## Story 2.1: Paint a hull\n\nIn red.\n";
    project.write("docs/epics.md", boats);
    for (id, title) in [("2.1", "Paint the door"), ("2.2", "Oil it"), ("5.1", "Paint a hull")] {
        let text = format!("# Story {id}: {title}\n\nStatus: Draft\n");
        project.write(&format!("docs/stories/{id}.story.md"), text);
    }
    for id in ["2.1", "2.2", "5.1"] {
        let context = project.succeed(&["context", id]);
        assert_eq!(
            ["float", "In red"].map(|it| context.contains(it)),
            [id == "5.1"; 2],
            "{context}"
        );
    }
}

#[test]
fn an_id_that_each_story_has_anew_brings_in_no_other_storys() {
    let project = project();
    project.replace(
        "docs/prd.md",
        "Light the lamp\n",
        "Light the lamp\n\nIV1: Oil.\nIV2: Wicks.\n",
    );
    project.replace("docs/prd.md", "Keep the log\n", "Keep the log\n\nIV1: Ink.\n");
    project.replace(STORY, "FR2 and FR9.", "FR2.\n\nIV1: Steam.\nIV2: Brass.\n");
    let context = json(&project, &["1.2"]);
    let titles = each(&context["parts"], "title");
    assert!(titles.contains(&"FR2") && !titles.iter().any(|it| it.starts_with("IV")), "{titles:?}");
}

#[test]
fn what_subagents_left_in_a_workspace_is_no_plan() {
    let project = project();
    let plans = "_bmad-output/planning-artifacts";
    for note in ["prds/prd-horn/reconcile-brief.md", "research/fog/digests/architecture-r1-1.md"] {
        project.write(&format!("{plans}/{note}"), "# Notes\n");
    }
    let expected = serde_json::json!(["docs/architecture.md", "docs/prd.md"]);
    assert_eq!(json(&project, &["1.2"])["plans"], expected);
}
