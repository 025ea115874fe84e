//! Tells Zed how to start the server. Zed applies the user's `lsp.callsheet` settings by itself.

use zed_extension_api::{self as zed, Command, LanguageServerId, Result, Worktree};

struct Callsheet;

impl zed::Extension for Callsheet {
    fn new() -> Self {
        Self
    }

    fn language_server_command(
        &mut self,
        _server: &LanguageServerId,
        worktree: &Worktree,
    ) -> Result<Command> {
        let command = worktree.which("callsheet").ok_or(
            "`callsheet` is not on PATH. Install it, or name it in the setting `lsp.callsheet.binary`.",
        )?;
        Ok(Command { command, args: vec!["lsp".into()], env: worktree.shell_env() })
    }
}

zed::register_extension!(Callsheet);
