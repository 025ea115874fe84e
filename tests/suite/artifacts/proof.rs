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
    // Each with the id that nothing old may go on having, unlisted.
    let steps = [
        (vec!["insert", &first, "Zebra", "--force"], format!("story[ -]{epic}[.-]1")),
        (
            vec!["split", &second, "Zebra one", "Zebra two", "--force"],
            format!("story[ -]{epic}[.-]3"),
        ),
        (vec!["renumber", epic, "77"], format!("epic[ -]{epic}|story[ -]{epic}[.-][0-9]+[a-z]?")),
    ];
    for (command, old) in steps {
        let before = working_links(&project);
        let answer = answer(&project, &command);
        let after = working_links(&project);
        let count = |links: &BTreeMap<String, usize>| links.values().sum::<usize>();
        assert!(count(&after) >= count(&before), "{command:?} broke a link");
        for (title, count) in before.iter().filter(|_| command[0] != "split") {
            assert!(after.get(title) >= Some(count), "{command:?} lost a link to {title}");
        }

        let left = left(&answer);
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
