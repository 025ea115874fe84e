//! Folding and selection ranges.

use crate::project::Document;
use crate::syntax::blocks::{self, BlockKind};
use crate::syntax::{Format, Span};

/// Every stretch of the document that is a unit, and whether it is worth folding.
fn units(document: &Document) -> Vec<(Span, bool)> {
    let (text, facts) = (document.text(), &document.facts);
    let mut units = Vec::new();
    for index in 0..document.headings().len() {
        units.push((Span::of(text, text[facts.markdown.section(index, text)].trim_end()), true));
    }
    if document.format() == Format::Markdown {
        let blocks = blocks::parse(text);
        units.extend(
            blocks.into_iter().map(|(kind, span)| {
                (span, matches!(kind, BlockKind::Fence | BlockKind::Container))
            }),
        );
    }
    for block in &facts.markup.blocks {
        units.extend([(block.span(), true), (block.name, false), (block.open, false)]);
    }
    facts.root().walk(&mut |keys, node| {
        units.push((
            node.span,
            node.is_map()
                && !keys.is_empty()
                && facts.root().at(keys).is_none_or(|it| it.is_list()),
        ));
        let entries =
            node.entries().iter().filter(|entry| entry.key.span.start <= entry.value.span.end);
        units.extend(
            entries.map(|entry| (Span::new(entry.key.span.start, entry.value.span.end), true)),
        );
    });
    units.extend(facts.symbols.iter().map(|symbol| (symbol.extent, true)));
    units.extend(facts.references.iter().map(|reference| (reference.span, false)));
    units
}

/// First and last lines, at most one range from each line.
pub fn folding(document: &Document) -> Vec<(usize, usize)> {
    let index = document.source.lines();
    let foldable = units(document).into_iter().filter(|&(span, folds)| folds && !span.is_empty());
    let mut ranges: Vec<_> = foldable
        .map(|(span, _)| (index.line_of(span.start), index.line_of(span.end - 1)))
        .collect();
    ranges.retain(|(first, last)| first < last);
    ranges.sort_by_key(|&(first, last)| (first, std::cmp::Reverse(last)));
    ranges.dedup_by_key(|range| range.0);
    ranges
}

/// For each cursor, ever larger ranges around it.
pub fn selections(document: &Document, cursors: &[usize]) -> Vec<Vec<Span>> {
    const MAX_STEPS: usize = 32;
    let mut spans: Vec<Span> = units(document).into_iter().map(|(span, _)| span).collect();
    spans.push(Span::at(0, document.text().len()));
    spans.sort_by_key(|span| span.len());
    let around = |&cursor: &usize| {
        let mut chain: Vec<Span> = Vec::new();
        for &span in spans.iter().filter(|span| span.touches(cursor)) {
            if chain.len() < MAX_STEPS
                && chain.last().is_none_or(|&inner| span != inner && span.covers(inner))
            {
                chain.push(span);
            }
        }
        chain
    };
    cursors.iter().map(around).collect()
}
