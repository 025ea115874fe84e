use super::data::Tree;
use super::incremental::IncrementalTree;
use super::markdown::incremental::{IncrementalMarkdown, Placed, Search};
use super::markdown::{self, Markdown};
use super::markup::{self, Markup};
use super::{Span, yaml};

/// The parsers of one document, which remember its last text so that an edit costs less
/// than a fresh parse.
#[derive(Default)]
pub struct Parsers {
    markdown: IncrementalMarkdown,
    markup: IncrementalTree,
    yaml: Option<ParsedYaml>,
}

struct ParsedYaml {
    text: String,
    offset: usize,
    tree: Tree,
}

impl Parsers {
    /// With what `search` finds in it.
    pub fn markdown<T: Placed>(
        &mut self,
        text: &str,
        search: Search<T>,
    ) -> (Markdown, &markdown::tree::Tree, &[T]) {
        self.markdown.parse(text, search)
    }

    /// `regions` are the stretches of code, such as fences, that pair their brackets apart.
    pub fn markup(&mut self, text: &str, regions: &[Span]) -> Markup {
        markup::parse(&mut self.markup, text, regions)
    }

    /// YAML embedded at `offset` of a document. An edit outside it only moves its spans.
    pub fn embedded_yaml(&mut self, text: &str, offset: usize) -> Tree {
        let parsed = match self.yaml.take() {
            Some(last) if last.text == text => last,
            _ => ParsedYaml { text: text.to_owned(), offset: 0, tree: yaml::parse(text) },
        };
        let parsed = self.yaml.insert(parsed);
        parsed.tree.shift(offset as isize - parsed.offset as isize);
        parsed.offset = offset;
        parsed.tree.clone()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn unchanged_yaml_is_moved_and_not_parsed_again() {
        let mut parsers = Parsers::default();
        let address =
            |parsers: &Parsers| parsers.yaml.as_ref().unwrap().tree.root.entries().as_ptr();
        parsers.embedded_yaml("id: a\n", 10);
        let first = address(&parsers);
        let moved = parsers.embedded_yaml("id: a\n", 4);
        assert_eq!(address(&parsers), first);
        assert_eq!(moved.root.get("id").unwrap().span, Span::new(8, 9));
        assert_eq!(parsers.embedded_yaml("id: b\n", 4).root.text_at(&["id"]), Some("b"));
    }
}
