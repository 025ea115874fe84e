mod duplicate_dependency;
mod id_mismatch;
mod invalid_agent_header;
mod invalid_config;
mod invalid_team;
mod invalid_template;
mod misplaced_documents;
mod missing_always_load;
mod missing_dependency;
mod shape;
mod skeleton;
mod unknown_reference;
mod unlisted_dependency;

use crate::check::RuleGroup;

pub static RULES: RuleGroup = RuleGroup {
    title: "BMad v4",
    rules: &[
        &missing_dependency::RULE,
        &unknown_reference::RULE,
        &duplicate_dependency::RULE,
        &unlisted_dependency::RULE,
        &id_mismatch::RULE,
        &invalid_agent_header::RULE,
        &invalid_team::RULE,
        &invalid_template::RULE,
        &invalid_config::RULE,
        &misplaced_documents::RULE,
        &missing_always_load::RULE,
    ],
};
