//! The files of a shard folder to a document's text.

use anyhow::{Context, Result, ensure};
use camino::Utf8Path;

use super::definitions;
use super::index::{Entry, INDEX, Index};
use super::links::Links;
use super::part::Part;
use crate::project::Edit;
use crate::syntax::{lines, markdown};

/// Level 6 has nowhere to go.
const DEEPEST: u8 = 5;

pub fn join(
    index: &Index,
    folder: &Utf8Path,
    read: impl Fn(&str) -> Result<String>,
) -> Result<String> {
    let manifest = index.manifest.as_ref();
    let mut parts = vec![Part::new(INDEX.to_owned(), index.preamble.clone())];
    let mut deepest = vec![0];
    for entry in &index.entries {
        let (Entry::File(name) | Entry::Adopted(name)) = entry else { continue };
        let mut text = read(name)?;
        if manifest.is_none() && text.ends_with('\r') {
            // md-tree cuts the last line ending of a CRLF section in two.
            text.push('\n');
        }
        if manifest.is_some_and(|it| it.borrowing.contains(name)) {
            text = definitions::without_block(&text);
        }
        deepest.push(match entry {
            _ if manifest.is_some_and(|it| it.unraised.contains(name)) => 0,
            // From a CRLF document md-tree links no shard, and raises only their first headings.
            Entry::Adopted(_) if text.contains("\r\n") && !text.contains("\n## ") => 1,
            _ => DEEPEST,
        });
        parts.push(Part::new(name.clone(), text));
    }
    ensure!(parts.len() > 1, "{INDEX} lists no shards, as in `- [Goals](./goals.md)`");

    if manifest.is_none() && lines::ending(&parts[1].text) != index.eol {
        let preamble = index.preamble.replace(index.eol, lines::ending(&parts[1].text));
        parts[0] = Part::new(INDEX.to_owned(), preamble);
    }

    // Other tools leave links as the document had them.
    let links = manifest.map(|manifest| Links::new(&parts, folder, &manifest.source));
    let (mut document, mut previous_start) = (String::new(), 0);
    for (at, part) in parts.iter().enumerate() {
        let mut edits = part.lowered(deepest[at]);
        edits.extend(links.iter().flat_map(|links| links.for_document(at)));
        let text = Edit::apply(&edits, &part.text).context("two links overlap")?;
        if !document.is_empty() {
            let previous = &parts[at - 1].name;
            let eol = if manifest.is_some() { index.eol } else { lines::ending(&part.text) };
            if !document.ends_with(['\n', '\r']) {
                document += eol;
            }
            let last = &document[previous_start..];
            let needs_gap = match manifest {
                Some(it) if at == 1 || it.tight.contains(previous) => swallows(last, &text),
                Some(_) => true,
                None => !last.ends_with("\n\n") && !last.ends_with("\n\r\n"),
            };
            if needs_gap {
                document += eol;
            }
        }
        previous_start = document.len();
        document += &text;
    }
    Ok(document)
}

/// Whether an edit to the end of `previous` has made the heading of `next` part of its last block.
fn swallows(previous: &str, next: &str) -> bool {
    let starts_section = |gap: &str| {
        let text = [previous, gap, next].concat();
        let line = lines::line_at(&text, previous.len() + gap.len());
        markdown::headings(&text).iter().any(|it| it.top_level && line.touches(it.span.start))
    };
    !previous.ends_with("\n\n") && !starts_section("") && starts_section("\n")
}
