//! The values that fill placeholders and decide conditions and repeats.

use std::cell::Cell;

use anyhow::{Result, ensure};
use rustc_hash::FxHashMap;

use crate::syntax::Span;

const MAX_COPIES: usize = 1000;

pub struct Values {
    given: FxHashMap<String, Given>,
    project: FxHashMap<String, String>,
    /// Which copy of each counted repeat is being written, the outermost first.
    pub copies: Vec<usize>,
}

#[derive(Default)]
struct Given {
    key: String,
    values: Vec<String>,
    used: Cell<bool>,
    /// The fewest counted repeats that it has been seen inside.
    depth: Cell<Option<usize>>,
}

impl Values {
    pub fn new(given: &[(String, String)], project: Vec<(String, String)>) -> Self {
        let project = project.into_iter().rev().map(|(key, value)| (normalized(&key), value));
        let mut values =
            Self { given: FxHashMap::default(), project: project.collect(), copies: Vec::new() };
        for (key, value) in given {
            let given = values.given.entry(normalized(key)).or_default();
            given.key.clone_from(key);
            given.values.push(value.replace("\r\n", "\n"));
        }
        values
    }

    /// A key given several times has a value for each copy of the outermost repeat that uses it.
    /// Outside repeats the last counts.
    pub fn get(&self, key: &str) -> Option<&str> {
        let Some(given) = self.given(key) else {
            return self.project.get(&normalized(key)).map(String::as_str);
        };
        if given.values.len() == 1 || self.copies.is_empty() {
            return given.values.last().map(String::as_str);
        }
        let depth = given.depth.get().unwrap_or(usize::MAX).min(self.copies.len());
        given.depth.set(Some(depth));
        given.values.get(self.copies[depth - 1]).map(String::as_str)
    }

    /// Whether `has_ui`, `kind == "web"` or `kind != "web"` holds; `None` if nobody said.
    pub fn holds(&self, condition: &str) -> Option<bool> {
        let given = |key| self.given(key).and_then(|_| self.get(key));
        let comparison = ["==", "!="].into_iter().find_map(|operator| {
            let (key, expected) = condition.split_once(operator)?;
            let (value, expected) = (given(key)?, expected.trim().trim_matches(['"', '\'']));
            let same_truth = truth(expected).is_some() && truth(expected) == truth(value);
            Some((same_truth || value.eq_ignore_ascii_case(expected)) == (operator == "=="))
        });
        comparison.or_else(|| Some(truth(given(condition)?).unwrap_or(true)))
    }

    /// How often the repeat `name` is written: a number, or once for each value.
    pub fn count(&self, name: &str) -> Result<Option<usize>> {
        let count = match self.given(name).map(|given| &given.values[..]) {
            None => return Ok(None),
            Some([one]) if !one.is_empty() && one.bytes().all(|it| it.is_ascii_digit()) => {
                one.parse().unwrap_or(usize::MAX)
            }
            Some([one]) => usize::from(truth(one) != Some(false)),
            Some(several) => several.len(),
        };
        ensure!(count <= MAX_COPIES, "`{name}` can be repeated at most {MAX_COPIES} times");
        Ok(Some(count))
    }

    /// `text` with the value of each slot that has one, as `escape` writes it.
    pub fn fill(&self, text: &str, escape: impl Fn(&str) -> String) -> String {
        let (mut filled, mut end) = (String::new(), 0);
        for (span, key) in slots(text) {
            if let Some(value) = self.get(key) {
                filled.extend([&text[end..span.start], &escape(value)]);
                end = span.end;
            }
        }
        filled + &text[end..]
    }

    /// An output path, and the keys that it lacks. A value that was given stays in one file name.
    pub fn fill_path(&self, pattern: &str) -> (String, Vec<String>) {
        // The QA gate template starts its path with a bare key of the configuration.
        let pattern = match pattern.split_once('/') {
            Some((key, rest)) if key.ends_with("Location") && self.get(key).is_some() => {
                &format!("{{{key}}}/{rest}")
            }
            _ => pattern,
        };
        let (mut path, mut missing, mut end) = (String::new(), Vec::new(), 0);
        for (span, key) in slots(pattern) {
            path += &pattern[end..span.start];
            end = span.end;
            let is_folder = span.start == 0 && pattern[end..].starts_with('/');
            match self.get(key) {
                Some(value) if is_folder => path += if value.is_empty() { "." } else { value },
                Some(value) => path += &file_name_part(value),
                None => {
                    missing.push(key.split_whitespace().collect::<Vec<_>>().join("_"));
                    path += &file_name_part(key);
                }
            }
        }
        (path + &pattern[end..], missing)
    }

    /// The given keys that nothing asked for.
    pub fn unused(&self) -> Vec<&str> {
        let unused = self.given.values().filter(|given| !given.used.get());
        let mut keys: Vec<_> = unused.map(|given| given.key.as_str()).collect();
        keys.sort_unstable();
        keys
    }

    fn given(&self, key: &str) -> Option<&Given> {
        let given = self.given.get(&normalized(key))?;
        given.used.set(true);
        Some(given)
    }
}

/// Each innermost `{{a name}}` and `{name}`, with its name.
pub fn slots(text: &str) -> impl Iterator<Item = (Span, &str)> {
    memchr::memchr_iter(b'{', text.as_bytes()).filter_map(|open| {
        let close = open + 1 + text[open + 1..].find(['{', '}', '\n'])?;
        let (before, name, after) = (&text[..open], &text[open + 1..close], &text[close..]);
        if before.ends_with('{') && after.starts_with("}}") {
            return Some((Span::new(open - 1, close + 2), name.trim()));
        }
        let is_name = name.chars().all(|it| it.is_alphanumeric() || "_-. ".contains(it))
            && name == name.trim();
        let is_slot =
            is_name && !name.is_empty() && after.starts_with('}') && !before.ends_with('$');
        is_slot.then(|| (Span::new(open, close + 1), name))
    })
}

/// `Project Name`, `projectName` and `project_name` are one key.
fn normalized(key: &str) -> String {
    key.chars().filter(|it| it.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

fn truth(value: &str) -> Option<bool> {
    match value.trim().to_lowercase().as_str() {
        "true" | "yes" | "on" | "1" => Some(true),
        "false" | "no" | "off" | "0" | "" => Some(false),
        _ => None,
    }
}

fn file_name_part(value: &str) -> String {
    let is_gap = |it: char| it.is_whitespace() || it.is_control() || "/\\:*?\"<>|".contains(it);
    let words = value.split(is_gap).map(|word| word.trim_matches('.'));
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-")
}
