//! Callsheet, a language server for BMad Method documents. See `docs/architecture.md`.

mod actions;
mod bmad;
mod check;
mod cli;
mod features;
mod lsp;
mod mcp;
mod project;
mod syntax;
#[cfg(test)]
mod testing;

fn main() -> std::process::ExitCode {
    cli::run()
}
