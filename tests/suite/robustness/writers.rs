//! Several processes that write at once.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;
use std::thread;

use serde_json::json;

use crate::support::Project;

pub const EPICS: &str = "_bmad-output/planning-artifacts/epics.md";
pub const TRACKER: &str = "_bmad-output/implementation-artifacts/sprint-status.yaml";

/// One epic whose stories each have a heading, a key and a file.
pub fn sprint(stories: usize) -> Project {
    sprint_of((1..=stories).map(|story| (story, story)))
}

/// Each story is given by its number and the number in its title.
fn sprint_of(stories: impl Iterator<Item = (usize, usize)>) -> Project {
    let project = Project::new(&[]);
    let mut epics = "# Epics\n\n## Epic 1: Lamps\n".to_owned();
    let mut tracker = "development_status:\n  epic-1: in-progress\n".to_owned();
    for (number, title) in stories {
        let (heading, key) =
            (format!("Story 1.{number}: Lamp t{title}"), format!("1-{number}-lamp-t{title}"));
        epics += &format!("\n### {heading}\n");
        tracker += &format!("  {key}: review\n");
        let path = format!("_bmad-output/implementation-artifacts/{key}.md");
        project.write(&path, format!("# {heading}\n\nStatus: review\n"));
    }
    project.write(EPICS, epics);
    project.write(TRACKER, tracker);
    project
}

#[test]
fn eight_writers_make_200_changes_and_none_is_lost() {
    let project = &sprint(8);
    thread::scope(|scope| {
        for writer in 1..=8 {
            scope.spawn(move || {
                for round in 0..25 {
                    let [from, to] = [round, round + 1].map(|it| format!("1.{}", writer + 10 * it));
                    project.succeed(&["sprint", "renumber", &from, &to]);
                }
            });
        }
    });
    assert_eq!(project.contents(), sprint_of((1..=8).map(|it| (it + 250, it))).contents());
}

#[test]
fn syncs_that_race_to_create_the_tracker_all_succeed() {
    let project = sprint(3);
    std::fs::remove_file(project.path(TRACKER)).unwrap();
    let said = thread::scope(|scope| {
        [(); 4]
            .map(|()| scope.spawn(|| project.succeed(&["sprint", "sync"])))
            .map(|it| it.join().unwrap())
    });
    assert_eq!(said.iter().filter(|it| it.starts_with("Wrote")).count(), 1, "{said:?}");
}

#[test]
fn two_mcp_servers_keep_every_memlog_entry() {
    let project = &Project::new(&[
        ("_bmad/config.toml", "[core]\noutput_folder = '{project-root}/out'\n"),
        (".claude/skills/bmad-party-mode/SKILL.md", "---\nname: bmad-party-mode\n---\n"),
        (".claude/skills/bmad-party-mode/customize.toml", "[workflow]\nparty_memory = true\n"),
    ]);
    let append_twenty = || {
        let mut command = project.command(&["mcp"]);
        let mut server = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let mut input = server.stdin.take().unwrap();
        let mut answers = BufReader::new(server.stdout.take().unwrap()).lines();
        let mut ask = |id: u32, method: &str, params| {
            let request = json!({ "jsonrpc": "2.0", "id": id, "method": method, "params": params });
            writeln!(input, "{request}").unwrap();
            answers.next().unwrap().unwrap()
        };
        let client = json!({ "name": "test", "version": "1" });
        ask(
            0,
            "initialize",
            json!({ "protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client }),
        );
        for id in 1..=20 {
            let call = json!({ "name": "append_memlog", "arguments": { "text": "an entry" } });
            let answer = ask(id, "tools/call", call);
            assert!(answer.contains("Appended to"), "{answer}");
        }
        drop(input);
        server.wait().unwrap();
    };
    thread::scope(|scope| _ = [scope.spawn(append_twenty), scope.spawn(append_twenty)]);
    let log = project.read("out/party-mode/memories/installed/.memlog.md");
    assert_eq!(log.matches("- an entry").count(), 40);
}

#[cfg(unix)] // Windows has no modes.
#[test]
fn shards_are_as_private_as_their_document() {
    use std::os::unix::fs::PermissionsExt;
    let project = Project::new(&[("doc.md", "## A\n")]);
    std::fs::set_permissions(project.path("doc.md"), PermissionsExt::from_mode(0o600)).unwrap();
    project.succeed(&["shard", "doc.md"]);
    assert_eq!(project.path("doc/a.md").metadata().unwrap().permissions().mode() & 0o777, 0o600);
}

#[cfg(unix)] // Windows has no modes.
#[test]
fn a_rewritten_file_keeps_its_owner_and_mode() {
    use std::os::unix::fs::{MetadataExt, PermissionsExt, chown};
    let project = sprint(1);
    let path = project.path(TRACKER);
    std::fs::set_permissions(&path, PermissionsExt::from_mode(0o640)).unwrap();
    // Only root can give it away.
    _ = chown(&path, Some(1234), Some(1234));
    let access = || path.metadata().map(|it| (it.uid(), it.gid(), it.mode())).unwrap();
    let before = access();
    project.succeed(&["sprint", "renumber", "1.1", "1.2"]);
    assert_eq!(access(), before);
}
