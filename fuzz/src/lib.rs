//! Callsheet's layers below the front ends, compiled again because the crate has no library.
#![allow(dead_code, unused_imports)]

#[path = "../../src/actions/mod.rs"]
mod actions;
#[path = "../../src/bmad/mod.rs"]
mod bmad;
#[path = "../../src/check/mod.rs"]
mod check;
#[path = "../../src/features/mod.rs"]
mod features;
#[path = "../../src/project/mod.rs"]
mod project;
#[path = "../../src/syntax/mod.rs"]
mod syntax;

pub mod targets;
