//! Finds the cause of a YAML error. The parser stops where it notices, often lines later,
//! so each guess is tried as a repair and kept if the parser then gets further.

use granit_parser::ErrorKind;

use super::build::{Failure, build};
use crate::syntax::data::SyntaxError;
use crate::syntax::{Span, lines};

/// How many lines back a cause is sought, and how many repairs are tried.
const LOOK_BACK: usize = 400;
const MAX_REPAIRS: usize = 8;

struct Repair {
    replace: Span,
    with: String,
    error: SyntaxError,
}

pub fn diagnose(text: &str, failure: &Failure) -> SyntaxError {
    let line = lines::line_at(text, failure.offset);
    let rest = text[failure.offset..line.end].trim_end();
    let here = match rest {
        "" => Span::of(text, text[line].trim()),
        _ => Span::at(failure.offset, rest.len()),
    };
    // A tab that ends a plain value is reported where that value starts.
    let reach = if matches!(failure.kind, ErrorKind::TabInPlainScalar) { usize::MAX } else { 1 };
    let mut indentations = text[line.start..].lines().take(reach).map(lines::indentation);
    if let Some(tabbed) = indentations.find(|indentation| indentation.contains('\t')) {
        return error(Span::of(text, tabbed), "a tab cannot indent YAML; use spaces");
    }
    if matches!(failure.kind, ErrorKind::RecursionLimitExceeded) {
        return error(here, "nested more than 255 levels deep");
    }

    let mut recent: Vec<Span> = lines::spans(&text[..line.end])
        .map(|line| Span::of(text, text[line].trim()))
        .filter(|&line| !line.is_empty() && !text[line].starts_with('#'))
        .collect();
    recent.reverse();
    recent.truncate(LOOK_BACK);
    if let Some(error) = list_under_a_value(text, &recent).or_else(|| wide_colon(text, &recent)) {
        return error;
    }
    let unclosed = recent.iter().filter_map(|&line| close_value(text, line)).take(3);
    // A key without its colon starts a plain value, which swallows the list below it.
    let keys =
        recent.iter().enumerate().filter(|&(back, &line)| back < 3 || !text[line].starts_with('-'));
    let colons = keys.filter_map(|(_, &line)| add_colon(text, line));
    let quoted = recent.iter().take(2).filter_map(|&line| quote_value(text, line));
    let works = |repair: &Repair| {
        let repaired = [&text[..repair.replace.start], &repair.with, &text[repair.replace.end..]];
        let line_end = line.end + repair.with.len() - repair.replace.len();
        let next_line_end = |text: &str| {
            lines::spans(text).find(|next| next.start > line_end).map_or(0, |next| next.end)
        };
        let repaired = repaired.concat();
        build(&repaired).1.is_none_or(|later| later.offset > next_line_end(&repaired).max(line_end))
    };
    match unclosed.chain(quoted).chain(colons).take(MAX_REPAIRS).find(works) {
        Some(repair) => repair.error,

        None if is_misaligned(text, failure, &recent) => {
            let message = "this line's indentation matches no key or list item above it";
            error(Span::of(text, text[line].trim()), message)
        }
        // The lines after it may have the same fault, as a list of bold items has.
        None if let Some(repair) = recent.first().and_then(|&line| quote_value(text, line))
            && repair.replace.start <= failure.offset =>
        {
            repair.error
        }
        None => error(here, &failure.kind.to_string()),
    }
}

fn error(span: Span, message: &str) -> SyntaxError {
    SyntaxError { span, message: message.to_owned(), quotable: None }
}

/// `key: word` above a deeper list, whose first items pass for more of the word.
fn list_under_a_value(text: &str, recent: &[Span]) -> Option<SyntaxError> {
    let column = |line: &Span| lines::before(text, line.start).len();
    let last = recent.first()?;
    let is_item = |line: &&Span| text[**line].starts_with("- ") && column(line) == column(last);
    let items = recent.iter().take_while(is_item).count();
    let above = recent.get(items).filter(|it| items > 0 && column(it) < column(last))?;
    let (key, value) = text[*above].split_once(": ").filter(|(it, _)| !it.starts_with('-'))?;
    value.trim_start().starts_with(char::is_alphanumeric).then(|| {
        error(*above, &format!("`{key}` has both a value and a list below it; keep one of them"))
    })
}

/// The colon that a Chinese or Japanese keyboard types, in a line among keys.
fn wide_colon(text: &str, recent: &[Span]) -> Option<SyntaxError> {
    let lacks_colon = |line: &&Span| !text[**line].contains(':') && !text[**line].starts_with('-');
    let column = |line: &Span| lines::before(text, line.start).len();
    let last = recent.first()?;
    let near = recent.iter().take(3).take_while(|it| column(it) == column(last));
    let colons = near.filter(lacks_colon).filter_map(|it| Some(it.start + text[*it].find('：')?));
    let span = Span::at(colons.min()?, '：'.len_utf8());
    Some(error(span, "YAML does not read `：` as a colon; write `: `"))
}

fn is_misaligned(text: &str, failure: &Failure, recent: &[Span]) -> bool {
    let column = |line: &Span| lines::before(text, line.start).len();
    let differs = matches!(recent, [this, previous, ..] if column(this) != column(previous));
    differs
        && matches!(
            failure.kind,
            ErrorKind::ExpectedBlockMappingKey
                | ErrorKind::ExpectedBlockSequenceEntry
                | ErrorKind::MappingValueNotAllowed
                | ErrorKind::InvalidIndentation
        )
}

/// What follows a line's dashes and its key.
fn value_of(line: &str) -> &str {
    let mut rest = line;
    while let Some(item) = rest.strip_prefix("- ") {
        rest = item.trim_start();
    }
    match rest.split_once(": ") {
        Some((_, value)) if !rest.starts_with(['"', '\'', '[', '{', '`', '*', '@']) => {
            value.trim_start()
        }
        _ => rest,
    }
}

fn close_value(text: &str, line: Span) -> Option<Repair> {
    let value = value_of(&text[line]);
    let count = |character: char| value.matches(character).count();
    let (closer, message) = match value.chars().next()? {
        '"' if count('"') - value.matches("\\\"").count() == 1 => {
            ('"', "this quote is never closed")
        }
        '\'' if count('\'') % 2 == 1 && !value[1..].ends_with('\'') => {
            ('\'', "this quote is never closed")
        }
        '[' if count('[') > count(']') => (']', "this `[` is never closed"),
        '{' if count('{') > count('}') => ('}', "this `{` is never closed"),
        _ => return None,
    };
    let error = error(Span::of(text, value), message);
    Some(Repair { replace: Span::empty(line.end), with: closer.into(), error })
}

fn add_colon(text: &str, line: Span) -> Option<Repair> {
    let content = text[line].trim_start_matches("- ");
    let key = content.split([' ', ':']).next().filter(|key| !key.is_empty())?;
    let rest = &content[key.len()..];
    if rest == ":" || rest.starts_with(": ") || !key.starts_with(char::is_alphanumeric) {
        return None;
    }
    let span = Span::of(text, key);
    let (replace, message) = if rest.starts_with(':') {
        (Span::at(span.end, 1), format!("`{key}:` needs a space after its colon"))
    } else {
        (Span::empty(span.end), format!("`{key}` needs a colon after it"))
    };
    Some(Repair { replace, with: ": ".to_owned(), error: error(span, &message) })
}

fn quote_value(text: &str, line: Span) -> Option<Repair> {
    let value = value_of(&text[line]);
    if value.len() >= line.len() {
        return None;
    }
    let first = value.chars().next()?;
    let (cause, is_plain) = match first {
        '{' | '[' | '@' | '`' | '*' | '%' | '!' | '&' => (format!("starts with `{first}`"), true),
        '\'' if value.contains("\\'") => {
            let message = "a backslash does not escape an apostrophe in single quotes; write `''`";
            let error = error(Span::of(text, value), message);
            return Some(Repair { replace: error.span, with: "x".repeat(value.len()), error });
        }
        '"' | '\'' => ("goes on after its closing quote".to_owned(), false),
        _ if value.contains(": ") => ("holds `: `".to_owned(), true),
        _ => return None,
    };
    let span = Span::of(text, value);
    let mut error = error(span, &format!("this value {cause}, so all of it must be in quotes"));
    if !is_plain && !value[1..].contains(first) || first == '"' && value.contains('\\') {
        return None;
    }
    error.quotable = Some(span);
    Some(Repair { replace: span, with: "x".repeat(value.len()), error })
}
