use anyhow::Result;
use tower_lsp_server::ls_types::*;

use crate::bmad::artifacts::actions;
use crate::features::completion::{self, Completion, CompletionKind};
use crate::features::rename;
use crate::lsp::convert::path_of;
use crate::lsp::session::Session;
use crate::project::Move;

impl Session {
    pub fn completion(&self, params: &CompletionParams) -> Option<CompletionResponse> {
        let (document, cursor) = self.cursor(&params.text_document_position)?;
        let mut completions = completion::complete(&self.snapshot, &document, cursor);
        // A full stop or a dash in prose is no wish for markup.
        if params
            .context
            .as_ref()
            .is_some_and(|it| it.trigger_kind == CompletionTriggerKind::TRIGGER_CHARACTER)
        {
            completions
                .retain(|it| it.kind != CompletionKind::Markup || it.replace.start + 2 <= cursor);
        }
        // Helix matches only the word after the last hyphen, and nearly every name has one.
        let typed = |it: &Completion| &document.text()[it.replace.start..cursor];
        let is_narrowed =
            completions.iter().any(|it| typed(it).contains('-') && it.text.starts_with(typed(it)));
        if is_narrowed {
            completions.retain(|it| it.text.contains(typed(it)));
        }
        let items = completions.into_iter().enumerate().map(|(rank, it)| {
            let summary = Some(it.detail).filter(|detail| !detail.is_empty());
            let snippet = it.snippet.filter(|_| self.client.snippets);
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
                detail: summary.clone().filter(|_| !self.client.label_details),
                label_details: self.client.label_details.then(|| CompletionItemLabelDetails {
                    detail: None,
                    description: summary.clone(),
                }),
                documentation: summary
                    .filter(|_| self.client.label_details)
                    .map(Documentation::String),
                sort_text: Some(format!("{rank:05}")),
                insert_text_format: snippet.map(|_| InsertTextFormat::SNIPPET),
                text_edit: Some(CompletionTextEdit::Edit(edit)),
                ..Default::default()
            }
        });
        let items = items.collect();
        Some(match is_narrowed {
            true => CompletionResponse::List(CompletionList { is_incomplete: true, items }),
            false => CompletionResponse::Array(items),
        })
    }

    pub fn prepare_rename(
        &self,
        params: &TextDocumentPositionParams,
    ) -> Result<Option<PrepareRenameResponse>> {
        let Some((document, cursor)) = self.cursor(params) else { return Ok(None) };
        let (span, placeholder) = match actions::prepare_rename(&self.snapshot, &document, cursor) {
            Some(number) => (number, document.text()[number].to_owned()),
            None => {
                rename::subject(&self.snapshot, &document, cursor).map(|it| (it.span, it.name))?
            }
        };
        Ok(Some(PrepareRenameResponse::RangeWithPlaceholder {
            range: self.range(&document.source, span),
            placeholder,
        }))
    }

    pub fn rename(&self, params: &RenameParams) -> Result<Option<WorkspaceEdit>> {
        let Some((document, cursor)) = self.cursor(&params.text_document_position) else {
            return Ok(None);
        };
        let plan = match actions::prepare_rename(&self.snapshot, &document, cursor) {
            Some(_) => actions::rename(&self.snapshot, &document, cursor, &params.new_name)?,
            None => rename::rename(&self.snapshot, &document, cursor, &params.new_name)?,
        };
        Ok(self.workspace_edit(&plan))
    }

    pub fn will_rename_files(&self, params: &RenameFilesParams) -> Result<Option<WorkspaceEdit>> {
        let to_move = |file: &FileRename| {
            Some(Move { from: path_of(&file.old_uri)?, to: path_of(&file.new_uri)? })
        };
        let moves: Vec<Move> = params.files.iter().filter_map(to_move).collect();
        let project = moves.iter().find_map(|moved| {
            let own = self.snapshot.place(&moved.from).map(|place| place.project.clone());
            own.or_else(|| self.snapshot.project_of(&moved.from))
        });
        let Some(project) = project else { return Ok(None) };
        let plan = rename::follow(&self.snapshot, &project, &moves)?;
        Ok(self.workspace_edit(&plan).filter(|_| !plan.is_empty()))
    }
}
