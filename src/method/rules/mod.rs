//! The rules that ask more than one generation.

mod edited_stock_file;
mod unused_resource;

use crate::check::RuleGroup;

pub static RULES: RuleGroup = RuleGroup {
    title: "BMad v4 and later",
    rules: &[&unused_resource::RULE, &edited_stock_file::RULE],
};
