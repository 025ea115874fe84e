//! `callsheet sprint status` and `sync`.

use std::fmt::Write;
use std::process::Command;

use serde_json::{Value, json};

use super::*;

fn status(project: &Project) -> Value {
    serde_json::from_str(&project.succeed(&["sprint", "status", "--format", "json"])).unwrap()
}

#[test]
fn status_shows_progress_drift_and_the_next_story() {
    let project = project(TRACKED);
    project.replace(TRACKER, "search: review", "search: done");
    project.replace(TRACKER, "  10-1-monthly-report: backlog\n", "");
    let expected = indoc::formatdoc! {"
        3 of 6 stories done, by {TRACKER}

        Ready to start:
          2.2a Date filter (ready-for-dev)

        Epic 1   ████████████████████   2/2   Import (done)
        Epic 2   █████░░░░░░░░░░░░░░░   1/4   Search (contexted)
        Epic 10  ░░░░░░░░░░░░░░░░░░░░   0/0   Reports (backlog)

        Action items: 1 open, in {TRACKER}

        Drift:
          2.1 is done in the tracker and review in {STORY}

        Not in the tracker: 10.1. `callsheet sprint sync` adds them.
        Not read as epics or stories: spike-caching. A story's key starts like `2-1-`.

        Next: story 2.2a Date filter (ready-for-dev)
          For new work, `callsheet sprint start` takes 2.2b 2-2b-tag-filter (backlog)
    "};
    assert_eq!(project.succeed(&["sprint", "status"]), expected);
    let report = status(&project);
    assert_eq!(
        report["drift"],
        json!([{ "id": "2.1", "file": STORY, "story": "review", "tracker": "done" }])
    );
    assert_eq!(report["epics"][1]["stories"][3]["id"], "2.10");
}

#[test]
fn without_a_tracker_the_stories_give_the_status() {
    let report = status(&project(SHARDED));
    assert_eq!(
        [&report["tracker"], &report["done"], &report["total"], &report["next"]["id"]],
        [&Value::Null, &json!(2), &json!(3), &json!("1.2")]
    );
}

#[test]
fn a_sub_project_is_chosen_by_the_working_directory() {
    let project = project(SPANISH);
    for (folder, start) in [("_bmad-output/web", "1 of 1"), ("_bmad-output/tienda", "0 of 2")] {
        let output =
            project.command(&["sprint", "status"]).current_dir(project.path(folder)).output();
        assert!(String::from_utf8(output.unwrap().stdout).unwrap().starts_with(start), "{folder}");
    }
}

#[test]
fn sync_puts_each_key_beside_its_neighbours() {
    let project = project(TRACKED);
    let whole = project.read(TRACKER);
    project.replace(TRACKER, "  epic-2: contexted\n", "");
    project.replace(EPICS, "## Epic 10", "### Story 2.3: Save: \"a\" #search\n\n## Epic 3: Sharing\n\n### Story 3.1: 🎉\n\n## Epic 10");
    let before = project.contents();
    assert!(
        project.succeed(&["sprint", "sync", "--dry-run"]).contains("+  2-3-save-a-search: backlog")
    );
    assert_eq!(project.contents(), before);

    assert_eq!(
        project.succeed(&["sprint", "sync"]),
        format!("Added 2 epics and 2 stories to {TRACKER}\n")
    );
    let expected = (whole.replace("contexted", "in-progress"))
        .replace("  2-10-5", "  2-3-save-a-search: backlog\n  2-10-5")
        .replace("  epic-10:", "  epic-3: backlog\n  3-1-6146299c: backlog\n  epic-3-retrospective: optional\n\n  epic-10:");
    assert_eq!(unstamped(project.read(TRACKER).as_bytes()), unstamped(expected.as_bytes()));
    assert_findings(&project, &[]);
    assert!(project.succeed(&["sprint", "sync"]).contains("already has every"));
}

#[test]
fn sync_restores_a_swallowed_key_with_its_status() {
    let project = project(TRACKED);
    project.replace(TRACKER, "early\n ", "early");
    project.succeed(&["sprint", "sync"]);
    assert!(
        project
            .read(TRACKER)
            .contains("early 1-2-undo-and-redo: done\n  1-2-undo-and-redo: done\n")
    );
}

#[test]
fn sync_refuses_a_tracker_that_it_cannot_add_to() {
    for (text, cause) in [
        ("development_status:\n  a: [\n", "not valid YAML at line"),
        ("development_status: {epic-1: done}\n", "on each line"),
        ("project: x\n", "development_status"),
    ] {
        let project = project(TRACKED);
        project.write(TRACKER, text);
        assert!(project.refuse(&["sprint", "sync"]).contains(cause), "{text}");
        assert_eq!(project.read(TRACKER), text);
    }
}

/// Epics, and a tracker that has some of their keys among comments, in any order.
fn random_sprint(random: &mut fastrand::Rng) -> (String, String, usize) {
    let indentation = ["  ", "    "][random.usize(..2)];
    let (mut epics, mut rows, mut stories) = (String::new(), Vec::new(), 0);
    for epic in [1, 2, 10] {
        writeln!(epics, "## Epic {epic}: Work\n").unwrap();
        rows.extend(random.bool().then(|| format!("epic-{epic}: in-progress")));
        for story in ["1", "2a", "3.1", "10"].into_iter().take(random.usize(1..=4)) {
            let title = ["Log in", "登录", "3 tips: a & b", "No", "#1 'x'", ""][random.usize(..6)];
            writeln!(epics, "### Story {epic}.{story}: {title}\n").unwrap();
            let status =
                ["done", "'review'", "backlog # soon", "drafted", "parked", ""][random.usize(..6)];
            rows.extend(
                random
                    .bool()
                    .then(|| format!("{epic}-{}-old-name: {status}", story.replace('.', "-"))),
            );
            rows.extend(
                random
                    .choice(["# a note", "", "# another: one"])
                    .filter(|_| random.bool())
                    .map(String::from),
            );
            stories += 1;
        }
    }
    rows.push("spike-caching: done".to_owned());
    if random.bool() {
        random.shuffle(&mut rows);
    }
    let rows: String = rows.iter().map(|row| format!("\n{indentation}{row}")).collect();
    let end = ["", "\n", "\naction_items: []\n"][random.usize(..3)];
    let tracker = format!("project: x\ndevelopment_status: # all of it{rows}{end}");
    (epics, tracker.replace('\n', ["\n", "\r\n"][random.usize(..2)]), stories)
}

#[test]
fn sync_keeps_every_existing_line() {
    for seed in 0..60 {
        let (epics, before, stories) = random_sprint(&mut fastrand::Rng::with_seed(seed));
        let project = Project::new(&[(EPICS, &epics), (TRACKER, &before)]);
        project.succeed(&["sprint", "sync"]);
        let after = project.read(TRACKER);
        let mut remaining = after.lines();
        assert!(before.lines().all(|line| remaining.any(|it| it == line)), "seed {seed}:\n{after}");
        assert!(
            [0, after.matches('\n').count()].contains(&after.matches("\r\n").count()),
            "seed {seed}"
        );

        let [old, new] = [&before, &after]
            .map(|it| serde_yaml::from_str::<Value>(it).unwrap()["development_status"].take());
        assert!(
            old.as_object().unwrap().iter().all(|(key, it)| new[key] == *it),
            "seed {seed}:\n{after}"
        );
        let keys = new.as_object().unwrap().keys().filter(|key| key.starts_with(char::is_numeric));
        assert_eq!(keys.count(), stories, "seed {seed}:\n{after}");
        project.succeed(&["sprint", "sync"]);
        assert_eq!(project.read(TRACKER), after, "seed {seed}");
    }
}

#[test]
fn sync_starts_no_second_tracker_when_the_stories_are_kept_elsewhere() {
    let project = Project::new(&[
        ("_bmad/bmm/config.yaml", "implementation_artifacts: '{project-root}/../work'\n"),
        (EPICS, "## Epic 1: A\n\n### Story 1.1: Log in\n"),
    ]);
    let before = project.contents();
    assert!(project.refuse(&["sprint", "sync"]).contains("work, which is outside the project"));
    assert_eq!(project.contents(), before);
}

#[test]
fn sync_creates_a_tracker_where_the_stories_belong() {
    let project = Project::new(&[(EPICS, "## Epic 1: A\n\n### Story 1.1: Log in\n")]);
    assert_eq!(
        project.succeed(&["sprint", "sync"]),
        format!("Wrote {TRACKER} with 1 epic and 1 story\n")
    );
    let rows = "development_status:\n  epic-1: backlog\n  1-1-log-in: backlog\n  epic-1-retrospective: optional\n";
    assert!(project.read(TRACKER).ends_with(rows));
    assert_findings(&project, &[]);

    let v4 = super::project(SHARDED);
    v4.succeed(&["sprint", "sync"]);
    assert_findings(&v4, &[]);
    assert!(v4.read("docs/stories/sprint-status.yaml").contains("1-2-1-quiet-hours: done"));
}

#[test]
#[ignore = "needs CALLSHEET_UPSTREAM and CALLSHEET_PYTHON"]
fn bmads_own_script_accepts_the_trackers_we_create() {
    let [upstream, python] =
        ["CALLSHEET_UPSTREAM", "CALLSHEET_PYTHON"].map(|name| std::env::var(name).expect(name));
    let script =
        format!("{upstream}/src/bmm-skills/plan/bmad-sprint-planning/scripts/sprint_plan.py");
    let random = (0..10).map(|seed| {
        Project::new(&[(EPICS, &random_sprint(&mut fastrand::Rng::with_seed(seed)).0)])
    });
    for project in random.chain([TRACKED, SHARDED, CHINESE].map(project)) {
        let tracker =
            || project.contents().into_keys().find(|path| path.ends_with("sprint-status.yaml"));
        tracker().inspect(|path| std::fs::remove_file(project.path(path)).unwrap());
        project.succeed(&["sprint", "sync"]);
        let mut validate = Command::new(&python);
        validate
            .args([&script, "validate", "--status-file"])
            .arg(project.path(&tracker().unwrap()));
        let verdict: Value = serde_json::from_slice(&validate.output().unwrap().stdout).unwrap();
        assert_eq!(verdict["valid"], true, "{verdict}");
    }
}
