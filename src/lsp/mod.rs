//! The language server. Protocol types appear only here.
//!
//! Handlers hand each message, in order, to one thread that owns the project (`worker`).

mod capabilities;
mod commands;
mod convert;
mod documents;
mod failure;
mod indexer;
mod outbox;
mod requests;
mod server;
mod session;
mod transport;
mod watcher;
mod worker;
mod workspace;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use tower_lsp_server::{LspService, Server};

/// Handlers only wait for the worker. One that had to wait for its turn would stop
/// cancellations from being read, and an edit could overtake it.
const MAX_IN_FLIGHT: usize = usize::MAX;

/// Serves until `exit` or the end of input, and tells whether `shutdown` came first.
pub fn serve() -> anyhow::Result<bool> {
    let runtime = tokio::runtime::Builder::new_current_thread().build()?;
    let was_shut_down = Arc::new(AtomicBool::new(false));
    runtime.block_on(async {
        let (service, socket) =
            LspService::new(|client| server::Backend::new(client, Arc::clone(&was_shut_down)));
        let (input, output) = transport::stdio();
        tokio::spawn(
            Server::new(input, output, socket).concurrency_level(MAX_IN_FLIGHT).serve(service),
        )
        .await
    })?;
    Ok(was_shut_down.load(Ordering::Relaxed))
}
