mod client;
mod editing;
mod mcp;
mod project;

pub use client::Client;
#[cfg_attr(windows, allow(unused_imports, reason = "only tests for Unix name some"))]
pub use project::{Finding, Output, Project, corpus, files_below};

/// The program under test. On whole projects an optimised one is many times as quick.
pub fn program() -> String {
    std::env::var("CALLSHEET_BIN").unwrap_or_else(|_| env!("CARGO_BIN_EXE_callsheet").to_owned())
}

/// The agent of the example project.
pub const KEEPER: &str = ".bmad-core/agents/keeper.md";

/// A copy of the example project, with its planted faults.
pub fn example() -> Project {
    Project::from_repository("examples/lighthouse")
}
