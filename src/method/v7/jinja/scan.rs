//! The settings and `rendered()` targets that a template names.

use crate::method::v7::references::{ModuleFile, Setting};
use crate::project::{Facts, Need, Reference};
use crate::syntax::Span;
use crate::syntax::jinja::{Spanned, Token, names, tokens, undeclared};

/// Inside a tag, these references take the place of what the file's own kind saw.
pub fn amend(text: &str, facts: &mut Facts) {
    let tokens = tokens(text);
    let free = undeclared(text, &tokens);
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
