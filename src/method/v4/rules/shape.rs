//! Holds a YAML tree to the known keys of its kind, as far as real files allow.

use crate::check::{Check, Evidence};
use crate::method::v4::V4File;
use crate::method::v4::keys::{self, Key, Shape};
use crate::syntax::data::{Entry, Node, Value};

/// Reports a known key with a value of the wrong shape, and a key that is one misspelt.
pub fn check(cx: &mut Check, kind: V4File, root: &Node) {
    root.walk(&mut |path, map| {
        let known = keys::at(kind, path);
        if known.is_empty() {
            return;
        }
        for entry in map.entries() {
            match known.iter().find(|key| key.name == entry.name()) {
                Some(key) => check_value(cx, key, entry),
                None => check_spelling(cx, known, map, entry),
            }
        }
    });
}

fn check_value(cx: &mut Check, key: &Key, entry: &Entry) {
    let value = &entry.value;
    // A bare placeholder reads as a mapping, and has its own rule.
    let is_placeholder = value.entries().first().is_some_and(|first| first.key.is_map());
    let expected = match key.shape {
        _ if matches!(value.value, Value::Null | Value::Opaque) || is_placeholder => return,
        Shape::Text if value.text().is_none() => "text",
        Shape::Flag if value.boolean().is_none() => "`true` or `false`",
        Shape::List if !value.is_list() => "a list",
        Shape::Map if !value.is_map() => "a mapping",
        _ => return,
    };
    let is_read_anyway = matches!(key.shape, Shape::Text | Shape::Flag);
    cx.report(
        entry.key.span,
        format!("`{}` must be {expected}, not {}", key.name, value.describe()),
    )
    .evidence(if is_read_anyway { Evidence::Contradiction } else { Evidence::Broken });
}

fn check_spelling(cx: &mut Check, known: &[Key], map: &Node, entry: &Entry) {
    let written = entry.name();
    if let Some(meant) = misspelt(written, known).filter(|meant| map.entry(meant).is_none()) {
        // A plural or another separator still reads well to a model.
        let plain = |key: &str| key.trim_end_matches('s').replace('_', "-");
        let is_parsed = matches!(meant, "agent" | "agents" | "workflows")
            || map.entries().iter().all(|it| it.value.is_list());
        let is_variant = plain(written) == plain(meant) && !is_parsed;
        cx.report(
            entry.key.content(cx.text),
            format!("`{written}` is no known key here; did you mean `{meant}`?"),
        )
        .evidence(Evidence::Contradiction)
        .guess_if(is_variant)
        .replacement(meant, false);
    }
}

/// The known key that `written` is a typo for. The key sets are open, so this is strict.
pub fn misspelt(written: &str, known: &[Key]) -> Option<&'static str> {
    let lower = written.to_lowercase();
    let is_typo = |key: &&Key| {
        let name = key.name.to_lowercase();
        let tolerance = match name.len() {
            ..=4 => 0,
            5..=9 => 1,
            _ => 2,
        };
        let swaps_two = || {
            let sorted = |word: &str| {
                let mut letters: Vec<_> = word.chars().collect();
                letters.sort_unstable();
                letters
            };
            strsim::osa_distance(&lower, &name) == 1 && sorted(&lower) == sorted(&name)
        };
        // `uxArchitecture` is the team's own key.
        let is_compound = lower.len() > name.len() + 1 && lower.ends_with(&name);
        lower == format!("sub{name}")
            || !is_compound && (strsim::osa_distance(&lower, &name) <= tolerance || swaps_two())
    };
    // Other words that real files use, one letter from a key.
    let is_word = ["context", "owners", "editor", "item", "templates", "outputs", "personas"]
        .contains(&written);
    if is_word {
        return None;
    }
    known.iter().find(is_typo).map(|key| key.name)
}

/// Whether `map` has `key`, or a typo for it that is reported already.
pub fn has(map: &Node, key: &str, known: &[Key]) -> bool {
    map.entries()
        .iter()
        .any(|entry| entry.name() == key || misspelt(entry.name(), known) == Some(key))
}
