//! Tests that no remembered value outlives what it was made from.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::sync::Arc;

use camino::Utf8Path;

use super::{check_file, check_paths};
use crate::project::{Location, Snapshot};
use crate::testing::Fixture;

/// Files whose presence changes what the others are, or what they can see.
const FILES: &str = r#"
    === _bmad/config.toml
    [core]
    output_folder = "{project-root}/out"
    [agents.bmad-agent-pm]
    name = "Pat"
    === _bmad/custom/config.toml
    [modules.bmm]
    planning_artifacts = "{project-root}/plans"
    === _bmad/custom/plan.toml
    [workflow]
    tone = "dry"
    default_party = "crew"
    party_groups = [{ id = "crew", members = ["pat", "nobody"] }]
    === .claude/skills/plan/SKILL.md
    Read `./steps/step-01.md` in {workflow.tone}, then invoke the `review` skill.
    === .claude/skills/plan/customize.toml
    [workflow]
    default_party = "crew"
    party_groups = [{ id = "all", members = ["pat"] }]
    === .claude/skills/plan/workflow.md
    - `notes` = `./steps`
    === .claude/skills/plan/steps/workflow.md
    - `notes` = `.`
    === .claude/skills/plan/steps/step-01.md
    Read `{notes}/step-02.md` and {output_folder}, {planning_artifacts}, {workflow.tone}, {port}.
    === .agents/skills/plan/SKILL.md
    Read `./steps/step-01.md`.
    === src/m/module.yaml
    code: m
    port: { prompt: Port, default: "80" }
    === src/m/review/SKILL.md
    Use {output_folder} and {port}. Read `{project-root}/_bmad/m/shared.md`.
    === src/m/shared.md
    === callsheet.toml
    roots = ["src"]
    === .bmad-core/core-config.yaml
    devStoryLocation: work
    === .bmad-core/tasks/write-log.md
    Run tasks#tend-lamp, then tend-lamp again.
    === .bmad-pack/tasks/tend-lamp.md
    Run write-log.
    === .bmad-pack/config.yaml
    name: pack
    === plans/epics.md
    ## Epic 1: Lamps
    ### Story 1.1: Trim
    Covers FR2; see [it](prd.md#needs).
    === plans/prd.md
    ## Needs
    - FR1: Shine
    === work/1-1-trim.md
    # Story 1.1: Trim
    Status: done
    === work/sprint-status.yaml
    development_status:
      1-1-trim: backlog
"#;

fn everything(snapshot: &Snapshot, root: &Utf8Path) -> Vec<String> {
    let mut known = Vec::new();
    for checked in check_paths(snapshot, &[root.to_owned()]) {
        let path = &checked.path;
        known.extend(checked.diagnostics.iter().map(|it| format!("{path}: {}", it.message)));
        let resolutions = checked.document.iter().map(|it| snapshot.resolutions(it));
        known.extend(
            resolutions.map(|it| {
                format!("{path}: {:?}", it.of(|_| true).map(|it| it.1).collect::<Vec<_>>())
            }),
        );
        let whole = Location { path: path.clone(), span: None };
        let uses = checked.document.iter().map(|it| snapshot.uses_in_project(it, &whole));
        known.extend(uses.map(|it| format!("{path}: {it:?}")));
    }
    known
}

#[test]
fn files_that_come_and_go_leave_what_a_fresh_start_finds() {
    let project = Fixture::new(FILES);
    let root = &project.root;
    let paths = &project.snapshot.files_under(root).paths;
    let files: Vec<_> = paths.iter().map(|path| (path, project.read(path.as_str()))).collect();
    let mut live = project.snapshot.reloaded().live(|_| ());
    let mut random = fastrand::Rng::with_seed(2);
    for step in 0..600 {
        let (path, text) = random.choice(&files).unwrap();
        let folders = || path.ancestors().skip(1).take_while(|it| it != root);
        if path.exists() {
            fs::remove_file(path).unwrap();
            folders().for_each(|emptied| _ = fs::remove_dir(emptied));
        } else {
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        live.refresh(&folders().chain([&***path]).map(Utf8Path::to_owned).collect::<BTreeSet<_>>());
        let fresh = everything(&project.snapshot.reloaded(), root);
        assert_eq!(everything(&live, root), fresh, "step {step}, after {path}");
        if random.bool() {
            live.evict();
        }
    }
}

/// Many of these edits leave a value with a cutoff as it was. Only some files are looked at between
/// them, so values stay in doubt over several changes.
#[test]
fn edits_and_stray_files_leave_what_a_fresh_start_finds() {
    let project = Fixture::new(FILES);
    let root = &project.root;
    let paths = &project.snapshot.files_under(root).paths;
    let files: Vec<_> = paths.iter().map(|path| (path, project.read(path.as_str()))).collect();
    let mut live = project.snapshot.reloaded().live(|_| ());
    let mut unsaved = BTreeMap::new();
    let mut random = fastrand::Rng::with_seed(3);
    for step in 0..600 {
        let (path, text) = random.choice(&files).unwrap();
        let mut lines: Vec<_> = text.lines().filter(|_| random.u8(..5) > 0).collect();
        lines.extend(random.bool().then_some("# A remark"));
        let text = lines.join("\n") + "\n";
        match random.u8(..4) {
            0 => {
                live.set_text(path, text.clone());
                unsaved.insert(*path, text);
            }
            1 => unsaved.pop_first().into_iter().for_each(|(path, _)| live.close(path)),
            2 => {
                fs::write(path, text).unwrap();
                live.refresh_file(path);
            }
            _ => {
                let stray = path.with_file_name(random.choice(["a.tmp", "notes.md"]).unwrap());
                fs::remove_file(&stray).or_else(|_| fs::write(&stray, "")).unwrap();
                live.refresh(&BTreeSet::from([stray]));
            }
        }
        check_file(&live, random.choice(paths).unwrap());
        match random.u8(..6) {
            0 => live.evict(),
            1 | 2 => {
                let mut fresh = project.snapshot.reloaded();
                unsaved.iter().for_each(|(path, text)| fresh.set_text(path, text.clone()));
                assert_eq!(everything(&live, root), everything(&fresh, root), "step {step}");
            }
            _ => {}
        }
    }
}

#[test]
fn a_remark_in_the_configuration_checks_no_plan_again() {
    let project = Fixture::new(FILES);
    let [config, plan] =
        ["_bmad/custom/config.toml", "plans/prd.md"].map(|it| project.root.join(it));
    let mut live = project.snapshot.reloaded().live(|_| ());
    let before = check_file(&live, &plan);
    live.set_text(&config, project.read(config.as_str()) + "# A remark\n");
    assert!(Arc::ptr_eq(&before, &check_file(&live, &plan)));
    live.set_text(&config, String::new());
    assert!(before.document.is_some() && check_file(&live, &plan).document.is_none());
}
