//! What templates of every generation have: markup, a summary and an output.

use crate::project::Facts;
use crate::syntax::data::{Entry, Value};
use crate::syntax::markup::Form;
use crate::syntax::{Format, Parsers, Span, lines, paths};

/// The path that a template gives its document, placeholders and all.
pub fn output_path(text: &str, facts: &Facts) -> Option<String> {
    let keyed = facts.root().text_at(&["template", "output", "filename"]);
    keyed
        .or_else(|| in_front_matter(text, facts))
        .or_else(|| in_instruction(text, facts))
        .map(str::to_owned)
}

/// Read by line, since placeholders often keep this front matter from being YAML.
fn in_front_matter<'a>(text: &'a str, facts: &Facts) -> Option<&'a str> {
    let body = &text[facts.markdown.front_matter?.body];
    let value = lines::spans(body).find_map(|line| body[line].strip_prefix("defaultOutput:"))?;
    Some(value.trim().trim_matches(['"', '\'']))
}

/// "The default path and filename unless specified is docs/prd.md".
fn in_instruction<'a>(text: &'a str, facts: &Facts) -> Option<&'a str> {
    let instructions = facts.markup.blocks.iter().filter(|block| block.form == Form::Instruction);
    let sentences = instructions.take(2).flat_map(|block| text[block.name].lines());
    sentences.flat_map(|line| line.split(". ")).find_map(|sentence| {
        let lower = sentence.to_lowercase();
        let names_output = ["default path", "filename", "file name", "output file", "save "];
        let words = sentence.split_whitespace().map(|word| word.trim_end_matches(['.', ',']));
        let mut words = words.map(|word| word.trim_matches(['`', '"', '\'']));
        let path = words.rfind(|word| word.ends_with(".md") && paths::has_extension(word))?;
        names_output.iter().any(|words| lower.contains(words)).then_some(path)
    })
}

/// All that rendering needs to know of a template.
pub fn facts(format: Format, text: &str) -> Facts {
    let mut facts = Facts::parse(format, text);
    match format {
        Format::Yaml => summarize_data(&mut facts),
        _ => summarize_prose(text, &mut facts),
    }
    read_markup(format, text, &mut Parsers::default(), &mut facts);
    facts
}

pub fn read_markup(format: Format, text: &str, parsers: &mut Parsers, facts: &mut Facts) {
    let regions = if format == Format::Yaml { scalars(facts) } else { facts.fences.bodies() };
    facts.markup = parsers.markup(text, &regions);
    if format == Format::Yaml {
        // Brackets outside strings are YAML's own, and its parser has judged them.
        let is_sound = facts.parsed_root().is_some();
        let in_string = |span: Span| Span::find(&regions, span.start).is_some();
        facts.markup.problems.retain(|problem| is_sound && in_string(problem.span));
    }
}

fn scalars(facts: &Facts) -> Vec<Span> {
    let mut spans = Vec::new();
    facts.root().walk(&mut |_, node| {
        if matches!(node.value, Value::Scalar(..)) {
            spans.push(node.span);
        }
        // Prose with a colon in it parses as a key and a value, but reads as one string.
        let is_prose = |entry: &&Entry| entry.name().contains(' ') && entry.value.text().is_some();
        let prose = node.entries().iter().filter(is_prose);
        spans.extend(
            prose.map(|it| Span::new(it.key.span.start, it.value.span.end.max(it.key.span.end))),
        );
    });
    spans.sort_unstable();
    spans.dedup_by(|inner, outer| inner.start < outer.end);
    spans
}

/// A resource's purpose: its first paragraph of plain prose, else its title.
pub fn summarize_prose(text: &str, facts: &mut Facts) {
    let paragraph = facts.markdown.first_paragraph.map(|span| &text[span]);
    let title = facts.markdown.headings(text).first().map(|heading| heading.title.clone());
    match paragraph.filter(|prose| !prose.starts_with(['[', '{', '<', '^', '@'])) {
        Some(prose) => facts.summarize(prose),
        None => facts.summarize(&title.unwrap_or_default()),
    }
}

pub fn summarize_data(facts: &mut Facts) {
    let root = facts.root();
    let about = ["bundle", "workflow", "template"].into_iter().filter_map(|key| root.get(key));
    let summary = (about.chain([root]))
        .find_map(|node| node.text_at(&["description"]).or(node.text_at(&["name"])))
        .unwrap_or_default()
        .to_owned();
    facts.summarize(&summary);
}
