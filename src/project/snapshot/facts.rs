use std::any::Any;

use super::{Need, Reference};
use crate::syntax::data::{Node, Tree, Value};
use crate::syntax::fences::Fences;
use crate::syntax::markdown::Markdown;
use crate::syntax::markup::Markup;
use crate::syntax::{Format, Span, toml, yaml};

/// What completion puts at the cursor. An id that is half typed is known only by it.
pub const PROBE: &str = "zzcursor";

/// What one file defines, what it refers to, and what is wrong inside it.
#[derive(Debug, Default)]
pub struct Facts {
    pub markdown: Markdown,
    pub fences: Fences,
    pub markup: Markup,
    /// The file's YAML or TOML: all of it, an agent's header, or front matter.
    pub data: Option<Tree>,
    /// Where `data` lies in a Markdown file.
    pub embedded: Option<Span>,
    /// By start. One may lie inside another, as a variable does in a path.
    pub references: Vec<Reference>,
    pub symbols: Vec<Symbol>,
    /// One line on what the file is for.
    pub summary: String,
    /// What only its dialect knows about the file.
    pub details: Option<Box<dyn Any + Send + Sync>>,
}

/// Something that other text can refer to, inside a file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Symbol {
    pub name: String,
    /// What it is, in a word or two: "command", "story".
    pub kind: &'static str,
    pub span: Span,
    /// The whole definition.
    pub extent: Span,
}

static NOTHING: Node = Node { span: Span::empty(0), value: Value::Null };

impl Facts {
    /// The trees that a format has in every dialect.
    pub fn parse(format: Format, text: &str) -> Self {
        let mut facts = Self::default();
        match format {
            Format::Markdown => return Self::of_markdown(Markdown::parse(text), text),
            Format::Yaml => facts.data = Some(yaml::parse(text)),
            Format::Toml => facts.data = Some(toml::parse(text)),
            Format::Csv | Format::Xml | Format::Text => {}
        }
        facts
    }

    pub fn of_markdown(markdown: Markdown, text: &str) -> Self {
        Self { markdown, fences: Fences::find(text), ..Self::default() }
    }

    pub fn details<T: Any>(&self) -> Option<&T> {
        self.details.as_ref()?.downcast_ref()
    }

    pub(super) fn finish(&mut self) {
        self.references.sort_by_key(|it| (it.span, std::cmp::Reverse(it.need)));
        self.references.dedup_by(|later, earlier| later.span == earlier.span);
        self.references.shrink_to_fit();
        // Past a syntax error a list may sit under the wrong key, so nothing there is demanded.
        if let Some(error) = self.data.as_ref().and_then(|tree| tree.error.as_ref()) {
            let guessed =
                Span::new(error.span.start, self.embedded.map_or(usize::MAX, |at| at.end));
            for reference in self.references.iter_mut().filter(|it| guessed.meets(it.span)) {
                reference.need = reference.need.min(Need::Optional);
            }
        }
    }

    /// The root of `data`, or an empty node.
    pub fn root(&self) -> &Node {
        self.data.as_ref().map_or(&NOTHING, |tree| &tree.root)
    }

    /// The root of `data` if it has no syntax error, for checks of its shape.
    pub fn parsed_root(&self) -> Option<&Node> {
        self.data.as_ref().filter(|tree| tree.error.is_none()).map(|tree| &tree.root)
    }

    /// The innermost reference under a cursor.
    pub fn reference_at(&self, offset: usize) -> Option<&Reference> {
        let touched = self.references.iter().filter(|it| it.span.touches(offset));
        touched.min_by_key(|it| (!it.span.contains(offset), it.span.len()))
    }

    pub fn symbol_at(&self, offset: usize) -> Option<&Symbol> {
        self.symbols.iter().find(|symbol| symbol.span.touches(offset))
    }

    /// Sets the summary to the start of `prose`, on one line.
    pub fn summarize(&mut self, prose: &str) {
        const LIMIT: usize = 200;
        let start = &prose[..prose.floor_char_boundary(LIMIT)];
        self.summary = start.split_whitespace().collect::<Vec<_>>().join(" ");
        if start.len() < prose.trim_end().len() {
            self.summary.push('…');
        }
    }
}
