//! The command line.

/// An enum of subcommands, each with the type that holds its arguments and has their `run`.
macro_rules! commands {
    ($($(#[$help:meta])* $name:ident($arguments:ty),)*) => {
        #[derive(clap::Subcommand)]
        enum Command {
            $($(#[$help])* $name($arguments),)*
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

mod check;
mod completions;
mod context;
mod explain;
mod hook;
mod init;
mod log;
mod lsp;
mod mcp;
mod resolve;
mod setup;
mod shared;
mod sprint;
mod verify;

use std::process::ExitCode;

use anyhow::Result;
use clap::Parser;

use self::context::{Context, Status};
use self::shared::{Plain, Reading, Writing};
use crate::commands as all;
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

commands! {
    /// Run the language server on standard input and output
    Lsp(lsp::Arguments),
    /// Report broken references, malformed markup and other faults
    Check(check::Arguments),
    /// Check a story's claims against git: its File List, its tasks and its review
    Verify(verify::Arguments),
    /// Describe a rule, or list them all
    Explain(explain::Arguments),
    CreateDoc(Writing<all::create_doc::CreateDoc>),
    #[command(visible_alias = "shard-doc")]
    Shard(Writing<all::shard::Shard>),
    Assemble(Writing<all::shard::Assemble>),
    /// Install the starter method
    Init(init::Arguments),
    New(Writing<all::new::New>),
    UpgradeCheck(Reading<all::upgrade_check::UpgradeCheck>),
    Bundle(Writing<all::bundle::Bundle>),
    Graph(Plain<all::graph::Graph>),
    /// Print a v6 configuration with its override layers merged
    Resolve(resolve::Arguments),
    /// Show and maintain the sprint tracker
    Sprint(sprint::Arguments),
    Context(Plain<all::story_context::StoryContext>),
    /// Add Callsheet to a coding agent's configuration in this project
    Setup(setup::Arguments),
    /// Answer a coding agent's hook event, read from standard input
    Hook(hook::Arguments),
    /// Run the MCP server on standard input and output
    Mcp(mcp::Arguments),
    /// Print a completion script for a shell
    Completions(completions::Arguments),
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
    let context = Box::leak(Box::new(Context::new()?));
    let status = command.run(context);
    context.take_notices().iter().for_each(|notice| context::note(notice));
    status
}
