mod client;
mod editing;
mod project;

pub use client::Client;
pub use project::{Output, Project, corpus, files_below};

/// The agent of the example project.
pub const KEEPER: &str = ".bmad-core/agents/keeper.md";

/// A copy of the example project, with its planted faults.
pub fn example() -> Project {
    Project::from_repository("examples/lighthouse")
}
