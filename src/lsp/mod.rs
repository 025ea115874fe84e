//! The language server. Protocol types appear only here.
//!
//! Handlers hand each message, in order, to one thread that owns the project (`worker`).

mod capabilities;
mod code_actions;
mod commands;
mod convert;
mod documents;
mod indexer;
mod outbox;
mod requests;
mod server;
mod session;
mod transport;
mod watcher;
mod worker;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use tower_lsp_server::{LspService, Server};

/// Handlers only wait for the worker. One that had to wait for its turn would stop
/// cancellations from being read, and an edit could overtake it.
const MAX_IN_FLIGHT: usize = usize::MAX;

/// Serves until `exit` or the end of input, and tells whether `shutdown` came first.
pub fn serve() -> anyhow::Result<bool> {
    let traffic = Arc::new(transport::Traffic::default());
    let observer = Arc::clone(&traffic);
    let runtime = tokio::runtime::Builder::new_current_thread()
        .on_thread_park(move || observer.note_idle())
        .build()?;
    let was_shut_down = Arc::new(AtomicBool::new(false));
    runtime.block_on(async {
        let (service, socket) =
            LspService::new(|client| server::Backend::new(client, Arc::clone(&was_shut_down)));
        let backend = service.inner().clone();
        let (input, output) = transport::stdio(traffic, move |edit| backend.edit(edit));
        tokio::spawn(
            Server::new(input, output, socket).concurrency_level(MAX_IN_FLIGHT).serve(service),
        )
        .await
    })?;
    Ok(was_shut_down.load(Ordering::Relaxed))
}
