//! The command line.

mod assemble;
mod bundle;
mod check;
mod completions;
mod context;
mod create_doc;
mod explain;
mod graph;
mod hook;
mod init;
mod log;
mod lsp;
mod mcp;
mod new;
mod resolve;
mod setup;
mod shard;
mod sprint;
mod story_context;
mod upgrade_check;

use std::process::ExitCode;

use anyhow::Result;
use clap::{Parser, Subcommand};

use self::context::{Context, Status};
use crate::write::WouldOverwrite;

/// A language server for BMad Method documents.
#[derive(Parser)]
#[command(
    name = "callsheet",
    version,
    after_help = "Exit status: 0 success, 1 errors found, 2 the job could not be done.\n\
        Set CALLSHEET_LOG=debug for a log on standard error."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

/// Each command with the module that holds its `Arguments` and their `run`.
macro_rules! commands {
    ($($(#[$help:meta])* $name:ident => $module:ident,)*) => {
        #[derive(Subcommand)]
        enum Command {
            $($(#[$help])* $name($module::Arguments),)*
        }

        impl Command {
            fn run(self, context: &mut Context) -> Result<Status> {
                match self {
                    $(Self::$name(arguments) => arguments.run(context),)*
                }
            }
        }
    };
}

commands! {
    /// Run the language server on standard input and output
    Lsp => lsp,
    /// Report broken references, malformed markup and other faults
    Check => check,
    /// Describe a rule, or list them all
    Explain => explain,
    /// Start a document from a template
    CreateDoc => create_doc,
    /// Split a document at its level-2 headings
    #[command(visible_alias = "shard-doc")]
    Shard => shard,
    /// Join a folder of shards into one document
    Assemble => assemble,
    /// Install the starter method
    Init => init,
    /// Write a small working agent, task, skill, pack or module of your own
    New => new,
    /// Say what upgrading BMad would lose or break
    UpgradeCheck => upgrade_check,
    /// Pack agents and teams into text files for a web chat
    Bundle => bundle,
    /// Draw what depends on what
    Graph => graph,
    /// Print a v6 configuration with its override layers merged
    Resolve => resolve,
    /// Show and maintain the sprint tracker
    Sprint => sprint,
    /// Print what an agent needs to work on one story
    Context => story_context,
    /// Add Callsheet to a coding agent's configuration in this project
    Setup => setup,
    /// Answer a coding agent's hook event, read from standard input
    Hook => hook,
    /// Run the MCP server on standard input and output
    Mcp => mcp,
    /// Print a completion script for a shell
    Completions => completions,
}

pub fn run() -> ExitCode {
    // Agents take a hook's exit status 2 as an order to block.
    let is_hook = std::env::args_os().nth(1).is_some_and(|command| command == "hook");
    let failure = if is_hook { ExitCode::SUCCESS } else { ExitCode::from(2) };
    let cli = match Cli::try_parse() {
        Ok(cli) => cli,
        Err(usage) => {
            let _ = usage.print();
            return if usage.use_stderr() { failure } else { ExitCode::SUCCESS };
        }
    };
    match execute(cli.command) {
        Ok(Status::Success) => ExitCode::SUCCESS,
        Ok(Status::FaultsFound) => ExitCode::from(1),
        Err(error) => {
            let advice = if error.is::<WouldOverwrite>() { "; --force allows it" } else { "" };
            context::note(&format!("callsheet: {error:#}{advice}"));
            failure
        }
    }
}

fn execute(command: Command) -> Result<Status> {
    log::start();
    // The process ends next, and freeing a large project takes a tenth of checking it.
    command.run(Box::leak(Box::new(Context::new()?)))
}
