//! Keeps an index true when another command changes its shards.

use std::collections::BTreeSet;
use std::sync::Arc;

use camino::Utf8Path;

use super::index::{self, INDEX, Index};
use super::manifest::{Manifest, checksum, file_checksum};
use super::split;
use crate::language::prose::squashed;
use crate::links::sections;
use crate::project::{Document, Edit, Move, Plan, Snapshot, paths};
use crate::syntax::markdown::{self, Heading};
use crate::syntax::{Span, encoding, lines};

/// The lines of an index that link to one shard.
pub struct Listed<'a> {
    pub index: Arc<Document>,
    shard: &'a Document,
    /// Each with the heading that it names, if that is known. There is at least one.
    entries: Vec<(Span, Option<&'a Heading>)>,
    /// The shard's path as the index writes it.
    link: String,
}

impl<'a> Listed<'a> {
    pub fn of(snapshot: &Snapshot, shard: &'a Document) -> Option<Self> {
        let index = snapshot.document(&shard.folder().join(INDEX))?;
        let (text, mut entries, mut link) = (index.text(), Vec::new(), None);
        let mut headings = shard.headings().iter();
        for line in lines::spans(text) {
            let Some(written) = index::listed_link(&text[line]) else { continue };
            let (file, anchor) = written.split_once('#').unwrap_or((written, ""));
            if paths::join(shard.folder(), &*paths::percent_decoded(file)) != shard.path {
                continue;
            }
            // A repeated title has a number after its anchor.
            let unnumbered = anchor.trim_end_matches(char::is_numeric).strip_suffix('-');
            let names = [anchor, unnumbered.unwrap_or(anchor)].map(squashed);
            let mut rest = headings.clone();
            let heading = rest.find(|it| anchor.is_empty() || names.contains(&squashed(&it.title)));
            if heading.is_some() {
                headings = rest;
            }
            entries.push((line, heading));
            link.get_or_insert(file.to_owned());
        }
        Some(Self { link: link?, index, shard, entries })
    }

    /// Where the entries belong for text that is put into the shard at `offset`.
    pub fn spot(&self, offset: usize) -> usize {
        let is_later = |heading: &Heading| heading.span.start >= offset;
        let earlier = self.entries.iter().take_while(|(_, heading)| !heading.is_some_and(is_later));
        earlier.last().unwrap_or(&self.entries[0]).0.end
    }

    /// The entries for the headings in a piece of the shard, with the line ending before them.
    pub fn lines_of(&self, piece: Span) -> Option<Span> {
        let mut known = self.entries.iter().filter_map(|(line, heading)| Some((line, (*heading)?)));
        let (first, _) = known.find(|(_, heading)| piece.covers(heading.span))?;
        let start = self.entries.iter().rfind(|(line, _)| line.end < first.start)?.0.end;
        let is_next = self.index.text()[start..first.start].trim().is_empty();
        is_next.then(|| Span::new(start, self.spot(piece.end).max(first.end)))
    }

    /// Lists the headings that `insertion` adds to the shard, if the index lists their like.
    pub fn add(&self, insertion: &Edit, plan: &mut Plan) {
        let text = self.index.text();
        let marker = |line: Span| text[line].split('[').next().unwrap_or_default();
        let name = self.shard.file_name();
        let moved = Move::apply(&Move::direct(&plan.moves), &self.shard.path);
        let link = self.link.replace(name, moved.file_name().unwrap_or(name));
        for Heading { level, title, .. } in markdown::headings(&insertion.text) {
            let like = self.entries.iter().find(|(_, it)| it.is_some_and(|it| it.level == level));
            let is_first = self.shard.headings().iter().all(|it| it.level != level);
            let lead = match like {
                Some(&(line, _)) => marker(line).to_owned(),
                None if is_first && text.contains(".md#") => {
                    format!("  {}", marker(self.entries[0].0))
                }
                None => continue,
            };
            let (label, anchor) = (index::label(&title), sections::slug(&title));
            let close = if lead.ends_with("**") { "**" } else { "" };
            let entry = format!("{}{lead}[{label}]({link}#{anchor}){close}", lines::ending(text));
            plan.edit(&self.index.path, Edit::insert(self.spot(insertion.span.start), entry));
        }
    }
}

/// Renews the sums of the shards that `plan` changes just as it changes their document. Any other
/// shard then holds an edit of its own, which its old sum must go on showing.
pub fn keep_sums(snapshot: &Snapshot, plan: &mut Plan) {
    let changed = plan.edits.keys().chain(plan.moves.iter().map(|it| &it.from));
    let folders: BTreeSet<_> = changed.filter_map(|it| Some(it.parent()?.to_owned())).collect();
    for folder in folders {
        let Some(renewed) = renewed_manifest(snapshot, plan, &folder) else { continue };
        let index = folder.join(INDEX);
        if let Some(left) = plan.left.get_mut(&index) {
            left.retain(|(span, _)| !renewed.span.covers(*span));
        }
        let edits = plan.edits.entry(index).or_default();
        edits.retain(|it| !it.span.overlaps(renewed.span));
        edits.push(renewed);
    }
}

fn renewed_manifest(snapshot: &Snapshot, plan: &Plan, folder: &Utf8Path) -> Option<Edit> {
    let index = snapshot.source(&folder.join(INDEX)).ok()?;
    let (old, line) = Manifest::of(&index.text)?;
    let line = lines::line_at(&index.text, line.start);
    // Assembling writes the manifest itself.
    if plan.edits.get(&folder.join(INDEX)).is_some_and(|all| all.iter().any(|it| it.span == line)) {
        return None;
    }
    let texts = |path: &Utf8Path| {
        let old = snapshot.source(path).ok()?.text.clone();
        let new = Edit::apply(plan.edits.get(path).map_or(&[], Vec::as_slice), &old)?;
        Some([old, new].map(|it| it[encoding::content_start(&it)..].to_owned()))
    };
    let moves = Move::direct(&plan.moves);
    let new_folder = Move::apply(&moves, folder);
    let renamed = |name: &String| {
        paths::relative(&Move::apply(&moves, &paths::join(folder, name)), &new_folder)
    };
    let mut new = Manifest {
        source: renamed(&old.source),
        tight: old.tight.iter().map(renamed).collect(),
        unraised: old.unraised.iter().map(renamed).collect(),
        borrowing: old.borrowing.iter().map(renamed).collect(),
        sums: old.sums.iter().map(|(name, sum)| (renamed(name), sum.clone())).collect(),
        assembled: old.assembled.clone(),
    };
    if let Some([was, whole]) = texts(&paths::join(folder, &old.source))
        && let Ok(fresh) = split::split(&whole, &paths::join(&new_folder, &new.source), &new_folder)
    {
        let mut alike = 0;
        for name in old.sums.keys().filter(|name| !name.contains(['/', '\\'])) {
            let Some([before, after]) = texts(&folder.join(name)) else { continue };
            let own = |text: &str| match name.as_str() {
                INDEX => Index::parse(text).ok().map(|it| checksum(&it.preamble)),
                _ => Some(checksum(text)),
            };
            if fresh.iter().any(|it| it.name == renamed(name) && own(&it.text) == own(&after)) {
                alike += 1;
                if old.has(name, &before) {
                    new.sums.insert(renamed(name), file_checksum(name, &after));
                }
            }
        }
        if alike == fresh.len() && old.assembled == Some(checksum(&was)) {
            new.assembled = Some(checksum(&whole));
        }
    }
    Some(Edit::replace(line, new.to_comment().ok()?))
}
