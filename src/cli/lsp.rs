use anyhow::Result;

use super::{Context, Status};

#[derive(clap::Args)]
pub struct Arguments {
    /// Accepted because some editors pass it; there is no other transport
    #[arg(long)]
    stdio: bool,
    /// Accepted because some editors pass it; the server ends when its input does
    #[arg(long = "clientProcessId", value_name = "PID")]
    client_process_id: Option<u32>,
}

impl Arguments {
    pub fn run(self, _: &Context) -> Result<Status> {
        // The protocol asks for status 1 when `exit` comes without `shutdown`.
        Ok(if crate::lsp::serve()? { Status::Success } else { Status::FaultsFound })
    }
}
