//! The command line.

mod assemble;
mod bundle;
mod check;
mod context;
mod create_doc;
mod explain;
mod graph;
mod init;
mod mcp;
mod resolve;
mod shard;
mod sprint;

use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, Parser, Subcommand};

use self::context::{Context, Status};
use crate::actions::WouldOverwrite;

/// A language server for BMad Method documents.
#[derive(Parser)]
#[command(
    name = "callsheet",
    version,
    after_help = "Exit status: 0 success, 1 errors found, 2 the job could not be done."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Run the language server on standard input and output
    Lsp {
        /// Accepted because some editors pass it; there is no other transport
        #[arg(long)]
        stdio: bool,
    },
    /// Report broken references, malformed markup and other faults
    Check(check::Arguments),
    /// Describe a rule, or list them all
    Explain(explain::Arguments),
    /// Start a document from a template
    CreateDoc(create_doc::Arguments),
    /// Split a document at its level-2 headings
    #[command(visible_alias = "shard-doc")]
    Shard(shard::Arguments),
    /// Join a folder of shards into one document
    Assemble(assemble::Arguments),
    /// Install the starter method
    Init(init::Arguments),
    /// Pack agents and teams into text files for a web chat
    Bundle(bundle::Arguments),
    /// Draw what depends on what
    Graph(graph::Arguments),
    /// Print a v6 configuration with its override layers merged
    Resolve(resolve::Arguments),
    /// Show and maintain the sprint tracker
    Sprint(sprint::Arguments),
    /// Run the MCP server on standard input and output
    Mcp(mcp::Arguments),
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
}

pub fn run() -> ExitCode {
    match Cli::parse().command.run() {
        Ok(Status::Success) => ExitCode::SUCCESS,
        Ok(Status::FaultsFound) => ExitCode::from(1),
        Err(error) => {
            let advice = if error.is::<WouldOverwrite>() { "; --force overwrites" } else { "" };
            context::note(&format!("callsheet: {error:#}{advice}"));
            ExitCode::from(2)
        }
    }
}

impl Command {
    fn run(self) -> Result<Status> {
        // The process ends next, and freeing a large project takes a tenth of checking it.
        let context = Box::leak(Box::new(Context::new()?));
        match self {
            // The protocol asks for status 1 when `exit` comes without `shutdown`.
            Self::Lsp { .. } => {
                Ok(if crate::lsp::serve()? { Status::Success } else { Status::FaultsFound })
            }
            Self::Graph(arguments) => arguments.run(context),
            Self::Check(arguments) => arguments.run(context),
            Self::Explain(arguments) => arguments.run(context),
            Self::CreateDoc(arguments) => arguments.run(context),
            Self::Shard(arguments) => arguments.run(context),
            Self::Assemble(arguments) => arguments.run(context),
            Self::Init(arguments) => arguments.run(context),
            Self::Bundle(arguments) => arguments.run(context),
            Self::Resolve(arguments) => arguments.run(context),
            Self::Sprint(arguments) => arguments.run(context),
            Self::Mcp(arguments) => arguments.run(context),
            Self::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Cli::command(), "callsheet", &mut script);
                context.print(script)
            }
        }
    }
}
