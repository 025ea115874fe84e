//! Callsheet's layers below the front ends, compiled again because the crate has no library.
#![allow(dead_code, unused_imports)]

#[path = "../../src/actions/mod.rs"]
mod actions;
#[path = "../../src/dialects/mod.rs"]
mod dialects;
#[path = "../../src/features/mod.rs"]
mod features;
#[path = "../../src/project/mod.rs"]
mod project;
#[path = "../../src/rules/mod.rs"]
mod rules;
#[path = "../../src/syntax/mod.rs"]
mod syntax;

pub mod targets;
