mod client;
mod project;

pub use client::Client;
pub use project::{Finding, Output, Project, corpus, files_below};
