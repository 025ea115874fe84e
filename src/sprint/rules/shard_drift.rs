use std::sync::Arc;

use camino::Utf8Path;
use xxhash_rust::xxh3::xxh3_64;

use crate::check::{Check, Evidence, Rule};
use crate::language::prose::squashed;
use crate::links::Folders;
use crate::project::{Document, Query, Snapshot};
use crate::sprint::facts::kind_of;
use crate::syntax::{Format, Span};

pub static RULE: Rule = Rule {
    name: "shard-drift",
    evidence: Evidence::Guess,
    summary: "A document differs from its shards",
    explanation: "While both exist, v4 agents read the shards and v6 workflows the whole file, so an edit to one is lost
on the other. Each level-2 section is compared with the shard of the same title, apart from heading
levels, white space and link targets. Files added to the folder by hand are ignored.

Shard again, assemble, or delete the form that you no longer keep.",
    check,
};

/// Starts the links and footnotes that `shard` copies to the end of a file that uses them.
const COPIED_DEFINITIONS: &str = "<!-- definitions copied from other shards";

struct Shard {
    document: Arc<Document>,
    title: String,
    heading: Span,
    digest: u64,
}

fn check(cx: &mut Check) {
    if kind_of(cx.document).is_none() || cx.document.format() != Format::Markdown {
        return;
    }
    let folder = Folders::of(cx.snapshot, &cx.document.place.project).shards_of(&cx.document.path);
    if !cx.snapshot.is_folder(&folder) || !cx.snapshot.is_file(&folder.join("index.md")) {
        return;
    }
    let listing = cx.snapshot.listing(&folder);
    let names = listing.files().filter(|name| *name != "index.md");
    let shards: Vec<_> =
        names.filter_map(|name| cx.snapshot.get::<Shard>(&folder.join(name))).collect();
    let headings = cx.document.headings().iter().filter(|it| it.level <= 2 && it.top_level);
    let headings: Vec<_> = headings.map(|it| (it, squashed(&it.title))).collect();
    if !headings.iter().any(|(_, title)| shards.iter().any(|it| it.title == *title)) {
        return;
    }
    for (index, (heading, title)) in
        headings.iter().enumerate().filter(|(_, (it, _))| it.level == 2)
    {
        let end = headings.get(index + 1).map_or(cx.text.len(), |(next, _)| next.span.start);
        let own = digest(cx.document, Span::new(heading.span.end, end));
        let namesakes = || shards.iter().filter(|it| it.title == *title);
        match namesakes().next() {
            _ if namesakes().any(|it| it.digest == own) => {}
            // `empty-shard` has the finding.
            Some(shard) if super::empty_shard::is_empty(&shard.document) => {}
            Some(shard) => {
                let message = format!(
                    "this section differs from its shard `{}`; shard again, or assemble",
                    shard.document.file_name()
                );
                cx.report(heading.content, message).related(
                    &shard.document.path,
                    shard.heading,
                    "the shard",
                );
            }
            None if title == "tableofcontents" => {}
            None => {
                _ = cx
                    .report(heading.content, "this section has no shard; shard again, or assemble")
            }
        }
    }
}

impl Query for Shard {
    type Value = Option<Arc<Self>>;

    fn compute(snapshot: &Snapshot, path: &Utf8Path) -> Self::Value {
        let document = snapshot.document(path)?;
        let first = document.headings().first()?;
        let body = document.text()[first.span.end..].split(COPIED_DEFINITIONS).next()?;
        let digest = digest(&document, Span::of(document.text(), body));
        let (title, heading) = (squashed(&first.title), first.content);
        Some(Arc::new(Self { document, title, heading, digest }))
    }
}

/// A hash of what `span` says, without what sharding rewrites or carries along.
fn digest(document: &Document, span: Span) -> u64 {
    let (text, links) = (document.text(), &document.facts.markdown.links);
    let mut links = links[links.partition_point(|it| it.end <= span.start)..].iter().peekable();
    let mut said = Vec::with_capacity(span.len());
    for line in text[span].lines().map(str::trim) {
        let is_definition = line.starts_with('[')
            && line.split_once(']').is_some_and(|(_, it)| it.starts_with(':'));
        let is_rule = line.bytes().all(|byte| b"-=".contains(&byte));
        let is_comment = line.starts_with("<!--") && line.ends_with("-->");
        if is_definition || is_rule || is_comment {
            continue;
        }
        let mut rest = Span::of(text, line.trim_matches('#').trim());
        while let Some(link) = links.next_if(|it| it.start < rest.end) {
            if rest.covers(*link) {
                said.extend_from_slice(&text.as_bytes()[rest.start..link.start]);
                rest.start = link.end;
            }
        }
        said.extend_from_slice(text[rest].as_bytes());
    }
    said.retain(|byte| !byte.is_ascii_whitespace());
    xxh3_64(&said)
}
