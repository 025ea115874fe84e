//! Callsheet, a language server for BMad Method documents. See `docs/architecture.md`.

mod actions;
mod cli;
mod dialects;
mod features;
mod lsp;
mod mcp;
mod project;
mod rules;
mod syntax;
#[cfg(test)]
mod testing;

fn main() -> std::process::ExitCode {
    cli::run()
}
