//! The MCP server: the same engine, for the agents that write most of these files.

mod prompts;
mod resources;
mod server;
mod tools;
mod workspace;

pub use server::serve;
