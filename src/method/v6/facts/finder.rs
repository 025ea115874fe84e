//! What the scanners of one file share.

use super::{Details, Variable};
use crate::method::v6::V6File;
use crate::project::{Facts, Need, Reference, ReferenceKind, Symbol};
use crate::syntax::data::Node;
use crate::syntax::{Span, inline_code};

pub struct Finder<'a> {
    pub kind: V6File,
    pub text: &'a str,
    pub facts: &'a Facts,
    /// Fences and comments, whose text is an example or an aside.
    asides: [Vec<Span>; 2],
    pub code_spans: Vec<Span>,
    /// The blocks that an agent prints or writes out.
    pub outputs: Vec<Span>,
    /// Whether the text may be about how other skills are laid out.
    pub speaks_of_skills: bool,
    pub references: Vec<Reference>,
    pub symbols: Vec<Symbol>,
    pub details: Details,
}

impl<'a> Finder<'a> {
    pub fn new(kind: V6File, text: &'a str, facts: &'a Facts) -> Self {
        // A compiled agent is one `xml` fence.
        let is_live = |language| kind == V6File::CompiledAgent && &text[language] == "xml";
        let fences = facts.fences.closed.iter().chain(&facts.fences.unclosed);
        let mut fences: Vec<_> =
            fences.filter(|it| !is_live(it.language)).map(|it| it.body).collect();
        fences.sort_unstable();
        let code_spans = inline_code::find(text);
        Self {
            kind,
            text,
            facts,
            asides: [fences, comments(text, &code_spans)],
            code_spans,
            outputs: Vec::new(),
            speaks_of_skills: kind == V6File::Instructions && text.contains("SKILL.md"),
            references: Vec::new(),
            symbols: Vec::new(),
            details: Details::default(),
        }
    }

    pub fn span(&self, part: &str) -> Span {
        Span::of(self.text, part)
    }

    pub fn is_in_fence_or_comment(&self, offset: usize) -> bool {
        self.asides.iter().any(|spans| Span::find(spans, offset).is_some())
    }

    pub fn add(&mut self, part: &str, target: impl ReferenceKind, need: Need) {
        self.references.push(Reference::new(self.span(part), target, need));
    }

    /// A string as it is written, without its quotes.
    pub fn written(&self, node: &Node) -> Option<&'a str> {
        node.string().map(|_| &self.text[node.content(self.text)])
    }

    pub fn define(&mut self, kind: &'static str, name: Span, extent: Span) {
        self.symbols.push(Symbol { name: self.text[name].to_owned(), kind, span: name, extent });
    }

    pub fn define_local(&mut self, kind: &'static str, name: Span, extent: Span) {
        self.details.has_steps |= kind == "step";
        self.details.locals.entry((kind, self.text[name].to_owned())).or_insert(name);
        self.define(kind, name, extent);
    }

    pub fn define_variable(&mut self, name: Span, value: Span) {
        if !self.details.variables.contains_key(&self.text[name]) {
            self.details.variables.insert(self.text[name].to_owned(), Variable { name, value });
            self.define("variable", name, Span::new(name.start, value.end.max(name.end)));
        }
    }
}

fn comments(text: &str, code_spans: &[Span]) -> Vec<Span> {
    let mut comments: Vec<Span> = Vec::new();
    for start in memchr::memmem::find_iter(text.as_bytes(), "<!--") {
        if comments.last().is_some_and(|last| last.contains(start))
            || Span::find(code_spans, start).is_some()
        {
            continue;
        }
        let Some(length) = text[start..].find("-->") else { break };
        comments.push(Span::at(start, length));
    }
    comments
}

/// The letters, digits, hyphens and underscores that `text` starts with.
pub fn leading_name(text: &str) -> &str {
    let is_part = |byte: &u8| byte.is_ascii_alphanumeric() || b"-_".contains(byte);
    &text[..text.bytes().take_while(is_part).count()]
}
