//! YAML as output: front matter and QA gates. It is worked on by line, since placeholders
//! keep it from parsing and its comments must stay.

use super::renderer::one_line;
use super::values::{self, Values};
use crate::syntax::{lines, yaml};

/// `text` without the top-level entries that `drops` picks, or the comments right above them.
pub fn without_keys(text: &str, drops: impl Fn(&str) -> bool) -> String {
    let (mut kept, mut comments, mut dropping) = (String::new(), String::new(), false);
    for line in text.split_inclusive('\n') {
        if line.starts_with('#') {
            comments += line;
            continue;
        }
        if !line.starts_with([' ', '\t', '-', '\r', '\n']) {
            dropping = line.split_once(':').is_some_and(|(key, _)| drops(key));
        }
        if !dropping {
            kept.extend([&comments, line]);
        }
        comments.clear();
    }
    if dropping { kept } else { kept + &comments }
}

/// Fills placeholders, in quotes where a value would otherwise be read as YAML.
pub fn fill(text: &str, values: &Values) -> String {
    let mut filled = String::new();
    let mut block_indent = None;
    for line in text.lines() {
        let indent = lines::indentation(line).len();
        block_indent = block_indent.filter(|&outer| indent > outer || line.trim().is_empty());
        let (lead, scalar) = split_lead(line);
        if block_indent.is_some() || scalar.starts_with('#') {
            filled += &values.fill(line, one_line);
        } else {
            block_indent = scalar.starts_with(['|', '>']).then_some(indent);
            filled.extend([lead, &fill_scalar(scalar, values)]);
        }
        filled.push('\n');
    }
    filled
}

/// The indentation, dash and key of a line, and the rest.
fn split_lead(line: &str) -> (&str, &str) {
    let item = line.trim_start().trim_start_matches("- ");
    let is_key = |key: &str| !key.contains(['{', '"', '\'', '[', '#']);
    let rest = item.split_once(": ").filter(|(key, _)| is_key(key)).map_or(item, |(_, rest)| rest);
    line.split_at(line.len() - rest.trim_start().len())
}

fn fill_scalar(scalar: &str, values: &Values) -> String {
    let quoted = |text: &str| serde_json::Value::from(text).to_string();
    let in_double_quotes = |value: &str| {
        let quoted = quoted(value);
        quoted[1..quoted.len() - 1].to_owned()
    };
    let Some((first, _)) = values::slots(scalar).next() else { return scalar.to_owned() };
    let is_flow = first.start > 0 && scalar.starts_with(['[', '{']);
    let opener = scalar[..first.start].trim_start_matches(['[', ' ']).chars().next();
    match opener {
        Some('"') => values.fill(scalar, in_double_quotes),
        Some('\'') => values.fill(scalar, |value| one_line(value).replace('\'', "''")),
        _ if is_flow => values.fill(scalar, quoted),
        _ => {
            let plain = scalar.split(" #").next().unwrap_or(scalar).trim_end();
            let value = values.fill(plain, str::to_owned);
            let tree = yaml::parse(&format!("key: {value}"));
            let is_plain = tree.error.is_none()
                && tree.root.text_at(&["key"]) == Some(&value)
                && !yaml::is_typed(&value);
            let is_untouched_list = value == plain && tree.error.is_none() && first.start > 0;
            (if is_plain || is_untouched_list { value } else { quoted(&value) })
                + &scalar[plain.len()..]
        }
    }
}
