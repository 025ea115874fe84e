//! What users do between a kill and the next command.

use std::collections::BTreeMap;

use serde_json::json;

use super::odd_system::{RENUMBER, survives};
use super::writers::{EPICS, TRACKER, sprint};
use crate::support::{Client, Project};

const JOURNAL: &str = ".callsheet-journal";
const STORY: &str = "_bmad-output/implementation-artifacts/1-1-lamp-t1.md";

/// A repository whose branch `other` has a line more in each file.
fn committed() -> Project {
    let project = sprint(2);
    project.script(
        "git init -qb main; echo '*.tmp' > .git/info/exclude; git add -A; git commit -qm one
         git checkout -qb other; for f in $(git ls-files); do echo '# theirs' >> $f; done
         git commit -qam two; git checkout -q main",
    );
    project
}

fn files(project: &Project) -> BTreeMap<String, Vec<u8>> {
    let mut all = project.contents();
    all.retain(|path, _| !path.starts_with(".git/"));
    all
}

fn documents(project: &Project) -> BTreeMap<String, Vec<u8>> {
    let mut all = files(project);
    all.retain(|path, _| !path.contains(".callsheet-"));
    all
}

/// Killed when the tracker has changed and the epics have not.
fn half_done() -> Project {
    let start = committed();
    let mut killed = (1..).map(|moment| {
        let project = Project::copy_of(&start.root);
        assert!(!survives(&project, &RENUMBER, "9", moment));
        project
    });
    killed.find(|project| project.read(TRACKER).contains("epic-7")).unwrap()
}

/// Kills `arguments` at every moment and runs `script`. The next command must then leave all or
/// nothing of the write, or touch nothing and say so. Gives how often it did each.
fn after_every_kill(start: &Project, arguments: &[&str], script: &str) -> [usize; 3] {
    let outcome = |is_written: bool| {
        let project = Project::copy_of(&start.root);
        if is_written {
            project.succeed(arguments);
        }
        project.script(script);
        files(&project)
    };
    let (nothing, all, mut counts) = (outcome(false), outcome(true), [0; 3]);
    for moment in 1.. {
        let project = Project::copy_of(&start.root);
        if survives(&project, arguments, "9", moment) {
            break;
        }
        project.script(script);
        let (found, has_journal) = (files(&project), project.path(JOURNAL).exists());
        let said = project.run(&["sprint", "status"]).stderr;
        let left = files(&project);
        if !has_journal {
            assert_eq!(left, found, "{moment}: {said}");
        } else if project.path(JOURNAL).exists() {
            assert_eq!(left, found, "{moment}: {said}");
            assert!(said.contains("_bmad-output/") && said.contains("delete"), "{moment}: {said}");
            counts[2] += 1;
        } else if left == nothing {
            assert!(!said.contains("Finished"), "{moment}: {said}");
            counts[0] += 1;
        } else {
            assert_eq!(left, all, "{moment}: {said}");
            assert!(said.contains("Finished"), "{moment}: {said}");
            counts[1] += 1;
        }
    }
    counts
}

#[test]
fn a_checkout_or_a_stash_after_any_kill_is_respected() {
    for script in ["git checkout -q .", "git stash -q"] {
        let [undone, finished, left] = after_every_kill(&committed(), &RENUMBER, script);
        assert!(undone > 12 && finished + left == 0, "{script}: {undone} {finished} {left}");
    }
}

#[test]
fn a_checkout_after_any_kill_in_a_chain_of_moves_is_respected() {
    let insert = ["sprint", "insert", "1.1", "Wick", "--force"];
    let start = committed();
    start.script("cd _bmad-output/imp*; mv 1-1-* 1.1.story.md; mv 1-2-* 1.2.story.md; git add -A; git commit -qm v4");
    let [undone, finished, left] = after_every_kill(&start, &insert, "git checkout -q .");
    assert!(undone > 12 && finished + left == 0, "{undone} {finished} {left}");
}

#[test]
fn a_moved_folder_is_settled_after_any_kill() {
    let start = committed();
    start.script(
        "cd _bmad-output/imp*; mkdir epic-1; mv 1-* epic-1; echo x > epic-1/sketch.png
         git add -A; git commit -qm folders",
    );
    let renumbered = Project::copy_of(&start.root);
    renumbered.succeed(&RENUMBER);
    assert!(renumbered.path("_bmad-output/implementation-artifacts/epic-7/sketch.png").exists());
    for script in ["true", "git checkout -q ."] {
        let [undone, _, left] = after_every_kill(&start, &RENUMBER, script);
        assert!(undone > 12 && left == 0, "{script}: {undone} {left}");
    }
}

#[test]
fn cleaning_after_any_kill_is_never_called_a_recovery() {
    let [undone, finished, left] = after_every_kill(&committed(), &RENUMBER, "git clean -qfX");
    assert!(undone > 0 && finished > 0 && left > 0, "{undone} {finished} {left}");
    // This takes the journal too.
    assert_eq!(after_every_kill(&committed(), &RENUMBER, "git clean -qfdx"), [0; 3]);
}

#[test]
fn another_branch_is_never_rewritten() {
    let [_, finished, left] = after_every_kill(&committed(), &RENUMBER, "git checkout -qf other");
    assert!(finished == 0 && left > 8, "{finished} {left}");
}

#[test]
fn an_edit_after_any_kill_is_kept() {
    let script = "for f in _bmad-output/*/?-1-*.md; do echo Mine. >> $f; done";
    let [undone, finished, left] = after_every_kill(&committed(), &RENUMBER, script);
    assert!(undone > 0 && finished > 8 && left == 0, "{undone} {finished} {left}");
}

#[test]
fn what_cannot_be_told_stops_writes_until_the_user_decides() {
    let project = half_done();
    project.write(STORY, "# Something else\n");
    let said = project.refuse(&["sprint", "set", "1.2", "done"]);
    assert!(said.contains(STORY) && said.contains(TRACKER) && !said.contains(EPICS), "{said}");
    project.script("git checkout -q .");
    project.succeed(&["sprint", "set", "1.2", "done"]);
    assert_eq!(files(&project), documents(&project));
}

#[test]
fn a_committed_journal_is_not_replayed_in_a_clone() {
    for is_of_first_release in [false, true] {
        let project = half_done();
        if is_of_first_release {
            let journal = project.read(JOURNAL);
            let (start, end) =
                (journal.find(",\"identity\"").unwrap(), journal.find('\n').unwrap());
            project.write(JOURNAL, [&journal[..start], "}", &journal[end..]].concat());
            let copy = Project::copy_of(&project.root);
            assert!(copy.run(&["check"]).stderr.contains("Rolled back"));
            assert_eq!(files(&copy), files(&sprint(2)));
        }
        project.script("git add -Af; git commit -qm half");
        let clone = Project::new(&[]);
        clone.script(&format!("git clone -q '{}' .", project.root.display()));
        let before = files(&clone);
        let said = clone.run(&["check"]).stderr;
        assert!(said.contains("another checkout") && said.contains(TRACKER), "{said}");
        assert_eq!(files(&clone), before);
    }
}

#[test]
fn the_hook_the_editor_and_reading_tools_tell_and_never_write() {
    let project = half_done();
    let before = files(&project);
    let event = json!({ "hook_event_name": "SessionStart", "session_id": "recovery" });
    let answer = project.script(&format!("echo '{event}' | \"$0\" hook"));
    assert!(
        answer.contains("additionalContext") && answer.contains("interrupted write"),
        "{answer}"
    );
    assert!(project.call_tool("check", json!({})).unwrap().contains("interrupted write"));
    let is_notice = |params: &serde_json::Value| params.to_string().contains("interrupted write");
    Client::start(&project).wait_for("window/showMessage", is_notice);
    assert!(project.run(&["check", "--fix", "--dry-run"]).stderr.contains("interrupted write"));
    assert_eq!(files(&project), before);

    let answer = project.call_tool("sprint_set", json!({ "id": "1.1", "status": "done" }));
    assert!(answer.unwrap().starts_with("Rolled back"));
}

#[test]
fn a_journal_is_found_from_a_folder_above() {
    let (project, above) = (half_done(), Project::new(&[]));
    std::fs::rename(&project.root, above.path("app")).unwrap();
    assert!(above.run(&["check"]).stderr.contains("interrupted write"));
    assert!(above.run(&["check", "app"]).stderr.contains("Rolled back"));
}
