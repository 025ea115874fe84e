//! The references to files and headings that a plan changes, from any file of the repository.

use std::collections::BTreeSet;
use std::sync::Arc;

use camino::{Utf8Path, Utf8PathBuf};
use regex::Regex;

use super::shard::md_tree_slug;
use crate::links::method_path::MethodPath;
use crate::links::{Anchor, Citation, Link, scan, sections};
use crate::project::{
    Document, Edit, Facts, FileInfo, FileKind, Location, Move, Plan, Reference, Snapshot,
};
use crate::syntax::{Format, Parsers, Span, lines, paths};
use crate::write::{self, Bounds};

/// Markdown that is not BMad's, such as a README, or that the settings exclude.
#[derive(Debug, PartialEq)]
pub struct Page;

impl FileKind for Page {
    fn facts(&self, format: Format, text: &str, _: &mut Parsers) -> Facts {
        let mut facts = Facts::parse(format, text);
        scan::read(text, Vec::new(), &mut facts);
        facts
    }
}

/// The file at `path` as a document of BMad's, or else as a `Page`.
pub fn document(snapshot: &Snapshot, project: &Utf8Path, path: &Utf8Path) -> Option<Arc<Document>> {
    snapshot.document(path).or_else(|| {
        let format = Format::of(path.file_name()?).filter(|it| *it == Format::Markdown)?;
        let place = Arc::new(FileInfo::new(Page, format, project, project));
        Some(Arc::new(Document::new(path, place, snapshot.source(path).ok()?)))
    })
}

/// The documents and pages that are among `targets`, lie in one, or have the name of one. No other
/// can refer to them, and so no other is parsed.
pub fn referrers(
    snapshot: &Snapshot,
    project: &Utf8Path,
    targets: &BTreeSet<&Utf8Path>,
) -> Vec<Arc<Document>> {
    if targets.is_empty() {
        return Vec::new();
    }
    // Shards are also cited by the name of their whole.
    let wholes = targets.iter().filter_map(|it| it.parent());
    let wholes = wholes.filter(|it| snapshot.is_file(&it.join("index.md")));
    let names = targets.iter().copied().chain(wholes).filter_map(|path| {
        // A link may escape any other character.
        let is_plain = |c: char| c.is_ascii_alphanumeric() || "-_.".contains(c);
        paths::stem(path.file_name()?).split(|c| !is_plain(c)).max_by_key(|it| it.len())
    });
    let names: BTreeSet<_> = names.map(regex::escape).collect();
    let names = Regex::new(&Vec::from_iter(names).join("|")).ok();
    let read = |path: &Utf8PathBuf| {
        let is_read = path.file_name().and_then(Format::of) == Some(Format::Markdown)
            || snapshot.place(path).is_some();
        let has_name = || {
            let source = snapshot.source(path);
            source.is_ok_and(|it| names.as_ref().is_none_or(|names| names.is_match(&it.text)))
        };
        // A linked file's references hold where it really lies.
        let is_wanted = is_read
            && snapshot.link_target(path).is_none()
            && (path.ancestors().any(|it| targets.contains(it)) || has_name());
        is_wanted
            .then(|| document(snapshot, project, path))
            .flatten()
            .inspect(|it| _ = it.facts.get())
    };
    snapshot.map_files(&snapshot.files_under(project).paths, read).into_iter().flatten().collect()
}

/// Makes the references of `documents` follow `moves`, and the headings that `plan` rewords. What
/// they resolve to overrules any edit that `plan` already has for them.
pub fn follow(snapshot: &Snapshot, documents: &[Arc<Document>], moves: &[Move], plan: &mut Plan) {
    let moves = Move::direct(moves);
    let mended = snapshot.map_files(documents, |it| mend(snapshot, it, &moves, plan));
    for (document, Mended { edits, mut left }) in documents.iter().zip(mended) {
        let (path, bounds) = (&document.path, Bounds::new(&document.place.project));
        if plan.edits.remove(path).is_none()
            && !edits.is_empty()
            && write::ensure_editable(snapshot, &bounds, path).is_err()
        {
            left.extend(edits.iter().map(|it| (it.span, "is in a file that cannot be edited")));
        } else if !edits.is_empty() {
            plan.edits.insert(path.clone(), edits);
        }
        left.into_iter().for_each(|(span, why)| plan.leave(path, span, why));
    }
}

/// All the edits of one document.
struct Mended {
    edits: Vec<Edit>,
    left: Vec<(Span, &'static str)>,
}

impl Mended {
    fn put(&mut self, edit: Edit) {
        self.edits.retain(|it| !it.span.overlaps(edit.span));
        self.edits.push(edit);
    }

    fn undo(&mut self, is_wrong: impl Fn(&Edit) -> bool, why: &'static str) {
        self.left.extend(self.edits.extract_if(.., |it| is_wrong(it)).map(|it| (it.span, why)));
    }
}

fn mend(snapshot: &Snapshot, document: &Document, moves: &[Move], plan: &Plan) -> Mended {
    let (path, text) = (&document.path, document.text());
    let mut mended =
        Mended { edits: plan.edits.get(path).cloned().unwrap_or_default(), left: Vec::new() };
    let moves_with = |path: &Utf8Path| Move::apply(moves, path) != path;
    let (is_moved, is_record) = (moves_with(path), document.kind().is_record(document));
    // A record keeps its words, and a link's destination is none of them.
    let references = document.facts.references.iter();
    for reference in references.filter(|it| is_followed(it) && (!is_record || is_link(it))) {
        let resolution = snapshot.resolve(document, reference);
        let Some(found) = resolution.found() else { continue };
        if let Some(spelling) = &found.spelling {
            let is_changed = is_moved || moves_with(&spelling.names);
            match is_changed.then(|| spelling.after(moves, path, text)).flatten() {
                Some(new) => mended.put(Edit::replace(spelling.span, new)),
                None if is_changed => {}
                None => mended.undo(|it| spelling.span.covers(it.span), "names a file that stays"),
            }
        } else if reference.is::<Anchor>() {
            mend_anchor(snapshot, (text, reference), &found.location, plan, &mut mended);
        }
    }
    mended
}

/// Whether it is a link, a citation or the anchor of one.
pub fn is_followed(reference: &Reference) -> bool {
    reference.is::<Link>()
        || reference.is::<Anchor>()
        || reference.is::<Citation>()
        || reference.is::<MethodPath>()
}

/// Whether it is a part of a Markdown link's destination.
pub fn is_link(reference: &Reference) -> bool {
    reference.is::<Link>() || reference.of_kind().is_some_and(|it: &Anchor| !it.cited)
}

/// Repeats in an anchor each edit of its heading, in the anchor's own spelling.
fn mend_anchor(
    snapshot: &Snapshot,
    (text, anchor): (&str, &Reference),
    target: &Location,
    plan: &Plan,
    mended: &mut Mended,
) {
    const SPELLINGS: [fn(&str) -> String; 4] =
        [str::to_owned, sections::slug, md_tree_slug, |it| it.replace('.', "-")];
    let (Some(span), Ok(source)) = (target.span, snapshot.source(&target.path)) else { return };
    let line = lines::line_at(&source.text, span.start);
    let edits = plan.edits.get(&target.path).into_iter().flatten();
    let mut edits: Vec<_> =
        edits.filter(|it| line.covers(it.span) && !it.span.is_empty()).collect();
    edits.sort();
    if edits.is_empty() {
        let is_of_heading =
            |it: &Edit| is_link(anchor) || source.text[line].contains(&text[it.span]);
        let is_wrong = |it: &Edit| it.span.overlaps(anchor.span) && is_of_heading(it);
        return mended.undo(is_wrong, "names a heading that stays");
    }
    let (mut rest, mut repeated) = (anchor.span, Vec::new());
    for edit in edits {
        let respelt = SPELLINGS.iter().filter_map(|spell| {
            let found = find_whole(text, rest, &spell(&source.text[edit.span]))?;
            Some(Edit::replace(found, spell(&edit.text)))
        });
        let Some(new) = respelt.min_by_key(|it| it.span.start) else { return };
        rest.start = new.span.end;
        repeated.push(new);
    }
    // An edit that is there already may know better, as of a number's padding.
    let is_done = |new: &Edit| mended.edits.iter().any(|it| it.span.covers(new.span));
    if !repeated.iter().all(is_done) {
        repeated.into_iter().for_each(|it| mended.put(it));
    }
}

/// The first `part` within `span` that is no piece of a longer number.
fn find_whole(text: &str, span: Span, part: &str) -> Option<Span> {
    let found = text[span].match_indices(part).map(|(at, _)| Span::at(span.start + at, part.len()));
    found.filter(|it| !it.is_empty()).find(|it| {
        !text[..it.start].ends_with(char::is_numeric)
            && !text[it.end..].starts_with(char::is_numeric)
    })
}
