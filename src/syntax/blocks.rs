//! The blocks of a Markdown document, for folding and selection.

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag};

use super::{Span, encoding, markdown};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BlockKind {
    Heading,
    Fence,
    /// A list, table, quote, HTML block or front matter.
    Container,
    Other,
}

/// Every block, parents first.
pub fn parse(text: &str) -> Vec<(BlockKind, Span)> {
    let trimmed = |written: &str| Span::of(text, written.trim());
    let front_matter = markdown::front_matter(text).map(|it| it.span);
    let body = &text[front_matter.map_or(encoding::content_start(text), |it| it.end)..];
    let mut blocks = Vec::new();
    blocks.extend(front_matter.map(|span| (BlockKind::Container, trimmed(&text[span]))));
    for (event, range) in Parser::new_ext(body, Options::ENABLE_TABLES).into_offset_iter() {
        let Event::Start(tag) = event else { continue };
        let kind = match tag {
            Tag::Heading { .. } => BlockKind::Heading,
            Tag::CodeBlock(CodeBlockKind::Fenced(_)) => BlockKind::Fence,
            Tag::List(_) | Tag::Item | Tag::Table(_) | Tag::BlockQuote(_) | Tag::HtmlBlock => {
                BlockKind::Container
            }
            Tag::Paragraph | Tag::TableHead | Tag::TableRow | Tag::TableCell => BlockKind::Other,
            _ => continue,
        };
        blocks.extend(body.get(range).map(|written| (kind, trimmed(written))));
    }
    blocks
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::syntax::fences::Fences;
    use crate::syntax::incremental::{self, IncrementalTree};

    #[test]
    fn an_independent_parser_finds_the_same_headings_and_fences() {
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
        let mut oracle = IncrementalTree::default();
        for _ in 0..200 {
            let text: String =
                (0..8).map(|_| [random.choice(pieces).unwrap(), "\n\n"].concat()).collect();
            let (mut headings, mut fences) = (Vec::new(), Vec::new());
            let tree = oracle.parse(&tree_sitter_md::LANGUAGE.into(), &text, None).unwrap();
            incremental::walk(&tree, |node| match node.kind() {
                "atx_heading" | "setext_heading" => headings.push(node.start_byte()),
                "fenced_code_block" => fences.push(node.start_byte()),
                _ => {}
            });
            let blocks = parse(&text);
            let starts = |wanted| -> Vec<_> {
                blocks.iter().filter(|(kind, _)| *kind == wanted).map(|(_, at)| at.start).collect()
            };
            assert_eq!(starts(BlockKind::Heading), headings, "{text}");
            assert_eq!(starts(BlockKind::Fence), fences, "{text}");
            assert!(markdown::headings(&text).iter().map(|it| it.span.start).eq(headings));
            assert!(Fences::find(&text).closed.iter().map(|it| it.opener.start).eq(fences));
        }
    }

    #[test]
    fn front_matter_is_one_block_and_no_heading() {
        let expected =
            [(BlockKind::Container, Span::new(0, 12)), (BlockKind::Other, Span::new(14, 15))];
        assert_eq!(parse("---\na: 1\n---\n\nb\n"), expected);
    }
}
