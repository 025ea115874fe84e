//! `callsheet sprint renumber`.

use super::*;

#[track_caller]
fn assert_has(project: &Project, path: &str, parts: &[&str]) {
    let text = project.read(path);
    for part in parts {
        assert!(text.contains(part), "{path} has no {part:?}:\n{text}");
    }
}

#[test]
fn a_story_changes_everywhere_and_nothing_else_does() {
    let project = project(TRACKED);
    let before = project.contents();
    project.succeed(&["sprint", "renumber", "2.1", "2.4", "--dry-run"]);
    assert_eq!(project.contents(), before);

    project.succeed(&["sprint", "renumber", "2.1", "2.4"]);
    assert_has(&project, EPICS, &["Story 2.4: Search by text", "| 2.4 | 2.1 |", "Story 2.10:"]);
    assert_has(&project, TRACKER, &["2-4-search: review", "2-10-5-day", "(story 2.4 reviewed)"]);
    assert_has(
        &project,
        &STORY.replace("2-1", "2-4"),
        &["# Story 2.4:", "AC-2.4.2", "#Story-2.4,"],
    );
    assert_has(&project, "_bmad-output/planning-artifacts/prd.md", &["version 2.1"]);
    assert!(project.path("docs/releases/2.1.md").exists());
    assert_eq!(project.read(PROPOSAL).as_bytes(), before[PROPOSAL]);
    assert!(project.contents().keys().all(|path| !path.contains("2-1-")));
    assert_findings(&project, &[]);
}

#[test]
fn epic_1_is_not_epic_10() {
    let project = project(TRACKED);
    project.succeed(&["sprint", "renumber", "1", "3"]);
    assert_has(
        &project,
        EPICS,
        &[
            "FR1: Epic 3 -",
            "Story 3.2 Undo",
            "Stories 3.1 and 3.2",
            "Epic 10:",
            "Story 10.1",
            "Story 2.1:",
        ],
    );
    assert_has(
        &project,
        TRACKER,
        &[
            "epic-3: done",
            "3-1-import-csv: done # shipped",
            "epic-3-retrospective",
            "- epic: 3",
            "epic-10:",
            " 10-1-",
        ],
    );
    assert_has(&project, STORY, &["after Story 3.1", "Source: 3-1-import-csv.md#Tasks"]);
    for name in ["epic-3-retro-2026-02-20.md", "spec-3-2-undo.md"] {
        assert!(project.path(TRACKER).with_file_name(name).exists(), "{name}");
    }
    assert_findings(&project, &[]);
    project.succeed(&["sprint", "renumber", "epic-2", "4"]);
    assert_has(&project, &STORY.replace("2-1", "4-1"), &["tests/epic-2/search.ts"]);
}

#[test]
fn shards_gates_and_anchors_follow() {
    let project = project(SHARDED);
    project.succeed(&["sprint", "renumber", "1", "12"]);
    assert_has(
        &project,
        "docs/prd/index.md",
        &["[Story 12.1 Plan a bed](./epic-12-beds.md#story-121-plan-a-bed)"],
    );
    assert_has(
        &project,
        "docs/qa/gates/12.1-plan-a-bed.yml",
        &["story: \"12.1\"", "Story 12.1 meets"],
    );
    assert_has(&project, "docs/stories/12.1.story.md", &["docs/qa/gates/12.1-plan-a-bed.yml"]);
    assert_has(&project, "docs/stories/012.002.reminders.md", &["# Story 12.2:"]);
    assert_has(&project, "docs/qa/assessments/12.1-risk-20260301.md", &["Story 12.1"]);
    assert_findings(&project, &[]);
}

#[test]
fn a_folder_named_after_the_epic_moves_with_it() {
    let epics = "## Epic 1: A\n### Story 1.1: B\n[file](stories/epic-1/1.1.story.md)\n";
    let others = "`tests/epic-1/login.ts`, old-stories/epic-1/ and https://example.com/epic-1/";
    let project = Project::new(&[
        (".bmad-core/x.txt", ""),
        ("docs/epics.md", epics),
        ("docs/stories/epic-1/1.1.story.md", &format!("# Story 1.1: B\nSee ../epic-1/ {others}")),
    ]);
    project.succeed(&["sprint", "renumber", "1", "2"]);
    assert_has(&project, "docs/epics.md", &["(stories/epic-2/2.1.story.md)"]);
    assert_has(&project, "docs/stories/epic-2/2.1.story.md", &["Story 2.1", "../epic-2/", others]);
}

#[test]
fn another_sub_project_keeps_its_numbers() {
    let project = project(SPANISH);
    let others = || {
        project.contents().into_iter().filter(|(path, _)| path.contains("web")).collect::<Vec<_>>()
    };
    let before = others();
    let mut command = project.command(&["sprint", "renumber", "1", "2"]);
    assert!(
        command.current_dir(project.path("_bmad-output/tienda")).output().unwrap().status.success()
    );
    assert_has(&project, "historias/2-1-busqueda.md", &["Historia 2.1"]);
    assert_has(&project, "_bmad-output/tienda/epics.md", &["Épica 2", "Historia 2.2"]);
    assert_eq!(others(), before);
}

#[test]
fn a_taken_or_senseless_number_is_refused() {
    let project = project(TRACKED);
    let before = project.contents();
    for (from, to, cause) in [
        ("1", "10", "epic 10 is taken"),
        ("2.1", "2.2", "story 2.2 is taken"),
        (
            "2.1",
            "2.2b",
            "story 2.2b is taken, in _bmad-output/implementation-artifacts/sprint-status.yaml",
        ),
        ("2.7", "2.8", "there is no story 2.7"),
        ("2.1", "3", "of the same form"),
        ("2", "3.1", "of the same form"),
        ("2.1", "../x", "is not the number"),
    ] {
        let refusal = project.refuse(&["sprint", "renumber", from, to]);
        assert!(refusal.contains(cause), "{refusal}");
    }
    assert_eq!(project.contents(), before);
}

#[test]
fn there_and_back_restores_every_byte() {
    let habits: [(&str, &[&str]); 4] = [
        (TRACKED, &["1", "2", "10", "1.1", "1.2", "2.1", "2.2", "2.2a", "2.10"]),
        (SHARDED, &["1", "1.1", "1.2", "1.2.1"]),
        (CHINESE, &["1", "1.1", "1.2"]),
        (SPANISH, &["1", "1.1"]),
    ];
    for seed in 0..60 {
        let mut random = fastrand::Rng::with_seed(seed);
        let (fixture, ids) = habits[[0, 0, 0, 1, 1, 2, 3][random.usize(..7)]];
        let project = with_line_ends(fixture, ["\n", "\r\n"][random.usize(..2)]);
        let (before, from) = (project.contents(), ids[random.usize(..ids.len())]);
        let to = if from.contains('.') {
            format!(
                "{}.{}{}",
                random.u8(0..12),
                random.u8(11..30),
                ["", "", "b", ".4"][random.usize(..4)]
            )
        } else {
            random.u8(11..99).to_string()
        };
        project.succeed(&["sprint", "renumber", from, &to]);
        assert_ne!(project.contents(), before);
        let is_broken = |it: &&String| {
            ["dead-link", "tracked-story", "mismatch"].iter().any(|rule| it.contains(rule))
        };
        let found = findings(&project);
        // The parts of a split story keep their numbers, which leaves the moved one untracked.
        assert!(
            from == "2.2" || !found.iter().any(|it| is_broken(&it)),
            "{from} to {to}: {found:#?}"
        );
        project.succeed(&["sprint", "renumber", &to, from]);
        let after = project.contents();
        let changed: Vec<_> = before
            .keys()
            .chain(after.keys())
            .filter(|it| {
                before.get(*it).map(|it| unstamped(it)) != after.get(*it).map(|it| unstamped(it))
            })
            .collect();
        assert!(changed.is_empty(), "{from} to {to} and back changed {changed:?}");
    }
}

#[test]
fn a_key_without_a_slug_changes_only_in_the_tracker() {
    let epics = "### Story 2.1: Scores\n\nThe match ended 2-1.\n\n| Story | Depends on |\n| - | - |\n| 2.2 | 2.1 |\n";
    let project = Project::new(&[(EPICS, epics), (TRACKER, "development_status:\n  2-1: done\n")]);
    project.succeed(&["sprint", "renumber", "2.1", "2.3"]);
    assert_eq!(project.read(EPICS), epics.replace("2.1", "2.3"));
    project.succeed(&["sprint", "sync"]);
    assert_has(&project, TRACKER, &["  epic-2: done\n  2-3: done\n"]);
}

#[test]
fn documents_that_count_other_stories_are_left_and_listed() {
    for (others, is_ours) in [("Story 2.2", true), ("Stories 2.14, 2.15 and 4.1", false)] {
        let project = project(TRACKED);
        project.write("docs/guide.md", format!("Story 2.1 added the proxy, before {others}.\n"));
        let message = project.succeed(&["sprint", "renumber", "2.1", "2.4"]);
        assert_eq!(project.read("docs/guide.md").contains("Story 2.4"), is_ours);
        assert_eq!(message.contains("docs/guide.md:1: 2.1 may be another product's"), !is_ours);
    }
}

#[test]
fn a_small_number_is_padded_as_the_others_are() {
    let (mut epics, mut tracker) = (String::new(), "development_status:\n".to_owned());
    for n in 1..3 {
        epics += &format!("## Epic {n}: Pots\n\n### Story E-0{n}.1: Fire\n\n");
        tracker += &format!("  epic-0{n}: backlog\n  e-0{n}-1-fire: backlog\n");
    }
    let project = Project::new(&[(EPICS, &epics), (TRACKER, &tracker)]);
    for [from, to] in [["2", "12"], ["12", "2"], ["2.1", "2.12"], ["2.12", "2.1"]] {
        project.succeed(&["sprint", "renumber", from, to]);
    }
    assert_eq!([project.read(EPICS), project.read(TRACKER)], [epics, tracker]);
}

#[test]
fn a_part_that_stays_keeps_the_title_that_names_its_whole() {
    let (part, text) = ("docs/stories/1.1a.story.md", "# Story 1.1 Repairs\n\nStatus: Draft\n");
    let whole = "# Story 1.1: Kiln\n\nStatus: Draft\n";
    let project = Project::new(&[("docs/stories/1.1.story.md", whole), (part, text)]);
    assert!(project.succeed(&["sprint", "renumber", "1.1", "1.5"]).contains("1.1a.story.md:1"));
    assert_eq!(project.read(part), text);
}

#[test]
fn a_report_on_a_part_of_a_story_moves_with_the_epic() {
    let project = Project::new(&[
        ("docs/stories/1.1.story.md", "# Story 1.1: Kiln\n\nStatus: Draft\n"),
        ("docs/stories/1.1.2-summary.md", "# Story 1.1.2 Summary\n"),
    ]);
    project.succeed(&["sprint", "renumber", "1", "2"]);
    assert_eq!(project.read("docs/stories/2.1.2-summary.md"), "# Story 2.1.2 Summary\n");
}

#[test]
fn a_report_that_lists_an_epics_stories_does_not_hold_its_number() {
    let report = "# Epic 1 Checks\n\n- Story 1.1: Needs a fix\n";
    let project = Project::new(&[
        (EPICS, "## Epic 1: Kiln\n\n### Story 1.1: Load\n"),
        (TRACKER, "development_status:\n  epic-1: backlog\n  1-1-load: backlog\n"),
        ("_bmad-output/implementation-artifacts/epic-1-checks.md", report),
    ]);
    let before = project.contents();
    project.succeed(&["sprint", "renumber", "1", "5"]);
    project.succeed(&["sprint", "renumber", "5", "1"]);
    assert!(project.contents() == before);
}
