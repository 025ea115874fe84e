//! Merges settings into JSON, and keeps its comments, order and layout.

use anyhow::{Context, Result, ensure};
use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstInputValue, CstNode, CstObject, CstRootNode};
use serde_json::Value;

/// JSON with comments and trailing commas, which is the most that any agent reads.
const SYNTAX: ParseOptions = ParseOptions {
    allow_comments: true,
    allow_trailing_commas: true,
    allow_loose_object_property_names: false,
    allow_missing_commas: false,
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

pub fn merged(text: &str, settings: &Value, retired: &[&str]) -> Result<String> {
    if text.trim().is_empty() {
        return Ok(format!("{settings:#}\n"));
    }
    let root = CstRootNode::parse(text, &SYNTAX).context("it is not valid JSON")?;
    merge(&root.object_value_or_create().context("it is not a JSON object")?, settings, retired)?;
    Ok(root.to_string())
}

/// A server or a hook of ours that is there stays, since the user may have adapted it. Only its
/// `retired` texts are replaced.
fn merge(object: &CstObject, settings: &Value, retired: &[&str]) -> Result<()> {
    for (key, wanted) in settings.as_object().into_iter().flatten() {
        let is_named = |name: Option<String>| name.as_ref() == Some(key);
        let count = object.properties().iter().filter(|it| is_named(it.decoded_name())).count();
        ensure!(count <= 1, "it has `{key}` twice");
        match wanted {
            _ if count == 0 => _ = object.append(key, input(wanted)),
            Value::Object(_) if key != "callsheet" => {
                let inner = object.object_value(key);
                merge(
                    &inner.with_context(|| format!("`{key}` is not an object"))?,
                    wanted,
                    retired,
                )?;
            }
            Value::Array(hooks) => {
                let list =
                    object.array_value(key).with_context(|| format!("`{key}` is not a list"))?;
                let mut ours = list.elements();
                ours.retain(|entry| entry.to_serde_value().is_some_and(|it| runs_our_hook(&it)));
                for hook in hooks {
                    ours.iter().for_each(|entry| renew(entry, hook, retired));
                    if ours.is_empty() {
                        list.append(input(hook));
                    }
                }
            }
            _ => {}
        }
    }
    Ok(())
}

/// Replaces each `retired` text in `node` with what `wanted` has in its place.
fn renew(node: &CstNode, wanted: &Value, retired: &[&str]) {
    for item in node.as_array().iter().flat_map(|list| list.elements()) {
        renew(&item, &wanted[0], retired);
    }
    for property in node.as_object().iter().flat_map(|object| object.properties()) {
        let Some((key, value)) = property.decoded_name().zip(property.value()) else { continue };
        match value.to_serde_value() {
            Some(Value::String(text)) if retired.contains(&&*text) && wanted[&key].is_string() => {
                property.set_value(input(&wanted[&key]));
            }
            _ => renew(&value, &wanted[&key], retired),
        }
    }
}

/// However the program is reached: by a path, through `npx`, or with `.exe`.
fn runs_our_hook(value: &Value) -> bool {
    match value {
        Value::String(command) => {
            let words: Vec<_> = command.split_whitespace().collect();
            words.windows(2).any(|pair| pair[0].contains("callsheet") && pair[1] == "hook")
        }
        Value::Array(items) => items.iter().any(runs_our_hook),
        Value::Object(fields) => fields.values().any(runs_our_hook),
        _ => false,
    }
}

fn input(value: &Value) -> CstInputValue {
    match value {
        Value::Null => CstInputValue::Null,
        Value::Bool(flag) => CstInputValue::Bool(*flag),
        Value::Number(number) => CstInputValue::Number(number.to_string()),
        Value::String(text) => CstInputValue::String(text.clone()),
        Value::Array(items) => CstInputValue::Array(items.iter().map(input).collect()),
        Value::Object(fields) => {
            CstInputValue::Object(fields.iter().map(|(key, it)| (key.clone(), input(it))).collect())
        }
    }
}
