mod invalid_jinja;
mod invalid_module_record;
mod invalid_roster;
mod unknown_module_part;
mod unread_setting;

use crate::check::{Check, RuleGroup};
use crate::syntax::data::Node;
use crate::syntax::{Span, lines};

pub static RULES: RuleGroup = RuleGroup {
    title: "BMad v7",
    rules: &[
        &invalid_module_record::RULE,
        &unknown_module_part::RULE,
        &invalid_roster::RULE,
        &invalid_jinja::RULE,
        &unread_setting::RULE,
    ],
};

/// The header of a table, or the first line of an inline one.
pub fn header(cx: &Check, table: &Node) -> Span {
    let line = lines::line_at(cx.text, table.span.start);
    Span::new(table.span.start, table.span.end.min(line.end))
}
