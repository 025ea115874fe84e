use super::{Dialect, Format, Kind, artifacts, v4, v6};
use crate::syntax::data::{Node, Tree, Value};
use crate::syntax::fences::Fences;
use crate::syntax::markdown::Markdown;
use crate::syntax::markup::Markup;
use crate::syntax::{Span, toml, yaml};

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
    pub details: Details,
}

/// What only one dialect knows about a file.
#[derive(Debug, Default)]
pub enum Details {
    #[default]
    None,
    V6(Box<v6::Details>),
    Artifact(Box<artifacts::Details>),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reference {
    /// The text that a completion or a suggestion replaces.
    pub span: Span,
    pub target: Target,
    pub need: Need,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Target {
    V4(v4::Target),
    V6(v6::Target),
    Artifact(artifacts::Target),
}

/// What it means when a reference has no target.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Need {
    /// Nothing: the text is the definition's own name.
    Declaration,
    /// Nothing: the text may be prose, an example or an output.
    Optional,
    /// A hint.
    Likely,
    /// A warning.
    Expected,
    /// An error.
    Required,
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
    pub(super) fn parse(Kind { dialect, format }: Kind, text: &str) -> Self {
        let mut facts = Self::default();
        match format {
            Format::Markdown => {
                // The other dialects read the headings at once.
                let is_v6 = matches!(dialect, Dialect::V6(_));
                facts.markdown = if is_v6 { Markdown::skim(text) } else { Markdown::parse(text) };
                facts.fences = Fences::find(text);
            }
            Format::Yaml => facts.data = Some(yaml::parse(text)),
            Format::Toml => facts.data = Some(toml::parse(text)),
            Format::Csv | Format::Xml | Format::Text => {}
        }
        facts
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
    pub fn sound_root(&self) -> Option<&Node> {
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
