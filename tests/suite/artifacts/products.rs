//! What must hold for every product of a repository, generated or real.

use std::collections::BTreeMap;
use std::fmt::Write;

use regex::bytes::Regex;
use serde_json::Value;

use super::*;
use crate::support::{corpus, files_below};

fn sprint(project: &Project, tracker: Option<&str>, arguments: &[&str]) -> String {
    let chosen = tracker.map_or(Vec::new(), |it| vec!["--tracker", it]);
    project.succeed(&[&["sprint"], arguments, &chosen].concat())
}

fn status(project: &Project, tracker: Option<&str>) -> Value {
    serde_json::from_str(&sprint(project, tracker, &["status", "--json"])).unwrap()
}

/// `sync` settles at once, a new number can be taken back, and neither adds a fault.
fn assert_writes_are_safe(
    project: &Project,
    tracker: Option<&str>,
    moves: &[[&str; 2]],
    name: &str,
) {
    let (faults, before) = (faults_by_rule(project), project.contents());
    let assert_no_worse = |step: &str| {
        for (rule, count) in faults_by_rule(project) {
            assert!(faults.get(&rule) >= Some(&count), "{name}: {step} added {rule}");
        }
    };
    for [from, to] in moves {
        sprint(project, tracker, &["renumber", from, to]);
    }
    assert!(project.contents() != before, "{name}: {moves:?} changed nothing");
    assert_no_worse("renumber");
    for [from, to] in moves.iter().rev() {
        sprint(project, tracker, &["renumber", to, from]);
    }
    let after = project.contents();
    let paths = before.keys().chain(after.keys());
    // Each write renews the tracker's date.
    let stamp = Regex::new(r#"(?m)^(# *)?last_updated: *['"]?[-+0-9T:.Z ]+"#).unwrap();
    let undated = |bytes: &Vec<u8>| stamp.replace_all(bytes, b"").into_owned();
    let changed: Vec<_> =
        paths.filter(|it| before.get(*it).map(undated) != after.get(*it).map(undated)).collect();
    assert!(changed.is_empty(), "{name}: {moves:?} and back changed {changed:?}");

    sprint(project, tracker, &["sync"]);
    let synced = project.contents();
    if synced != after {
        assert_no_worse("sync");
        sprint(project, tracker, &["sync"]);
        assert!(project.contents() == synced, "{name}: a second sync changed a file");
    }
}

fn faults_by_rule(project: &Project) -> BTreeMap<String, usize> {
    let mut counts = BTreeMap::new();
    project.faults().into_iter().for_each(|it| *counts.entry(it.rule).or_default() += 1);
    counts
}

#[test]
fn products_that_share_ids_stay_apart() {
    // An epic, a story and a key's start, with N for the story's number.
    let styles = [
        ("1", "1.N", "1-N"),
        ("1a", "1a.N", "1a-N"),
        ("E-01", "E-01.N", "e-01-N"),
        ("se2", "se2-N", "se2-N"),
        ("1", "1.Nbis", "1-Nbis"),
        ("1", "1.N.2", "1-N-2"),
    ];
    let titles =
        [["list jars", "weigh seeds", "wash lids"], ["draw route", "time stops", "share map"]];
    for seed in 0..12 {
        let mut random = fastrand::Rng::with_seed(seed);
        let (epic, story, key) = styles[seed as usize % styles.len()];
        let [id, key] =
            [story, key].map(|style| move |n: usize| style.replace('N', &n.to_string()));
        let (project, is_nested) = (Project::new(&[]), random.bool());
        let mut products = Vec::new();
        for (name, titles) in ["", "courier"].into_iter().zip(titles) {
            let (folder, suffix) = match name {
                "" => Default::default(),
                _ if is_nested => (format!("{name}/"), String::new()),
                _ => (String::new(), format!("-{name}")),
            };
            let work = format!("_bmad-output/implementation-artifacts/{folder}");
            let mut epics = format!("## Epic {epic}: Work\n\n");
            let (mut rows, mut done) =
                (format!("development_status:\n  epic-{}: in-progress\n", epic.to_lowercase()), 0);
            for (n, title) in (1..).zip(titles) {
                let (status, key) = (
                    ["done", "review"][random.usize(..2)],
                    format!("{}-{}", key(n), title.replace(' ', "-")),
                );
                writeln!(epics, "### Story {}: {title}\n", id(n)).unwrap();
                project.write(
                    &format!("{work}{key}.md"),
                    format!("# Story {}: {title}\n\nStatus: {status}\n", id(n)),
                );
                if n < 3 {
                    writeln!(rows, "  {key}: {status}").unwrap();
                }
                done += usize::from(status == "done");
            }
            let tracker = format!("{work}sprint-status{suffix}.yaml");
            project
                .write(&format!("_bmad-output/planning-artifacts/{folder}epics{suffix}.md"), epics);
            project.write(&tracker, rows);
            products.push((tracker, done, titles[0]));
        }
        for (index, (tracker, done, title)) in products.iter().enumerate() {
            let other = || status(&project, Some(&products[1 - index].0));
            let untouched = other();
            assert_writes_are_safe(
                &project,
                Some(tracker),
                &[[id(2).as_str(), id(7).as_str()], [epic, "9"]][..1 + usize::from(epic != "se2")],
                &format!("seed {seed}"),
            );
            let report = status(&project, Some(tracker));
            assert_eq!(
                (&report["done"], &report["total"]),
                (&(*done).into(), &3.into()),
                "seed {seed}: {report}"
            );
            assert_eq!(report["epics"][0]["stories"][0]["title"], *title, "seed {seed}");
            assert_eq!(other(), untouched, "seed {seed}");
        }
        assert!(project.faults().is_empty(), "seed {seed}: {:?}", findings(&project));
    }
}

/// One test for each project, with what a count of its tracker's keys, or of its stories, gives.
macro_rules! real_sprints {
    ($($test:ident: $name:literal, $done:literal / $total:literal, $next:expr;)*) => {$(
        #[test]
        #[ignore = "needs CALLSHEET_CORPUS"]
        fn $test() {
            assert_real_sprint($name, [$done, $total], $next);
        }
    )*};
}

mod real_sprints_are_read_right_and_never_damaged {
    use super::assert_real_sprint;

    real_sprints! {
        adk: "adk-secure-sessions", 34 / 41, Some("4.6");
        astra: "astra-app", 68 / 68, None;
        docvet: "docvet", 112 / 116, Some("32.4");
        dungeon: "ai-dungeon-master", 6 / 10, Some("2.1");
        etch: "etch", 47 / 69, Some("5.3");
        fest: "fest-grid-bmad", 21 / 140, Some("5.1");
        kubertino: "kubertino", 22 / 28, Some("7.3");
        nihonnohon: "nihonnohon", 28 / 30, Some("se2.4");
        permaweb: "Permaweb-MCP", 43 / 48, Some("10.4");
        rgpd: "RGPDpseudonymizer", 63 / 77, Some("0.1");
        tour: "tour-booking", 0 / 32, Some("1.1");
        writescore: "writescore", 20 / 50, Some("2.4d");
    }
}

fn assert_real_sprint(name: &str, counts: [u64; 2], next: Option<&str>) {
    let (root, project) = (corpus("../wild").join(name), Project::new(&[]));
    let homes = ["docs/", "_bmad-output/", ".bmad-core/core-config", "_bmad/bmm/config"];
    for path in files_below(&root).iter().filter(|path| homes.iter().any(|it| path.starts_with(it)))
    {
        project.write(path, std::fs::read(root.join(path)).unwrap());
    }
    let report = status(&project, None);
    assert_eq!([&report["done"], &report["total"]], counts);
    assert_eq!(report["next"]["id"].as_str(), next);
    let epic = &report["epics"][1];
    let [story, epic] = [&epic["stories"][0], epic].map(|it| it["id"].as_str().unwrap());
    assert_writes_are_safe(&project, None, &[[story, &format!("{epic}.77")], [epic, "77"]], name);
}

#[test]
#[ignore = "needs CALLSHEET_UPSTREAM and CALLSHEET_PYTHON"]
fn keys_are_those_of_bmads_own_script_in_every_writing_system() {
    let [upstream, python] =
        ["CALLSHEET_UPSTREAM", "CALLSHEET_PYTHON"].map(|name| std::env::var(name).expect(name));
    let script =
        format!("{upstream}/src/bmm-skills/plan/bmad-sprint-planning/scripts/sprint_plan.py");
    let words = [
        "हिन्दी",
        "ผู้ใช้",
        "登录",
        "한글",
        "مُرَاجَعَة",
        "İade",
        "ΟΔΟΣ",
        "cafe\u{301}",
        "½",
        "a_b",
        "`x`",
        "&",
        "🎉",
        "Log-in",
        "(beta)",
    ];
    let mut random = fastrand::Rng::with_seed(3);
    let mut epics = String::new();
    for n in 1..300 {
        let title: Vec<_> =
            (0..random.usize(..16)).map(|_| words[random.usize(..words.len())]).collect();
        writeln!(epics, "### Story 01.{n:02}: {}\n", title.join(" ")).unwrap();
    }
    let project = Project::new(&[(EPICS, &epics)]);
    project.succeed(&["sprint", "sync"]);
    let mut generate = std::process::Command::new(python);
    generate.args([
        &script,
        "generate",
        "--epic-file",
        EPICS,
        "--status-file",
        "theirs.yaml",
        "--stories-dir",
        ".",
    ]);
    generate.args(["--project", "x", "--date", "01-02-2026 10:00"]).current_dir(project.path(""));
    assert!(generate.output().unwrap().status.success());
    let [ours, theirs] = [TRACKER, "theirs.yaml"].map(|it| {
        serde_yaml::from_str::<Value>(&project.read(it)).unwrap()["development_status"].take()
    });
    assert_eq!(ours, theirs);
}

#[test]
fn a_story_with_lone_carriage_returns_is_read() {
    let project = project(TRACKED);
    let story = project
        .read(STORY)
        .replace("Status: review", "Status: in-progress")
        .replace("(AC: 1-2)", "(AC: 3)");
    project.write(STORY, story.replace('\n', "\r"));
    let rules: Vec<_> = project.faults().into_iter().map(|it| it.rule).collect();
    assert_eq!(rules, ["status-drift", "unknown-criterion", "false-claim"]);
}

#[test]
fn a_plan_that_cannot_be_read_stops_a_write() {
    let project = project(TRACKED);
    project.write(EPICS, "a".repeat(17 << 20));
    for command in [&["sprint", "sync"][..], &["sprint", "renumber", "2.1", "2.4"]] {
        assert!(project.refuse(command).contains("epics.md"));
    }
}
