//! Between the engine's paths and offsets and the protocol's URIs and positions.

use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use camino::Utf8Path;
use tower_lsp_server::ls_types::{self as lsp, Uri};

use super::workspace::Workspace;
use crate::check::{Checked, Diagnostic, Severity};
use crate::ide::file_uri;
use crate::ide::file_uri::path_of;
use crate::project::{Document, Edit, Location, Plan, Source};
use crate::syntax::Span;
use crate::syntax::lines::Position;
use crate::write::Bounds;

impl Workspace {
    pub fn uri(&self, path: &Utf8Path) -> Option<Uri> {
        let own = self.open.get(path).map(|open| open.uri.clone());
        own.or_else(|| file_uri::of(path).parse().ok())
    }

    pub fn document(&self, uri: &Uri) -> Option<Arc<Document>> {
        self.snapshot.document(&path_of(uri.as_str())?)
    }

    pub fn cursor(&self, at: &lsp::TextDocumentPositionParams) -> Option<(Arc<Document>, usize)> {
        let document = self.document(&at.text_document.uri)?;
        let offset = self.offset(&document.source, at.position);
        Some((document, offset))
    }

    pub fn offset(&self, source: &Source, position: lsp::Position) -> usize {
        let position =
            Position { line: position.line as usize, column: position.character as usize };
        source.lines().offset(&source.text, position, self.client.unit)
    }

    pub fn span(&self, source: &Source, range: lsp::Range) -> Span {
        let [start, end] = [range.start, range.end].map(|position| self.offset(source, position));
        Span::new(start.min(end), start.max(end))
    }

    pub fn range(&self, source: &Source, span: Span) -> lsp::Range {
        let [start, end] = [span.start, span.end].map(|offset| {
            let Position { line, column } =
                source.lines().position(&source.text, offset, self.client.unit);
            lsp::Position::new(line as u32, column as u32)
        });
        lsp::Range { start, end }
    }

    pub fn location(&self, location: &Location) -> Option<lsp::Location> {
        let range = match location.span {
            Some(span) => self.range(&*self.snapshot.source(&location.path).ok()?, span),
            None => self.snapshot.is_file(&location.path).then(lsp::Range::default)?,
        };
        Some(lsp::Location { uri: self.uri(&location.path)?, range })
    }

    pub fn diagnostic(&self, checked: &Checked, diagnostic: &Diagnostic) -> lsp::Diagnostic {
        self.diagnostic_in(&checked.path, diagnostic)
    }

    pub fn diagnostic_in(&self, path: &Utf8Path, diagnostic: &Diagnostic) -> lsp::Diagnostic {
        let source = self.snapshot.source(path);
        let related: Vec<_> = (diagnostic.related.iter())
            .filter_map(|(at, note)| {
                Some(lsp::DiagnosticRelatedInformation {
                    location: self.location(at)?,
                    message: note.clone(),
                })
            })
            .collect();
        lsp::Diagnostic {
            range: source.map(|it| self.range(&it, diagnostic.span)).unwrap_or_default(),
            severity: Some(match diagnostic.severity {
                Severity::Error => lsp::DiagnosticSeverity::ERROR,
                Severity::Warning => lsp::DiagnosticSeverity::WARNING,
                Severity::Info => lsp::DiagnosticSeverity::INFORMATION,
                Severity::Hint => lsp::DiagnosticSeverity::HINT,
            }),
            code: Some(lsp::NumberOrString::String(diagnostic.rule.name.to_owned())),
            source: Some("callsheet".to_owned()),
            message: diagnostic.message.clone(),
            related_information: (!related.is_empty()).then_some(related),
            ..Default::default()
        }
    }

    /// A plan's edits and moves. New files are written by the server, since editors leave them empty.
    pub fn workspace_edit(&self, plan: &Plan, from: &Utf8Path) -> Result<lsp::WorkspaceEdit> {
        // The user sees a change to the document at hand, wherever it really lies.
        if !plan.moves.is_empty() || plan.edits.keys().any(|path| path != from) {
            let own = self.snapshot.place(from).map(|place| place.project.clone());
            let project = own.or_else(|| self.snapshot.project_of(from));
            Bounds::new(project.as_deref().or(from.parent()).unwrap_or(from))
                .admit(&self.snapshot, plan)?;
        }
        // It would rewrite the references and leave the file where it is.
        ensure!(
            plan.moves.is_empty() || self.client.renames_files,
            "this change moves a file, and the editor does not say that it can do that"
        );
        self.converted(plan).context("a file of this change cannot be read")
    }

    fn converted(&self, plan: &Plan) -> Option<lsp::WorkspaceEdit> {
        let text_edits = |path: &Utf8Path, edits: &[Edit]| {
            let source = self.snapshot.source(path).ok()?;
            let converted = edits
                .iter()
                .map(|it| lsp::TextEdit::new(self.range(&source, it.span), it.text.clone()));
            Some((self.uri(path)?, converted.collect::<Vec<_>>()))
        };
        let edits: Vec<_> = plan
            .edits
            .iter()
            .map(|(path, edits)| text_edits(path, edits))
            .collect::<Option<_>>()?;
        if plan.moves.is_empty() && !self.client.document_changes {
            return Some(lsp::WorkspaceEdit::new(edits.into_iter().collect()));
        }
        let mut operations = Vec::new();
        for (path, (uri, edits)) in plan.edits.keys().zip(edits) {
            let version = self.open.get(path).map(|open| open.version);
            operations.push(lsp::DocumentChangeOperation::Edit(lsp::TextDocumentEdit {
                text_document: lsp::OptionalVersionedTextDocumentIdentifier { uri, version },
                edits: edits.into_iter().map(lsp::OneOf::Left).collect(),
            }));
        }
        for moved in &plan.moves {
            let (old_uri, new_uri) = (self.uri(&moved.from)?, self.uri(&moved.to)?);
            let rename = lsp::RenameFile { old_uri, new_uri, options: None, annotation_id: None };
            operations.push(lsp::DocumentChangeOperation::Op(lsp::ResourceOp::Rename(rename)));
        }
        Some(lsp::WorkspaceEdit {
            document_changes: Some(lsp::DocumentChanges::Operations(operations)),
            ..Default::default()
        })
    }
}
