//! Adds the server to TOML, and keeps its comments, order and layout.

use anyhow::{Context, Result};
use toml_edit::{Array, DocumentMut, Item, Table, value};

pub fn with_server(text: &str, servers: &str) -> Result<String> {
    let mut document: DocumentMut = text.parse().context("it is not valid TOML")?;
    let mut headless = Table::new();
    headless.set_implicit(true);
    let table = document.entry(servers).or_insert(Item::Table(headless)).as_table_like_mut();
    let table = table.with_context(|| format!("`{servers}` is not a table"))?;
    if table.contains_key("callsheet") {
        return Ok(text.to_owned());
    }
    let mut server = Table::new();
    server["command"] = value("callsheet");
    server["args"] = value(Array::from_iter(["mcp"]));
    table.insert("callsheet", Item::Table(server));
    let new = document.to_string();
    // toml_edit writes every line end as LF.
    Ok(if text.contains("\r\n") { new.replace("\r\n", "\n").replace('\n', "\r\n") } else { new })
}
