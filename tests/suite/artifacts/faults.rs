//! Each fixture is clean, and shows each fault that is planted in it and nothing else.

use super::*;

/// The end of a file's path, its old text, the new text, and the findings.
type Fault<'a> = (&'a str, &'a str, &'a str, &'a [&'a str]);

#[track_caller]
fn assert_shows(fixture: &str, faults: &[Fault]) {
    for ending in ["\n", "\r\n"] {
        let project = with_line_ends(fixture, ending);
        assert_findings(&project, &[]);
        for (name, old, new, expected) in faults {
            let path = project.contents().into_keys().find(|path| path.ends_with(name)).unwrap();
            let clean = project.read(&path);
            project.replace(&path, &old.replace('\n', ending), &new.replace('\n', ending));
            assert_findings(&project, expected);
            project.write(&path, clean);
        }
    }
}

#[test]
fn faults_in_a_tracker() {
    let faults: &[Fault] = &[
        (
            TRACKER,
            "search: review",
            "search: done",
            &["2-1-search.md: warning status-drift @ review ("],
        ),
        (
            TRACKER,
            "  2-1-search: review\n",
            "",
            &["epics.md: warning untracked-story @ 2.1: Search"],
        ),
        (
            TRACKER,
            "  2-2a-date-filter: drafted\n",
            "",
            &["2-2a-date-filter.md: warning untracked-story @ 2.2a"],
        ),
        (
            TRACKER,
            "  spike",
            "  2-3-export: backlog\n  spike",
            &["sprint-status.yaml: warning unplanned-story @ 2-3-export"],
        ),
        (TRACKER, "early\n ", "early", &["sprint-status.yaml: warning buried-key @ 1-2-undo"]),
        (TRACKER, "next\n  ", "next", &["sprint-status.yaml: warning buried-key @ epic-2: "]),
        (TRACKER, "  spike", "  # 2-3-dropped: backlog\n  spike", &[]),
        (
            TRACKER,
            "search: review",
            "search: nearly",
            &["sprint-status.yaml: warning invalid-status @ nearly"],
        ),
        (
            TRACKER,
            "search: review",
            "search:",
            &["sprint-status.yaml: error invalid-status @ 2-1-search"],
        ),
        (
            TRACKER,
            "epic-10: backlog",
            "epic-10: review",
            &["sprint-status.yaml: warning invalid-status @ review"],
        ),
        (
            TRACKER,
            "csv: done",
            "csv: completed",
            &["sprint-status.yaml: warning invalid-status @ completed"],
        ),
        (
            TRACKER,
            "epic-2: contexted",
            "epic-2: done",
            &["sprint-status.yaml: warning epic-status @ done"],
        ),
        (
            TRACKER,
            "epic-1: done",
            "epic-1: in-progress",
            &["sprint-status.yaml: hint epic-status @ in-progress"],
        ),
        (
            TRACKER,
            "  spike",
            "  last_updated: today\n  spike",
            &["sprint-status.yaml: warning invalid-tracker @ last_updated"],
        ),
        (
            TRACKER,
            "development_status",
            "statuses",
            &["sprint-status.yaml: error invalid-tracker @ generated"],
        ),
        (
            TRACKER,
            "  spike",
            "  2-1-search: review\n  spike",
            &["sprint-status.yaml: error duplicate-key @ 2-1-search"],
        ),
        (
            TRACKER,
            "  2-1-search: review",
            "  2-1-search: [review",
            &["sprint-status.yaml: error invalid-yaml"],
        ),
        // A finished build leaves its story in review.
        (TRACKER, "redo: done", "redo: review", &[]),
    ];
    assert_shows(TRACKED, faults);
}

#[test]
fn faults_in_stories_and_epics() {
    let faults: &[Fault] = &[
        (STORY, "FR-2", "FR-20", &["2-1-search.md: warning unknown-requirement @ FR-20"]),
        (EPICS, "FR2: Epic", "FR9: Epic", &["epics.md: warning unknown-requirement @ FR9"]),
        (STORY, "(AC: 1-2)", "(AC: 1, 3)", &["2-1-search.md: warning unknown-criterion @ 3)"]),
        (STORY, "AC-2.1.2", "AC-2.1.7", &["2-1-search.md: warning unknown-criterion @ 2.1.7"]),
        (
            STORY,
            "planning-artifacts/architecture.md#Sec",
            "plans/design.md#Sec",
            &["2-1-search.md: warning dead-link @ plans/design.md"],
        ),
        (
            STORY,
            "architecture.md#caching",
            "architecure.md#caching",
            &["2-1-search.md: hint dead-link @ architecure.md"],
        ),
        (STORY, "# Story 2.1", "# Story 2.7", &["2-1-search.md: warning story-id-mismatch @ 2.7"]),
        (
            STORY,
            "Status: review",
            "Status: reveiw",
            &["2-1-search.md: warning invalid-status @ reveiw"],
        ),
        (STORY, "Status: review", "Status: Superseded by Story 2.2", &[]),
        (
            EPICS,
            "Follows",
            "[Notes](./notes.md). Follows",
            &["epics.md: warning dead-link @ ./notes.md"],
        ),
        (
            EPICS,
            "Follows",
            "[PRD](_bmad-output/planning-artifacts/prd.md)",
            &["epics.md: hint dead-link @ _bmad-output"],
        ),
        (EPICS, "Follows", "[a](https://example.org/a.md) [b](/guide/) `[c](c.md)`", &[]),
        (
            EPICS,
            "As a member",
            "As a {{user_type}}",
            &["epics.md: warning leftover-placeholder @ {{user_type}}"],
        ),
        (
            "import-csv.md",
            "A model",
            "{{agent_model_name_version}}",
            &["1-1-import-csv.md: hint leftover-placeholder @ {{agent"],
        ),
        ("import-csv.md", "#1", "#2", &["1-1-import-csv.md: hint unknown-criterion @ 2)"]),
        ("import-csv.md", "[x]", "[ ]", &["1-1-import-csv.md: hint open-tasks @ [ ]"]),
        (
            "import-csv.md",
            "baseline: abc123",
            "status: review",
            &["1-1-import-csv.md: warning conflicting-status @ review"],
        ),
    ];
    assert_shows(TRACKED, faults);
}

#[test]
fn faults_in_a_sharded_v4_project() {
    let faults: &[Fault] = &[
        (
            "core-config.yml",
            "3-tech",
            "tech",
            &["core-config.yml: warning missing-always-load @ docs/architecture/tech-stack.md"],
        ),
        ("core-config.yml", "architecture/3-tech", "not-yet/tech", &[]),
        (
            "requirements.md",
            "gets reminders",
            "gets letters",
            &["prd.md: hint shard-drift @ Requirements"],
        ),
        (
            "docs/prd.md",
            "## Epic 1",
            "## Risks\n\n## Epic 1",
            &["prd.md: hint shard-drift @ Risks"],
        ),
        ("bed.yml", "PASS", "BLOCKED", &["1.1-plan-a-bed.yml: hint invalid-gate @ BLOCKED"]),
        ("bed.yml", "gate:", "decision:", &["1.1-plan-a-bed.yml: hint invalid-gate @ schema"]),
        ("bed.yml", "PASS", "FAIL", &["1.1.story.md: hint gate-verdict @ PASS**"]),
        ("bed.yml", "\"1.1\"", "\"1.10\"", &["1.1-plan-a-bed.yml: hint story-id-mismatch @ 1.10"]),
        (
            "1.1.story.md",
            "docs/qa/gates/1.1-plan-a-bed",
            "docs/qa/gates/1.1-beds",
            &["1.1.story.md: hint dead-link @ docs/qa"],
        ),
        (
            "1.1.story.md",
            "/3-tech",
            "/tech",
            &["1.1.story.md: hint dead-link @ architecture/tech-stack.md"],
        ),
        ("1.1.story.md", "AC2)", "AC3)", &["1.1.story.md: hint unknown-criterion @ 3)"]),
        (
            "reminders.md",
            "(AC: 1)",
            "(AC: 2)",
            &["001.002.reminders.md: warning unknown-criterion @ 2)"],
        ),
        ("hours.md", "–AC2", "–AC4", &["story-1.2.1-quiet-hours.md: hint unknown-criterion @ 4)"]),
    ];
    assert_shows(SHARDED, faults);
    let project = project(SHARDED);
    project.write("docs/stories/2.1.story.md", "# Story 2.1: Compost\n\n## Status\n\nDraft\n");
    assert_findings(&project, &["2.1.story.md: hint unplanned-story @ 2.1"]);
}

#[test]
fn faults_in_other_languages() {
    let chinese: &[Fault] = &[
        ("lu.md", "done", "进行中", &["1-1-yong-hu-deng-lu.md: warning status-drift @ 进行中"]),
        ("lu.md", "AC：1", "AC：2", &["1-1-yong-hu-deng-lu.md: hint unknown-criterion @ 2"]),
        ("lu.md", "FR1", "FR4", &["1-1-yong-hu-deng-lu.md: hint unknown-requirement @ FR4"]),
        (
            "status.yaml",
            "  1-2-找回密码: backlog\n",
            "",
            &["epics.md: warning untracked-story @ 1.2：找回密码"],
        ),
    ];
    assert_shows(CHINESE, chinese);
    let spanish: &[Fault] = &[
        (
            "tienda/sprint-status.yaml",
            "\"in-progress\"",
            "\"review\"",
            &["1-1-busqueda.md: warning status-drift @ in-progress"],
        ),
        (
            "tienda/sprint-status.yaml",
            "    1-2-categorias: backlog\n",
            "",
            &["epics.md: warning untracked-story @ 1.2: Categorías"],
        ),
    ];
    assert_shows(SPANISH, spanish);
}

#[test]
fn a_repository_with_no_sign_of_bmad_is_not_checked() {
    let project = Project::new(&[
        ("docs/prd.md", "[a](gone.md)"),
        ("docs/stories/2026-03-01-trip.md", "[a](gone.md)"),
    ]);
    assert!(!project.run(&["check"]).stdout.contains("gone.md"));
    assert!(project.refuse(&["sprint", "status"]).contains("no BMad project"));
    project.write("docs/stories/1.1.story.md", "# Story 1.1: A\n");
    assert_findings(&project, &["prd.md: warning dead-link", "2026-03-01-trip.md: hint dead-link"]);
}

#[test]
fn fresh_shards_are_no_drift() {
    let text = "# PRD\n\n## Goals\n\nSee [risks](#risks), [x][r] and a note[^n].\n\n```\n## code\n```\n\n### Deep ###\n\n\
        Risks\n-----\n\n[r]: prd.md\n[^n]: One\n    and two.\n\n# Appendix\n\nText\n\n## Goals\n\nAgain\n";
    for ending in ["\n", "\r\n"] {
        let project = Project::new(&[("_bmad-output/prd.md", &text.replace('\n', ending))]);
        project.succeed(&["shard", "_bmad-output/prd.md"]);
        assert_findings(&project, &[]);
        project.replace("_bmad-output/prd.md", "Again", "Changed");
        assert_findings(&project, &["prd.md: hint shard-drift @ Goals"]);
    }
}

#[test]
fn a_synonym_is_fixed_and_a_drift_is_not() {
    let project = project(TRACKED);
    let before = project.read(TRACKER).replace("search: review", "search: done");
    project.write(TRACKER, before.replace("csv: done", "csv: Completed"));
    project.run(&["check", "--fix"]);
    assert_eq!(project.read(TRACKER), before);
}

#[test]
fn a_key_that_differs_from_its_title_is_reported_on_request() {
    let project = project(CHINESE);
    project.write("callsheet.toml", "[rules]\nstale-key = \"hint\"\n");
    assert_findings(&project, &["sprint-status.yaml: hint stale-key @ 1-1-yong"]);
}

#[test]
fn a_cited_section_that_is_gone_is_reported_on_request() {
    let project = project(TRACKED);
    project.replace(STORY, "#caching", "#sharding");
    assert_findings(&project, &[]);
    project.write("callsheet.toml", "[rules]\nunknown-anchor = \"hint\"\n");
    assert_findings(&project, &["2-1-search.md: hint unknown-anchor @ sharding"]);
}

#[test]
fn damaged_text_never_breaks_a_command() {
    let mut random = fastrand::Rng::with_seed(6);
    for _ in 0..12 {
        let project = project([TRACKED, SHARDED, CHINESE, SPANISH][random.usize(..4)]);
        for (path, bytes) in project.contents() {
            let mut text: Vec<char> = String::from_utf8(bytes).unwrap().chars().collect();
            for _ in 0..random.usize(..if path.ends_with(".md") { 30 } else { 3 }) {
                let at = random.usize(..text.len());
                if random.bool() {
                    text.insert(
                        at,
                        random
                            .choice("é：#*`[]():\n\r\u{feff}🧭|1.-".chars().collect::<Vec<_>>())
                            .unwrap(),
                    );
                } else {
                    text.remove(at);
                }
            }
            project.write(&path, String::from_iter(text));
        }
        assert!(project.check(&[]).iter().all(|it| it.rule != "unreadable-file"));
        for command in [&["status"][..], &["sync"], &["renumber", "1", "7"]] {
            assert_ne!(project.run(&[&["sprint"], command].concat()).status, 101);
        }
    }
}

#[test]
fn configured_folders_are_followed() {
    let config = "planning_artifacts: \"{project-root}/work/plans\"\nimplementation_artifacts: \"{project-root}/work/todo\"\n";
    let epics = "### Story 1.1: A\n\n[a](gone.md)\n";
    let project = Project::new(&[
        ("_bmad/bmm/config.yaml", config),
        ("work/plans/epics.md", epics),
        ("notes/a.md", epics),
    ]);
    assert!(project.succeed(&["sprint", "sync"]).contains("work/todo/sprint-status.yaml"));
    assert_findings(&project, &["epics.md: warning dead-link"]);
}
