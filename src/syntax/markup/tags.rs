//! Pairs `<<REPEAT>>`, `^^CONDITION^^` and `@{example}` with their closers.

use rustc_hash::FxHashMap;

use super::tokens::{Kind, Token};
use super::{Block, Fault, Form, Markup, Problem, near_miss, starts_line};
use crate::syntax::{Span, lines};

/// How far down the stack a closer looks for the opener of its name.
const MAX_DEPTH: usize = 64;

#[derive(Clone, Copy)]
struct Tag {
    form: Form,
    span: Span,
    name: Span,
    closes: bool,
    malformed: bool,
}

/// Also turns each loose tag among `tokens` into the tag that was meant.
pub fn pair(text: &str, tokens: &mut Vec<Token>, markup: &mut Markup) {
    let tags = read_tags(text, tokens, markup);
    for form in [Form::Repeat, Form::Condition, Form::Example] {
        let tags: Vec<Tag> = tags.iter().copied().filter(|tag| tag.form == form).collect();
        pair_form(text, &tags, markup);
    }
    if markup.problems.is_empty() {
        report_crossing(markup);
    }
}

fn read_tags(text: &str, tokens: &mut Vec<Token>, markup: &mut Markup) -> Vec<Tag> {
    let mut tags = Vec::new();
    let mut consumed = 0;
    tokens.retain_mut(|token| {
        if token.span.start < consumed {
            return false;
        }
        let mut malformed = false;
        if token.kind == Kind::LooseTag {
            let Some(loose) = near_miss::tag(text, token.span) else { return false };
            *token = loose.token;
            if let (Some(corrected), Kind::Open(form) | Kind::Close(form)) =
                (loose.corrected, token.kind)
            {
                malformed = true;
                report(markup, form, token.span, Fault::Malformed { corrected });
            }
        }
        consumed = token.span.end;
        if let Kind::Open(form) | Kind::Close(form) = token.kind
            && matches!(form, Form::Repeat | Form::Condition | Form::Example)
        {
            let (span, closes) = (token.span, matches!(token.kind, Kind::Close(_)));
            tags.push(Tag { form, span, name: name_of(text, span), closes, malformed });
        }
        true
    });
    tags
}

/// What follows the keyword: `x` in `<<REPEAT: x>>` and in `<<REPEAT section="x">>`.
fn name_of(text: &str, tag: Span) -> Span {
    let inner = text[tag].trim_end_matches(['>', '^']);
    let inner = inner.strip_suffix('}').unwrap_or(inner);
    let keyword = inner.trim_start_matches(|c: char| !c.is_alphabetic());
    let argument = keyword.trim_start_matches(|c: char| c.is_alphanumeric() || c == '-');
    let name = match argument.split_once("section=\"") {
        Some((_, value)) if !argument.starts_with(':') => value.split('"').next().unwrap_or(value),
        _ => argument.strip_prefix(':').unwrap_or(argument).trim(),
    };
    Span::of(text, name)
}

/// `has_ui` for both `has_ui` and `has_ui == true`.
fn subject(name: &str) -> &str {
    name.split(['=', '!', '<', '>']).next().unwrap_or(name).trim()
}

fn needs_closer(text: &str, tag: Tag) -> bool {
    let written = &text[tag.span];
    let stands_alone =
        || starts_line(text, tag.span.start) && lines::after(text, tag.span.end).trim().is_empty();
    match tag.form {
        _ if tag.name.is_empty() => stands_alone(),
        Form::Example => false,
        Form::Repeat => {
            written.contains("=\"") || text[tag.span.start..tag.name.start].contains(':')
        }
        _ => true,
    }
}

fn pair_form(text: &str, tags: &[Tag], markup: &mut Markup) {
    let name = |tag: &Tag| subject(&text[tag.name]);
    let mut closers_ahead: FxHashMap<&str, usize> = FxHashMap::default();
    for closer in tags.iter().filter(|tag| tag.closes) {
        *closers_ahead.entry(name(closer)).or_default() += 1;
    }
    let (mut open, mut optional): (Vec<Tag>, Vec<Tag>) = (Vec::new(), Vec::new());
    for &tag in tags {
        if !tag.closes {
            if needs_closer(text, tag) { &mut open } else { &mut optional }.push(tag);
            continue;
        }
        closers_ahead.entry(name(&tag)).and_modify(|count| *count -= 1);
        let start = |tags: &[Tag]| tags.last().map(|tag| tag.span.start);
        let opener = if tag.form == Form::Condition && !tag.name.is_empty() && !tag.malformed {
            let named = open.iter().rev().take(MAX_DEPTH).position(|it| name(it) == name(&tag));
            match named {
                Some(depth) => Some(open.remove(open.len() - 1 - depth)),
                None => open.pop_if(|it| closers_ahead.get(name(it)).is_none_or(|&n| n == 0)),
            }
        } else if tag.form == Form::Example && start(&optional) > start(&open) {
            optional.pop()
        } else {
            open.pop().or_else(|| optional.pop())
        };
        let Some(opener) = opener else {
            if !tag.malformed {
                report(markup, tag.form, tag.span, Fault::Unopened);
            }
            continue;
        };
        let is_misnamed = !tag.name.is_empty() && name(&opener) != name(&tag);
        if tag.form == Form::Condition && is_misnamed && !tag.malformed && !opener.malformed {
            let fault =
                Fault::Mismatched { opener: opener.span, expected: closer_of(text, opener) };
            report(markup, tag.form, tag.span, fault);
        }
        markup.blocks.push(block(opener, Some(tag)));
        if tag.form == Form::Example {
            // Examples do not nest, so earlier one-line examples are complete.
            markup.blocks.extend(optional.drain(..).filter_map(standalone));
        }
    }
    markup.blocks.extend(optional.into_iter().filter_map(standalone));
    for opener in open.into_iter().filter(|opener| !opener.malformed) {
        let fault = Fault::Unclosed { closer: closer_of(text, opener), half_closer: None };
        report(markup, opener.form, opener.span, fault);
    }
}

/// A tag with no closer is markup if it says something; a bare one is prose about markup.
fn standalone(tag: Tag) -> Option<Block> {
    (!tag.name.is_empty()).then(|| block(tag, None))
}

fn block(opener: Tag, closer: Option<Tag>) -> Block {
    Block {
        form: opener.form,
        open: opener.span,
        close: closer.map(|closer| closer.span),
        name: opener.name,
        closing_name: closer.map(|closer| closer.name).filter(|name| !name.is_empty()),
    }
}

fn closer_of(text: &str, opener: Tag) -> String {
    match (opener.form, subject(&text[opener.name])) {
        (Form::Repeat, _) => "<</REPEAT>>".to_owned(),
        (Form::Condition, "") => "^^/CONDITION^^".to_owned(),
        (Form::Condition, name) => format!("^^/CONDITION: {name}^^"),
        _ => "@{/example}".to_owned(),
    }
}

fn report_crossing(markup: &mut Markup) {
    markup.blocks.sort_by_key(|block| block.open.start);
    let mut enclosing: Vec<Block> = Vec::new();
    for block in markup.blocks.clone() {
        while enclosing.pop_if(|outer| outer.span().end <= block.open.start).is_some() {}
        match enclosing.last().and_then(|outer| Some((outer.form, outer.close?))) {
            _ if block.form == Form::Example => {}
            Some((form, close)) if close.end < block.span().end => {
                return report(markup, form, close, Fault::Crossed { inner: block.open });
            }
            _ => enclosing.push(block),
        }
    }
}

fn report(markup: &mut Markup, form: Form, span: Span, fault: Fault) {
    markup.problems.push(Problem { form, span, fault, in_code: false });
}
