//! The block tree of a Markdown document, from tree-sitter-md. It is too slow for every
//! keystroke, so only folding and selection ranges ask for it.

use std::time::Duration;

use super::Span;
use super::incremental::{self, IncrementalTree};

const BUDGET: Duration = Duration::from_secs(1);
/// tree-sitter-md keeps four bytes per open container in a buffer of 1,024, and aborts past it.
const MAX_LINE_PREFIX: usize = 200;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BlockKind {
    Heading,
    Fence,
    /// A list, table, quote, HTML block or front matter.
    Container,
    Other,
}

/// Every block, parents first. Empty where the document is too large or too deep to parse.
pub(super) fn parse(tree: &mut IncrementalTree, text: &str) -> Vec<(BlockKind, Span)> {
    let is_prefix = |byte: &u8| byte.is_ascii_digit() || b" \t>-*+.)".contains(byte);
    let too_deep = |line: &str| {
        let tabs = |byte: u8| if byte == b'\t' { 4 } else { 1 };
        line.bytes().take_while(is_prefix).map(tabs).sum::<usize>() > MAX_LINE_PREFIX
            && line.contains([' ', '\t', '>'])
    };
    let mut blocks = Vec::new();
    if text.split(['\n', '\r']).any(too_deep) {
        return blocks;
    }
    let Some(tree) = tree.parse(&tree_sitter_md::LANGUAGE.into(), text, Some(BUDGET)) else {
        return blocks;
    };
    incremental::walk(&tree, |node| {
        let kind = match node.kind() {
            "atx_heading" | "setext_heading" => BlockKind::Heading,
            "fenced_code_block" => BlockKind::Fence,
            "list" | "list_item" | "pipe_table" | "block_quote" | "html_block"
            | "minus_metadata" => BlockKind::Container,
            "paragraph" | "pipe_table_row" | "pipe_table_cell" | "code_fence_content" => {
                BlockKind::Other
            }
            _ => return,
        };
        if let Some(written) = text.get(node.byte_range()) {
            blocks.push((kind, Span::of(text, written.trim())));
        }
    });
    blocks
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::syntax::fences::Fences;
    use crate::syntax::markdown;

    #[test]
    fn both_markdown_parsers_find_the_same_headings_and_fences() {
        let pieces = [
            "# One",
            "## Two *x*",
            "Setext\n---",
            "text",
            "- a\n- b",
            "> quote",
            "```js\n## no\n```",
            "~~~\n```\n~~~",
            "| a |\n| - |\n| b |",
            "<!--\n## no\n-->",
        ];
        let mut random = fastrand::Rng::with_seed(7);
        let mut tree = IncrementalTree::default();
        for _ in 0..200 {
            let text: String =
                (0..8).map(|_| [random.choice(pieces).unwrap(), "\n\n"].concat()).collect();
            let blocks = parse(&mut tree, &text);
            let starts = |wanted| -> Vec<_> {
                blocks.iter().filter(|(kind, _)| *kind == wanted).map(|(_, at)| at.start).collect()
            };
            let headings: Vec<_> =
                markdown::headings(&text).iter().map(|it| it.span.start).collect();
            let fences: Vec<_> =
                Fences::find(&text).closed.iter().map(|it| it.opener.start).collect();
            assert_eq!(starts(BlockKind::Heading), headings, "{text}");
            assert_eq!(starts(BlockKind::Fence), fences, "{text}");
        }
    }

    #[test]
    fn very_deep_nesting_is_declined() {
        let text = format!("{}a\n", "> ".repeat(400));
        assert_eq!(parse(&mut IncrementalTree::default(), &text), []);
    }
}
