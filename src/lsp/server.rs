//! The protocol's methods. Each queues its work before its first `.await`, which is what
//! keeps edits and requests in order.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use ropey::Rope;
use tower_lsp_server::jsonrpc::{Error, Result};
use tower_lsp_server::ls_types::*;
use tower_lsp_server::{Client, LanguageServer};

use super::capabilities::{self, ClientFlags};
use super::convert::path_of;
use super::documents::OpenDocument;
use super::outbox::Outbox;
use super::session::Session;
use super::worker::Worker;

#[derive(Clone)]
pub struct Backend {
    worker: Worker,
    was_shut_down: Arc<AtomicBool>,
}

impl Backend {
    pub fn new(client: Client, was_shut_down: Arc<AtomicBool>) -> Self {
        Self { worker: Worker::start(Outbox::new(client)), was_shut_down }
    }

    pub fn edit(&self, params: DidChangeTextDocumentParams) {
        let Some(path) = path_of(params.text_document.uri.as_str()) else { return };
        self.worker.tell(move |session| {
            let Some(document) = session.open.get_mut(&path) else { return };
            document.version = params.text_document.version;
            params
                .content_changes
                .iter()
                .for_each(|change| document.apply(change, session.client.unit));
            session.mark_edited(path);
        });
    }

    fn changed_on_disk<'a>(&self, uris: impl Iterator<Item = &'a Uri>) {
        let paths: Vec<_> = uris.filter_map(|uri| path_of(uri.as_str())).collect();
        self.worker.tell(|session| session.disk_changes().replaced.extend(paths));
    }
}

/// Requests that a method of `Session` answers, and that cannot fail.
macro_rules! queries {
    ($($method:ident($params:ty) -> $result:ty;)*) => {$(
        async fn $method(&self, params: $params) -> Result<Option<$result>> {
            self.worker.ask(move |session| Ok(Session::$method(session, &params))).await
        }
    )*};
}

impl LanguageServer for Backend {
    async fn initialize(&self, params: InitializeParams) -> Result<InitializeResult> {
        let client = ClientFlags::read(&params);
        #[expect(deprecated, reason = "clients without workspace folders send only this")]
        let root = params.root_uri;
        let folders = params.workspace_folders.into_iter().flatten().map(|folder| folder.uri);
        let folders: Vec<_> = folders.chain(root).filter_map(|uri| path_of(uri.as_str())).collect();
        self.worker.tell(move |session| session.configure(client, folders));
        Ok(InitializeResult {
            capabilities: capabilities::offered(client).map_err(|_| Error::internal_error())?,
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
        let TextDocumentItem { uri, version, text, .. } = params.text_document;
        let Some(path) = path_of(uri.as_str()) else { return };
        self.worker.tell(move |session| {
            session
                .open
                .insert(path.clone(), OpenDocument { uri, version, text: Rope::from(text) });
            session.mark_edited(path);
        });
    }

    async fn did_change(&self, params: DidChangeTextDocumentParams) {
        self.edit(params);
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
        self.worker.tell(move |session| {
            let path = |folder: &WorkspaceFolder| path_of(folder.uri.as_str());
            params
                .event
                .removed
                .iter()
                .filter_map(path)
                .for_each(|folder| session.stop_indexing(&folder));
            params.event.added.iter().filter_map(path).for_each(|folder| session.index(&folder));
        });
    }

    async fn prepare_rename(
        &self,
        params: TextDocumentPositionParams,
    ) -> Result<Option<PrepareRenameResponse>> {
        self.worker.ask(move |session| session.prepare_rename(&params)).await
    }

    async fn rename(&self, params: RenameParams) -> Result<Option<WorkspaceEdit>> {
        self.worker.ask(move |session| session.rename(&params)).await
    }

    async fn will_rename_files(&self, params: RenameFilesParams) -> Result<Option<WorkspaceEdit>> {
        self.worker.ask(move |session| session.will_rename_files(&params)).await
    }

    async fn execute_command(&self, params: ExecuteCommandParams) -> Result<Option<LSPAny>> {
        self.worker.ask(move |session| session.execute_command(params).map(Some)).await
    }

    queries! {
        completion(CompletionParams) -> CompletionResponse;
        code_action(CodeActionParams) -> CodeActionResponse;
        code_lens(CodeLensParams) -> Vec<CodeLens>;
        hover(HoverParams) -> Hover;
        goto_definition(GotoDefinitionParams) -> GotoDefinitionResponse;
        references(ReferenceParams) -> Vec<Location>;
        document_highlight(DocumentHighlightParams) -> Vec<DocumentHighlight>;
        document_link(DocumentLinkParams) -> Vec<DocumentLink>;
        document_symbol(DocumentSymbolParams) -> DocumentSymbolResponse;
        symbol(WorkspaceSymbolParams) -> WorkspaceSymbolResponse;
        folding_range(FoldingRangeParams) -> Vec<FoldingRange>;
        selection_range(SelectionRangeParams) -> Vec<SelectionRange>;
        semantic_tokens_full(SemanticTokensParams) -> SemanticTokensResult;
        inlay_hint(InlayHintParams) -> Vec<InlayHint>;
    }
}
