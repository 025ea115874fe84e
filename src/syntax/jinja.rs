//! Jinja's tokens, free names and syntax errors, by minijinja's parser.

use minijinja::Environment;
use minijinja::machinery;
pub use minijinja::machinery::Token;
use rustc_hash::FxHashSet;

use super::Span;

/// How many `elif`s of open blocks and parts of one tag there may be together. minijinja recurses
/// for each, and its own limit counts only brackets and blocks.
const MAX_CHAIN: usize = 255;

pub type Spanned<'a> = (Token<'a>, Span);

/// As far as the text can be read.
pub fn tokens(text: &str) -> Vec<Spanned<'_>> {
    let tokens = machinery::tokenize(text, false, Default::default()).map_while(Result::ok);
    tokens
        .map(|(token, at)| (token, Span::new(at.start_offset as usize, at.end_offset as usize)))
        .collect()
}

/// The token at which a chain passes `MAX_CHAIN`.
fn overlong_chain(tokens: &[Spanned]) -> Option<Span> {
    let (mut branches, mut outer_branches, mut in_tag) = (0, Vec::new(), 0);
    for pair in tokens.windows(2) {
        let (token, span) = &pair[1];
        match (&pair[0].0, token) {
            (Token::BlockStart, Token::Ident("if")) => outer_branches.push(branches),
            (Token::BlockStart, Token::Ident("elif")) => branches += 1,
            (Token::BlockStart, Token::Ident("endif")) => {
                branches = outer_branches.pop().unwrap_or(branches);
            }
            (_, Token::BlockEnd | Token::VariableEnd) => in_tag = 0,
            // The items of a list make no chain.
            (_, Token::Str(_) | Token::Int(_) | Token::Comma | Token::Colon) => {}
            (_, Token::TemplateData(_)) => {}
            _ => in_tag += 1,
        }
        if branches + in_tag > MAX_CHAIN {
            return Some(*span);
        }
    }
    None
}

/// The names that the template does not set itself; `None` if it does not parse.
pub fn undeclared(text: &str, tokens: &[Spanned]) -> Option<FxHashSet<String>> {
    if overlong_chain(tokens).is_some() {
        return None;
    }
    // Compiling works out constants, and `"a" * 99999999` would fill the memory.
    let mut harmless = text.to_owned();
    for (_, span) in tokens.iter().filter(|(token, _)| matches!(token, Token::Mul)) {
        harmless.replace_range(span.range(), "-");
    }
    let environment = Environment::empty();
    let template = environment.template_from_str(&harmless).ok()?;
    Some(template.undeclared_variables(false).into_iter().collect())
}

/// Each identifier that starts an expression, with the tokens after it.
pub fn names<'a, 'b>(
    tokens: &'b [Spanned<'a>],
) -> impl Iterator<Item = (&'a str, Span, &'b [Spanned<'a>])> {
    tokens.windows(2).enumerate().filter_map(|(at, pair)| match pair {
        [(Token::Dot | Token::Pipe, _), _] => None,
        [_, (Token::Ident(name), span)] => Some((*name, *span, &tokens[at + 2..])),
        _ => None,
    })
}

/// The first use of each name that the template neither sets nor tests for.
pub fn free_names(text: &str) -> Vec<(&str, Span)> {
    let tokens = tokens(text);
    let mut free = undeclared(text, &tokens).unwrap_or_default();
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

/// The first syntax error, marked on the tag that it is in, or on the opener that is never closed.
pub fn syntax_error(text: &str) -> Option<(Span, String)> {
    let tokens = tokens(text);
    if let Some(span) = overlong_chain(&tokens) {
        let problem =
            format!("a chain of more than {MAX_CHAIN} parts is too long to check; split it");
        return Some((span, problem));
    }
    let error = machinery::parse(text, "", Default::default()).err()?;
    let message = error.detail().unwrap_or("it does not parse").to_owned();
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
