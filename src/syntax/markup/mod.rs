//! Template markup: `[[LLM: ]]`, `{{ }}`, `<<REPEAT>>`, `^^CONDITION^^` and `@{example}`.
//! The grammar finds the tokens, and stacks pair them.

mod brackets;
mod extent;
mod near_miss;
mod tags;
#[cfg(test)]
mod tests;
mod tokens;

pub use self::extent::instruction_end;
use super::incremental::IncrementalTree;
use super::{Span, inline_code};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Form {
    Instruction,
    /// Any other `[[ ]]`, such as `[[BROWNFIELD ONLY]]`.
    Label,
    Placeholder,
    Repeat,
    Condition,
    Example,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Block {
    pub form: Form,
    pub open: Span,
    /// `None` for a tag that stands alone: `<<REPEAT for each x>>`, `@{example: text}`.
    pub close: Option<Span>,
    /// A tag's name or label; the trimmed content of the bracketed forms.
    pub name: Span,
    /// The name that a closing tag repeats.
    pub closing_name: Option<Span>,
}

impl Block {
    pub fn span(&self) -> Span {
        Span::new(self.open.start, self.close.unwrap_or(self.open).end)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem {
    pub form: Form,
    pub span: Span,
    pub fault: Fault,
    /// In a stretch of code, where lone brackets may be ordinary.
    pub in_code: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Fault {
    /// `half_closer` is a single `]` or `}` that was probably meant to close it.
    Unclosed {
        closer: String,
        half_closer: Option<usize>,
    },
    Unopened,
    /// A closer for another name than its opener's.
    Mismatched {
        opener: Span,
        expected: String,
    },
    /// A closer that comes while a block opened inside it is still open.
    Crossed {
        inner: Span,
    },
    Malformed {
        corrected: String,
    },
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Markup {
    /// By start, so that a block comes before those inside it.
    pub blocks: Vec<Block>,
    pub problems: Vec<Problem>,
}

pub(super) fn parse(tree: &mut IncrementalTree, text: &str, regions: &[Span]) -> Markup {
    let mut markup = Markup::default();
    let mut tokens = tokens::tokenize(tree, text);
    if tokens.is_empty() {
        return markup;
    }
    let quoted = inline_code::find(text);
    tokens.retain(|token| Span::find(&quoted, token.span.start).is_none());
    tags::pair(text, &mut tokens, &mut markup);
    for family in [brackets::SQUARE, brackets::CURLY] {
        brackets::pair(family, text, &tokens, regions, &quoted, &mut markup);
    }
    markup.blocks.sort_by_key(|block| block.open.start);
    markup.problems.sort_by_key(|problem| problem.span);
    markup
}

/// Whether only indentation, list markers or emphasis precede `offset` on its line.
fn starts_line(text: &str, offset: usize) -> bool {
    let is_lead = |c: char| c.is_ascii_digit() || " \t>-*+._\u{feff}".contains(c);
    super::lines::before(text, offset).chars().all(is_lead)
}
