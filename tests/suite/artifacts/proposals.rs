//! Correct Course: the HALT gates, and "Apply this change".

use super::*;
use crate::support::Client;

fn hints(project: &Project) -> Vec<String> {
    project
        .check(&["--min-severity", "hint"])
        .into_iter()
        .filter(|it| it.path.contains("proposal"))
        .map(|it| it.message)
        .collect()
}

#[test]
fn a_fresh_proposal_names_every_gate_until_it_is_filled_in() {
    let project = project(TRACKED);
    std::fs::remove_file(project.path(PROPOSAL)).unwrap();
    project.succeed(&["create-doc", "sprint-change-proposal", "-o", PROPOSAL]);
    let expected = [
        "trigger",
        "evidence",
        "impact",
        "Story, Section, OLD, NEW, Rationale",
        "handoff",
        "approval",
    ];
    let found = hints(&project);
    assert!(
        found.len() == expected.len()
            && found.iter().zip(expected).all(|(it, word)| it.contains(word)),
        "{found:#?}"
    );

    let text = project
        .read(PROPOSAL)
        .replace("{{story_id}}", "2.1")
        .replace("{{approval}}", "Approved by the owner");
    project.write(PROPOSAL, text.replace("{{", "").replace("}}", ""));
    assert_eq!(hints(&project), [""; 0]);
    project.replace(PROPOSAL, "Approved by", "Not approved by");
    assert_findings(
        &project,
        &["sprint-change-proposal-2026-03-01.md: hint unmet-halt @ Approval"],
    );
}

#[test]
fn a_free_proposal_is_told_what_it_lacks() {
    for (old, new, lack) in [
        ("### Evidence", "### Background", "no evidence"),
        ("Approved", "Pending approval", "no explicit approval"),
        ("Epic 2 stays as it is.", "TBD", "impact analysis"),
        ("The developer makes the change.", "", "handoff"),
        ("**Rationale:** Old entries were out of sight.", "", "its Rationale"),
        ("**Section:** Acceptance Criteria", "", "its Section"),
        ("**NEW:**", "", "its NEW"),
    ] {
        let project = project(TRACKED);
        project.replace(PROPOSAL, old, new);
        let found = hints(&project);
        assert!(found.len() == 1 && found[0].contains(lack), "{lack}: {found:#?}");
    }
    let alone = Project::new(&[(PROPOSAL, &project(TRACKED).read(PROPOSAL))]);
    assert!(hints(&alone).concat().contains("no PRD or epics"));
}

#[test]
fn a_change_is_applied_however_it_is_laid_out() {
    let layouts = [
        "Story: 2.1\nSection: Acceptance Criteria\n\nOLD:\n2. Results are sorted by date.\n\nNEW:\n2. A.\n3. B.\n\nRationale: x\n",
        "```\nStory: [2-1-search] Search\nSection: acceptance criteria\n\nOLD:\n2. Results are sorted by date.\n\nNEW:\n2. A.\n3. B.\n```\n",
        "### Amend Story 2.1\n\n**Section:** Acceptance Criteria #2\n\n**OLD**\n\n> 2. Results are sorted by date.\n\n**NEW (final):**\n\n> 2. A.\n> 3. B.\n\n---\n",
        "## Edit\n\n- **File:** `2-1-search.md`\n- **OLD:** `2. Results are sorted by date.`\n- **NEW:**\n  ```\n  2. A.\n  3. B.\n  ```\n",
    ];
    for (layout, ending) in layouts.into_iter().zip(["\n", "\r\n", "\r\n", "\n"]) {
        let project = with_line_ends(TRACKED, ending);
        project.write(PROPOSAL, format!("# Proposal\n\n{layout}").replace('\n', ending));
        let expected = project
            .read(STORY)
            .replace("2. Results are sorted by date.", &format!("2. A.{ending}3. B."));
        Client::start(&project).run_action(PROPOSAL, "§OLD", "Apply this change");
        assert_eq!(project.read(STORY), expected, "{layout}");
    }
}

#[test]
fn the_epics_get_the_same_change() {
    let project = project(TRACKED);
    Client::start(&project).run_action(PROPOSAL, "§OLD", "to the epics");
    assert!(project.read(EPICS).contains(
        "types.\n2. Results are sorted by relevance.\n3. Ties are sorted by date.\n\n### Story 2.2"
    ));
}

#[test]
fn a_change_that_cannot_be_applied_says_why() {
    for (story, section, old, new, reason) in [
        ("2.1", "Acceptance Criteria", "Results", "Hits", "OLD occurs 2 times"),
        ("2.1", "Dev Notes", "sorted by date", "x", "OLD does not occur in `Dev Notes`"),
        ("2.1", "Risks", "sorted by date", "x", "has no section `Risks`"),
        ("2.9", "Story", "a", "b", "there is no story 2.9"),
        ("2.1", "Acceptance Criteria", "are sorted", "are sorted by date", "already applied"),
        ("2.1", "Acceptance Criteria", "by date", "{{new_text}}", "no NEW text"),
    ] {
        let project = project(TRACKED);
        project.write(
            PROPOSAL,
            format!("Story: {story}\nSection: {section}\nOLD: {old}\nNEW: {new}\n"),
        );
        let mut client = Client::start(&project);
        let actions = client.code_actions(PROPOSAL, "§OLD");
        let action = actions.iter().find(|it| it["title"] == "Apply this change").unwrap();
        let refusal =
            client.try_request("workspace/executeCommand", action["command"].clone()).unwrap_err();
        assert!(refusal.contains(reason), "{refusal}");
    }
}

#[test]
fn a_change_to_a_done_story_says_so_before_it_is_applied() {
    let project = project(TRACKED);
    let warnings = || {
        let actions = Client::start(&project).code_actions(PROPOSAL, "§OLD");
        let titles = actions.iter().filter_map(|it| it["title"].as_str());
        titles.filter(|title| title.ends_with("though story 2.1 is done")).count()
    };
    assert_eq!(warnings(), 0);
    project.succeed(&["sprint", "set", "2.1", "done"]);
    assert_eq!(warnings(), 2);
}
