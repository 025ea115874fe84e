//! Settings, `rendered()` targets, free names and syntax errors, by minijinja's parser.

use minijinja::Environment;
use minijinja::machinery::{self, Token};
use rustc_hash::FxHashSet;

use crate::method::v7::references::{ModuleFile, Setting};
use crate::project::{Facts, Need, Reference};
use crate::syntax::Span;

type Spanned<'a> = (Token<'a>, Span);

/// As far as the text can be read.
fn tokens(text: &str) -> Vec<Spanned<'_>> {
    let tokens = machinery::tokenize(text, false, Default::default()).map_while(Result::ok);
    tokens
        .map(|(token, at)| (token, Span::new(at.start_offset as usize, at.end_offset as usize)))
        .collect()
}

/// The names that the template does not set itself; `None` if it does not parse.
fn undeclared(text: &str) -> Option<FxHashSet<String>> {
    let environment = Environment::empty();
    Some(
        environment.template_from_str(text).ok()?.undeclared_variables(false).into_iter().collect(),
    )
}

/// Each identifier that starts an expression, with the tokens after it.
fn names<'a, 'b>(
    tokens: &'b [Spanned<'a>],
) -> impl Iterator<Item = (&'a str, Span, &'b [Spanned<'a>])> {
    tokens.windows(2).enumerate().filter_map(|(at, pair)| match pair {
        [(Token::Dot | Token::Pipe, _), _] => None,
        [_, (Token::Ident(name), span)] => Some((*name, *span, &tokens[at + 2..])),
        _ => None,
    })
}

/// Inside a tag, these references take the place of what the file's own kind saw.
pub fn amend(text: &str, facts: &mut Facts) {
    let (tokens, free) = (tokens(text), undeclared(text));
    let starts =
        tokens.iter().filter(|it| matches!(it.0, Token::VariableStart | Token::BlockStart));
    let ends = tokens.iter().filter(|it| matches!(it.0, Token::VariableEnd | Token::BlockEnd));
    let tags: Vec<Span> =
        starts.zip(ends).map(|(start, end)| Span::new(start.1.start, end.1.end)).collect();
    let in_tag = |span: Span| {
        let next = tags.get(tags.partition_point(|tag| tag.end <= span.start));
        next.is_some_and(|tag| tag.start < span.end)
    };
    facts.references.retain(|it| !in_tag(it.span));
    let is_free = |name: &str| free.as_ref().is_none_or(|free| free.contains(name));
    for (name, _, rest) in names(&tokens).filter(|(name, ..)| is_free(name)) {
        let setting = match (name, rest) {
            (
                "rendered",
                [(Token::ParenOpen, _), (Token::Str(path), _), (Token::ParenClose, _), ..],
            ) => {
                facts.references.push(Reference::new(
                    Span::of(text, path),
                    ModuleFile,
                    Need::Required,
                ));
                continue;
            }
            ("workflow", _) => Setting::Own("workflow"),
            ("agent", _) => Setting::Own("agent"),
            ("config", _) => Setting::Central,
            _ => continue,
        };
        facts
            .references
            .extend(keys(rest).map(|span| Reference::new(span, setting, Need::Required)));
    }
}

/// The stretch of `a.b` in `.a.b`, without the name of a method that is called.
fn keys(mut rest: &[Spanned]) -> Option<Span> {
    let mut keys: Option<Span> = None;
    while let [(Token::Dot, _), (Token::Ident(_), key), after @ ..] = rest {
        if matches!(after, [(Token::ParenOpen, _), ..]) {
            break;
        }
        keys = Some(Span::new(keys.map_or(key.start, |it| it.start), key.end));
        rest = after;
    }
    keys
}

/// The first use of each name that the template neither sets nor tests for.
pub fn free_names(text: &str) -> Vec<(&str, Span)> {
    let (tokens, mut free) = (tokens(text), undeclared(text).unwrap_or_default());
    for (name, _, rest) in names(&tokens) {
        if matches!(
            rest,
            [(Token::Ident("is"), _), ..]
                | [(Token::Pipe, _), (Token::Ident("default" | "d"), _), ..]
        ) {
            free.remove(name);
        }
    }
    names(&tokens)
        .filter(|(name, ..)| free.remove(*name))
        .map(|(name, span, _)| (name, span))
        .collect()
}

/// The first one, marked on the tag that it is in, or on the opener that is never closed.
pub fn syntax_error(text: &str) -> Option<(Span, String)> {
    let error = machinery::parse(text, "", Default::default()).err()?;
    let message = error.detail().unwrap_or("it does not parse").to_owned();
    let tokens = tokens(text);
    if message.contains("end of input")
        && let Some((word, span)) = unclosed_block(&tokens)
    {
        return Some((span, format!("this `{word}` has no `{{% end{word} %}}`")));
    }
    // The library gives only the line. Past the last token lies what could not be read at all.
    let line = text.split_inclusive('\n').nth(error.line().unwrap_or(1).saturating_sub(1));
    let line = Span::of(text, line.unwrap_or(&text[text.len()..]).trim());
    let read = tokens.last().map_or(0, |it| it.1.end);
    if message.contains("comment") && text[read..].trim_start().starts_with("{#") {
        let start = Span::of(text, text[read..].trim_start()).start;
        return Some((Span::at(start, 2), "`{#` opens a comment that is never closed".to_owned()));
    }
    Some((line, message))
}

fn unclosed_block<'a>(tokens: &[Spanned<'a>]) -> Option<(&'a str, Span)> {
    let mut open = Vec::new();
    for pair in tokens.windows(2) {
        match pair {
            [
                (Token::BlockStart, _),
                (Token::Ident(word @ ("if" | "for" | "macro" | "filter" | "with")), span),
            ] => {
                open.push((*word, *span));
            }
            [
                (Token::BlockStart, _),
                (Token::Ident("endif" | "endfor" | "endmacro" | "endfilter" | "endwith"), _),
            ] => {
                open.pop();
            }
            _ => {}
        }
    }
    open.pop()
}
