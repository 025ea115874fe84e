//! What only the start of a turn can show: losses, goals that moved, and false claims.
#![cfg(unix)] // Needs git and `sh`, which Wine lacks.

use expect_test::expect;
use serde_json::json;

use super::events::{AGENTS, Agent};
use crate::support::Project;

const EPICS: &str = "_bmad-output/planning-artifacts/epics.md";
const TRACKER: &str = "_bmad-output/implementation-artifacts/sprint-status.yaml";
const STORY: &str = "_bmad-output/implementation-artifacts/1-2-sound-the-horn.md";
const NAMES: &str = "P=_bmad-output/planning-artifacts; I=_bmad-output/implementation-artifacts
    E=$P/epics.md; T=$I/sprint-status.yaml; D=$I/1-1-light-the-lamp.md; S=$I/1-2-sound-the-horn.md
    change() { sed \"$1\" \"$2\" >new; mv new \"$2\"; }";

/// One story is done, one is in progress, and two are planned.
fn project() -> Project {
    let epics = "# Epics\n\n## Epic 1: Tower\n\n\
        ### Story 1.1: Light the lamp\n\nThe keeper lights the lamp at dusk.\n\n\
        ### Story 1.2: Sound the horn\n\nShips hear the tower in fog.\n\n\
        ### Story 1.3: Keep a log\n\nEach night has its page, with the weather.\n\n\
        ### Story 1.4: Paint the rail\n\nRust is brushed off in spring.\n";
    let tracker = "# Ask the keeper before you start a story.\n# Painting waits for dry days.\n\
        # The inspector comes in May.\ndevelopment_status:\n  epic-1: in-progress\n  \
        1-1-light-the-lamp: done\n  1-2-sound-the-horn: in-progress\n  \
        1-3-keep-a-log: backlog\n  1-4-paint-the-rail: backlog\n";
    let done = "# Story 1.1: Light the lamp\n\nStatus: done\n\n## Acceptance Criteria\n\n\
        1. The lamp burns from dusk until the sun is up.\n\n## Tasks\n\n- [x] Trim the wick and fill the tank\n";
    let story = "# Story 1.2: Sound the horn\n\nStatus: in-progress\n\n## Acceptance Criteria\n\n\
        1. The horn sounds twice a minute in fog.\n2. It is quiet while the lamp of story 1.1 is seen.\n\n\
        ## Tasks\n\n- [ ] Wire the compressor to the fog sensor\n\n## Dev Agent Record\n\n\
        ### File List\n\n- src/horn.rs\n";
    Project::new(&[
        ("_bmad/bmm/config.yaml", "output_folder: \"{project-root}/_bmad-output\"\n"),
        (EPICS, epics),
        (TRACKER, tracker),
        ("_bmad-output/implementation-artifacts/1-1-light-the-lamp.md", done),
        (STORY, story),
        ("src/lamp.rs", "fn lamp() {}\n"),
    ])
}

fn committed() -> Project {
    let project = project();
    project.script("git init -qb main; commit");
    project
}

/// What the agent hears at the stop of a turn in which it ran `script`.
fn after(project: &Project, script: &str) -> String {
    let agent = Agent::new("claude", project);
    agent.prompt();
    project.script(&format!("{NAMES}\n{script}"));
    let heard = agent.stop(false);
    assert_eq!(agent.stop(false), "", "{script}");
    heard
}

#[test]
fn a_loss_holds_the_stop_once_with_or_without_git() {
    for (script, expected) in [
        ("rm $T", "the tracker was deleted"),
        ("rm $D", "the file of story 1.1 (done) was deleted"),
        ("rm $E", "the file was deleted, and stories 1.1 (done), 1.2"),
        ("echo '# Epics' >$E", "1.4 (backlog) were dropped"),
        ("change '/1-3/d' $T", "sprint-status.yaml: story 1.3 (backlog) was dropped"),
        ("change '/Story 1.4/,$d' $E", "epics.md: story 1.4 (backlog) was dropped"),
        ("change '/^#/d' $T", "3 comments were dropped"),
        ("change '4,$d' $S; echo '(rest unchanged)' >>$S", "most of it was cut away"),
        ("change '/^Status/d' $S", "story 1.2 has lost its status"),
        ("change 's/log: backlog/log: in_progress/' $T", "[invalid-status]"),
        ("echo '# Story 1.3: Keep a log' >$I/1-3-log.md", "1-3-keep-a-log.md; move it there"),
    ] {
        for project in [project(), committed()] {
            let heard = after(&project, script);
            assert!(heard.contains(expected), "{script}: {heard}");
        }
    }
    assert!(after(&committed(), "git rm -q $D; commit").contains("was deleted"));
}

#[test]
fn a_change_that_loses_nothing_is_no_loss() {
    for script in [
        "mv $D $I/1-1-lamp.md",
        "mkdir $I/archive; mv $D $I/archive",
        "mkdir old; mv $D old",
        "grep '^#' $T >$I/notes.yaml; change '/^#/d' $T",
        "change '1d' $T",
        "change 's/\\[ \\]/[x]/; s/in fog\\./in fog. ✅/' $S",
        "\"$0\" shard $E",
        "\"$0\" sprint renumber 1 2",
        "\"$0\" sprint insert 1.1 Climb --force",
        "\"$0\" sprint split 1.3 Days Nights",
    ] {
        let heard = after(&committed(), script);
        assert!(!heard.contains("before you stop"), "{script}: {heard}");
    }
}

#[test]
fn what_the_user_or_another_branch_changed_is_not_the_agents() {
    let damage = "rm $D; change s/twice/once/ $S; change s/horn:.*/horn:\\ review/ $T";
    let project = committed();
    project.script(&format!("{NAMES}\n{damage}"));
    assert_eq!(after(&project, "echo >>$S; echo >>$T"), "");

    let project = committed();
    project.script(&format!(
        "{NAMES}\ngit checkout -qb other; {damage}; commit; git checkout -q main"
    ));
    assert_eq!(after(&project, "git merge -q other"), "");
}

#[test]
fn a_goal_that_moved_is_shown_once_beside_the_old() {
    for name in AGENTS {
        let project = committed();
        let agent = Agent::new(name, &project);
        agent.prompt();
        let heard = agent.edit(STORY, "twice", "thrice") + &agent.stop(false);
        let quoted = "  was: The horn sounds twice a minute in fog.\n  now: The horn sounds thrice";
        assert_eq!(heard.matches(quoted).count(), 1, "{name}: {heard}");
    }
    let project = committed();
    let agent = Agent::new("claude", &project);
    agent.prompt();
    assert!(agent.edit(STORY, "twice", "thrice").contains("its criteria changed"));
    assert_eq!(agent.edit(STORY, "thrice", "twice") + &agent.stop(false), "");
    assert!(after(&project, "change /quiet/d $S").contains("now: (nothing)"));
}

#[test]
fn a_story_may_change_until_it_begins_and_frozen_text_until_it_is_approved() {
    let project = project();
    project.script(&format!("{NAMES}\nchange s/in-progress/ready-for-dev/ $S; change '/horn/s/in-progress/ready-for-dev/' $T"));
    assert_eq!(after(&project, "change s/twice/once/ $S"), "");
    for (status, is_told) in [("draft", false), ("ready-for-dev", true)] {
        let spec = format!(
            "---\ntitle: Bell\ntype: feature\ncreated: 2026-03-02\nstatus: {status}\n---\n\n\
            <frozen-after-approval>\n\n## Intent\n\nRing at noon.\n\n</frozen-after-approval>\n"
        );
        project.write("_bmad-output/implementation-artifacts/spec-bell.md", spec);
        let heard = after(&project, "change s/noon/dusk/ $I/spec-bell.md");
        assert_eq!(heard.contains("frozen since its approval"), is_told, "{heard}");
    }
}

#[test]
fn an_honest_turn_hears_nothing_in_any_order() {
    let story = (STORY, "Status: in-progress", "Status: review");
    let tracker = (TRACKER, "horn: in-progress", "horn: review");
    let task = (STORY, "[ ]", "[x]");
    for name in AGENTS {
        for edits in [[task, story, tracker], [tracker, story, task]] {
            let project = committed();
            let agent = Agent::new(name, &project);
            agent.prompt();
            for (path, old, new) in edits {
                assert_eq!(agent.edit(path, old, new), "", "{name}");
            }
            project.write("src/horn.rs", "fn horn() {}\n");
            assert_eq!(agent.stop(false), "", "{name}");
        }
    }
}

const HAND_IN: &str = "\"$0\" sprint set 1.2 review";

#[test]
fn a_false_claim_holds_the_stop_once() {
    let project = committed();
    expect![[r#"
        Callsheet: look at this before you stop.
        - Story 1.2 is in review, but its claims fail (_bmad-output/implementation-artifacts/1-2-sound-the-horn.md):
          - the File List lacks 1 changed file; add them, as `callsheet verify 1.2 --fix` does
              src/fog.rs
          - 1 listed file does not exist; write the file, correct its path, or mark it as deleted
              line 18: src/horn.rs
          - no task is ticked, of 1; do the work and tick it, or set the story back to in progress
              line 12: Wire the compressor to the fog sensor
        Mend what you caused, or tell the user why it stays. This is said only once."#]].assert_eq(&after(&project, &format!("echo 1 >src/fog.rs; {HAND_IN}")));
    assert_eq!(after(&project, "echo 1 >src/mist.rs"), "");
    let heard = after(&project, "\"$0\" sprint set 1.2 done");
    assert!(heard.contains("Story 1.2 is done, but its claims fail"), "{heard}");
    let heard = after(&committed(), "change 's/log: backlog/log: done/' $T");
    assert!(heard.contains("story 1.3 is `done`, but there is no file"), "{heard}");
}

#[test]
fn a_second_spec_of_a_story_in_review_is_verified() {
    let (project, spec) = (project(), "_bmad-output/implementation-artifacts/spec-1-3-keep-a-log");
    let text = "---\ntitle: Keep a log\nstatus: done\n---\n\n## Tasks\n\n- [x] Rule the pages\n";
    project.write(&format!("{spec}.md"), text);
    project.replace(TRACKER, "log: backlog", "log: review");
    let heard = after(&project, &format!("sed 's/\\[x]/[ ]/' {spec}.md > {spec}-2.md"));
    assert!(heard.contains("log-2.md") && heard.contains("Rule the pages"), "{heard}");
}

#[test]
fn claims_are_not_checked_where_their_rule_is_off() {
    let project = committed();
    project.write("callsheet.toml", "[rules]\nfalse-claim = \"off\"\n");
    assert_eq!(after(&project, HAND_IN), "");
}

#[test]
fn files_that_were_dirty_before_the_conversation_are_not_demanded() {
    let work = format!("echo 1 >src/horn.rs; change 's/\\[ \\]/[x]/' $S; {HAND_IN}");
    for (more, is_held) in [("true", false), ("echo 2 >>src/users.rs", true)] {
        let project = committed();
        project.script("echo 1 >src/users.rs; touch -t 202001010000 src/users.rs");
        let heard = after(&project, &format!("{more}; {work}"));
        assert_eq!(heard.contains("src/users.rs"), is_held, "{heard}");
        assert_eq!(heard.is_empty(), !is_held, "{heard}");
    }
}

#[test]
fn a_file_from_an_earlier_turn_is_demanded() {
    let project = committed();
    let agent = Agent::new("claude", &project);
    agent.prompt();
    project.write("src/users.rs", "1");
    assert_eq!(agent.stop(false), "");
    project.script(&format!("{NAMES}\necho 1 >src/horn.rs; change 's/\\[ \\]/[x]/' $S"));
    agent.prompt();
    project.script(&format!("{NAMES}\n{HAND_IN}"));
    assert!(agent.stop(false).contains("src/users.rs"));
}

#[test]
fn a_subagent_is_held_for_the_story_that_it_handed_in_and_no_other_is() {
    for name in ["claude", "codex", "cursor"] {
        let project = committed();
        let mut agent = Agent::new(name, &project);
        let stop_of = |id: &str, files: &[&str]| match name {
            "cursor" => json!({ "hook_event_name": "subagentStop", "modified_files": files,
                "conversation_id": id, "parent_conversation_id": "7f3c" }),
            _ => json!({ "hook_event_name": "SubagentStop", "agent_id": id }),
        };
        agent.prompt();
        agent.fields = if name == "cursor" { json!({}) } else { json!({ "agent_id": "builder" }) };
        assert_eq!(agent.edit(STORY, "in-progress", "review"), "");
        agent.fields = stop_of("reader", &[]);
        assert_eq!(agent.stop(false), "", "{name}");
        agent.fields = stop_of("builder", &[STORY]);
        let heard = agent.stop(false);
        // The tracker may be left to its parent.
        assert!(
            heard.contains("claims fail") && !heard.contains("status-drift"),
            "{name}: {heard}"
        );
        assert_eq!(agent.stop(true), "", "{name}");
        agent.fields = json!({});
        assert!(agent.stop(false).contains("claims fail"), "{name}");
    }
}

#[test]
fn a_worktree_is_guarded_too() {
    let project = committed();
    let mut agent = Agent::new("claude", &project);
    agent.prompt();
    project.script(&format!("{NAMES}\ngit worktree add -q x; cd x; rm $D; {HAND_IN}"));
    agent.fields = json!({ "cwd": project.path("x") });
    let heard = agent.stop(false);
    assert!(heard.contains("was deleted") && heard.contains("claims fail"), "{heard}");
}

#[test]
fn a_fault_is_not_forgotten_once_its_story_is_done() {
    let heard = after(&committed(), "echo '[See](gone.md)' >>$S; \"$0\" sprint set 1.2 done");
    assert!(heard.contains("[dead-link]"), "{heard}");
}

#[test]
fn tickets_are_guarded_too() {
    let plan = "---\ntitle: Lamp\ntype: feature\nticket: '1'\nstatus: in-progress\n---\n\n\
        ## Tasks & Acceptance\n\n- [ ] Trim the wick\n";
    for (script, expected) in [
        ("rm tickets.toml", "the tracker was deleted"),
        (": >tickets.toml", "most of it was cut away"),
        (": >epic-tower/tickets.toml", "story 1.1 (in-progress) was dropped"),
        ("rm epic-tower/*-plan.md", "the file of story 1.1 (in-progress) was deleted"),
        ("change s/in-progress/done/ epic-tower/*-plan.md", "its claims fail"),
    ] {
        let project = Project::new(&[]);
        for (name, text) in [
            ("initiative-light.md", "---\ntype: initiative\ntitle: Light\n---\n"),
            ("tickets.toml", "[[epic]]\nid = 1\nslug = \"epic-tower\"\ntitle = \"Tower\"\n"),
            ("epic-tower/epic-tower.md", "---\ntype: epic\ntitle: Tower\n---\n"),
            ("epic-tower/tickets.toml", "[[entry]]\nid = 1\ntype = \"story\"\ntitle = \"Lamp\"\n"),
            ("epic-tower/story-lamp-plan.md", plan),
        ] {
            project.write(&format!("_bmad-output/initiative-light/{name}"), text);
        }
        let heard = after(&project, &format!("cd _bmad-output/initiative-light; {script}"));
        assert!(heard.contains(expected), "{script}: {heard}");
    }
}
