use tower_lsp_server::ls_types::*;

use crate::ide::symbols;
use crate::ide::symbols::Outline;
use crate::ide::{highlighting, ranges, tokens};
use crate::lsp::capabilities::TOKEN_TYPES;
use crate::lsp::workspace::Workspace;
use crate::project::{Source, paths};
use crate::syntax::lines;

fn symbol_kind(kind: &str, takes_later_kinds: bool) -> SymbolKind {
    let later = |kind, instead| if takes_later_kinds { kind } else { instead };
    match kind {
        "section" => SymbolKind::STRING,
        "key" => later(SymbolKind::KEY, SymbolKind::PROPERTY),
        "block" => SymbolKind::NAMESPACE,
        "agent" => SymbolKind::CLASS,
        "team" | "epic" => SymbolKind::PACKAGE,
        "skill" | "workflow" => SymbolKind::MODULE,
        "task" | "command" | "step" => SymbolKind::FUNCTION,
        "template" => later(SymbolKind::STRUCT, SymbolKind::CLASS),
        _ => later(SymbolKind::OBJECT, SymbolKind::VARIABLE),
    }
}

#[expect(deprecated, reason = "the field must be filled in")]
fn flat(uri: &Uri, nested: Vec<DocumentSymbol>, parent: Option<&str>) -> Vec<SymbolInformation> {
    let with_children = |it: DocumentSymbol| {
        let children = flat(uri, it.children.unwrap_or_default(), Some(&it.name));
        let own = SymbolInformation {
            name: it.name,
            kind: it.kind,
            tags: None,
            deprecated: None,
            location: Location::new(uri.clone(), it.range),
            container_name: parent.map(str::to_owned),
        };
        std::iter::once(own).chain(children)
    };
    nested.into_iter().flat_map(with_children).collect()
}

impl Workspace {
    pub fn document_symbol(&self, params: &DocumentSymbolParams) -> Option<DocumentSymbolResponse> {
        let document = self.document(&params.text_document.uri)?;
        let nested = self.nested(&document.source, symbols::outline(&document));
        Some(if self.client.nested_symbols {
            DocumentSymbolResponse::Nested(nested)
        } else {
            DocumentSymbolResponse::Flat(flat(&params.text_document.uri, nested, None))
        })
    }

    #[expect(deprecated, reason = "the field must be filled in")]
    fn nested(&self, source: &Source, outline: Vec<Outline>) -> Vec<DocumentSymbol> {
        let symbol = |it: Outline| DocumentSymbol {
            name: it.name,
            detail: None,
            kind: symbol_kind(it.kind, self.client.later_symbol_kinds),
            tags: None,
            deprecated: None,
            range: self.range(source, it.extent),
            selection_range: self.range(source, it.span),
            children: Some(self.nested(source, it.children)),
        };
        outline.into_iter().map(symbol).collect()
    }

    #[expect(deprecated, reason = "the field must be filled in")]
    pub fn symbol(&self, params: &WorkspaceSymbolParams) -> Option<WorkspaceSymbolResponse> {
        let folders: Vec<_> = self.tops();
        let found =
            symbols::search(&self.snapshot, &folders, &params.query).into_iter().filter_map(|it| {
                let place = self.snapshot.place(&it.location.path)?;
                Some(SymbolInformation {
                    container_name: Some(format!(
                        "{} in {}",
                        it.kind,
                        paths::relative(&place.root, &place.project)
                    )),
                    name: it.name,
                    kind: symbol_kind(it.kind, self.client.later_workspace_symbol_kinds),
                    tags: None,
                    deprecated: None,
                    location: self.location(&it.location)?,
                })
            });
        Some(WorkspaceSymbolResponse::Flat(found.collect()))
    }

    pub fn folding_range(&self, params: &FoldingRangeParams) -> Option<Vec<FoldingRange>> {
        let document = self.document(&params.text_document.uri)?;
        let range = |(first, last)| FoldingRange {
            start_line: first as u32,
            end_line: last as u32,
            ..Default::default()
        };
        Some(ranges::folding(&document).into_iter().map(range).collect())
    }

    pub fn selection_range(&self, params: &SelectionRangeParams) -> Option<Vec<SelectionRange>> {
        let document = self.document(&params.text_document.uri)?;
        let cursors: Vec<_> =
            params.positions.iter().map(|&at| self.offset(&document.source, at)).collect();
        let linked = |chain: Vec<_>| {
            chain.into_iter().rev().fold(None, |parent: Option<SelectionRange>, span| {
                Some(SelectionRange {
                    range: self.range(&document.source, span),
                    parent: parent.map(Box::new),
                })
            })
        };
        ranges::selections(&document, &cursors).into_iter().map(linked).collect()
    }

    pub fn semantic_tokens_full(
        &self,
        params: &SemanticTokensParams,
    ) -> Option<SemanticTokensResult> {
        let document = self.document(&params.text_document.uri)?;
        let (mut data, mut last) = (Vec::new(), Position::default());
        for (span, role) in highlighting::stretches(&document) {
            let token_type = TOKEN_TYPES.iter().position(|&(known, _)| known == role)? as u32;
            // Not every client takes a token of several lines.
            for line in lines::spans(&document.text()[span]).filter(|line| !line.is_empty()) {
                let Range { start, end } =
                    self.range(&document.source, line.shifted(span.start as isize));
                data.push(SemanticToken {
                    delta_line: start.line - last.line,
                    delta_start: start.character
                        - if start.line == last.line { last.character } else { 0 },
                    length: end.character - start.character,
                    token_type,
                    token_modifiers_bitset: 0,
                });
                last = start;
            }
        }
        Some(SemanticTokensResult::Tokens(SemanticTokens { result_id: None, data }))
    }

    pub fn inlay_hint(&self, params: &InlayHintParams) -> Option<Vec<InlayHint>> {
        let document = self.document(&params.text_document.uri)?;
        let visible = self.span(&document.source, params.range);
        let mut hints = document.kind().hints(&self.snapshot, &document);
        hints.extend(tokens::hint(&self.snapshot, &document));
        let converted =
            hints.into_iter().filter(|hint| visible.touches(hint.offset)).map(|hint| InlayHint {
                position: self
                    .range(&document.source, crate::syntax::Span::empty(hint.offset))
                    .start,
                label: InlayHintLabel::String(hint.label),
                kind: None,
                text_edits: None,
                tooltip: None,
                padding_left: Some(true),
                padding_right: None,
                data: None,
            });
        Some(converted.collect())
    }
}
