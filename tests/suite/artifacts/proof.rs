//! A change leaves every link working and lists what it leaves, or is refused.

use std::collections::BTreeMap;
use std::path::Path;

use pulldown_cmark::{Event, Parser, Tag};
use regex::Regex;
use serde_json::Value;

use super::*;
use crate::support::{Client, corpus, files_below};

const KILN: &str = "## Epic 1: Kiln\n\n### Story 1.1: Load & stack\n\n### Story 1.2: Fire\n\n\
    ## Epic 2: Shop\n\n### Story 2.1: Price\n";
const KEYS: &str = "development_status:\n  epic-1: backlog\n  1-1-load-stack: backlog\n  \
    1-2-fire: backlog\n  epic-2: backlog\n  2-1-price: backlog\n";

fn kiln() -> Project {
    Project::new(&[(EPICS, KILN), (TRACKER, KEYS)])
}

fn answer(project: &Project, arguments: &[&str]) -> Value {
    serde_json::from_str(&project.succeed(&[&["sprint"], arguments, &["--json"]].concat())).unwrap()
}

/// Each as `path:line: reason | text`.
fn left(answer: &Value) -> Vec<String> {
    let line = |it: &Value| {
        let [path, reason, text] = ["path", "reason", "text"].map(|key| it[key].as_str().unwrap());
        format!("{path}:{}: {reason} | {text}", it["line"])
    };
    answer["left"].as_array().unwrap().iter().map(line).collect()
}

#[test]
fn what_is_left_is_listed_whole_where_it_then_is() {
    let project = kiln();
    project.write(EPICS, KILN.replace("Fire\n", "Fire\n\nAs Story 1.2 says, 1.2 is hot.\n"));
    project.write("docs/stories/1-2-fire.md", "# Story 1.2: Fire\n\nStatus: draft\n\nSo 1.2 is.\n");
    project.write("src/kiln.py", "# Story 1.2\n".repeat(40));
    project.write("docs/next.md", "Then Story 2.2.\n");
    let planned = answer(&project, &["renumber", "1.2", "2.2", "--dry-run"]);
    let done = answer(&project, &["renumber", "1.2", "2.2"]);
    assert_eq!(planned["left"], done["left"]);
    let left = left(&done);
    assert_eq!(
        left[..4],
        [
            &format!(
                "{EPICS}:11: 1.2 may be the story, or another number | As Story 2.2 says, 1.2 is hot."
            ),
            "docs/next.md:1: 2.2 was here before, and now names what was renumbered | Then Story 2.2.",
            "docs/stories/2-2-fire.md:5: 1.2 may be the story, or another number | So 1.2 is.",
            "src/kiln.py:1: 1.2 is outside the sprint's documents | # Story 1.2",
        ]
    );
    assert_eq!(left.len(), 43);
    assert!(done["message"].as_str().unwrap().contains("src/kiln.py:40: "));
}

/// The reason and the line of each place that is left in `text`, which is the end of story 1.1.
fn left_in_a_story(text: &str, arguments: &[&str]) -> Vec<String> {
    let project = kiln();
    project.write(
        "docs/stories/1-1-load-stack.md",
        format!("# Story 1.1: Load\n\nStatus: draft\n\n{text}"),
    );
    let left = left(&answer(&project, arguments));
    left.iter().map(|it| it.split_once(": ").unwrap().1.to_owned()).collect()
}

#[test]
fn an_id_in_a_form_of_its_own_is_listed() {
    let text = "## Tasks\n\n- 1.2 Stack\n\n## Dev Notes\n\n- **1.2** lit it\n\nEpic 1, Story 2\n\nE1-S2\n\nS1.2\n\n\
        S1.2.1, S1.1 and Epic 1, Story 21\n";
    assert_eq!(
        left_in_a_story(text, &["renumber", "1.2", "1.3"]),
        [
            "1.2 may be the story, or another number | - **1.2** lit it",
            "Epic 1, Story 2 may be the old id, in another form | Epic 1, Story 2",
            "E1-S2 may be the old id, in another form | E1-S2",
            "S1.2 may be the old id, in another form | S1.2",
        ]
    );
    assert_eq!(
        left_in_a_story("For Epic 1/2.\n", &["renumber", "2", "5"]),
        ["2 may be the old id, in another form | For Epic 1/2."]
    );
}

#[test]
fn a_split_lists_what_waits_for_the_story() {
    assert_eq!(
        left_in_a_story("Depends on: Story 1.2\n", &["split", "1.2", "Light", "Cool"]),
        ["1.2 is a prerequisite, and may need the other parts too | Depends on: Story 1.2"]
    );
}

#[test]
fn a_list_of_estimates_is_no_other_plan() {
    let (project, note) = (kiln(), "_bmad-output/planning-artifacts/epic-1-gaps.md");
    project.write(note, "# Epic 1 Gaps\n\n- Story 1.1: 1 day\n- Story 1.2: 2 days\n");
    assert_eq!(left(&answer(&project, &["renumber", "1.2", "1.3"])), [""; 0]);
    assert!(project.read(note).contains("Story 1.3: 2 days"));
}

#[test]
fn an_editor_gets_every_place_with_its_uri() {
    let project = kiln();
    project.write("src/kiln.py", "# Story 1.2\n".repeat(40));
    let mut client = Client::start(&project);
    let arguments = serde_json::json!([{ "from": "1.2", "to": "1.5" }]);
    let command =
        serde_json::json!({ "command": "callsheet.sprintRenumber", "arguments": arguments });
    let notes = client.request("workspace/executeCommand", command)["notes"].take();
    assert_eq!(notes.as_array().unwrap().len(), 41);
    assert_eq!(
        (client.path_of(&notes[40]["uri"]), &notes[40]["line"]),
        ("src/kiln.py".into(), &39.into())
    );
}

#[test]
fn links_follow_from_any_page_in_their_own_spelling() {
    let project = kiln();
    let links = |id: &str, title: &str| {
        let anchors = [title.replace(" & ", "--"), title.replace(" & ", "-")];
        anchors.map(|it| format!("[a](../{EPICS}#story-{id}-{it})\n")).concat()
    };
    project.write("guides/tour.md", links("11", "load & stack"));
    project.write(PROPOSAL, format!("Story 1.1: [b](../../{EPICS}#story-11-load--stack)\n"));
    project.succeed(&["sprint", "insert", "1.1", "Sweep"]);
    assert_eq!(project.read("guides/tour.md"), links("12", "load & stack"));
    assert_eq!(
        project.read(PROPOSAL),
        format!("Story 1.1: [b](../../{EPICS}#story-12-load--stack)\n")
    );
    project.succeed(&["sprint", "split", "1.2", "Load", "Stack"]);
    assert_eq!(project.read("guides/tour.md"), links("12", "load"));
}

#[test]
fn a_link_that_cannot_be_mended_stops_a_renumbering() {
    let project = kiln();
    project.write(EPICS, format!("{KILN}\nAfter [firing](#story-12-fire).\n"));
    project.write("README.md", format!("[a]({EPICS}#story-%31%32-fire)\n"));
    let before = project.contents();
    let refusal = project.refuse(&["sprint", "renumber", "1.2", "1.5"]);
    assert!(refusal.contains("README.md:1: story-%31%32-fire leads nowhere"), "{refusal}");
    assert_eq!(project.contents(), before);
}

#[test]
fn a_rename_mends_the_readme() {
    let project = kiln();
    project.write("docs/glazes.md", "# Glazes\n");
    project.write("README.md", "[glazes](docs/glazes.md#glazes)\n");
    let arguments = serde_json::json!({ "path": "docs/glazes.md", "new_name": "slips" });
    project.call_tool("rename", arguments).unwrap();
    assert_eq!(project.read("README.md"), "[glazes](docs/slips.md#glazes)\n");
}

#[test]
fn sharding_again_names_the_links_that_it_breaks() {
    let project = kiln();
    project.write("docs/prd.md", "# Kiln\n\n## Goals\n\nHeat.\n\n## Risks\n\nCracks.\n");
    project.succeed(&["shard", "docs/prd.md"]);
    project.write("README.md", "[risks](docs/prd/risks.md)\n");
    project.replace("docs/prd.md", "## Risks", "## Dangers");
    let message = project.succeed(&["shard", "docs/prd.md"]);
    assert!(message.contains("README.md:1: docs/prd/risks.md leads nowhere"), "{message}");
}

#[test]
fn the_index_and_the_sums_of_shards_stay_true() {
    let project = kiln();
    project.write(EPICS, format!("# Epics\n\n{KILN}"));
    project.succeed(&["shard", EPICS]);
    for command in [
        &["insert", "1.2", "Dry"][..],
        &["split", "1.1", "Load", "Stack"],
        &["renumber", "1.3", "2.2"],
        &["renumber", "1", "7"],
    ] {
        project.succeed(&[&["sprint"], command].concat());
        let message = project.succeed(&["shard", EPICS]);
        assert!(message.contains("are up to date"), "{command:?}: {message}");
    }
    // A shard's own edit is still known for one.
    project.replace(&EPICS.replace(".md", "/epic-2-shop.md"), "Price", "Price\n\nIn euros.");
    project.succeed(&["sprint", "insert", "2.1", "Count"]);
    assert!(project.refuse(&["shard", EPICS]).contains("epic-2-shop.md"));
}

#[test]
fn a_finished_story_keeps_its_title_unless_forced() {
    let project = kiln();
    project.replace(TRACKER, "price: backlog", "price: done");
    let split = ["sprint", "split", "2.1", "Cost", "Margin"];
    assert!(project.refuse(&split).contains("another title"));
    project.succeed(&[&split[..], &["--force"]].concat());
}

#[test]
fn a_change_that_changes_nothing_writes_nothing() {
    let project = kiln();
    let modified = || project.path(TRACKER).metadata().unwrap().modified().unwrap();
    let before = modified();
    let output = project.run(&["sprint", "set", "1.1", "backlog"]);
    assert_eq!((modified(), &*output.stderr), (before, ""));
}

#[test]
fn every_change_of_the_tracker_renews_its_stamp() {
    for command in [
        &["insert", "1.3", "Cool"][..],
        &["split", "1.1", "Load", "Stack"],
        &["renumber", "2", "3"],
        &["sync"],
    ] {
        let project = kiln();
        project.write(TRACKER, format!("last_updated: 1999-03-01\n{KEYS}"));
        project.replace(EPICS, "Price\n", "Price\n\n### Story 2.2: Sell\n");
        project.succeed(&[&["sprint"], command].concat());
        assert!(project.read(TRACKER).starts_with("last_updated: 2"), "{command:?}");
    }
}

/// Story 1.2 and its epic link to each other, in a file that epic 2 is not in.
fn kiln_in_two_files(link: &str) -> (Project, [String; 2]) {
    let files = ["1", "2"].map(|it| EPICS.replace("epics", &format!("epic-{it}")));
    let first = format!(
        "# Epic 1: Kiln\n\nSee [cones](#cones).\n\n## Safety\n\n## Story 1.1: Load & stack\n\n\
         ## Story 1.2: Fire\n\n[a](#safety) [b](#cones) {link}\n\n### Cones\n"
    );
    let second = "# Epic 2: Shop\r\n\r\n## Safety\r\n\r\n## Story 2.1: Price\r\n";
    (Project::new(&[(&files[0], &first), (&files[1], second), (TRACKER, KEYS)]), files)
}

#[test]
fn links_in_and_to_a_story_that_joins_another_epic_follow_it() {
    let (project, [first, second]) = kiln_in_two_files("[c](#story-12-fire)");
    project.succeed(&["sprint", "renumber", "1.2", "2.2"]);
    assert!(project.read(&first).contains("[cones](epic-2.md#cones)"));
    let (moved, links) =
        (project.read(&second), "[a](epic-1.md#safety) [b](#cones) [c](#story-22-fire)\r\n");
    assert!(moved.contains(links), "{moved}");
}

#[test]
fn a_link_in_a_moving_story_that_cannot_be_mended_stops_it() {
    let (project, _) = kiln_in_two_files("[c](#story-%31%32-fire)");
    let refusal = project.refuse(&["sprint", "renumber", "1.2", "2.2"]);
    assert!(refusal.contains("epic-2.md:9: story-%31%32-fire leads nowhere"), "{refusal}");
}

#[test]
fn a_report_on_an_epic_does_not_hold_its_number() {
    let project = kiln();
    project.write(&EPICS.replace("epics", "epic-3-review"), "# Epic 3 Feasibility Review\n");
    project.succeed(&["sprint", "renumber", "2", "3"]);
    project.write(&EPICS.replace("epics", "epic-4"), "# Epic 4: Glazes\n");
    assert!(project.refuse(&["sprint", "renumber", "3", "4"]).contains("is taken"));
}

#[test]
fn a_finished_epic_is_reopened_only_by_open_work_of_its_own() {
    let project = kiln();
    let keys = KEYS.replace("backlog", "done").replace("fire: done", "fire: glowing");
    project.write(TRACKER, format!("{keys}  epic-2-2: done\n  2-2-1-wrap: done\n"));
    project.succeed(&["sprint", "set", "1.1", "done"]);
    assert!(project.read(TRACKER).contains("epic-1: done"));
    let message = project.succeed(&["sprint", "insert", "2.2", "Sell", "--force"]);
    assert!(message.contains("Epic 2 has") && !message.contains("Epic 2.2 has"), "{message}");
}

#[test]
fn set_names_a_second_file_of_the_story() {
    let project = kiln();
    let at = |name: &str| TRACKER.replace("sprint-status.yaml", name);
    for name in ["1-2-fire.md", "1-2-firing.md"] {
        project.write(&at(name), "# Story 1.2: Fire\n\nStatus: draft\n");
    }
    let message = project.succeed(&["sprint", "set", "1.2", "in-progress"]);
    assert!(message.contains("1-2-firing.md has that id too, and stays `draft`"), "{message}");
    assert!(project.read(&at("1-2-fire.md")).contains("in-progress"));
}

#[test]
fn a_list_of_stories_lists_old_ids_and_gives_away_no_spec() {
    let at = |name: &str| format!("_bmad-output/specs/spec-kiln/{name}");
    let project = Project::new(&[
        (&at("stories.yaml"), "- id: \"1\"\n  title: Load\n- id: \"2\"\n  title: Fire\n"),
        (&at("SPEC.md"), "# Kiln\n\nStory 2 takes 2 days, unlike story 21.\n"),
        (&at("stories/3-glaze.md"), "---\ntitle: Glaze\nstatus: done\n---\n"),
    ]);
    assert!(project.refuse(&["sprint", "renumber", "2", "3"]).contains("3-glaze.md has the id"));
    assert!(project.succeed(&["sprint", "insert", "2", "Dry"]).contains("Added story 4"));
    let left = left(&answer(&project, &["renumber", "2", "7"]));
    assert!(matches!(&left[..], [only] if only.contains("SPEC.md:3: 2 may be")), "{left:?}");
}

#[test]
fn a_file_with_unsaved_edits_is_not_moved() {
    let project = kiln();
    let file = TRACKER.replace("sprint-status.yaml", "1-2-fire.md");
    project.write(&file, "# Fire\n\nStatus: draft\n");
    let mut client = Client::start(&project);
    client.open_with(&file, "# Fire\n\nStatus: draft\n\nSlowly.\n");
    let arguments = serde_json::json!([{ "from": "1.2", "to": "1.5" }]);
    let command =
        serde_json::json!({ "command": "callsheet.sprintRenumber", "arguments": arguments });
    let refusal = client.try_request("workspace/executeCommand", command).unwrap_err();
    assert!(refusal.contains("unsaved edits") && project.path(&file).exists(), "{refusal}");
}

#[test]
#[ignore = "needs CALLSHEET_CORPUS"]
fn real_projects_with_no_sprint_are_left_alone() {
    for name in ["bmad-architecture-agent", "bmad-module-skill-forge"] {
        let project = Project::copy_of(&corpus("../wild").join(name));
        let before = project.contents();
        for command in [
            &["start"][..],
            &["insert", "1.1", "Zebra"],
            &["split", "1.1", "Zebra"],
            &["renumber", "1", "77"],
        ] {
            println!("{name} {command:?}: {}", project.refuse(&[&["sprint"], command].concat()));
        }
        assert!(project.contents() == before, "{name}");
    }
}

/// One test for each project that has a sprint.
macro_rules! real_projects {
    ($($test:ident: $name:literal,)*) => {$(
        #[test]
        #[ignore = "needs CALLSHEET_CORPUS"]
        fn $test() {
            super::assert_real_project($name);
        }
    )*};
}

mod real_projects_keep_their_links_and_list_old_ids {
    real_projects! {
        adk: "adk-secure-sessions",
        astra: "astra-app",
        docvet: "docvet",
        dungeon: "ai-dungeon-master",
        etch: "etch",
        fest: "fest-grid-bmad",
        kubertino: "kubertino",
        nihonnohon: "nihonnohon",
        permaweb: "Permaweb-MCP",
        rgpd: "RGPDpseudonymizer",
        tour: "tour-booking",
        writescore: "writescore",
    }
}

/// Parts of the names of the files of nihonnohon's second product, which has the same ids.
/// That of fest-grid-bmad has folders of its own.
const SECOND_PRODUCT: [&str; 6] = [
    "1-1-project-setup",
    "-backend-",
    "1-3-m0",
    "2-1-frontend",
    "story-generator",
    "story-authoring",
];

fn assert_real_project(name: &str) {
    let project = Project::copy_of(&corpus("../wild").join(name));
    let status = answer(&project, &["status", "--all"]);
    let has_stories = |epic: &&Value| {
        let id = format!("{}.2", epic["id"].as_str().unwrap());
        epic["stories"].as_array().unwrap().iter().any(|story| story["id"] == *id)
    };
    let epic = status["epics"].as_array().unwrap().iter().find(has_stories).unwrap();
    let epic = epic["id"].as_str().unwrap();
    let [first, second] = [1, 2].map(|number| format!("{epic}.{number}"));
    // Each with the id that nothing old may go on having, unlisted. `start` changes none.
    let steps = [
        (vec!["insert", &first, "Zebra", "--force"], format!("story[ -]{epic}[.-]1")),
        (vec!["start", &first], r"\b\B".to_owned()),
        (
            vec!["split", &second, "Zebra one", "Zebra two", "--force"],
            format!("story[ -]{epic}[.-]3"),
        ),
        (vec!["renumber", epic, "77"], format!("epic[ -]{epic}|story[ -]{epic}[.-][0-9]+[a-z]?")),
    ];
    for (command, old) in steps {
        let before = working_links(&project);
        let left = if command[0] == "start" {
            project.succeed(&[&["sprint"], &command[..]].concat());
            Vec::new()
        } else {
            left(&answer(&project, &command))
        };
        let after = working_links(&project);
        let count = |links: &BTreeMap<String, usize>| links.values().sum::<usize>();
        assert!(count(&after) >= count(&before), "{command:?} broke a link");
        for (title, count) in before.iter().filter(|_| command[0] != "split") {
            assert!(after.get(title) >= Some(count), "{command:?} lost a link to {title}");
        }

        let old = Regex::new(&format!(r"(?i)\b(?:{old})(?:[^.\w]|\.\D|\.?$)")).unwrap();
        let mut unlisted = Vec::new();
        for (path, text) in texts(&project) {
            let is_theirs = name == "nihonnohon"
                && SECOND_PRODUCT.iter().any(|it| path.contains(it))
                || name == "fest-grid-bmad" && path.contains("ai-dev-orchestrator");
            if is_theirs
                || path.starts_with('.')
                || path.contains("/.")
                || path.starts_with("_bmad/")
            {
                continue;
            }
            for (number, line) in (1..).zip(text.lines()) {
                let place = format!("{path}:{number}: ");
                let is_new = command[0] != "renumber" && line.contains("Zebra");
                if old.is_match(line) && !is_new && !left.iter().any(|it| it.starts_with(&place)) {
                    unlisted.push(place + line);
                }
            }
        }
        assert!(unlisted.is_empty(), "{command:?} did not list {unlisted:#?}");
        println!("{name} {command:?}: {} links, {} lines listed", count(&before), left.len());
    }
}

fn texts(project: &Project) -> impl Iterator<Item = (String, String)> {
    let read =
        |path: String| Some((path.clone(), std::fs::read_to_string(project.path(&path)).ok()?));
    files_below(&project.path("")).into_iter().filter_map(read)
}

/// How many links of all Markdown files lead to each title, which is known by its letters. They are
/// followed here, and not by the program.
fn working_links(project: &Project) -> BTreeMap<String, usize> {
    let squashed = |text: &str| text.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
    let title_at = |file: &Path, anchor: &str| {
        let text =
            if file.is_dir() { String::new() } else { std::fs::read_to_string(file).ok()? };
        let mut titles = text.lines().filter(|it| it.starts_with('#')).map(squashed);
        let title = titles.find(|it| anchor.is_empty() || *it == squashed(anchor));
        title.or_else(|| anchor.is_empty().then(String::new))
    };
    let mut links = BTreeMap::new();
    for (path, text) in texts(project).filter(|(path, _)| path.ends_with(".md")) {
        let path = project.path(&path);
        for event in Parser::new(&text) {
            let Event::Start(Tag::Link { dest_url, .. }) = event else { continue };
            let (file, anchor) = dest_url.split_once('#').unwrap_or((&dest_url, ""));
            let target =
                if file.is_empty() { path.clone() } else { path.parent().unwrap().join(file) };
            if let Some(title) = title_at(&target, anchor).filter(|_| !file.starts_with('/')) {
                *links.entry(title.replace(char::is_numeric, "")).or_default() += 1;
            }
        }
    }
    links
}
