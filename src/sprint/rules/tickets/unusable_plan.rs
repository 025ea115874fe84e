use super::{check_word, tree};
use crate::check::{Check, Evidence, Rule};
use crate::sprint::facts::kinds::TicketId;
use crate::sprint::facts::record::Role;
use crate::sprint::facts::ticket_words::Words;
use crate::sprint::facts::tickets::TicketFile;

pub static RULE: Rule = Rule {
    name: "unusable-plan",
    evidence: Evidence::Contradiction,
    summary: "A plan joins no ticket, or has a status that does not exist",
    explanation: "A plan carries its ticket's status. Its `ticket` is the id of an entry in the same folder, without
the epic's number, or the name of a leaf file there. BMad's script skips a plan that names neither, and
takes a ticket whose plan has an unknown status for blocked. A plan with an empty `ticket` stands alone,
which is no fault.",
    check,
};

fn check(cx: &mut Check) {
    if !cx.document.is(TicketFile::Page) {
        return;
    }
    let Some((tree, group)) = tree(cx) else { return };
    let root = cx.facts.root();
    let Some(ticket) = root.text_at(&["ticket"]).filter(|it| !it.is_empty()) else { return };
    let joins = |id| tree.planned_by(group, id).is_some();
    if Role::of(root) == Some(Role::Leaf) {
        if let Some(kind) = root.get("type")
            && joins(ticket)
            && root.get("id").is_none()
        {
            let message = "with this `type` the plan counts as a ticket of its own; a plan's is feature, bugfix, refactor or chore";
            cx.report(kind.content(cx.text), message);
        }
        return;
    }
    if joins(ticket) {
        check_word(cx, root, "status", &Words::STATUSES, ", so the ticket counts as blocked");
    }
    for broken in cx.broken(|it| it.is::<TicketId>()) {
        let problem = format!(
            "no ticket in this folder is `{ticket}`, so this plan's status counts for nothing"
        );
        let own_id = ticket
            .split_once('.')
            .filter(|&(epic, _)| tree.listed(epic) == Some(group))
            .map(|it| it.1);
        // Outside an epic, `ticket` may be any tracker's key, on a plan that stands alone.
        let stands_alone = tree.tickets_of(group).next().is_none();
        match own_id.or(ticket.strip_suffix(".md")).filter(|it| joins(it)) {
            Some(meant) => {
                _ = cx
                    .report(broken.reference.span, format!("{problem}; write `{meant}`"))
                    .replacement(meant, true)
            }
            None => _ = cx.report(broken.reference.span, problem).guess_if(stands_alone),
        }
    }
}
