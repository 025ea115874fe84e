//! The shards of BMad v7. The file named after their folder has a `## Map` of them, each names
//! that file in `part_of`, and their headings and links are as the document had them.

use anyhow::{Result, ensure};
use camino::Utf8Path;

use crate::project::{Snapshot, paths};
use crate::syntax::markdown::Markdown;
use crate::syntax::paths::link_path;
use crate::syntax::{Span, encoding, lines};

/// BMad generates it, and it is no part of the document.
const LOOKUP: &str = "identifier-lookup.md";

/// The name of the file with the Map, if `folder` holds such shards.
pub fn main_file(snapshot: &Snapshot, folder: &Utf8Path) -> Option<String> {
    let name = format!("{}.md", folder.file_name()?);
    let main = snapshot.source(&folder.join(&name)).ok().filter(|it| it.text.contains("## Map"))?;
    let is_shard = |name: &String| {
        snapshot.source(&folder.join(name)).is_ok_and(|shard| own_header(&shard.text).is_some())
    };
    let listed = linked(&main.text, map_in(&main.text)?);
    (snapshot.is_file(&folder.join(".shards.json")) || listed.iter().any(is_shard)).then_some(name)
}

/// The document, and those of the folder's `files` that the Map does not list.
pub fn join(
    main_name: &str,
    mut files: Vec<String>,
    read: impl Fn(&str) -> Result<String>,
) -> Result<(String, Vec<String>)> {
    let main = read(main_name)?;
    let in_map = linked(&main, map_in(&main).unwrap_or_default());
    let mut used = vec![main_name.to_owned(), LOOKUP.to_owned()];
    let mut pending: Vec<_> = in_map.iter().rev().cloned().collect();
    let mut body = String::new();
    while let Some(name) = pending.pop() {
        if used.contains(&name) {
            continue;
        }
        let text = read(&name)?;
        // A long Map goes on in pages, which lead to shards that it does not list itself.
        let mut onward = linked(&text, Span::at(0, text.len()));
        onward.retain(|other| {
            name.starts_with("map-") && !in_map.contains(other) && !used.contains(other)
        });
        used.push(name);
        if !onward.is_empty() {
            pending.extend(onward.into_iter().rev());
            continue;
        }
        let start = own_header(&text).map_or(0, |header| past_line(&text, header));
        let shard = text[start..].trim_start_matches(['\r', '\n']);
        if !body.is_empty() {
            let gap = if shard.starts_with('#') { 2 } else { 1 };
            let ends = body[body.trim_end().len()..].matches('\n').count();
            body += &lines::ending(&main).repeat(gap - ends.min(gap));
        }
        body += shard;
    }
    ensure!(
        !body.is_empty(),
        "the Map of {main_name} lists no shards, as in `- [Goals](./goals.md)`"
    );
    files.retain(|name| !used.contains(name));
    let matter = Markdown::parse(&main).front_matter.map_or(0, |it| past_line(&main, it.span));
    Ok((main[..matter].to_owned() + &body, files))
}

fn map_in(text: &str) -> Option<Span> {
    let markdown = Markdown::parse(text);
    let mut sections = markdown.headings(text).iter().filter(|heading| heading.level <= 2);
    let start = sections.find(|heading| heading.title == "Map")?.span.end;
    Some(Span::new(start, sections.next().map_or(text.len(), |next| next.span.start)))
}

/// The Markdown files beside this one that `part` of its text links to.
fn linked(text: &str, part: Span) -> Vec<String> {
    let links = Markdown::parse(text).links.into_iter().filter(|link| part.covers(*link));
    let names = links.filter_map(|link| link_path(text, link)).map(|path| &text[path]);
    let names =
        names.map(|name| paths::percent_decoded(name.trim_start_matches("./")).into_owned());
    names.filter(|name| name.ends_with(".md") && !name.contains(['/', '\\'])).collect()
}

/// The front matter that sharding gave a file.
fn own_header(text: &str) -> Option<Span> {
    let text = &text[encoding::content_start(text)..];
    let matter = Markdown::parse(text).front_matter?;
    text[matter.body].lines().any(|line| line.starts_with("part_of:")).then_some(matter.span)
}

fn past_line(text: &str, span: Span) -> usize {
    lines::with_ending(text, lines::line_at(text, span.end - 1)).end
}
