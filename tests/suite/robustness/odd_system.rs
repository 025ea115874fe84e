//! Kills at chosen moments, a rival writer and a case-blind disk, all through `odd_system.c`.

use std::path::PathBuf;
use std::process::Command;
use std::sync::LazyLock;

use super::writers::{EPICS, TRACKER, sprint};
use crate::support::Project;

pub const RENUMBER: [&str; 4] = ["sprint", "renumber", "1", "7"];

static LIBRARY: LazyLock<PathBuf> = LazyLock::new(|| {
    let folder = PathBuf::from(env!("CARGO_TARGET_TMPDIR"));
    let (built, library) =
        (folder.join(format!("{}.so", std::process::id())), folder.join("odd_system.so"));
    let source = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/suite/robustness/odd_system.c");
    let mut compiler = Command::new("cc");
    compiler.args(["-shared", "-fPIC", source, "-ldl", "-o"]).arg(&built);
    assert!(compiler.status().unwrap().success());
    std::fs::rename(built, &library).unwrap();
    library
});

fn odd(project: &Project, arguments: &[&str], settings: &[(&str, &str)]) -> Command {
    let mut command = project.command(arguments);
    command.env("LD_PRELOAD", &*LIBRARY).envs(settings.iter().copied());
    command
}

/// Whether the command lived to its end.
pub fn survives(project: &Project, arguments: &[&str], signal: &str, moment: usize) -> bool {
    let settings = [("SIGNAL", signal), ("SIGNAL_AT", &moment.to_string())];
    odd(project, arguments, &settings).output().unwrap().status.success()
}

#[test]
fn after_a_kill_at_any_moment_the_next_command_leaves_all_or_nothing() {
    let clean = sprint(2);
    let before = clean.contents();
    clean.succeed(&RENUMBER);
    let (mut undone, mut finished) = (0, 0);
    for moment in 1.. {
        let project = sprint(2);
        if survives(&project, &RENUMBER, "9", moment) {
            break;
        }
        // The recovery may be killed too.
        survives(&project, &["sprint", "status"], "9", 1 + moment % 3);
        let was_begun = project.path(".callsheet-journal").exists();
        let said = project.run(&["sprint", "status"]).stderr;
        assert_eq!(said.contains("an interrupted write"), was_begun, "{moment}: {said}");
        if project.contents() == before {
            undone += usize::from(said.starts_with("Rolled back"));
        } else {
            assert_eq!(project.contents(), clean.contents(), "{moment}: {said}");
            finished += usize::from(said.starts_with("Finished"));
        }
    }
    assert!(undone > 8 && finished > 0, "{undone} undone, {finished} finished");
}

#[test]
fn a_write_that_someone_has_built_on_is_finished() {
    let mut half_done = (1..).map(|moment| {
        let project = sprint(2);
        assert!(!survives(&project, &RENUMBER, "9", moment));
        project
    });
    let project = half_done.find(|it| it.read(TRACKER).contains("epic-7")).unwrap();
    project.write(TRACKER, project.read(TRACKER) + "# mine\n");
    assert!(project.run(&["check"]).stderr.starts_with("Finished an interrupted write"));
    assert!(project.read(TRACKER).ends_with("# mine\n") && project.read(EPICS).contains("Epic 7"));
}

#[test]
fn ctrl_c_changes_nothing_and_leaves_no_litter() {
    for (arguments, moment) in [(&RENUMBER[..], 3), (&RENUMBER, 13), (&["init"], 20)] {
        let project = sprint(2);
        let before = project.contents();
        assert!(!survives(&project, arguments, "2", moment));
        assert_eq!(project.contents(), before, "{arguments:?} at {moment}");
        assert!(!project.path(".bmad-core").exists());
    }
}

#[test]
fn a_line_appended_during_a_write_is_kept() {
    let project = sprint(2);
    assert_eq!(Project::output_of(odd(&project, &RENUMBER, &[("APPEND_TO", TRACKER)])).status, 0);
    let tracker = project.read(TRACKER);
    assert!(tracker.contains("7-2-") && tracker.ends_with("# appended meanwhile\n"), "{tracker}");
}

#[test]
fn a_case_blind_disk_gives_the_findings_of_linux() {
    let project = sprint(1);
    project.write("docs/arch/deep/a.md", "# A\n");
    project.write(
        "docs/prd.md",
        "# P\n\n[a](Arch/deep/a.md) [b](arch/deep/A.md) [c](arch/deep/a.md)\n",
    );
    let blind = |path: &str| {
        let path = project.path(path);
        Project::output_of(odd(
            &project,
            &["check", path.to_str().unwrap()],
            &[("CASE_BLIND", "1")],
        ))
        .stdout
    };
    let exact = project.run(&["check", "docs"]).stdout;
    assert_eq!(exact.matches("[dead-link]").count(), 2, "{exact}");
    assert_eq!([blind("docs"), blind("Docs")], [exact.clone(), exact]);
}
