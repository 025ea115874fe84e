//! What `start` and `set` write is what BMad reads next.

use std::process::Command;

use regex::Regex;

use super::*;
use crate::support::corpus;

const PLAN: &str = "_bmad-output/planning-artifacts/epics.md";
const HOME: &str = "_bmad-output/implementation-artifacts";
const ENTRY: &str = "As a keeper, I want [a scale](prd.md).\n\n**Acceptance Criteria:**\n\n1. It is exact.\n\n\
    #### Task board\n\n- [ ] Buy one\n\n#### Notes on the criteria of others\n\nTheirs drift.\n\n**Estimate:** 3\n";

fn at(name: &str) -> String {
    format!("{HOME}/{name}")
}

fn with_skills(skills: &[&str]) -> Project {
    let epics = format!(
        "# Epics\n\n## Epic 1: Hives\n\n### Story 1.1: Weigh\n\n{ENTRY}\n### Story 1.2: Tare\n"
    );
    let tracker = "generated: 03-01-2020 10:00\nlast_updated: 03-01-2020 10:00\nproject: bees\n\
        development_status:\n  epic-1: backlog\n  1-1-weigh: backlog\n  1-2-tare: ready-for-dev\n";
    let project = Project::new(&[(PLAN, &epics), (&at("sprint-status.yaml"), tracker)]);
    project.write("_bmad-output/planning-artifacts/prd.md", "# PRD\n");
    for skill in skills {
        let text = format!("---\nname: {skill}\ndescription: Does it.\n---\n\nDo it.\n");
        project.write(&format!(".claude/skills/{skill}/SKILL.md"), text);
    }
    project
}

#[test]
fn status_and_start_agree_on_who_takes_a_draft_further() {
    let classic = ["bmad-create-story", "bmad-dev-story"];
    let project = with_skills(&classic);
    assert_has(&sprint(&project, &["start", "1.2", "--dry-run"]), "+# Story 1.2: Tare");
    sprint(&project, &["start", "1.2"]);
    sprint(&project, &["set", "1.1", "deferred"]);
    assert_has(&sprint(&project, &["status"]), "run bmad-create-story");

    let project = with_skills(&[classic[0], classic[1], "bmad-build"]);
    project.replace(
        ".claude/skills/bmad-create-story/SKILL.md",
        "Does it.",
        "'Deprecated: build.'",
    );
    assert_has(&sprint(&project, &["status"]), "run bmad-build");
    assert_has(&sprint(&project, &["start"]), "run `bmad-build");
}

#[test]
fn start_says_when_the_key_names_other_work() {
    let project = with_skills(&[]);
    project.replace(PLAN, "Story 1.1: Weigh", "Story 1.1: Weigh each hive");
    project.replace(&at("sprint-status.yaml"), "1-1-weigh", "1-1-paint-fences");
    assert_has(
        &sprint(&project, &["start", "1.1"]),
        "the key is `1-1-paint-fences`, but the epics",
    );
}

#[test]
fn an_early_install_gives_its_own_template() {
    let project = with_skills(&[]);
    project.write(".bmad/_cfg/manifest.yaml", "modules: [bmm]\n");
    let template = "# Story {{story_id}}\n\nStatus: drafted\n\n## Smoke\n";
    project.write(".bmad/bmm/workflows/4-implementation/create-story/template.md", template);
    sprint(&project, &["start", "1.1"]);
    assert_has(&project.read(&at("1-1-weigh.md")), "## Smoke");
}

#[test]
fn a_reopened_story_loses_its_tick() {
    let (project, story) = (with_skills(&[]), at("1-1-weigh.md"));
    for status in ["done ✅", "✅ done"] {
        project.write(&story, format!("# Story 1.1: Weigh\n\nStatus: {status}\n"));
        sprint(&project, &["set", "1.1", "in-progress"]);
        assert_eq!(project.read(&story), "# Story 1.1: Weigh\n\nStatus: in-progress\n");
    }
}

#[test]
fn where_the_build_does_the_work_the_whole_entry_is_frozen_in_a_draft_spec() {
    let (project, spec) = (with_skills(&["bmad-build"]), at("spec-1-1-weigh.md"));
    assert_has(&sprint(&project, &["start", "1.1"]), &format!("run `bmad-build {spec}`"));
    let entry = ENTRY.replace("(prd.md)", "(../planning-artifacts/prd.md)");
    let end = format!(
        "status: 'draft'\n---\n\n<frozen-after-approval>\n\n## Intent\n\nStory 1.1: Weigh\n\n\
         {entry}\n</frozen-after-approval>\n"
    );
    assert_has(&project.read(&spec), &end);
    assert_eq!(project.faults(), []);

    sprint(&project, &["set", "1.1", "in-progress"]);
    sprint(&project, &["set", "1.1", "backlog"]);
    assert_has(&project.read(&spec), "status: 'draft'");
    assert_has(&sprint(&project, &["set", "1.1", "cancelled"]), "will not resume a spec");
}

#[test]
fn a_story_from_a_template_has_every_line_of_its_entry() {
    let project = with_skills(&["bmad-build", "bmad-create-story"]);
    sprint(&project, &["start", "1.1"]);
    let story = project.read(&at("1-1-weigh.md"));
    for line in
        ["I want [a scale]", "1. It is exact.", "- [ ] Buy one", "Theirs drift.", "**Estimate:** 3"]
    {
        assert_has(&story, line);
    }
}

#[test]
fn a_draft_with_no_tasks_is_kept_from_the_developer() {
    let project = with_skills(&["bmad-create-story"]);
    assert_has(&sprint(&project, &["start", "1.2"]), "`backlog` again");
    assert_has(&project.read(&at("sprint-status.yaml")), "1-2-tare: backlog");
    assert_has(&sprint(&project, &["set", "1.2", "ready-for-dev"]), "no tasks yet");
    project.replace(&at("1-2-tare.md"), "- [ ] Replace this line with", "- [ ] Do");
    assert!(!sprint(&project, &["set", "1.2", "ready-for-dev"]).contains("Warning"));
}

#[test]
fn a_tracker_that_was_copied_to_a_new_home_finds_its_stories_in_the_old() {
    let (project, main) = (with_skills(&["bmad-create-story"]), at("sprint-status.yaml"));
    let tracker = format!("story_location: docs/sprint-artifacts\n{}", project.read(&main));
    project.write(&main, &tracker);
    project.write("docs/sprint-artifacts/sprint-status.yaml", &tracker);
    project
        .write("docs/sprint-artifacts/1-2-tare.md", "# Story 1.2: Tare\n\nStatus: ready-for-dev\n");
    sprint(&project, &["start", "1.1"]);
    let file = &json(&project, "status")["epics"][0]["stories"][0]["file"];
    assert_eq!(file, "docs/sprint-artifacts/1-1-weigh.md");
}

#[test]
fn set_renews_the_stamp_in_its_own_form_and_only_with_a_change() {
    let (project, tracker) = (with_skills(&[]), at("sprint-status.yaml"));
    let (original, digit) = (project.read(&tracker), Regex::new("[0-9]").unwrap());
    for stamp in ["03-01-2020 10:00", "2020-03-01  # by hand", "'2020-03-01T10:00:00Z'"] {
        let old = original.replace("updated: 03-01-2020 10:00", &format!("updated: {stamp}"));
        project.write(&tracker, &old);
        sprint(&project, &["set", "1.1", "in-progress"]);
        let new = project.read(&tracker);
        let line = new.lines().nth(1).unwrap().strip_prefix("last_updated: ").unwrap();
        assert!(
            !line.contains("2020") && digit.replace_all(line, "0") == digit.replace_all(stamp, "0"),
            "{line}"
        );
        let stale = new.replace(line, stamp);
        project.write(&tracker, &stale);
        sprint(&project, &["set", "1.1", "in-progress"]);
        assert_eq!(project.read(&tracker), stale);
    }
}

fn script(project: &Project, arguments: &[&str]) -> Value {
    let [upstream, python] =
        ["CALLSHEET_UPSTREAM", "CALLSHEET_PYTHON"].map(|name| std::env::var(name).expect(name));
    let mut command = Command::new(python);
    command
        .arg(format!("{upstream}/src/bmm-skills/plan/bmad-sprint-planning/scripts/sprint_plan.py"));
    command.args(arguments).args(["--status-file", &at("sprint-status.yaml")]);
    serde_json::from_slice(&command.current_dir(&project.root).output().unwrap().stdout).unwrap()
}

/// The status that story 1.1 has once BMad has planned the sprint again.
fn replanned(project: &Project) -> String {
    let plan = ["generate", "--epic-file", PLAN, "--stories-dir", HOME, "--project", "bees"];
    script(project, &[&plan[..], &["--date", "03-02-2020 10:00"]].concat());
    let tracker = project.read(&at("sprint-status.yaml"));
    tracker.lines().find_map(|it| it.strip_prefix("  1-1-weigh: ")).unwrap().to_owned()
}

#[test]
#[ignore = "needs CALLSHEET_UPSTREAM and CALLSHEET_PYTHON"]
fn set_warns_of_just_the_statuses_that_bmads_script_resets() {
    for word in [
        "backlog",
        "ready-for-dev",
        "in-progress",
        "review",
        "done",
        "blocked",
        "deferred",
        "cancelled",
    ] {
        let project = with_skills(&["bmad-build"]);
        let warns = sprint(&project, &["set", "1.1", word]).contains("will reset it");
        assert_eq!(warns, replanned(&project) != word, "{word}");
    }
}

#[test]
#[ignore = "needs CALLSHEET_UPSTREAM and CALLSHEET_PYTHON"]
fn bmads_script_finds_the_tracker_fresh_and_no_empty_story_ready() {
    let project = with_skills(&["bmad-build"]);
    let today = jiff::ZonedDateTime::now().strftime("%m-%d-%Y %H:%M").to_string();
    let is_stale = || script(&project, &["status", "--date", &today]).to_string().contains("stale");
    assert!(is_stale());
    sprint(&project, &["start", "1.1"]);
    assert!(!is_stale());
    assert_eq!(script(&project, &["validate"])["valid"], true);
    assert_eq!(replanned(&project), "backlog");

    // It calls any story with a file ready, so that file must have an open task.
    let project = with_skills(&["bmad-create-story"]);
    project.replace(PLAN, "- [ ] Buy one", "");
    sprint(&project, &["start", "1.1"]);
    assert_eq!(replanned(&project), "ready-for-dev");
    assert_has(&project.read(&at("1-1-weigh.md")), "- [ ] ");
}

/// Each project's first planned story with no file, and its last one with a file, which is removed.
#[test]
#[ignore = "needs the corpus"]
fn on_real_projects_start_breaks_no_link_and_loses_no_line() {
    let squashed = |text: &str| text.replace(|c: char| !c.is_alphabetic(), "");
    let link_target = Regex::new(r"\]\([^)]*\)").unwrap();
    let mut started = 0;
    let sources = std::fs::read_dir(corpus("../wild")).unwrap().map(|it| it.unwrap().path());
    for source in sources.filter(|it| it.is_dir()) {
        let project = Project::copy_of(&source);
        let report = project.run(&["sprint", "status", "--json"]).stdout;
        let report: Value = serde_json::from_str(&report).unwrap_or_default();
        let epics = report["epics"].as_array().into_iter().flatten();
        let stories: Vec<_> = epics.flat_map(|it| it["stories"].as_array().unwrap()).collect();
        let unwritten = stories.iter().find(|it| it["file"].is_null());
        // The first stays, since it may be all that makes the folder a project.
        let written: Vec<_> = stories.iter().filter(|it| it["file"].is_string()).skip(1).collect();
        let written = written.into_iter().rev().find(|it| {
            let context =
                project.succeed(&["context", it["id"].as_str().unwrap(), "--format=json"]);
            context.contains("\"planned-story\"")
        });
        written.inspect(|it| {
            std::fs::remove_file(project.path(it["file"].as_str().unwrap())).unwrap()
        });
        let dead = || {
            let mut findings = project.check(&["--min-severity", "hint"]);
            findings.retain(|it| ["dead-link", "unknown-anchor"].contains(&&*it.rule));
            findings.into_iter().map(|it| (it.path, it.message)).collect::<Vec<_>>()
        };
        let before = dead();
        for id in unwritten.into_iter().chain(written).map(|it| it["id"].as_str().unwrap()) {
            let context = project.run(&["context", id, "--format=json"]).stdout;
            let context: Value = serde_json::from_str(&context).unwrap_or_default();
            if !context["story"]["file"].is_null() {
                continue;
            }
            let message = sprint(&project, &["start", id]);
            let file = message.split(' ').nth(1).unwrap();
            let story = squashed(&link_target.replace_all(&project.read(file), ""));
            for line in context["parts"][0]["text"].as_str().unwrap_or_default().lines().skip(1) {
                let words = squashed(&link_target.replace_all(line, ""));
                // Labels give way to the template's headings.
                let value = squashed(line.split_once(':').map_or(line, |(_, value)| value));
                let is_label = line.starts_with(['#', '*']) && words.len() < 20;
                let is_kept = story.contains(&words) || story.contains(&value) || is_label;
                assert!(is_kept || words.starts_with("Status"), "{source:?} {id} lost {line:?}");
            }
            started += 1;
        }
        let new: Vec<_> = dead().into_iter().filter(|it| !before.contains(it)).collect();
        assert!(new.is_empty(), "{source:?}: {new:#?}");
        println!("{source:?}: {started} so far");
    }
    assert!(started >= 12, "only {started} stories were started");
}
