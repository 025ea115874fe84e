//! What a v6 file defines, beyond the facts that every file has.

use rustc_hash::FxHashMap;

use crate::project::Facts;
use crate::syntax::csv::Table;
use crate::syntax::{Span, tags};

#[derive(Clone, Copy, Debug)]
pub struct Variable {
    pub name: Span,
    pub value: Span,
}

#[derive(Debug, Default)]
pub struct Details {
    pub variables: FxHashMap<String, Variable>,
    /// Steps, anchors and prompts, by kind and name.
    pub locals: FxHashMap<(&'static str, String), Span>,
    pub has_steps: bool,
    pub tag_problems: Vec<tags::Problem>,
    pub table: Option<Table>,
}

pub fn details(facts: &Facts) -> Option<&Details> {
    facts.details()
}

pub fn is_step_file(name: &str) -> bool {
    let numbered = |rest: &str| rest.bytes().take(4).any(|byte| byte.is_ascii_digit());
    name.ends_with(".md") && name.strip_prefix("step-").is_some_and(numbered)
}
