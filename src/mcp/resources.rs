//! The project's documents as resources.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use rmcp::model::{ListResourcesResult, ReadResourceResult, Resource, ResourceContents};

use crate::commands::Call;
use crate::ide::file_uri;
use crate::syntax::Format;

const PAGE_SIZE: usize = 500;
const CURSOR_PREFIX: &str = "after:";

/// A cursor holds the last path of its page, so it stays right when files come and go.
pub fn list(call: &Call, cursor: Option<&str>) -> Result<ListResourcesResult> {
    let after = cursor.map(|it| it.strip_prefix(CURSOR_PREFIX).context("the cursor is not ours"));
    let after = after.transpose()?.unwrap_or_default();
    let documents = call.snapshot.documents_of(&call.project);
    let originals = documents.iter().filter(|it| !call.snapshot.is_copy(&it.path));
    // In the order of the names that cursors hold, which on Windows is not that of the paths.
    let named: BTreeMap<_, _> = originals.map(|it| (call.relative(&it.path), it)).collect();
    let mut rest = named.into_iter().filter(|(name, _)| name.as_str() > after);
    let page = rest.by_ref().take(PAGE_SIZE).map(|(name, document)| {
        let mut resource = Resource::new(file_uri::of(&document.path), name)
            .with_mime_type(mime_type(document.format()))
            .with_size(document.text().len() as u64);
        resource.description = Some(document.facts.summary.clone()).filter(|it| !it.is_empty());
        resource
    });
    let mut result = ListResourcesResult::with_all_items(page.collect());
    let last = rest.next().and(result.resources.last());
    result.next_cursor = last.map(|last| format!("{CURSOR_PREFIX}{}", last.name));
    Ok(result)
}

pub fn read(call: &Call, uri: &str) -> Result<ReadResourceResult> {
    let path = file_uri::path_of(uri).with_context(|| format!("{uri} is not a file URI"))?;
    let document = call.document(path.as_str())?;
    let contents = ResourceContents::text(document.text(), uri);
    Ok(ReadResourceResult::new(vec![contents.with_mime_type(mime_type(document.format()))]))
}

fn mime_type(format: Format) -> &'static str {
    match format {
        Format::Markdown => "text/markdown",
        Format::Yaml => "application/yaml",
        Format::Toml => "application/toml",
        Format::Csv => "text/csv",
        Format::Xml => "application/xml",
        Format::Text => "text/plain",
    }
}
