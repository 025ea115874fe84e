use expect_test::expect;
use serde_json::{Value, json};

use super::events::{AGENTS, Agent};
use crate::support::Project;

pub const PRD: &str = "_bmad-output/planning-artifacts/prd.md";
pub const STORY: &str = "_bmad-output/implementation-artifacts/1-1-light-the-lamp.md";
const TRACKER: &str = "_bmad-output/implementation-artifacts/sprint-status.yaml";

/// Its story has one old fault.
pub fn project() -> Project {
    let story = "# Story 1.1: Light the lamp\n\nStatus: in-progress\n\n## Dev Notes\n\n\
        It covers FR1.\nSee [the plan](../planning-artifacts/prd.md).\nSee [the tides](tides.md).\n";
    Project::new(&[
        ("_bmad/bmm/config.yaml", "output_folder: \"{project-root}/_bmad-output\"\n"),
        (PRD, "# PRD\n\n## Requirements\n\n- FR1: The lamp burns.\n- FR2: The horn sounds.\n"),
        (STORY, story),
        (
            TRACKER,
            "development_status:\n  epic-1: in-progress\n  1-1-light-the-lamp: in-progress\n",
        ),
        ("src/lamp.rs", "fn lamp() {}\n"),
        ("src/notes.md", "See nothing.\n"),
    ])
}

#[test]
fn each_agent_hears_of_the_link_it_broke_and_of_nothing_older() {
    for name in AGENTS {
        let project = project();
        let (agent, before) = (Agent::new(name, &project), project.contents());
        assert!(agent.start("startup").contains("0 of 1 stories"), "{name}");
        assert_eq!(agent.prompt(), "");
        expect![[r#"
            Callsheet: this edit caused 1 new fault.
            - _bmad-output/implementation-artifacts/1-1-light-the-lamp.md:8: warning: there is no file `../planning-artifacts/prds.md`; did you mean `../planning-artifacts/prd.md`? [dead-link]
              Fix: Change to `../planning-artifacts/prd.md`"#]].assert_eq(&agent.edit(STORY, "prd.md", "prds.md"));
        assert_eq!(agent.edit(STORY, "prds.md", "prd.md"), "", "{name}");
        assert_eq!(agent.stop(false), "", "{name}");
        assert_eq!(project.contents(), before);
    }
}

#[test]
fn an_edit_is_told_of_what_it_broke_elsewhere() {
    let project = project();
    let agent = Agent::new("claude", &project);
    let heard = agent.edit(PRD, "FR1:", "FR3:");
    assert!(heard.contains(&format!("{STORY}:7")) && heard.contains("FR1"), "{heard}");
}

#[test]
fn an_edit_to_a_method_is_told_of_its_users() {
    let project = Project::new(&[]);
    project.succeed(&["init"]);
    project
        .write(".bmad-core/agents/dev.md", project.read(".bmad-core/agents/dev.md") + "\nOurs.\n");
    std::fs::remove_file(project.path(".bmad-core/tasks/develop-story.md")).unwrap();
    let patch =
        "*** Begin Patch\n*** Delete File: .bmad-core/tasks/develop-story.md\n*** End Patch";
    let heard =
        Agent::new("codex", &project).used("apply_patch", json!({ "command": patch }), Value::Null);
    assert!(heard.contains("develop-story.md") && heard.contains("error"), "{heard}");
}

#[test]
fn a_moved_file_keeps_its_old_faults_and_breaks_links_to_it() {
    let project = project();
    let agent = Agent::new("codex", &project);
    let moved = |from: &str, to: &str| {
        std::fs::rename(project.path(from), project.path(to)).unwrap();
        let patch =
            format!("*** Begin Patch\n*** Update File: {from}\n*** Move to: {to}\n*** End Patch");
        agent.used("apply_patch", json!({ "command": patch }), Value::Null)
    };
    let heard = moved(PRD, &PRD.replace("prd.md", "prd-lamp.md"));
    assert!(heard.contains("1 new fault") && heard.contains("prd.md"), "{heard}");
    assert!(!moved(STORY, &STORY.replace("lamp.md", "lamp-story.md")).contains("tides"));
}

#[test]
fn edits_that_cause_nothing_are_met_with_silence() {
    for name in ["claude", "codex", "copilot"] {
        let project = project();
        project.write(STORY, project.read(STORY).replace('\n', "\r\n"));
        let agent = Agent::new(name, &project);
        assert_eq!(agent.edit(STORY, "It covers", "All in all it covers"), "");
        assert_eq!(agent.edit(STORY, "All in all ", ""), "");
        assert_eq!(agent.edit("src/lamp.rs", "lamp", "horn"), "");
        assert_eq!(agent.edit("src/notes.md", "nothing", "[this](gone.md)"), "");
        assert_eq!(agent.used("Read", json!({ "file_path": STORY }), Value::Null), "");
        assert_eq!(agent.stop(false), "");
    }
}

#[test]
fn drift_is_told_once_before_the_agent_stops() {
    for name in AGENTS {
        let project = project();
        let agent = Agent::new(name, &project);
        agent.prompt();
        // As a shell command would, with no event.
        project.replace(STORY, "in-progress", "review");
        agent.start("compact");
        assert_eq!(agent.stop(true), "", "{name}");
        let heard = agent.stop(false);
        assert!(heard.contains("1 new fault") && heard.contains("[status-drift]"), "{heard}");
        assert_eq!(agent.stop(false), "", "{name}");
    }
}

#[test]
fn what_the_user_broke_between_turns_is_not_the_agents() {
    let project = project();
    let agent = Agent::new("claude", &project);
    agent.start("startup");
    project.replace(STORY, "in-progress", "review");
    agent.prompt();
    assert_eq!(agent.stop(false), "");
}

#[test]
fn a_turn_whose_start_was_not_seen_answers_for_its_edits() {
    let project = project();
    let agent = Agent::new("claude", &project);
    assert_eq!(agent.stop(false), "");
    agent.edit(STORY, "in-progress", "review");
    let heard = agent.stop(false);
    assert!(heard.contains("1 new fault") && heard.contains("[status-drift]"), "{heard}");
}

#[test]
fn a_flood_of_faults_is_cut_short() {
    let project = project();
    // Each in a folder of its own, or they would have one cause.
    let links: String = (0..300).map(|it| format!("[a]({it}/gone-{it}.md)\n")).collect();
    let heard = Agent::new("claude", &project).edit(STORY, "It covers", &links);
    assert!(heard.contains("and 290 more") && heard.len() < 4000, "{heard}");
}

#[test]
fn long_findings_and_a_busy_sprint_fit_every_agents_limit() {
    let project = project();
    let folder = "灯".repeat(70);
    let links = |it| format!("[a]({it}/{folder}/{folder}/{folder}.md)\n").repeat(4);
    let agent = Agent::new("claude", &project);
    let heard = agent.edit(STORY, "It covers", &(0..10).map(links).collect::<String>());
    assert!(heard.contains("more, which `callsheet check`") && heard.len() < 6000, "{heard}");
    let rows: String = (2..=40).map(|it| format!("  1-{it}-trim: in-progress\n")).collect();
    project.write(TRACKER, project.read(TRACKER) + &rows);
    assert!(agent.start("startup").contains("- and 35 more"));
}

#[test]
fn a_flag_from_a_later_release_blocks_nothing() {
    let output = project().run(&["hook", "--agent", "claude", "--later"]);
    assert!(output.status == 0 && output.stderr.contains("--later"), "{output:?}");
}

#[cfg(unix)] // Windows cannot remove a working directory.
#[test]
fn a_folder_that_was_removed_blocks_nothing() {
    let output = Project::output_of(project().shell("mkdir a; cd a; rmdir ../a; \"$0\" hook"));
    assert!(output.status == 0 && output.stderr.contains("working directory"), "{output:?}");
}

#[test]
fn two_configurations_that_run_at_once_speak_once() {
    let project = project();
    let agent = Agent::new("claude", &project);
    let speakers = |event: &(dyn Fn() -> String + Sync)| {
        let heard = std::thread::scope(|scope| {
            [scope.spawn(event), scope.spawn(event)].map(|it| it.join().unwrap())
        });
        heard.iter().filter(|it| !it.is_empty()).count()
    };
    assert_eq!(speakers(&|| agent.start("startup")), 1);
    let edit = json!({ "file_path": STORY, "old_string": "prd.md", "new_string": "prds.md" });
    // The same mistake a second time is another event.
    for _ in 0..2 {
        project.write(STORY, project.read(STORY).replace("prd.md", "prds.md"));
        assert_eq!(speakers(&|| agent.used("Edit", edit.clone(), Value::Null)), 1);
    }
    assert_eq!(speakers(&|| agent.stop(false)), 1);
}

#[test]
fn agents_that_run_claude_codes_hooks_are_answered_in_their_own_words() {
    let project = project();
    for (event, field) in [
        (json!({ "hook_event_name": "sessionStart", "cursor_version": "2" }), "additional_context"),
        (json!({ "hook_event_name": "SessionStart", "timestamp": "noon" }), "additionalContext"),
    ] {
        let [answer, _] = Agent::new("claude", &project).send_bytes(event.to_string().as_bytes());
        let answer: Value = serde_json::from_str(&answer).unwrap();
        assert!(answer[field].as_str().unwrap().contains("0 of 1 stories"));
    }
}

#[test]
fn old_notes_are_removed_and_nothing_else() {
    let project = project();
    let agent = Agent::new("claude", &project);
    let files = [("callsheet-turn-1-a.json", 5), ("callsheet-turn-2-b.json", 1), ("c.json", 5)];
    for (name, days) in files {
        let time = std::time::SystemTime::now() - std::time::Duration::from_hours(24 * days);
        std::fs::File::create(agent.temporary.path().join(name))
            .unwrap()
            .set_modified(time)
            .unwrap();
    }
    agent.prompt();
    assert_eq!(
        files.map(|(name, _)| agent.temporary.path().join(name).exists()),
        [false, true, true]
    );
}

#[test]
fn a_bad_event_blocks_nothing() {
    let project = project();
    let odd =
        r#"{"hook_event_name":"PostToolUse","cwd":7,"tool_input":{"file_path":"/","content":""}}"#;
    for event in ["[]", "null", "{}", r#"{"hook_event_name":"Later"}"#, odd] {
        assert_eq!(Agent::new("claude", &project).send_bytes(event.as_bytes()), ["", ""]);
    }
    for (name, event, cause) in [
        ("claude", &b""[..], "not JSON"),
        ("claude", b"\xff", "cannot read the event"),
        ("cloud", b"{}", "no agent `cloud`"),
    ] {
        let [answer, errors] = Agent::new(name, &project).send_bytes(event);
        assert!(answer.is_empty() && errors.contains(cause), "{errors}");
    }
}
