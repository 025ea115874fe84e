mod duplicate_dependency;
mod id_mismatch;
mod invalid_agent_header;
mod invalid_config;
mod invalid_team;
mod invalid_template;
mod missing_dependency;
mod shape;
mod skeleton;
mod unknown_reference;
mod unlisted_dependency;

use super::Rule;
use crate::dialects::v4::Target;
use crate::dialects::{self, Reference};

pub static RULES: &[&Rule] = &[
    &missing_dependency::RULE,
    &unknown_reference::RULE,
    &duplicate_dependency::RULE,
    &unlisted_dependency::RULE,
    &id_mismatch::RULE,
    &invalid_agent_header::RULE,
    &invalid_team::RULE,
    &invalid_template::RULE,
    &invalid_config::RULE,
];

fn target(reference: &Reference) -> Option<Target> {
    match reference.target {
        dialects::Target::V4(target) => Some(target),
        _ => None,
    }
}
