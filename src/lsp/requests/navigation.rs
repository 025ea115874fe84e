use tower_lsp_server::ls_types::*;

use crate::ide::{hover, navigation, plain_text};
use crate::lsp::workspace::Workspace;

impl Workspace {
    pub fn hover(&self, params: &HoverParams) -> Option<Hover> {
        let (document, cursor) = self.cursor(&params.text_document_position_params)?;
        let (span, value) = hover::hover(&self.snapshot, &document, cursor)?;
        let contents = HoverContents::Markup(if self.client.markdown_hovers {
            MarkupContent { kind: MarkupKind::Markdown, value }
        } else {
            MarkupContent { kind: MarkupKind::PlainText, value: plain_text::of(&value) }
        });
        Some(Hover { contents, range: Some(self.range(&document.source, span)) })
    }

    pub fn goto_definition(&self, params: &GotoDefinitionParams) -> Option<GotoDefinitionResponse> {
        let (document, cursor) = self.cursor(&params.text_document_position_params)?;
        let (_, target) = navigation::definition(&self.snapshot, &document, cursor)?;
        Some(GotoDefinitionResponse::Array(vec![self.location(&target)?]))
    }

    pub fn references(&self, params: &ReferenceParams) -> Option<Vec<Location>> {
        let (document, cursor) = self.cursor(&params.text_document_position)?;
        let found = navigation::references(
            &self.snapshot,
            &document,
            cursor,
            params.context.include_declaration,
        );
        Some(found.iter().filter_map(|location| self.location(location)).collect())
    }

    pub fn document_highlight(
        &self,
        params: &DocumentHighlightParams,
    ) -> Option<Vec<DocumentHighlight>> {
        let (document, cursor) = self.cursor(&params.text_document_position_params)?;
        let highlight =
            |span| DocumentHighlight { range: self.range(&document.source, span), kind: None };
        Some(
            navigation::highlights(&self.snapshot, &document, cursor)
                .into_iter()
                .map(highlight)
                .collect(),
        )
    }

    pub fn document_link(&self, params: &DocumentLinkParams) -> Option<Vec<DocumentLink>> {
        let document = self.document(&params.text_document.uri)?;
        let links =
            navigation::links(&self.snapshot, &document).into_iter().map(|(span, target)| {
                DocumentLink {
                    range: self.range(&document.source, span),
                    target: self.uri(&target.path),
                    tooltip: None,
                    data: None,
                }
            });
        Some(links.collect())
    }
}
