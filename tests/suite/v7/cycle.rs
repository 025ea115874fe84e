//! The story cycle on tickets, from the command line, the editor and an agent's hook.

use serde_json::{Value, json};

use super::sprint::{lists, status};
use super::{FARES, FARES_ENVELOPE, Ferry, LEAF, PLAN, ROUTES};
use crate::agents::events::Agent;
use crate::support::Client;

impl Ferry {
    /// A sprint command, which must leave no fault.
    #[track_caller]
    fn sprint(&self, arguments: &[&str]) -> String {
        let message = self.project.succeed(&[&["sprint"], arguments].concat());
        assert!(self.project.faults().is_empty(), "{arguments:?}: {:?}", self.project.faults());
        message
    }

    fn refusal(&self, arguments: &[&str]) -> String {
        self.project.refuse(&[&["sprint"], arguments].concat())
    }
}

#[track_caller]
fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "no {part:?} in:\n{text}");
}

#[test]
fn a_ticket_goes_from_next_to_done() {
    for nested in [false, true] {
        let ferry = Ferry::new(nested);
        ferry.replace(
            FARES,
            "[\"1.10\"]",
            "[\"1.10\"]\nverify = \"Pay once.\"\nnotes = [\"Cash too\"]",
        );
        assert_has(&ferry.sprint(&["start"]), "for ticket 2.1");
        let expected = format!(
            "---\nid: 1\ntype: story\ntitle: \"Single fares\"\nparent: epic-fares\ncovers: [\"R1\"]\n\
             after: [\"1.10\"]\nhitl: false\n---\n\n# Single fares\n\n## Description\n\n\
             ## Acceptance Criteria\n\nVerify: Pay once.\n\n\
             ## References\n\n- parent — {}\n\n## Notes\n\n- Cash too\n",
            ferry.path(FARES_ENVELOPE)
        );
        assert_eq!(ferry.read("epic-fares/story-single-fares.md"), expected);
        assert_has(&ferry.refusal(&["start", "2.1"]), "has a file already");
        assert_has(&ferry.sprint(&["set", "2.2", "in progress", "--dry-run"]), "create ");

        for (typed, written) in
            [("in progress", "in-progress"), ("review", "in-review"), ("Done", "done")]
        {
            ferry.sprint(&["set", "single", typed]);
            let plan = format!("---\ntitle: Single fares\nticket: 1\nstatus: {written}\n---\n");
            assert_eq!(ferry.read("epic-fares/story-single-fares-plan.md"), plan);
        }
        assert_eq!(status(&ferry.project)["next"]["id"], "2.2");
    }
}

#[test]
fn a_started_ticket_keeps_its_open_question() {
    let ferry = Ferry::new(true);
    ferry.sprint(&["start", "2.4"]);
    assert_eq!(status(&ferry.project)["blocked"][1]["reason"], "open question: Who sells them?");
}

#[test]
fn set_changes_one_word_and_leaves_the_epic_to_a_person() {
    let ferry = Ferry::new(true);
    assert_has(&ferry.sprint(&["set", "1.10", "done"]), "sprint set epic-routes done");
    assert_eq!(ferry.read(PLAN), "---\nticket: 10\nstatus: 'done' # draft | built | done\n---\n");
    assert_has(&ferry.sprint(&["set", "2.2", "in-progress"]), "story 2.2 waits for 2.1 (planned)");
    assert_has(&ferry.sprint(&["set", "epic-2", "done"]), "ticket 2.1 is not finished");
    assert_has(&ferry.read(FARES_ENVELOPE), "status: done\n---");
    assert_has(&ferry.refusal(&["set", "2.1", "soon"]), "the status is one of draft,");
    assert_has(
        &ferry.refusal(&["set", "2.9", "done"]),
        "no story `2.9`; the nearest are 2.2a, 2.4",
    );
    let store = "[tickets]\nstore = \"jira\"\n";
    ferry.project.write("_bmad/custom/ticketing-store-config.toml", store);
    assert_has(&ferry.refusal(&["set", "2.1", "done"]), "keeps its statuses in `jira`");
}

#[test]
fn insert_takes_a_new_id_and_a_place_in_the_build_order() {
    let ferry = Ferry::new(true);
    ferry.write(
        ROUTES,
        &format!("next_id = 20\n\n# Wood.\n{}", ferry.read(ROUTES)).replace('\n', "\r\n"),
    );
    assert_has(&ferry.sprint(&["insert", "1.1", "Say \"ahoy\""]), "ticket 1.20 before 1.1");
    let start = "next_id = 21\n\n[[entry]]\nid = 20\ntype = \"story\"\ntitle = \"Say \\\"ahoy\\\"\"\n\n# Wood.\n";
    assert_has(&ferry.read(ROUTES), &start.replace('\n', "\r\n"));
    ferry.sprint(&["insert", "2.2", "Receipts"]);
    assert_has(&ferry.sprint(&["insert", "2.3", "Gifts"]), "ticket 2.6 at the end of epic-fares");
    assert_eq!(lists(&status(&ferry.project))[1], "1.20 2.1 2.5 2.6");
    assert_has(&ferry.refusal(&["insert", "3.1", "Crates"]), "`epic-freight` has no folder yet");
    ferry.write("epic-freight/epic-freight.md", "---\ntype: epic\n---\n");
    assert_has(&ferry.sprint(&["insert", "3.1", "Crates"]), "ticket 3.1 at the end");
}

#[test]
fn what_waited_for_a_split_ticket_waits_for_its_last_part() {
    let ferry = Ferry::new(false);
    assert_has(&ferry.sprint(&["split", "2.1", "Cash", "Cards", "Phones"]), "Now after 2.6: 2.2");
    let parts = "title = \"Cash\"\ncovers = [\"R1\"]\nafter = [\"1.10\"]\n\n\
        [[entry]]\nid = 5\ntype = \"story\"\ntitle = \"Cards\"\ncovers = [\"R1\"]\nafter = [1]\n\n\
        [[entry]]\nid = 6\ntype = \"story\"\ntitle = \"Phones\"\ncovers = [\"R1\"]\nafter = [5]\n\n\
        [[entry]]\nid = 2\ntype = \"story\"\ntitle = \"Refunds\"\nafter = [6]\n";
    assert_has(&ferry.read(FARES), parts);
    assert_has(&ferry.read(LEAF), "after: [6]\n");
    ferry.sprint(&["split", "1.10", "Night boats"]);
    assert_has(&ferry.read(FARES), "after = [\"1.11\"]");
}

#[test]
fn coverage_follows_each_envelopes_own_numbers() {
    assert_eq!(
        Ferry::new(true).sprint(&["coverage"]),
        "R1             open       epic 1 (1/2 done)\n\
         R2             open       epic 2 (0/4 done)\n\
         epic-fares/R1  open       epic 2 (0/4 done); story 2.1 (planned)\n\
         epic-fares/R2  uncovered  A fare can be returned.\n\n\
         3 of 4 requirements are covered, and 0 done.\nNothing covers epic-fares/R2.\n"
    );
}

#[test]
fn the_context_has_the_entry_the_envelope_the_references_and_the_prerequisites() {
    let ferry = Ferry::new(true);
    ferry.project.write("docs/money.md", "# Money\n\n## Coins\n\nRound.\n\n## Notes\n\nFlat.\n");
    ferry.replace(FARES, "[\"1.10\"]", "[\"1.10\"]\nreferences = [\"docs/money.md#coins\"]");
    for _ in ["as an entry", "as a leaf file"] {
        let context = ferry.project.succeed(&["context"]);
        for part in
            ["Single fares", "A fare is paid once.", "Story 1.10: Timetable (built)", "Round."]
        {
            assert_has(&context, part);
        }
        assert!(!context.contains("Rounding") && !context.contains("Flat."), "{context}");
        ferry.sprint(&["start"]);
    }
}

#[test]
fn the_hook_tells_of_a_prerequisite_that_an_edit_broke_elsewhere() {
    let ferry = Ferry::new(true);
    let told = Agent::new("claude", &ferry.project).edit(&ferry.path(ROUTES), "id = 10", "id = 11");
    assert_has(&told, "`epic-routes` has no ticket with the id 10");
}

#[test]
fn the_sprint_view_shows_and_sets_tickets() {
    let ferry = Ferry::new(true);
    let mut client = Client::start(&ferry.project);
    let mut execute = |command: &str, argument: Value| {
        client.request(
            "workspace/executeCommand",
            json!({ "command": command, "arguments": [argument] }),
        )
    };
    let product = execute("callsheet.sprintStatus", json!({}))["products"][0].take();
    assert_eq!(
        [&product["name"], &product["next"], &product["statuses"][4]],
        ["Ferry", "2.1", "built"]
    );
    let bug = &product["epics"][1]["stories"][2];
    execute(
        "callsheet.sprintSet",
        json!({ "tracker": product["tracker"], "id": bug["id"], "status": "built" }),
    );
    assert_has(&ferry.read("epic-fares/bug-rounding-plan.md"), "ticket: 2a\nstatus: built");
    assert_eq!((client.path_of(&bug["uri"]), &bug["line"]), (ferry.path(FARES), &json!(13)));
}

#[test]
fn a_planned_ticket_can_be_started_and_a_plan_has_lenses() {
    let ferry = Ferry::new(false);
    let mut client = Client::start(&ferry.project);
    let request = json!({ "command": "callsheet.sprintStatus", "arguments": [{}] });
    let fares =
        client.request("workspace/executeCommand", request)["products"][0]["epics"][1].take();
    assert_eq!(fares["stories"][0]["can"], json!(["start", "set"]));
    assert_eq!(fares["end"], "epic-fares");
    let plan = ferry.path(PLAN);
    let lenses = client.request("textDocument/codeLens", client.document(&plan));
    assert_has(&lenses.to_string(), "Verify story 1.10");
    client.run_action(&plan, "§ticket", "Set story 1.10 to done");
    assert_has(&ferry.read(PLAN), "status: 'done'");
}

#[test]
fn a_split_mends_the_links_to_a_ticket_or_is_refused() {
    let ferry = Ferry::new(false);
    ferry.replace(super::LEAF, "type: story\n", "type: story\ntitle: Refunds\n");
    let link = |anchor: &str| format!("[a]({}#{anchor})\n", ferry.path(super::LEAF));
    let split = ["sprint", "split", "2.2", "Cash back", "Vouchers"];
    ferry.project.write("README.md", link("%72efunds"));
    assert!(ferry.project.refuse(&split).contains("README.md:1: %72efunds leads nowhere"));
    ferry.project.write("README.md", link("refunds"));
    ferry.project.succeed(&split);
    assert_eq!(ferry.project.read("README.md"), link("cash-back"));
}
