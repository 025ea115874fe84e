//! Each fault that stops or troubles BMad's script, planted in a sound tree.

use super::{EPICS, FARES, FARES_ENVELOPE, Ferry, LEAF, PLAN, ROUTES, TOP};

/// The file, the text to change, what it becomes, and the start of `severity rule: message`.
type Fault = (&'static str, &'static str, &'static str, &'static str);

/// Each finding of one of the tree's own files, with the line that it marks.
fn findings(ferry: &Ferry) -> Vec<(String, String)> {
    let all = ferry.project.check(&["--min-severity", "hint"]).into_iter().map(|it| {
        let line =
            ferry.project.read(&it.path).lines().nth(it.line - 1).unwrap_or_default().to_owned();
        (format!("{} {}: {}", it.severity, it.rule, it.message), line)
    });
    all.collect()
}

#[track_caller]
fn assert_found(ferry: &Ferry, faults: &[Fault]) {
    for &(file, old, new, expected) in faults {
        let sound = ferry.read(file);
        assert!(sound.contains(old), "{file} has no {old:?}");
        ferry.write(file, &sound.replacen(old, new, 1));
        let found = findings(ferry);
        assert!(found.iter().any(|it| it.0.starts_with(expected)), "{new:?} gave {found:#?}");
        ferry.write(file, &sound);
    }
}

#[test]
fn a_sound_tree_has_no_finding_in_either_layout_or_with_any_line_ending() {
    for nested in [false, true] {
        let ferry = Ferry::new(nested);
        assert_eq!(findings(&ferry), []);
        for (file, text) in super::FILES {
            let mark = if file.ends_with(".md") { "\u{feff}" } else { "" };
            ferry.write(file, &format!("{mark}{}", text.replace('\n', "\r\n")));
        }
        assert_eq!(ferry.project.faults(), []);
    }
}

#[test]
fn each_fault_of_a_list_is_an_error() {
    let faults = [
        (ROUTES, "\"Piers\"", "\"Piers", "error invalid-toml"),
        (ROUTES, "id = 10\n", "", "error invalid-ticket-list: this entry has no `id`"),
        (FARES, "id = 4", "id = \"4-b\"", "error invalid-ticket-list: an `id` is"),
        (FARES, "\"spike\"", "\"task\"", "error invalid-ticket-list: `type` is one of"),
        (FARES, "type = \"spike\"\n", "", "error invalid-ticket-list: this entry needs a `type`"),
        (FARES, "[[entry]]", "next_id = \"9\"\n[[entry]]", "error invalid-ticket-list: `next_id`"),
        (FARES, "[\"R1\"]", "\"R1\"", "error invalid-ticket-list: `covers` is a list"),
        (FARES, "after = [1]", "after = 1", "error invalid-ticket-list: `after` is a list"),
        (FARES, "id = 4", "id = 4\nnotes = \"x\"", "error invalid-ticket-list: `notes` is a list"),
        (FARES, "id = 4", "id = 4\nreferences = 1", "error invalid-ticket-list: `references` is"),
        (FARES, "\"1.10\"", "1.10", "error invalid-ticket-list: TOML reads 1.10 as a number"),
        (
            EPICS,
            "slug = \"epic-freight\"",
            "",
            "error invalid-ticket-list: this epic needs a `slug`",
        ),
        (
            EPICS,
            "[{ epic = 1, needs = \"the timetable\" }]",
            "[1]",
            "error invalid-ticket-list: an epic's",
        ),
        (EPICS, "epic = 1", "epic = 9", "error unknown-prerequisite: nothing in this list"),
        (FARES, "id = 4", "id = \"01\"", "error duplicate-ticket: another entry has the id"),
        (EPICS, "id = 3", "id = 2", "error duplicate-ticket: another epic has the id"),
        (EPICS, "epic-freight", "epic-fares", "error duplicate-ticket: another epic has the slug"),
    ];
    for nested in [false, true] {
        let ferry = Ferry::new(nested);
        assert_found(&ferry, &faults);
        ferry.write(ROUTES, "[entry]\nid = 10\ntype = \"story\"\n");
        assert!(
            findings(&ferry)
                .iter()
                .any(|it| it.0.contains("write `[[entry]]`") && it.1 == "[entry]")
        );
    }
}

#[test]
fn each_prerequisite_that_cannot_be_met_is_an_error() {
    let unknown = |to| (FARES, "\"1.10\"", to, "error unknown-prerequisite");
    let circle = "error circular-prerequisite";
    let faults = [
        unknown("9"),
        unknown("\"4\""),
        unknown("\"1.2\""),
        unknown("\"7.1\""),
        unknown("\"3.1\""),
        unknown("\"epic-freight\""),
        unknown("\"epic-rotes\""),
        unknown("\"story-nothing\""),
        unknown("\"FERRY-1\""),
        (FARES, "after = [1]", "after = [9]", "error unknown-prerequisite"),
        (LEAF, "[1]", "[1.100]", "error unknown-prerequisite"),
        (
            FARES_ENVELOPE,
            "after: []",
            "after: [1]",
            "error unknown-prerequisite: an epic's `after`",
        ),
        (FARES, "\"1.10\"", "1", circle),
        (FARES, "\"1.10\"", "\"story-refunds.md\"", circle),
        (ROUTES, "after = [1]", "after = [\"epic-fares\"]", circle),
        (FARES_ENVELOPE, "after: []", "after: [2.4]", circle),
    ];
    assert_found(&Ferry::new(true), &faults);
}

#[test]
fn a_circle_of_any_length_is_found_and_what_only_waits_for_it_is_not() {
    for (last, way) in
        [(110, "after 1.104, which is after …"), (900, "after 1.900, which is after …")]
    {
        let ferry = Ferry::new(false);
        let entry = |id, after| {
            format!(
                "\n[[entry]]\nid = {id}\ntype = \"story\"\ntitle = \"T{id}\"\nafter = [{after}]\n"
            )
        };
        let chain: String = (101..=last + 1).map(|id| entry(id, id - 1)).collect();
        ferry.write(ROUTES, &(ferry.read(ROUTES) + &entry(100, last) + &chain));
        let mut found = findings(&ferry);
        found.retain(|it| it.0.contains("circular-prerequisite"));
        assert!(found[0].0.contains(&format!("{way}, which is after 1.100")), "{found:?}");
        assert!(!found.iter().any(|it| it.0.contains(&format!("1.{} waits", last + 1))));
    }
}

#[test]
fn each_fault_of_front_matter_is_an_error() {
    let faults = [
        (
            FARES_ENVELOPE,
            "type: epic",
            "type: story",
            "error invalid-ticket-file: `type` is one of",
        ),
        (FARES_ENVELOPE, "type: epic\n", "", "error invalid-ticket-file: an envelope needs"),
        (FARES_ENVELOPE, "after: []", "status: backlog", "error invalid-ticket-file: `status` is"),
        (LEAF, "id: 2", "id: 2\nstatus: review", "error invalid-ticket-file: `status` is one of"),
        (
            LEAF,
            "id: 2",
            "id: 2\ntracker_status: built",
            "error invalid-ticket-file: `tracker_status`",
        ),
        (LEAF, "after: [1]", "after: 1", "error invalid-ticket-file: `after` is a list"),
        (LEAF, "[1]\n---", "[1]", "error invalid-ticket-file: this front matter is never closed"),
        (PLAN, "ticket: 10", "ticket: 1", "error duplicate-ticket: another plan"),
    ];
    for nested in [false, true] {
        let ferry = Ferry::new(nested);
        assert_found(&ferry, &faults);
        ferry.write("epic-fares/bug-twin.md", "---\nid: 7\ntype: bug\ntracker_id: FY-1\n---\n");
        let twins = [
            (LEAF, "id: 2", "id: 7", "error duplicate-ticket: another leaf file"),
            (
                LEAF,
                "id: 2",
                "id: 2\ntracker_id: fy-1",
                "error duplicate-ticket: another ticket has",
            ),
        ];
        assert_found(&ferry, &twins);
        std::fs::remove_file(ferry.project.path(&ferry.path(FARES_ENVELOPE))).unwrap();
        assert!(
            findings(&ferry)
                .iter()
                .any(|it| it.0.starts_with("error ticket-layout: this epic has"))
        );
    }
}

#[test]
fn each_parser_has_its_own_faults_and_the_installed_script_decides() {
    let only_flat = [
        (
            LEAF,
            "after: [1]",
            "after:\n  - 1",
            "error invalid-ticket-file: BMad's script wants this list",
        ),
        (PLAN, "'built'", "built", "warning unusable-plan: BMad's script reads this comment"),
    ];
    let only_nested = [
        (LEAF, "id: 2", "id: 2\ntitle: Refunds: all", "error invalid-ticket-file: invalid YAML"),
        (
            EPICS,
            "[[epic]]",
            "[[entry]]\nid = 1\ntype = \"bug\"\n[[epic]]",
            "error invalid-ticket-list: a list holds one",
        ),
    ];
    for (nested, faults, harmless) in
        [(false, only_flat, only_nested), (true, only_nested, only_flat)]
    {
        let ferry = Ferry::new(nested);
        assert_found(&ferry, &faults);
        for (file, old, new, _) in harmless {
            ferry.write(file, &ferry.read(file).replacen(old, new, 1));
        }
        assert_eq!(findings(&ferry), []);
    }

    let ferry = Ferry::new(false);
    let script = "_bmad/method/scripts/tickets.py";
    ferry.replace(FARES, "\"spike\"", "\"chore\"");
    ferry.project.write(script, "LEAF_TYPES = (\"story\", \"chore\")\n");
    assert_eq!(findings(&ferry), []);
    ferry.project.write(script, "LEAF_TYPES = (\"chore\",)\ndef tickets_dir(folder): pyyaml\n");
    let found = findings(&ferry);
    assert!(
        matches!(&found[..], [(only, _)] if only.starts_with("error ticket-layout")),
        "{found:#?}"
    );
}

#[test]
fn what_the_script_only_reports_is_a_warning_or_a_hint() {
    let faults = [
        (PLAN, "ticket: 10", "ticket: '1.10'", "warning unusable-plan: no ticket in this folder"),
        (PLAN, "'built'", "review", "warning unusable-plan: `status` is one of"),
        (PLAN, "ticket: 10", "ticket: 10\ntype: story", "warning unusable-plan: with this `type`"),
        (PLAN, "'built'", "dropped", "warning dropped-prerequisite: 1.10 was dropped"),
        (LEAF, "after: [1]\n", "", "warning ticket-drift: its entry waits on 2.1"),
        (LEAF, "id: 2", "id: 2\nhitl: true", "hint ticket-drift"),
        (FARES, "[\"1.10\"]", "[]", "hint epic-order: this blocks nothing"),
        (
            EPICS,
            "after = [{ epic = 1, needs = \"the timetable\" }]",
            "",
            "hint epic-order: the table of",
        ),
        (
            EPICS,
            "epic = 1",
            "epic = \"epic-freight\"",
            "hint epic-order: `epic-freight` comes after",
        ),
        (FARES, "id = 4", "id = 4\nstatus = \"done\"", "hint ignored-status"),
        (FARES, "\"R1\"", "\"R7\"", "hint stale-ticket-reference"),
        (LEAF, "parent: epic-fares", "parent: epic-routes", "hint stale-ticket-reference"),
        (
            FARES,
            "id = 4",
            "id = 4\nreferences = [\"docs/gone.md#a\"]",
            "hint stale-ticket-reference",
        ),
    ];
    assert_found(&Ferry::new(true), &faults);
}

#[test]
fn all_faults_show_at_once_and_a_broken_list_makes_nothing_dangle() {
    let ferry = Ferry::new(true);
    ferry.replace(FARES, "id = 4", "id = 1\nafter = [8, \"1.7\"]");
    let lines: Vec<_> = findings(&ferry).into_iter().map(|it| it.1).collect();
    assert_eq!(lines, ["id = 1", "after = [8, \"1.7\"]", "after = [8, \"1.7\"]"]);

    let ferry = Ferry::new(true);
    ferry.replace(ROUTES, "id = 10", "id = = 10");
    assert_eq!(findings(&ferry).into_iter().map(|it| it.1).collect::<Vec<_>>(), ["id = = 10"]);
}

#[test]
fn a_half_moved_tree_is_read_whole_and_named_once() {
    let ferry = Ferry::new(true);
    let epic = ferry.project.path(&format!("{TOP}/tickets/epic-routes"));
    for name in ["tickets.toml", "story-piers-plan.md", "story-timetable-plan.md"] {
        std::fs::rename(epic.join("tickets").join(name), epic.join(name)).unwrap();
    }
    let found = findings(&ferry);
    assert!(
        matches!(&found[..], [(only, _)] if only.starts_with("warning ticket-layout")),
        "{found:#?}"
    );
    assert!(ferry.project.succeed(&["sprint", "status"]).starts_with("1 of 6 stories done"));
}

#[test]
fn what_a_migration_leaves_behind_raises_nothing() {
    let ferry = Ferry::new(true);
    let tracker = "development_status:\n  1-1-piers: dnoe\n  1-1-piers: done\n";
    let story = "# Story 1.2: Piers\n\nStatus: draft\n\n[gone](gone.md)\n```\n";
    for folder in [
        "_bmad-output/implementation-artifacts",
        ".v6-v7-migration-backup-1/_bmad-output",
        &format!("{TOP}/archive-v6"),
    ] {
        ferry.project.write(&format!("{folder}/sprint-status.yaml"), tracker);
        ferry.project.write(&format!("{folder}/1-1-piers.md"), story);
    }
    ferry.project.write(
        "_bmad-output/planning-artifacts/epics.md",
        "## Epic 1: A\n\n### Story 1.1: A\n\n### Story 1.1: B\n",
    );
    ferry
        .project
        .write("_bmad-output/.x-migration-backup-2/initiative-ferry/tickets.toml", "[entry]\n");
    ferry
        .project
        .write("_bmad/custom/ticketing-store-config.toml", "[tickets]\nstore = \"repo\"\n");
    assert_eq!(findings(&ferry), []);
    let status = ferry.project.succeed(&["sprint", "status"]);
    assert!(status.starts_with("1 of 6"), "{status}");
}

#[test]
fn other_files_of_these_names_are_not_tickets() {
    let ferry = Ferry::new(false);
    ferry.project.write("config/tickets.toml", "[entry]\nprice = 3\n");
    ferry.project.write("docs/epic-7/epic-7.md", "# Epic 7: Old\n");
    ferry.project.write(".claude/skills/x/assets/initiative-a/tickets.toml", "[entry]\n");
    ferry.write(
        "epic-fares/story-07-early.md",
        "---\ntype: story\nstatus: review\nblocked_by: [6]\n---\n",
    );
    ferry.write("plan-loose.md", "---\nticket: ''\nstatus: shipped\n---\n");
    assert_eq!(ferry.project.faults(), []);
}
