//! The editor's notice in an edited stock file.

use super::Installer;
use crate::check::{Check, Rule, RuleGroup, Severity};
use crate::project::stock::Provenance;
use crate::syntax::lines;

pub static RULES: RuleGroup = RuleGroup { title: "Upgrades", rules: &[&RULE] };

static RULE: Rule = Rule {
    name: "edited-stock-file",
    severity: Some(Severity::Hint),
    summary: "An upgrade will replace this edited file",
    explanation: "The file differs from what BMad's installer wrote, and the next upgrade writes it again. Keep the edit
in an override, or in an agent or a skill of your own. This shows only while the file is open in an
editor; `callsheet upgrade-check` lists all such files.",
    check,
};

fn check(cx: &mut Check) {
    let (snapshot, document) = (cx.snapshot, cx.document);
    if !snapshot.is_open(&document.path)
        || Provenance::recorded(snapshot, document) != Some(Provenance::Altered)
    {
        return;
    }
    let mut installers = snapshot.extensions::<Installer>();
    if let Some(message) = installers.find_map(|it| (it.notice)(snapshot, document)) {
        cx.report(lines::line_at(cx.text, 0), message).users_doing();
    }
}
