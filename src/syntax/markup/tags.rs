//! Pairs `<<REPEAT>>`, `^^CONDITION^^` and `@{example}` with their closers.

use rustc_hash::FxHashMap;

use super::tokens::{Token, TokenKind};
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
        if token.kind == TokenKind::LooseTag {
            let Some(loose) = near_miss::tag(text, token.span) else { return false };
            *token = loose.token;
            if let (Some(corrected), TokenKind::Open(form) | TokenKind::Close(form)) =
                (loose.corrected, token.kind)
            {
                malformed = true;
                report(markup, form, token.span, Fault::Malformed { corrected });
            }
        }
        consumed = token.span.end;
        if let TokenKind::Open(form) | TokenKind::Close(form) = token.kind
            && matches!(form, Form::Repeat | Form::Condition | Form::Example)
        {
            let (span, closes) = (token.span, matches!(token.kind, TokenKind::Close(_)));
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
    // For each name, how many more closers than openers are still to come.
    let weight = |tag: &Tag| if tag.closes { 1 } else { -1 };
    let mut spare_closers: FxHashMap<&str, isize> = FxHashMap::default();
    for tag in tags {
        *spare_closers.entry(name(tag)).or_default() += weight(tag);
    }
    let first_block = markup.blocks.len();
    let (mut open, mut optional): (Vec<Tag>, Vec<Tag>) = (Vec::new(), Vec::new());
    for &tag in tags {
        spare_closers.entry(name(&tag)).and_modify(|count| *count -= weight(&tag));
        if !tag.closes {
            if needs_closer(text, tag) { &mut open } else { &mut optional }.push(tag);
            continue;
        }

        let start = |tags: &[Tag]| tags.last().map(|tag| tag.span.start);
        let opener = if tag.form == Form::Condition && !tag.name.is_empty() && !tag.malformed {
            let named = open.iter().rev().take(MAX_DEPTH).position(|it| name(it) == name(&tag));
            match named {
                Some(depth) => Some(open.remove(open.len() - 1 - depth)),
                None => open.pop_if(|it| spare_closers[name(it)] <= 0),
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
    if let [outer] = &mut open[..]
        && outer.form == Form::Repeat
        && let Some(inner) =
            markup.blocks[first_block..].iter_mut().find(|it| took_closer_of(text, *outer, it))
    {
        std::mem::swap(&mut outer.span, &mut inner.open);
        std::mem::swap(&mut outer.name, &mut inner.name);
    }
    markup.blocks.extend(optional.into_iter().filter_map(standalone));
    for opener in open.into_iter().filter(|opener| !opener.malformed) {
        let fault = Fault::Unclosed { closer: closer_of(text, opener), half_closer: None };
        report(markup, opener.form, opener.span, fault);
    }
}

/// A nameless closer goes to the inner block even when that block's own was lost. It belongs
/// to `outer` if it is indented as `outer` is, or ends the section that `outer` starts.
fn took_closer_of(text: &str, outer: Tag, inner: &Block) -> bool {
    const REACH: usize = 20_000;
    let is_near =
        |close: &Span| outer.span.end <= inner.open.start && close.start - outer.span.end < REACH;
    let Some(close) = inner.close.filter(is_near) else { return false };
    let [outer_lead, inner_lead, closer_lead] =
        [outer.span, inner.open, close].map(|it| lines::before(text, it.start));
    let level =
        |line: &str| Some(line.len() - line.trim_start_matches('#').len()).filter(|&it| it > 0);
    let levels = |opener: Span| text[opener.end..close.start].trim_start().lines().map(level);
    let (mut outer_levels, mut inner_levels) = (levels(outer.span), levels(inner.open));
    let ends_outer_section =
        outer_levels.next().flatten().is_some_and(|own| outer_levels.flatten().all(|it| it > own));
    let inner_overruns =
        inner_levels.next().flatten().is_none() && inner_levels.flatten().next().is_some();
    (closer_lead == outer_lead && closer_lead != inner_lead)
        || (ends_outer_section && inner_overruns)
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
