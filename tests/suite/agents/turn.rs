//! What an agent answers for at its stop, wherever it went and whatever else happened.
#![cfg(unix)] // Needs git and `sh`, which Wine lacks.

use serde_json::json;

use super::events::Agent;
use super::hook::{PRD, STORY, project};
use crate::support::Project;

/// Adds a dead link to `NAME.md`, as a shell command or the user would: with no event.
fn break_link(project: &Project, path: &str, name: &str) {
    project.write(path, project.read(path) + &format!("\n[See]({name}/{name}.md)\n"));
}

#[track_caller]
fn assert_held_only_for(agent: &Agent, name: &str) {
    let heard = agent.stop(false);
    assert!(heard.contains("1 new fault") && heard.contains(&format!("{name}.md")), "{heard}");
    assert_eq!(agent.stop(false), "");
}

fn committed() -> Project {
    let project = project();
    project.script("git init -qb main; commit");
    project
}

fn monorepo() -> Project {
    let project = project();
    project.script("mkdir -p apps/a; mv _bmad* apps/a");
    project
}

#[test]
fn an_old_fault_is_not_new_for_having_moved() {
    for moving in [
        format!("mv {PRD} ${{P}}/prd-v2.md"),
        format!("\"$0\" shard {PRD}"),
        format!("\"$0\" shard {PRD}; rm {PRD}"),
    ] {
        let project = project();
        project.write(PRD, "# PRD\n\nFor the\nkeepers\nof the\nnorth\ntower\nalone.\n\n## Goals\n\nSee [the survey](gone.md).\n\n## Scope\n\nAll.\n");
        project.script("git init -qb main; commit");
        let agent = Agent::new("claude", &project);
        agent.prompt();
        project.script(&format!("P=$(dirname {PRD}); {moving}"));
        assert!(!project.succeed(&["check", "--since", "HEAD"]).contains("gone.md"));
        project.write(STORY, project.read(STORY) + "\n[The same](gone.md)\n");
        let heard = agent.stop(false);
        assert_eq!(heard.matches("`gone.md`").count(), 1, "{heard}");
        assert!(!heard.contains("../gone.md"), "{heard}");
    }
}

#[test]
fn only_the_users_prompt_starts_a_turn() {
    for fields in [json!({ "source": "system" }), json!({ "agent_id": "b2" })] {
        let project = project();
        let mut agent = Agent::new("claude", &project);
        agent.prompt();
        break_link(&project, STORY, "own");
        agent.fields = fields;
        agent.prompt();
        agent.fields = json!({});
        assert_held_only_for(&agent, "own");
    }
}

#[test]
fn the_turn_follows_the_agent_into_a_worktree() {
    for then in ["true", "commit"] {
        let (project, tree) = (committed(), ".claude/worktrees/x");
        let mut agent = Agent::new("claude", &project);
        agent.prompt();
        project.script(&format!("git worktree add -q {tree}"));
        break_link(&project, &format!("{tree}/{STORY}"), "own");
        project.script(&format!("cd {tree}; {then}"));
        agent.fields = json!({ "cwd": project.path(tree) });
        assert_held_only_for(&agent, "own");
    }
}

#[test]
fn what_the_user_left_in_an_old_worktree_is_not_the_agents() {
    let project = committed();
    project.script("git worktree add -q x");
    break_link(&project, &format!("x/{PRD}"), "users");
    let mut agent = Agent::new("claude", &project);
    agent.prompt();
    break_link(&project, &format!("x/{STORY}"), "own");
    agent.fields = json!({ "cwd": project.path("x") });
    assert_held_only_for(&agent, "own");
}

#[test]
fn the_parent_hears_of_what_a_subagent_left_in_its_worktree() {
    for uses_shell in [false, true] {
        let (project, story) = (committed(), format!("x/{STORY}"));
        let mut agent = Agent::new("claude", &project);
        agent.prompt();
        project.script("git worktree add -q x");
        agent.fields = json!({ "cwd": project.path("x"), "agent_id": "b2" });
        if uses_shell {
            break_link(&project, &story, "own");
            agent.fields["hook_event_name"] = "SubagentStop".into();
            assert_eq!(agent.stop(false), "");
        } else {
            assert!(agent.edit(&story, "prd.md", "own.md").contains("1 new fault"));
        }
        agent.fields = json!({});
        assert_held_only_for(&agent, "own");
    }
}

#[test]
fn a_turn_at_the_top_of_a_monorepo_watches_its_projects() {
    let (project, story) = (monorepo(), format!("apps/a/{STORY}"));
    let mut agent = Agent::new("claude", &project);
    agent.prompt();
    break_link(&project, &story, "own");
    assert_held_only_for(&agent, "own");

    agent.prompt();
    agent.edit(&story, "prd.md", "edited.md");
    agent.fields = json!({ "cwd": project.path("apps/a") });
    assert_held_only_for(&agent, "edited");

    agent.fields = json!({});
    break_link(&project, &story, "users");
    agent.prompt();
    assert_eq!(agent.stop(false), "");
}

#[test]
fn a_prompt_outside_any_project_forgets_the_last_turn() {
    let (project, story) = (monorepo(), format!("apps/a/{STORY}"));
    let mut agent = Agent::new("claude", &project);
    agent.fields = json!({ "cwd": project.path("src") });
    agent.prompt();
    assert_eq!(agent.edit(&story, "It covers", "This covers"), "");
    break_link(&project, &story, "users");
    agent.prompt();
    assert_eq!(agent.stop(false), "");
}

#[test]
fn the_faults_of_another_branch_are_not_the_agents_but_its_commits_are() {
    for arrive in ["git checkout -q other", "git merge -q --no-ff other", "git rebase -q other"] {
        let project = committed();
        project.script("git checkout -qb other");
        break_link(&project, PRD, "theirs");
        project.script("commit; git checkout -q main");
        let agent = Agent::new("cursor", &project);
        agent.prompt();
        project.script(arrive);
        assert_eq!(agent.edit(PRD, "burns", "shines"), "", "{arrive}");
        assert_eq!(agent.stop(false), "", "{arrive}");
        break_link(&project, STORY, "own");
        project.script("commit; git checkout -qb mine");
        assert_held_only_for(&agent, "own");
    }
}

#[test]
fn a_later_turn_is_held_against_what_the_turns_before_it_left() {
    let project = committed();
    let agent = Agent::new("claude", &project);
    project.write(PRD, project.read(PRD) + "\n[Notes](../../src/notes.md)\n");
    for change in ["touch src/wick.rs", "echo Notes >src/notes.md", "true"] {
        agent.prompt();
        project.script(change);
        assert_eq!(agent.stop(false), "", "{change}");
    }
    // The link was dead at the first prompt, and has worked since.
    agent.prompt();
    project.script("rm src/notes.md");
    assert_held_only_for(&agent, "notes");
}
