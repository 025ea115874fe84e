//! Between the engine's paths and offsets and the protocol's URIs and positions.

use std::sync::Arc;

use camino::{Utf8Path, Utf8PathBuf};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use tower_lsp_server::ls_types::{self as lsp, Uri};

use super::session::Session;
use crate::check::{Checked, Diagnostic, Severity};
use crate::project::{Document, Edit, Location, Plan, ProjectPath, Source, paths};
use crate::syntax::Span;
use crate::syntax::lines::Position;

const NOT_IN_A_PATH: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~');

/// `None` for `untitled:`, `git:` and whatever else is no file.
pub fn path_of(uri: &str) -> Option<Utf8PathBuf> {
    let written = spelt_path(uri, cfg!(windows))?;
    let path = ProjectPath::new("".into(), written);
    path.is_absolute().then(|| path.into())
}

fn spelt_path(uri: &str, windows: bool) -> Option<String> {
    let (_, rest) =
        uri.split_once(':').filter(|(scheme, _)| scheme.eq_ignore_ascii_case("file"))?;
    let (host, path) = match rest.strip_prefix("//") {
        Some(rest) => rest.split_at(rest.find('/')?),
        None => ("", rest),
    };
    let path = paths::percent_decoded(path);
    match path.as_bytes() {
        _ if !matches!(host, "" | "localhost") => windows.then(|| format!("//{host}{path}")),
        [b'/', drive, b':', ..] if windows => {
            Some(format!("{}{}", drive.to_ascii_uppercase() as char, &path[2..]))
        }
        _ => Some(path.into_owned()),
    }
}

fn spelt_uri(path: &str, windows: bool) -> String {
    let path = if windows { path.replace('\\', "/") } else { path.to_owned() };
    let encoded = utf8_percent_encode(&path, NOT_IN_A_PATH).to_string();
    match path.strip_prefix("//") {
        Some(_) => format!("file:{encoded}"),
        None if windows => format!("file:///{}", encoded.replacen("%3A", ":", 1)),
        None => format!("file://{encoded}"),
    }
}

impl Session {
    pub fn uri(&self, path: &Utf8Path) -> Option<Uri> {
        let own = self.open.get(path).map(|open| open.uri.clone());
        own.or_else(|| spelt_uri(path.as_str(), cfg!(windows)).parse().ok())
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
        let related: Vec<_> = (diagnostic.related.iter())
            .filter_map(|(at, note)| {
                Some(lsp::DiagnosticRelatedInformation {
                    location: self.location(at)?,
                    message: note.clone(),
                })
            })
            .collect();
        lsp::Diagnostic {
            range: checked
                .document
                .as_ref()
                .map(|it| self.range(&it.source, diagnostic.span))
                .unwrap_or_default(),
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
    pub fn workspace_edit(&self, plan: &Plan) -> Option<lsp::WorkspaceEdit> {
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn windows_uris_name_one_path_however_they_are_spelt() {
        for uri in ["file:///c%3A/a%20b", "file:///C:/a%20b"] {
            assert_eq!(spelt_path(uri, true).unwrap(), "C:/a b");
        }
        assert_eq!(spelt_path("file://server/share/x", true).unwrap(), "//server/share/x");
        assert_eq!(spelt_uri("C:\\a b", true), "file:///C:/a%20b");
        assert_eq!(spelt_uri("\\\\server\\share\\x", true), "file://server/share/x");
    }

    #[test]
    fn other_schemes_are_no_files() {
        assert_eq!([path_of("untitled:/a.md"), path_of("git:/a/b.md?x")], [None, None]);
    }
}
