//! What templates of every dialect say about their output.

use super::{Facts, paths};
use crate::syntax::lines;
use crate::syntax::markup::Form;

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
