use anyhow::Result;
use tower_lsp_server::ls_types::*;

use crate::commands::actions;
use crate::ide::completion;
use crate::ide::completion::CompletionKind;
use crate::ide::file_uri::path_of;
use crate::lsp::outbox::Outgoing;
use crate::lsp::workspace::Workspace;
use crate::project::Move;

impl Workspace {
    pub fn completion(&self, params: &CompletionParams) -> Option<CompletionResponse> {
        let (document, cursor) = self.cursor(&params.text_document_position)?;
        let mut completions = completion::complete(&self.snapshot, &document, cursor);
        let trigger = params.context.as_ref().map(|it| it.trigger_kind);
        if trigger == Some(CompletionTriggerKind::TRIGGER_CHARACTER) {
            completion::drop_unasked_markup(&mut completions, cursor);
        }
        let is_narrowed = completion::narrow(&mut completions, &document, cursor);
        let wrong_id = completion::wrong_id(&completions, &document, cursor)
            .filter(|_| trigger != Some(CompletionTriggerKind::TRIGGER_CHARACTER));
        let items = completions.into_iter().enumerate().map(|(rank, it)| {
            let summary = Some(it.detail).filter(|detail| !detail.is_empty());
            let (detail, beside) =
                if self.client.label_details { (None, summary) } else { (summary, None) };
            let snippet = if self.client.snippets { it.snippet } else { None };
            let edit = TextEdit::new(
                self.range(&document.source, it.replace),
                snippet.map_or(it.text, str::to_owned),
            );
            CompletionItem {
                kind: Some(match it.kind {
                    CompletionKind::File => CompletionItemKind::FILE,
                    CompletionKind::Value => CompletionItemKind::VALUE,
                    CompletionKind::Key => CompletionItemKind::PROPERTY,
                    CompletionKind::Markup => CompletionItemKind::SNIPPET,
                }),
                label: it.label,
                // Beside a long `detail`, VS Code cuts the name instead of the summary.
                detail,
                label_details: self.client.label_details.then(|| CompletionItemLabelDetails {
                    detail: None,
                    description: beside.clone(),
                }),
                documentation: beside.map(Documentation::String),
                filter_text: wrong_id.map(str::to_owned),
                sort_text: Some(format!("{rank:05}")),
                insert_text_format: snippet.map(|_| InsertTextFormat::SNIPPET),
                text_edit: Some(CompletionTextEdit::Edit(edit)),
                ..Default::default()
            }
        });
        let items = items.collect();
        Some(if is_narrowed {
            CompletionResponse::List(CompletionList { is_incomplete: true, items })
        } else {
            CompletionResponse::Array(items)
        })
    }

    pub fn prepare_rename(
        &self,
        params: &TextDocumentPositionParams,
    ) -> Result<Option<PrepareRenameResponse>> {
        let Some((document, cursor)) = self.cursor(params) else { return Ok(None) };
        let (span, placeholder) = actions::prepare_rename(&self.snapshot, &document, cursor)?;
        Ok(Some(PrepareRenameResponse::RangeWithPlaceholder {
            range: self.range(&document.source, span),
            placeholder,
        }))
    }

    pub fn rename(&self, params: &RenameParams) -> Result<Option<WorkspaceEdit>> {
        let Some((document, cursor)) = self.cursor(&params.text_document_position) else {
            return Ok(None);
        };
        let (plan, notice) =
            actions::rename(&self.snapshot, &document, Some(cursor), &params.new_name)?;
        let edit = self.workspace_edit(&plan, &document.path)?;
        self.warn(notice);
        Ok(Some(edit))
    }

    fn warn(&self, notice: Option<String>) {
        if let Some(notice) = notice {
            self.outbox.send(Outgoing::Message(MessageType::WARNING, notice));
        }
    }

    pub fn will_rename_files(&self, params: &RenameFilesParams) -> Result<Option<WorkspaceEdit>> {
        let to_move = |file: &FileRename| {
            Some(Move { from: path_of(&file.old_uri)?, to: path_of(&file.new_uri)? })
        };
        let moves: Vec<Move> = params.files.iter().filter_map(to_move).collect();
        let (plan, notice) = actions::after_moves(&self.snapshot, &moves)?;
        self.warn(notice);
        if plan.is_empty() {
            Ok(None)
        } else {
            self.workspace_edit(&plan, &moves[0].from).map(Some)
        }
    }
}
