//! YAML with spans, an error at its true position, and recovery past a half-typed line.

mod build;
mod diagnose;

use std::sync::LazyLock;

use regex::Regex;

use super::data::{self, Tree};
use super::lines;

/// How many broken lines recovery steps over.
const MAX_BROKEN_LINES: usize = 4;

pub fn parse(text: &str) -> Tree {
    let (mut tree, failure) = build::build(text);
    let Some(mut failure) = failure else {
        return tree;
    };
    let error = diagnose::diagnose(text, &failure);
    let mut repaired = text.to_owned();
    let mut culprit = error.span.start;
    for _ in 0..MAX_BROKEN_LINES {
        let line = lines::line_at(&repaired, culprit);
        data::blank(&mut repaired, line);
        let (attempt, next) = build::build(&repaired);
        if next.as_ref().is_none_or(|next| next.offset > failure.offset) {
            tree = attempt;
        }
        let Some(next) = next else { break };
        culprit = diagnose::diagnose(&repaired, &next).span.start;
        failure.offset = failure.offset.max(next.offset);
    }
    tree.duplicate_keys.retain(|(repeat, _)| repeat.start < error.span.start);
    let first_error =
        |text: &str| Some(diagnose::diagnose(text, &build::build(text).1?).span.start);
    tree.error = Some(error.or_pasted(text, first_error));
    tree
}

/// Whether a reader of YAML 1.1 or 1.2 takes `text`, written bare, for something else than a string.
pub fn is_typed(text: &str) -> bool {
    static TYPED: LazyLock<Regex> = LazyLock::new(|| {
        let pattern = r"(?ix-u) ^(?:
            true | false | yes | no | on | off | y | n | null | ~ | = | << | [-+]?\.(?:inf|nan)
            | [-+]?0[xob][0-9a-f_]+
            | [-+]?(?:\d[\d_]*(?::[0-5]?\d)*(?:\.[\d_]*)? | \.\d[\d_]*)(?:e[-+]?\d+)?
            | \d{4}-\d\d?-\d\d?(?:[t\s]+\d\d?:\d\d:[-+:.\dz\s]+)?
        )$";
        Regex::new(pattern).expect("the pattern is valid")
    });
    TYPED.is_match(text)
}

/// `text` as a YAML scalar that reads back as that very string, on one line.
pub fn scalar(text: &str) -> String {
    let is_plain = |c: char| c.is_alphanumeric() || " _-./".contains(c);
    let reads_back = || build::build(text).0.root.string() == Some(text);
    if text.chars().all(is_plain) && !is_typed(text) && reads_back() {
        return text.to_owned();
    }
    // JSON leaves these as they are, but YAML forbids them or reads them as line breaks.
    let is_unsafe =
        |c: char| c.is_control() || "\u{2028}\u{2029}\u{feff}\u{fffe}\u{ffff}".contains(c);
    let escape = |c: char| if is_unsafe(c) { format!("\\u{:04x}", c as u32) } else { c.into() };
    serde_json::Value::from(text).to_string().chars().map(escape).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn assert_error(text: &str, line: usize, words: &str) {
        let error = parse(text).error.expect("an error");
        assert_eq!(text[..error.span.start].matches('\n').count() + 1, line, "{error:?}");
        assert!(error.message.contains(words), "{error:?}");
        assert!(serde_yaml::from_str::<serde_yaml::Value>(text).is_err());
    }

    #[test]
    fn errors_are_placed_at_their_cause() {
        assert_error("a: 1\nb\n  c: 2\n", 2, "colon");
        assert_error("a:\n  b 1\n  c: 2\n", 2, "colon");
        assert_error("a:\n  b: 1\n  c 2\nd: 3\n", 3, "colon");
        assert_error("a: \"open\nb: 1\nc: \"x\"\n", 1, "quote");
        assert_error("a:\n  - 'open\n  - b\n", 2, "quote");
        assert_error("a: [x, y\nb: 1\n", 1, "`[`");
        assert_error("a:\n\tb: 1\n", 2, "tab");
        assert_error("a:\n  b: x\n\tc: 1\n", 3, "tab");
        assert_error("a:\n  b\n    - 1\n    - 2\n    - 3\n  c:\n    - 4\n", 2, "colon");
        assert_error("a: 1\nb: c: d\n", 2, "quotes");
        assert_error("a: 1\nb: {{x}} y\n", 2, "quotes");
        assert_error("a:\n  b: 1\n   c: 2\n", 3, "indent");
        assert_error("a:\n    b: 1\n  c: 2\n", 3, "indent");
    }

    #[test]
    fn keys_after_a_broken_line_survive() {
        for broken in ["b: c: d", "b: \"open", "b: [x", "b"] {
            let tree = parse(&format!("a: 1\n{broken}\nz: 2\n"));
            assert_eq!(tree.root.text_at(&["z"]), Some("2"), "{broken}");
        }
    }

    #[test]
    fn spans_are_bytes_and_types_follow_the_core_schema() {
        let text = "é: [\"🧭\", 1.10, true, ~, '1']\n";
        let tree = parse(text);
        let items = tree.root.items_at(&["é"]);
        assert_eq!(&text[items[0].content(text)], "🧭");
        assert_eq!(items[1].text(), Some("1.10"));
        let types: Vec<_> = items.iter().map(|item| item.describe()).collect();
        assert_eq!(types, ["a string", "a number", "a boolean", "empty", "a string"]);
    }

    #[test]
    fn duplicate_keys_are_found_at_the_key() {
        let tree = parse("a: 1\nb: 2\na: 3\n");
        assert_eq!(tree.duplicate_keys, [((10..11).into(), (0..1).into())]);
    }

    #[test]
    fn aliases_expand_within_a_budget() {
        assert_eq!(parse("a: &x [1]\nb: *x\n").root.items_at(&["b"]).len(), 1);
        let mut bomb = "k0: &k0 [a, a, a, a, a, a, a, a]\n".to_owned();
        for level in 1..30 {
            bomb += &format!("k{level}: &k{level} [{}]\n", format!("*k{},", level - 1).repeat(8));
        }
        let mut nodes = 0;
        parse(&bomb).root.walk(&mut |_, _| nodes += 1);
        assert!(nodes < 50_000, "{nodes}");
    }

    #[test]
    fn what_an_older_reader_would_retype_is_quoted() {
        for text in ["2024-01-01", "0x1F", "0o7", "1_000", "1e3", "Yes", "n", "007"] {
            assert_eq!(scalar(text), format!("\"{text}\""));
        }
        for text in ["1-2-lend", "1.2.3", "1-2-3", "notes", "0xygen"] {
            assert_eq!(scalar(text), text);
        }
    }

    #[test]
    fn written_scalars_stay_text() {
        let usual = ["plain words", "a: b", "1.10", "no", "- x", "", "two\nlines", "#", " pad"];
        for text in usual.into_iter().chain(["\u{7f}", "a\u{85}b", "\u{92}", "\u{ffff}"]) {
            let read: serde_yaml::Value = serde_yaml::from_str(&scalar(text)).unwrap();
            assert_eq!(read.as_str(), Some(text));
        }
    }
}
