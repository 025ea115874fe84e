//! The rules that hold for any file, one to a file.

mod absolute_path;
mod double_encoding;
mod duplicate_key;
mod encoding;
mod invalid_settings;
mod invalid_toml;
mod invalid_yaml;
mod leaked_tool_call;
mod malformed_markup;
mod merge_conflict;
mod mismatched_markup;
mod unclosed_fence;
mod unclosed_markup;
mod unopened_markup;
mod unquoted_placeholder;
pub mod unreadable_file;

use super::RuleGroup;

pub static RULES: RuleGroup = RuleGroup {
    title: "Every dialect",
    rules: &[
        &unreadable_file::RULE,
        &encoding::RULE,
        &double_encoding::RULE,
        &leaked_tool_call::RULE,
        &merge_conflict::RULE,
        &invalid_yaml::RULE,
        &invalid_toml::RULE,
        &duplicate_key::RULE,
        &unquoted_placeholder::RULE,
        &unclosed_fence::RULE,
        &unclosed_markup::RULE,
        &unopened_markup::RULE,
        &mismatched_markup::RULE,
        &malformed_markup::RULE,
        &absolute_path::RULE,
        &invalid_settings::RULE,
    ],
};
