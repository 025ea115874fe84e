//! The editor's notice in an edited stock file.

use crate::check::{Check, Evidence, Rule};
use crate::method::{v4, v6};
use crate::project::stock;
use crate::syntax::lines;

pub static RULE: Rule = Rule {
    name: "edited-stock-file",
    evidence: Evidence::Guess,
    summary: "An upgrade will replace this edited file",
    explanation: "The file differs from what BMad's installer wrote, and the next upgrade writes it again. Keep the edit
in an override, or in an agent or a skill of your own. This shows only while the file is open in an
editor; `callsheet upgrade-check` lists all such files.",
    check,
};

fn check(cx: &mut Check) {
    let (snapshot, document) = (cx.snapshot, cx.document);
    if !snapshot.is_open(&document.path) || !stock::is_edited(snapshot, document) {
        return;
    }
    let notice = v4::upgrade::notice(snapshot, document);
    if let Some(message) = notice.or_else(|| v6::upgrade::notice(snapshot, document)) {
        cx.report(lines::line_at(cx.text, 0), message);
    }
}
