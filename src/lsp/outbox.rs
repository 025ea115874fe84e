//! Messages to the client. Nothing waits for its answers, since some clients give none.

use serde_json::json;
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};
use tower_lsp_server::Client;
use tower_lsp_server::ls_types::notification::Progress;
use tower_lsp_server::ls_types::*;

pub enum Outgoing {
    Message(MessageType, String),
    /// A file, and the line to put the cursor on.
    Show(Uri, Option<u32>),
    /// A file that has moved, and where to.
    Rename(Uri, Uri),
    Progress(UnboundedReceiver<WorkDoneProgress>),
    RefreshLenses,
    RefreshHints,
    /// Asks the editor to report disk changes, since some file systems tell us nothing.
    WatchFiles,
}

pub struct Outbox(UnboundedSender<Outgoing>);

impl Outbox {
    pub fn new(client: Client) -> Self {
        let (sender, mut queue) = unbounded_channel();
        tokio::spawn(async move {
            while let Some(message) = queue.recv().await {
                deliver(client.clone(), message).await;
            }
        });
        Self(sender)
    }

    #[cfg(test)]
    pub fn discarding() -> Self {
        Self(unbounded_channel().0)
    }

    pub fn send(&self, message: Outgoing) {
        let _ = self.0.send(message);
    }

    /// Starts a progress display, which ends when the sender is dropped.
    pub fn progress(&self, title: &str) -> UnboundedSender<WorkDoneProgress> {
        let (sender, reports) = unbounded_channel();
        let begin = WorkDoneProgressBegin { title: title.to_owned(), ..Default::default() };
        let _ = sender.send(WorkDoneProgress::Begin(begin));
        self.send(Outgoing::Progress(reports));
        sender
    }
}

async fn deliver(client: Client, message: Outgoing) {
    match message {
        Outgoing::Message(level, text) => client.show_message(level, text).await,
        Outgoing::Show(uri, line) => {
            let selection = line.map(|line| Position::new(line, 0)).map(|at| Range::new(at, at));
            let params =
                ShowDocumentParams { uri, external: None, take_focus: Some(true), selection };
            tokio::spawn(async move { client.show_document(params).await });
        }
        Outgoing::Rename(old_uri, new_uri) => {
            let rename = RenameFile { old_uri, new_uri, options: None, annotation_id: None };
            let operations = vec![DocumentChangeOperation::Op(ResourceOp::Rename(rename))];
            let document_changes = Some(DocumentChanges::Operations(operations));
            let edit = WorkspaceEdit { document_changes, ..WorkspaceEdit::default() };
            tokio::spawn(async move { client.apply_edit(edit).await });
        }
        Outgoing::Progress(reports) => _ = tokio::spawn(show_progress(client, reports)),
        Outgoing::WatchFiles => {
            _ = tokio::spawn(async move { client.register_capability(vec![file_watch()]).await })
        }
        Outgoing::RefreshLenses => {
            _ = tokio::spawn(async move { client.code_lens_refresh().await })
        }
        Outgoing::RefreshHints => {
            _ = tokio::spawn(async move { client.inlay_hint_refresh().await })
        }
    }
}

fn file_watch() -> Registration {
    // A folder that comes or goes is reported under its own name alone.
    let watchers = json!([
        { "globPattern": "**/*.{md,yaml,yml,toml,csv,xml,txt}", "kind": WatchKind::Change },
        { "globPattern": "**/*", "kind": WatchKind::Create | WatchKind::Delete },
    ]);
    Registration {
        id: "callsheet/files".to_owned(),
        method: "workspace/didChangeWatchedFiles".to_owned(),
        register_options: Some(json!({ "watchers": watchers })),
    }
}

async fn show_progress(client: Client, mut reports: UnboundedReceiver<WorkDoneProgress>) {
    let token = ProgressToken::String(format!("callsheet/{}", client.next_request_id()));
    if client.create_work_done_progress(token.clone()).await.is_err() {
        return;
    }
    loop {
        let report =
            reports.recv().await.unwrap_or(WorkDoneProgress::End(WorkDoneProgressEnd::default()));
        let is_end = matches!(report, WorkDoneProgress::End(_));
        let params =
            ProgressParams { token: token.clone(), value: ProgressParamsValue::WorkDone(report) };
        client.send_notification::<Progress>(params).await;
        if is_end {
            return;
        }
    }
}
