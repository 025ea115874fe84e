//! What a user can ask for, declared once for the command line, the editor and MCP.
//!
//! A command is a struct. Its fields are the arguments and its doc comments are the help: the
//! first paragraph is the summary, and any other is advice on when to use it. To offer it, add a
//! line to `cli/mod.rs`, `lsp/commands/mod.rs` and `mcp/tools/mod.rs`.

pub mod actions;
mod answer;
pub mod bundle;
mod call;
pub mod check;
pub mod coverage;
pub mod create_doc;
mod dependencies;
pub mod find_references;
pub mod graph;
pub mod memlog;
pub mod new;
mod places;
pub mod prompts;
mod proof;
pub mod rename;
pub mod resolve;
pub mod search_queries;
pub mod shard;
mod signature;
pub mod sprint;
pub mod sprint_status;
pub mod sprint_view;
pub mod stories_of_file;
pub mod story_context;
pub mod upgrade_check;
pub mod verify;

use anyhow::Result;
use schemars::JsonSchema;
use serde::de::DeserializeOwned;

pub use self::answer::{Answer, Written};
pub use self::call::{Call, Caller, Held, MAX_AGENT_BYTES, fitting};
pub use self::signature::{Arguments, Signature, take};

pub trait Command: DeserializeOwned + JsonSchema {
    /// One that writes also takes `dry_run`.
    const EFFECT: Effect = Effect::ReadsOnly;

    fn run(self, call: &mut Call) -> Result<Answer>;
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Effect {
    ReadsOnly,
    /// It only ever adds.
    Adds,
    /// It may change or replace what is there.
    Replaces,
}

/// A command under one of its names, for a front end whose arguments are JSON.
pub struct Entry {
    pub name: &'static str,
    pub effect: Effect,
    pub signature: fn() -> Signature,
    pub run: fn(Arguments, &mut Call) -> Result<Answer>,
}

pub const fn entry<T: Command>(name: &'static str) -> Entry {
    Entry {
        name,
        effect: T::EFFECT,
        signature: || Signature::of::<T>(T::EFFECT != Effect::ReadsOnly),
        run: |mut arguments, call| {
            call.dry_run = signature::take(&mut arguments, "dry_run")?.unwrap_or_default();
            signature::parse::<T>(arguments)?.run(call)
        },
    }
}
