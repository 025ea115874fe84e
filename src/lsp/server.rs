//! The protocol's methods. Each queues its work before its first `.await`, which is what
//! keeps edits and requests in order.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use tower_lsp_server::jsonrpc::{Error, Result};
use tower_lsp_server::ls_types::*;
use tower_lsp_server::{Client, LanguageServer};

use super::capabilities::{self, ClientFlags};
use super::commands;
use super::outbox::Outbox;
use super::session::Session;
use super::worker::Worker;
use crate::ide::file_uri::path_of;

pub struct Backend {
    worker: Worker,
    was_shut_down: Arc<AtomicBool>,
}

impl Backend {
    pub fn new(client: Client, was_shut_down: Arc<AtomicBool>) -> Self {
        Self { worker: Worker::start(Outbox::new(client)), was_shut_down }
    }

    fn changed_on_disk<'a>(&self, uris: impl Iterator<Item = &'a Uri>) {
        let paths: Vec<_> = uris.filter_map(|uri| path_of(uri.as_str())).collect();
        self.worker.tell(|session| session.disk_changes().replaced.extend(paths));
    }
}

/// Requests that the method of `Workspace` with the same name answers. `$as_result` is `Ok`
/// for those that cannot fail.
macro_rules! requests {
    ($queue:ident, $as_result:path; $($method:ident($params:ty) -> $result:ty;)*) => {$(
        async fn $method(&self, params: $params) -> Result<Option<$result>> {
            let answer = move |session: &mut Session| $as_result(session.workspace.$method(&params));
            self.worker.$queue(stringify!($method), answer).await
        }
    )*};
}

impl LanguageServer for Backend {
    async fn initialize(&self, params: InitializeParams) -> Result<InitializeResult> {
        tracing::info!(editor = ?params.client_info, "connected");
        let client = ClientFlags::read(&params);
        #[expect(deprecated, reason = "clients without workspace folders send only this")]
        let root = params.root_uri;
        let folders = params.workspace_folders.into_iter().flatten().map(|folder| folder.uri);
        let folders: Vec<_> = folders.chain(root).filter_map(|uri| path_of(uri.as_str())).collect();
        self.worker.tell(move |session| session.configure(client, folders));
        Ok(InitializeResult {
            capabilities: capabilities::offered(client, &commands::names())
                .map_err(|_| Error::internal_error())?,
            server_info: Some(ServerInfo {
                name: "callsheet".into(),
                version: Some(env!("CARGO_PKG_VERSION").into()),
            }),
            ..Default::default()
        })
    }

    async fn initialized(&self, _: InitializedParams) {
        self.worker.tell(Session::start);
    }

    async fn shutdown(&self) -> Result<()> {
        self.was_shut_down.store(true, Ordering::Relaxed);
        Ok(())
    }

    async fn did_open(&self, params: DidOpenTextDocumentParams) {
        if let Some(path) = path_of(params.text_document.uri.as_str()) {
            self.worker.tell(move |session| session.open(path, params.text_document));
        }
    }

    async fn did_change(&self, params: DidChangeTextDocumentParams) {
        if let Some(path) = path_of(params.text_document.uri.as_str()) {
            self.worker.tell_of_edit(move |session| session.edit(path, &params));
        }
    }

    async fn did_close(&self, params: DidCloseTextDocumentParams) {
        if let Some(path) = path_of(params.text_document.uri.as_str()) {
            self.worker.tell(move |session| session.close(&path));
        }
    }

    async fn did_save(&self, params: DidSaveTextDocumentParams) {
        self.changed_on_disk([&params.text_document.uri].into_iter());
    }

    async fn did_change_watched_files(&self, params: DidChangeWatchedFilesParams) {
        self.changed_on_disk(params.changes.iter().map(|change| &change.uri));
    }

    async fn did_change_workspace_folders(&self, params: DidChangeWorkspaceFoldersParams) {
        let [removed, added] = [params.event.removed, params.event.added].map(|folders| {
            folders.iter().filter_map(|folder| path_of(folder.uri.as_str())).collect::<Vec<_>>()
        });
        self.worker.tell(move |session| session.change_folders(&removed, added));
    }

    async fn execute_command(&self, params: ExecuteCommandParams) -> Result<Option<LSPAny>> {
        let execute = |session: &mut Session| commands::execute(session, params).map(Some);
        self.worker.ask("execute_command", execute).await
    }

    requests! {
        ask, std::convert::identity;
        prepare_rename(TextDocumentPositionParams) -> PrepareRenameResponse;
        rename(RenameParams) -> WorkspaceEdit;
        will_rename_files(RenameFilesParams) -> WorkspaceEdit;
    }

    requests! {
        search, Ok;
        code_lens(CodeLensParams) -> Vec<CodeLens>;
        hover(HoverParams) -> Hover;
        references(ReferenceParams) -> Vec<Location>;
        symbol(WorkspaceSymbolParams) -> WorkspaceSymbolResponse;
    }

    requests! {
        ask, Ok;
        completion(CompletionParams) -> CompletionResponse;
        code_action(CodeActionParams) -> CodeActionResponse;
        goto_definition(GotoDefinitionParams) -> GotoDefinitionResponse;
        document_highlight(DocumentHighlightParams) -> Vec<DocumentHighlight>;
        document_link(DocumentLinkParams) -> Vec<DocumentLink>;
        document_symbol(DocumentSymbolParams) -> DocumentSymbolResponse;
        folding_range(FoldingRangeParams) -> Vec<FoldingRange>;
        selection_range(SelectionRangeParams) -> Vec<SelectionRange>;
        semantic_tokens_full(SemanticTokensParams) -> SemanticTokensResult;
        inlay_hint(InlayHintParams) -> Vec<InlayHint>;
    }
}
