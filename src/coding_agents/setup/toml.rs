//! Adds the server to TOML, and keeps its comments, order and layout.

use anyhow::{Context, Result, bail};
use toml_edit::{Document, Item, Value};

const FIELDS: [&str; 2] = ["command = \"callsheet\"", "args = [\"mcp\"]"];

pub fn with_server(text: &str, servers: &str) -> Result<String> {
    let document = Document::parse(text).context("it is not valid TOML")?;
    match document.get(servers) {
        Some(table) if table.get("callsheet").is_some() => Ok(text.to_owned()),
        None | Some(Item::Table(_)) => {
            let end = if text.contains("\r\n") { "\r\n" } else { "\n" };
            let gap = if text.is_empty() { 0 } else { 2 - usize::from(text.ends_with('\n')) };
            let (gap, fields) = (end.repeat(gap), FIELDS.join(end));
            Ok(format!("{text}{gap}[{servers}.callsheet]{end}{fields}{end}"))
        }
        // No header can add to an inline table.
        Some(Item::Value(Value::InlineTable(table))) => {
            let brace = table.span().context("its servers have no place in it")?.start;
            let (start, rest) = text.split_at(brace + 1);
            let comma = if table.is_empty() { "" } else { "," };
            Ok(format!("{start} callsheet = {{ {} }}{comma}{rest}", FIELDS.join(", ")))
        }
        Some(_) => bail!("`{servers}` is not a table"),
    }
}
