//! The project's documents as resources.

use anyhow::{Context, Result};
use camino::Utf8Path;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use rmcp::model::{ListResourcesResult, ReadResourceResult, Resource, ResourceContents};

use super::workspace::Workspace;
use crate::project::paths;
use crate::syntax::Format;

const PAGE_SIZE: usize = 500;
const CURSOR_PREFIX: &str = "after:";
const ESCAPED: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b':');

/// A cursor holds the last path of its page, so it stays right when files come and go.
pub fn list(workspace: &Workspace, cursor: Option<&str>) -> Result<ListResourcesResult> {
    let after = cursor.map(|it| it.strip_prefix(CURSOR_PREFIX).context("the cursor is not ours"));
    let after = after.transpose()?.unwrap_or_default();
    let documents = workspace.snapshot.documents_of(&workspace.project);
    let originals = documents.iter().filter(|it| !workspace.snapshot.is_copy(&it.path));
    let named = originals.map(|document| (workspace.relative(&document.path), document));
    let mut rest = named.filter(|(name, _)| name.as_str() > after);
    let page = rest.by_ref().take(PAGE_SIZE).map(|(name, document)| {
        let mut resource = Resource::new(uri(&document.path), name)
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

pub fn read(workspace: &Workspace, uri: &str) -> Result<ReadResourceResult> {
    let written =
        uri.strip_prefix("file://").with_context(|| format!("{uri} is not a file URI"))?;
    let written = paths::percent_decoded(written);
    let written = if cfg!(windows) { written.trim_start_matches('/') } else { &written };
    let document = workspace.document(written)?;
    let contents = ResourceContents::text(document.text(), uri);
    Ok(ReadResourceResult::new(vec![contents.with_mime_type(mime_type(document.format()))]))
}

fn uri(path: &Utf8Path) -> String {
    let path = if cfg!(windows) { format!("/{path}").replace('\\', "/") } else { path.to_string() };
    format!("file://{}", utf8_percent_encode(&path, ESCAPED))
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
