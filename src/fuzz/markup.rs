//! Markup, Markdown and fences. Input: two offsets of two bytes each, then the text.

use super::{assert_spans, offset_in};
use crate::syntax::fences::Fences;
use crate::syntax::markdown::Markdown;
use crate::syntax::markup::Markup;
use crate::syntax::{Parsers, inline_code};

pub fn run(input: &[u8]) {
    let Some((&[a, b, c, d], text)) = input.split_first_chunk() else { return };
    let text = &*String::from_utf8_lossy(text);
    let (one, other) = (offset_in(text, [a, b]), offset_in(text, [c, d]));
    let cut = [&text[..one.min(other)], &text[one.max(other)..]].concat();

    let mut parsers = Parsers::default();
    let fresh = markup(&mut parsers, text);
    let fresh_cut = markup(&mut Parsers::default(), &cut);
    assert_eq!(markup(&mut parsers, &cut), fresh_cut, "after deleting: {text:?} to {cut:?}");
    assert_eq!(markup(&mut parsers, text), fresh, "after inserting: {cut:?} to {text:?}");

    let markdown = Markdown::parse(text);
    assert_spans(text, markdown.front_matter.iter().flat_map(|it| [it.span, it.body]));
    assert_spans(text, markdown.headings(text).iter().flat_map(|it| [it.span, it.content]));
    let skimmed = Markdown::skim(text);
    skimmed.headings(text);
    assert_eq!(skimmed, markdown, "skimming {text:?}");
    assert_spans(text, markdown.first_paragraph);
    assert_spans(text, markdown.links);
    assert_spans(text, inline_code::find(text));
}

fn markup(parsers: &mut Parsers, text: &str) -> Markup {
    let fences = Fences::find(text);
    for fence in fences.closed.iter().chain(&fences.unclosed) {
        assert_spans(text, [fence.opener, fence.language, fence.body]);
    }
    let markup = parsers.markup(text, &fences.bodies());
    for block in &markup.blocks {
        assert_spans(text, [block.open, block.name, block.span()]);
        assert_spans(text, block.close.into_iter().chain(block.closing_name));
    }
    assert_spans(text, markup.problems.iter().map(|it| it.span));
    markup
}
