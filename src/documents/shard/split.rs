//! A document's text to the files of a shard folder.

use anyhow::{Context, Result, ensure};
use camino::Utf8Path;

use super::definitions::{self, Uses};
use super::index::{self, INDEX};
use super::links::Links;
use super::manifest::{Manifest, checksum};
use super::names::{self, Title};
use super::part::Part;
use crate::project::{Edit, paths};
use crate::syntax::{Span, encoding, lines, markdown};

pub struct File {
    pub name: String,
    pub text: String,
}

/// The index, then the shards.
pub fn split(text: &str, source: &Utf8Path, folder: &Utf8Path) -> Result<Vec<File>> {
    let mut manifest = Manifest { source: paths::relative(source, folder), ..Manifest::default() };
    let eol = lines::ending(text);
    let sections = sections(text, &mut manifest)?;
    let mut parts = Vec::new();
    for (at, (name, span)) in sections.iter().enumerate() {
        let mut own = &text[*span];
        if at > 0 && at + 1 < sections.len() {
            // The blank line between two sections belongs to neither, as with md-tree.
            match own.strip_suffix(eol).filter(|rest| rest.ends_with('\n')) {
                Some(rest) => own = rest,
                None => _ = manifest.tight.insert(name.clone()),
            }
        }
        parts.push(Part::new(name.clone(), own.to_owned()));
    }

    let (links, uses) = (Links::new(&parts, folder, &manifest.source), Uses::find(text));
    let mut files = Vec::new();
    for (at, part) in parts.iter().enumerate() {
        let mut edits = links.for_shard(at, part);
        if at > 0 && !manifest.unraised.contains(&part.name) {
            edits.extend(part.raised());
        }
        let mut own = Edit::apply(&edits, &part.text).context("two links overlap")?;
        if at == 0 {
            own += &index::contents(&parts, &links.anchors, eol);
        }
        let needed = uses.needed_by(sections[at].1);
        if !needed.is_empty() {
            let copies: Vec<_> = needed.into_iter().map(|span| text[span].trim()).collect();
            let copies = Part::new(String::new(), copies.join(&eol.repeat(2)));
            let moved = Edit::apply(&links.for_shard(at, &copies), &copies.text);
            own += &definitions::block(&moved.unwrap_or(copies.text), eol);
            manifest.borrowing.insert(part.name.clone());
        }
        if at == 0 {
            own += eol;
        }
        manifest.sums.insert(part.name.clone(), checksum(&own));
        files.push(File { name: part.name.clone(), text: own });
    }
    files[0].text += &(manifest.to_comment()? + eol);
    Ok(files)
}

/// The name of each file with its stretch of the text. The index gets all before the first
/// level-2 heading; a level-1 heading after that starts a shard too.
fn sections(text: &str, manifest: &mut Manifest) -> Result<Vec<(String, Span)>> {
    let headings = markdown::headings(text);
    ensure!(super::can_shard(&headings), "it has no level-2 heading (`## Title`) to split at");
    let outline = headings.iter().filter(|it| it.top_level && it.level <= 2);
    let leads: Vec<_> = outline.skip_while(|heading| heading.level == 1).collect();
    let titles = leads.iter().map(|heading| Title {
        written: &text[heading.content],
        plain: &heading.title,
        is_level_two: heading.level == 2,
    });
    let beside = manifest.source.strip_suffix(".md").unwrap_or_default();
    let names = names::assign(&titles.collect::<Vec<_>>(), &["index", beside]);

    let mut sections = vec![(INDEX.to_owned(), Span::new(0, text.len()))];
    for (at, (heading, name)) in leads.iter().zip(names).enumerate() {
        let start = lines::line_at(text, heading.span.start).start;
        ensure!(
            !text[start..].starts_with(encoding::BOM),
            "line {} starts with a stray byte-order mark, which its shard would lose; remove it",
            lines::spans(&text[..start]).count() + 1
        );
        if heading.level == 1 {
            manifest.unraised.insert(name.clone());
        }
        sections[at].1.end = start;
        sections.push((name, Span::new(start, text.len())));
    }
    Ok(sections)
}
