//! The text of one file of a shard folder, and what sharding changes in it.

use pulldown_cmark::{Event, Options, Parser};

use crate::project::Edit;
use crate::syntax::markdown::{Heading, Markdown};
use crate::syntax::{Span, lines};

pub struct Part {
    pub name: String,
    pub text: String,
    pub headings: Vec<Heading>,
    /// The destinations of links and images, in Markdown and in HTML.
    pub links: Vec<Span>,
    /// The `id` and `name` attributes of HTML tags.
    pub ids: Vec<Span>,
}

impl Part {
    pub fn new(name: String, text: String) -> Self {
        let markdown = Markdown::parse(&text);
        let (headings, mut links) = (markdown.headings(&text).to_vec(), markdown.links);
        let mut ids = Vec::new();
        for (attribute, value) in html_attributes(&text) {
            if matches!(attribute, "src" | "href") { &mut links } else { &mut ids }.push(value);
        }
        Self { name, text, headings, links, ids }
    }

    /// Edits that make every heading one level higher.
    pub fn raised(&self) -> Vec<Edit> {
        let edit = |heading: &Heading| match self.underline(heading) {
            Some(line) => Edit::replace(line, "=".repeat(line.len())),
            None => Edit::delete(Span::at(self.first_hash(heading), 1)),
        };
        self.own_headings().filter(|heading| heading.level > 1).map(edit).collect()
    }

    /// The inverse of `raised`, for the headings down to level `deepest`.
    pub fn lowered(&self, deepest: u8) -> Vec<Edit> {
        let edits = |heading: &Heading| match self.underline(heading) {
            Some(line) if heading.level == 1 => vec![Edit::replace(line, "-".repeat(line.len()))],
            // Level 3 has no underlined form.
            Some(line) => vec![
                Edit::insert(heading.content.start, "### "),
                Edit::delete(Span::new(heading.content.end.min(line.start), heading.span.end)),
            ],
            None => vec![Edit::insert(self.first_hash(heading), "#")],
        };
        self.own_headings().filter(|heading| heading.level <= deepest).flat_map(edits).collect()
    }

    /// A heading in a list or a quote is no part of the outline.
    pub fn own_headings(&self) -> impl Iterator<Item = &Heading> {
        self.headings.iter().filter(|heading| heading.top_level)
    }

    fn first_hash(&self, heading: &Heading) -> usize {
        heading.span.start + self.text[heading.span].find('#').unwrap_or(0)
    }

    fn underline(&self, heading: &Heading) -> Option<Span> {
        let last = lines::line_at(&self.text, heading.span.end);
        (last.start > heading.span.start).then(|| Span::of(&self.text, self.text[last].trim()))
    }
}

pub fn parser(body: &str) -> Parser<'_> {
    Parser::new_ext(body, Options::ENABLE_TABLES | Options::ENABLE_FOOTNOTES)
}

fn html_attributes(text: &str) -> Vec<(&'static str, Span)> {
    const NAMES: [&str; 4] = ["src", "href", "id", "name"];
    let mut found = Vec::new();
    if !text.contains('<') || !(text.contains("=\"") || text.contains("='")) {
        return found;
    }
    for (event, range) in parser(text).into_offset_iter() {
        if !matches!(event, Event::Html(_) | Event::InlineHtml(_)) {
            continue;
        }
        let mut rest = &text[range];
        while let Some((before, after)) = rest.split_once('=') {
            rest = after;
            let Some(quote) = after.chars().next().filter(|it| matches!(it, '"' | '\'')) else {
                continue;
            };
            let Some((value, after)) = after[1..].split_once(quote) else { break };
            rest = after;
            let written = before.rsplit(char::is_whitespace).next().unwrap_or(before);
            let name = NAMES.into_iter().find(|name| written.eq_ignore_ascii_case(name));
            found.extend(name.map(|name| (name, Span::of(text, value))));
        }
    }
    found
}
