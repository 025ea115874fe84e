//! The keys of lists and of front matter, for completion and hover.

use crate::project::Document;
use crate::sprint::facts::record::Role;
use crate::sprint::facts::tickets::TicketFile;

/// Keys with what each is for.
type Keys = &'static [(&'static str, &'static str)];

const LIST: Keys = &[
    ("entry", "One table for each story, spike or bug, in build order"),
    ("epic", "One table for each epic of an initiative, in build order"),
    ("initiative", "One table for each child of a parent initiative, in build order"),
    ("next_id", "The lowest id that a new ticket may take"),
];
const ENTRY: Keys = &[
    ("id", "A number, or letters and digits. It is permanent, and implies no order"),
    ("type", "story, spike or bug"),
    ("title", "What exists or works when it is done"),
    ("description", "What it delivers"),
    ("verify", "How that is checked"),
    ("covers", "Ids of the epic's requirements"),
    ("after", "Prerequisites: a sibling's id, \"2.3\" in another epic, or a whole \"epic-slug\""),
    ("hitl", "Whether a person does part of the work"),
    ("risk", "low, medium or high"),
    ("estimate", "Its size, if the team gives one"),
    ("unknown", "An open question, which keeps it from starting"),
    ("references", "Paths, URLs or words to read first"),
    ("notes", "Remarks that are copied to its leaf file"),
    ("refine", "Whether it needs full criteria before it starts"),
    ("plan_checkpoint", "Whether a person reviews the plan first"),
    ("done_checkpoint", "Whether work pauses after it"),
];
const CHILD: Keys = &[
    ("id", "A number, or letters and digits. It is permanent, and implies no order"),
    ("slug", "The name of its folder"),
    ("title", "What exists or works when it is done"),
    ("description", "What it delivers"),
    ("covers", "Ids of the parent's requirements"),
    ("after", "Tables that name earlier ones. For an epic they block nothing"),
];
const NEEDS: (&str, &str) = ("needs", "What it needs of that one");
const ENVELOPE: Keys = &[
    ("type", "epic, initiative or program"),
    ("title", "What exists or works when it is done"),
    ("parent", "The folder of the initiative above"),
    ("covers", "Ids of the parent's requirements"),
    ("after", "What must be done before any of its tickets starts"),
    ("status", "in-progress, done or dropped; absent until work starts"),
    ("risk", "low, medium or high"),
    ("refined", "Whether its requirements are agreed"),
    ("sources", "The documents it was made from, from the project's root"),
    ("companions", "The documents to read with it, from the project's root"),
    ("tracker_id", "Its id in an outside tracker"),
];
const LEAF: Keys = &[
    ("id", "The id of its entry in tickets.toml"),
    ("type", "story, spike or bug"),
    ("title", "What exists or works when it is done"),
    ("parent", "The folder of its epic or initiative"),
    ("covers", "Ids of the parent's requirements"),
    ("after", "Prerequisites. They replace the entry's, even when absent"),
    ("hitl", "Whether a person does part of the work"),
    ("refined", "Whether its full criteria are approved"),
    ("risk", "low, medium or high"),
    ("severity", "How bad a bug is"),
    ("tracker_id", "Its id in an outside tracker"),
    ("tracker_status", "backlog, in-progress, review, done or dropped, from an outside tracker"),
];
const PLAN: Keys = &[
    ("ticket", "The id of its entry, or the name of its leaf file without .md"),
    ("title", "What is being built"),
    ("type", "feature, bugfix, refactor or chore"),
    ("status", "draft, ready-for-dev, in-progress, in-review, built, done, blocked or dropped"),
    ("assignee", "Who builds it"),
    ("blocked_at", "When it was blocked. While this is set, the ticket is"),
    ("blocked_reason", "What blocks it"),
    ("baseline_revision", "The commit that the work starts from"),
    ("context", "Files for the builder to load"),
];

pub fn at(kind: TicketFile, document: &Document, path: &[&str]) -> Keys {
    match (kind, path) {
        (TicketFile::List, []) => LIST,
        (TicketFile::List, ["entry"]) => ENTRY,
        (TicketFile::List, ["epic" | "initiative"]) => CHILD,
        (TicketFile::List, ["epic", "after"]) => &[("epic", "An epic's id or slug"), NEEDS],
        (TicketFile::List, ["initiative", "after"]) => {
            &[("initiative", "An initiative's id or slug"), NEEDS]
        }
        (TicketFile::Envelope, []) => ENVELOPE,
        (TicketFile::Page, []) => match Role::of(document.facts.root()) {
            Some(Role::Leaf) => LEAF,
            Some(Role::Plan) => PLAN,
            None if document.file_name().contains("plan") => PLAN,
            None => LEAF,
        },
        _ => &[],
    }
}
