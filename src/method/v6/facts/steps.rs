//! Steps, anchors, prompts and menu items, as tags write them.

use super::Finder;
use crate::method::v6::V6File;
use crate::method::v6::references::Local;
use crate::project::Need;
use crate::syntax::Span;
use crate::syntax::tags::{self, Form, Tag};

pub fn extract(finder: &mut Finder) {
    let text = finder.text;
    let is_quoted = |at| {
        finder.is_in_fence_or_comment(at)
            || Span::find(&finder.code_spans, at).is_some()
            || finder.facts.embedded.is_some_and(|matter| matter.contains(at))
    };
    let tags = tags::find(text, is_quoted);
    let nesting = tags::nesting(text, &tags);
    finder.outputs = outputs(text, &tags);
    for tag in tags.iter().filter(|tag| tag.form != Form::Close) {
        let pair = nesting.pairs.binary_search_by_key(&tag.span, |&(opener, _)| opener);
        let end = pair.map_or(tag.span.end, |at| nesting.pairs[at].1);
        read(finder, tag, Span::new(tag.span.start, end));
    }
    if !matches!(finder.kind, V6File::Material | V6File::Guide) {
        finder.details.tag_problems = nesting.problems;
    }
}

/// The blocks that hold what an agent prints, or a sample of it.
fn outputs(text: &str, tags: &[Tag]) -> Vec<Span> {
    let is_output =
        |tag: &&Tag| matches!(&text[tag.name], "output" | "output-format" | "example" | "examples");
    let (mut blocks, mut open) = (Vec::new(), None::<&Tag>);
    for tag in tags.iter().filter(is_output) {
        match open {
            Some(opener) if text[opener.name] != text[tag.name] => {}
            _ if tag.form == Form::Open => open = Some(tag),
            _ => {
                blocks.extend(open.take().map(|opener| Span::new(opener.span.start, tag.span.end)))
            }
        }
    }
    blocks
}

fn read(finder: &mut Finder, tag: &Tag, extent: Span) {
    let text = finder.text;
    let name = &text[tag.name];

    for &(key, value) in tag.attributes.iter().filter(|(_, value)| !value.is_empty()) {
        let is_slot = text[value].contains(['{', '[', ' ']);
        match (name, &text[key]) {
            ("step" | "substep", "n") => finder.define_local("step", value, extent),
            ("anchor", "id") => finder.define_local("anchor", value, extent),
            ("prompt", "id") => finder.define_local("prompt", value, extent),
            ("goto", "step") if !is_slot => {
                finder.add(&text[value], Local("step"), Need::Required);
            }
            ("goto", "anchor") if !is_slot => {
                finder.add(&text[value], Local("anchor"), Need::Required);
            }
            ("item" | "handler", key) if finder.kind == V6File::CompiledAgent => {
                finder.menu_field(key, &text[value]);
            }
            _ => {}
        }
    }
}
