//! Splits a document at its level-2 headings, and joins the shards again.
//!
//! Every change that `split` makes to the text has its inverse in `join`, so edited shards
//! assemble by the same rules as untouched ones. The manifest holds only what the text cannot say.

mod anchors;
mod definitions;
mod destination;
mod index;
mod join;
mod links;
mod manifest;
mod map;
mod names;
mod part;
mod split;
#[cfg(test)]
mod tests;
mod upkeep;

use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use camino::{Utf8Path, Utf8PathBuf};

use self::index::{Entry, INDEX, Index};
use self::manifest::Manifest;
pub use self::names::md_tree_slug;
pub use self::upkeep::{Listed, keep_sums};
use crate::project::{Edit, Homes, NewFile, Plan, ReadError, Snapshot, Source, paths};
use crate::syntax::encoding::{self, Encoding};
use crate::syntax::lines;
use crate::syntax::markdown::Heading;
use crate::write;
use crate::write::{Outcome, WouldOverwrite};

pub struct Assembled {
    pub text: String,
    pub encoding: Encoding,
    /// Markdown files in the folder that the index does not list, and that were left out.
    pub unlisted: Vec<String>,
    /// The listed shards that hold no text at all.
    blank: Vec<String>,
    /// The document that the shards came from.
    source: Utf8PathBuf,
    /// The name of the file that lists the shards.
    index: String,
}

impl Assembled {
    pub fn warning(&self) -> Option<String> {
        let names = self.unlisted.join(", ");
        (!names.is_empty())
            .then(|| format!("Left out, since {} has no link to them: {names}", self.index))
    }
}

pub fn can_shard(headings: &[Heading]) -> bool {
    headings.iter().any(|heading| heading.top_level && heading.level == 2)
}

pub fn is_index(snapshot: &Snapshot, path: &Utf8Path) -> bool {
    let Some((folder, name)) = paths::split(path) else { return false };
    if name != INDEX {
        return path.file_stem() == folder.file_name()
            && map::main_file(snapshot, folder).is_some();
    }
    snapshot.source(path).is_ok_and(|source| {
        index::lists_shards(&source.text) && !is_table_of_contents(snapshot, folder, &source.text)
    })
}

/// Whether `index` lists documents of their own, and not the sections of one.
fn is_table_of_contents(snapshot: &Snapshot, folder: &Utf8Path, index: &str) -> bool {
    let is_nested = |entry: &Entry| matches!(entry, Entry::File(name) if name.contains('/'));
    !is_known_as_shards(snapshot, folder, index)
        && (destination::is_general(snapshot, &project_of(snapshot, folder), folder)
            || Index::parse(index).is_ok_and(|index| index.entries.iter().any(is_nested)))
}

/// Whether we or md-tree wrote `index`, or the whole document is configured or lies beside it.
fn is_known_as_shards(snapshot: &Snapshot, folder: &Utf8Path, index: &str) -> bool {
    let source = destination::source_of(snapshot, &project_of(snapshot, folder), folder);
    Manifest::find(index).is_some()
        || index.contains("](#table-of-contents)")
        || snapshot.is_file(&source)
        || snapshot
            .get::<Homes>(&project_of(snapshot, folder))
            .sharded
            .iter()
            .any(|it| it.folder == folder)
}

/// Shards `file` into `folder`, or into the folder that the project's configuration gives it.
pub fn plan(
    snapshot: &Snapshot,
    file: &Utf8Path,
    folder: Option<&Utf8Path>,
    force: bool,
) -> Result<Outcome> {
    let project = project_of(snapshot, file);
    let shown = |path: &Utf8Path| shown(snapshot, path);
    let (source, encoding) = read(snapshot, file)?;
    let is_map = file.file_name() != Some(INDEX) && is_index(snapshot, file);
    ensure!(!is_map, "{} is sharded already, and holds only the Map of its shards", shown(file));
    let text = &source.text[encoding::content_start(&source.text)..];
    let folder = match folder {
        Some(folder) => folder.to_owned(),
        None => destination::folder_for(snapshot, &project, file),
    };
    ensure!(!snapshot.is_file(&folder), "{} is a file, not a folder", shown(&folder));
    ensure!(file != folder.join(INDEX), "the index would take the place of {}", shown(file));
    let files = split::split(text, file, &folder)
        .and_then(|files| verified(files, text, encoding, &folder))
        .with_context(|| format!("cannot shard {}", shown(file)))?;

    let count = files.len() - 1;
    let changes = destination::Changes::between(snapshot, file, &folder, files, encoding);
    if !changes.conflicts.is_empty() && !force {
        let (folder, names) = (shown(&folder), changes.conflicts.join(", "));
        let message =
            format!("{folder} has files that were edited or not made by sharding: {names}");
        return Err(WouldOverwrite(message).into());
    }
    let plan = Plan { made_from: Some(file.to_owned()), ..changes.plan };
    let (file, noun) = (shown(file), if count == 1 { "shard" } else { "shards" });
    let mut message = if plan.is_empty() {
        format!("The shards of {file} in {} are up to date", shown(&folder))
    } else {
        format!("Split {file} into {count} {noun} in {}", shown(&folder))
    };
    if !changes.orphans.is_empty() {
        message += &format!(". Kept, edited but no longer listed: {}", changes.orphans.join(", "));
    }
    Ok(Outcome { plan, message, show: Some(folder.join(INDEX)) })
}

/// The document that the shards in `folder` make. The index, a shard or the whole document
/// will do as well.
pub fn assemble(snapshot: &Snapshot, folder: &Utf8Path) -> Result<Assembled> {
    let folder = &shard_folder(snapshot, folder)?;
    let project = project_of(snapshot, folder);
    let read_inside = |name: &str| {
        let path = paths::join(folder, name);
        write::ensure_inside(folder, &path).or_else(|_| write::ensure_inside(&project, &path))?;
        read(snapshot, &path)
    };
    let text_of = |name: &str| {
        let (source, _) = read_inside(name)?;
        Ok(source.text[encoding::content_start(&source.text)..].to_owned())
    };
    let listing = snapshot.listing(folder);
    let mut others: Vec<_> =
        listing.files().filter(|name| name.ends_with(".md")).map(str::to_owned).collect();
    if let Some(index) = map::main_file(snapshot, folder) {
        let (text, unlisted) = map::join(&index, others, text_of)?;
        let (encoding, source) =
            (read_inside(&index)?.1, destination::source_of(snapshot, &project, folder));
        return Ok(Assembled { text, encoding, unlisted, blank: Vec::new(), source, index });
    }
    let (source, encoding) = read_inside(INDEX)?;
    ensure!(
        !is_table_of_contents(snapshot, folder, &source.text),
        "{} is a table of contents, which lists documents and not the shards of one",
        shown(snapshot, &folder.join(INDEX))
    );
    let mut index = Index::parse(&source.text)?;
    for link in &index.outside {
        write::ensure_inside(&project, &paths::join(folder, link))
            .with_context(|| format!("cannot follow a link in {INDEX}"))?;
    }
    let source = match &index.manifest {
        Some(manifest) => paths::join(folder, &manifest.source),
        None => destination::source_of(snapshot, &project, folder),
    };
    others.retain(|name| name != INDEX && folder.join(name) != source);
    let unlisted = index.adopt(others, text_of);
    let listed = index.entries.iter().filter_map(|entry| match entry {
        index::Entry::File(name) => Some(name.clone()),
        _ => None,
    });
    Ok(Assembled {
        blank: listed.filter(|name| text_of(name).is_ok_and(|it| it.trim().is_empty())).collect(),
        text: join::join(&index, folder, text_of)?,
        encoding,
        unlisted,
        source,
        index: INDEX.to_owned(),
    })
}

/// Writes the assembled document to `file`, or back to where it came from.
pub fn assemble_plan(
    snapshot: &Snapshot,
    folder: &Utf8Path,
    file: Option<&Utf8Path>,
    force: bool,
) -> Result<Outcome> {
    let folder = &shard_folder(snapshot, folder)?;
    let assembled = assemble(snapshot, folder)?;
    let warning = assembled.warning();
    let Assembled { text, encoding, source, index: index_name, blank, .. } = assembled;
    let path = file.unwrap_or(&source).to_owned();
    let (from, to) = (shown(snapshot, folder), shown(snapshot, &path));
    let (index, _) = read(snapshot, &folder.join(&index_name))?;
    ensure!(
        file.is_some()
            || index_name != INDEX
            || index::lists_shards(&index.text)
            || is_known_as_shards(snapshot, folder, &index.text),
        "{from}/{INDEX} may be an ordinary table of contents; to join its files, name the document to write"
    );
    let is_source = path == source
        || paths::real_path(&path).is_some_and(|it| Some(it) == paths::real_path(&source));
    // If the source is not where it was, this file takes its place, and may be it under a new name.
    let is_source = is_source || !is_saved(snapshot, &source);
    let manifest = Manifest::of(&index.text).filter(|_| is_source);

    let mut plan = Plan::default();
    let mut message = if destination::holds(snapshot, &path, &text, encoding) {
        format!("{to} already matches the shards in {from}")
    } else if let Some((manifest, _)) = &manifest
        && destination::has_own_edits(snapshot, &path, folder, manifest)
    {
        bail!(
            "{to} has changed since it was sharded, and assembling would lose that. Assemble into \
             another file and merge the two, or delete {to} to keep only the shards"
        );
    } else if let Some(name) = blank.first().filter(|_| is_source && is_saved(snapshot, &path)) {
        bail!(
            "{from}/{name} is empty, and {to} may have the last copy of its text. Restore it, or \
             delete its line in {index_name} to drop the section"
        );
    } else if is_saved(snapshot, &path) && !force {
        let known = if manifest.is_some() {
            "the shards, but has no edits of its own"
        } else {
            "the shards, and what only it holds would be lost"
        };
        return Err(WouldOverwrite(format!("{to} exists and differs from {known}")).into());
    } else {
        // The next assembly must not take this one's changes for edits of the document.
        if let Some((manifest, line)) = manifest
            && !split::split(&text, &path, folder)
                .is_ok_and(|files| files.iter().all(|it| manifest.has(&it.name, &it.text)))
        {
            let manifest = Manifest { assembled: Some(manifest::checksum(&text)), ..manifest };
            let line = lines::line_at(&index.text, line.start);
            plan.edit(&folder.join(INDEX), Edit::replace(line, manifest.to_comment()?));
        }
        plan.creates.push(NewFile { path: path.clone(), text, encoding, overwrite: force });
        format!("Assembled {from} into {to}")
    };
    message.extend(warning.map(|warning| format!(". {warning}")));
    Ok(Outcome { plan, message, show: Some(path) })
}

/// `files`, if the bytes that they will be written as assemble into `text`.
fn verified(
    files: Vec<split::File>,
    text: &str,
    encoding: Encoding,
    folder: &Utf8Path,
) -> Result<Vec<split::File>> {
    let by_name: rustc_hash::FxHashMap<_, _> = files.iter().map(|it| (&*it.name, it)).collect();
    let reread = |name: &str| {
        let bytes = by_name.get(name).and_then(|file| encoding::encode(&file.text, encoding));
        match bytes.map(encoding::decode) {
            Some((text, found)) if found == encoding => Ok(text),
            _ => bail!("{name} would not read back in its encoding; save the document as UTF-8"),
        }
    };
    let joined = join::join(&Index::parse(&reread(INDEX)?)?, folder, reread)?;
    if joined != text {
        let same = joined.bytes().zip(text.bytes()).take_while(|(a, b)| a == b);
        let line = same.filter(|&(byte, _)| byte == b'\n').count() + 1;
        bail!("line {line} would not come back unchanged from the shards, so none was written");
    }
    Ok(files)
}

/// The text as an editor holds it, and the encoding that it has on disk.
fn read(snapshot: &Snapshot, path: &Utf8Path) -> Result<(Arc<Source>, Encoding)> {
    let shown = || shown(snapshot, path);
    let source = snapshot.source(path).with_context(|| format!("cannot read {}", shown()))?;
    match snapshot.saved_source(path).map_or(source.encoding, |saved| saved.encoding) {
        Encoding::Invalid { .. } if snapshot.is_open(path) => Ok((source, Encoding::Utf8)),
        Encoding::Invalid { first_bad_offset } => bail!(
            "{} is not UTF-8 (see byte {first_bad_offset}), so text would be lost; save it as UTF-8",
            shown()
        ),
        encoding => Ok((source, encoding)),
    }
}

/// Outside any project, the folder that holds `path` stands for one.
fn project_of(snapshot: &Snapshot, path: &Utf8Path) -> Utf8PathBuf {
    let parent = path.parent().unwrap_or(path);
    let folder = if snapshot.is_folder(path) { path } else { parent };
    snapshot.project_of(folder).unwrap_or_else(|| parent.to_owned())
}

/// `path` for a message: from its project, or whole where there is none.
fn shown(snapshot: &Snapshot, path: &Utf8Path) -> String {
    let project = path.parent().and_then(|folder| snapshot.project_of(folder));
    project.map_or_else(|| path.to_string(), |project| paths::relative(path, &project))
}

/// Whether a file is on disk. An editor may still hold one that was deleted.
pub fn is_saved(snapshot: &Snapshot, path: &Utf8Path) -> bool {
    snapshot.is_file(path) && !matches!(snapshot.saved_source(path), Err(ReadError::NotFound))
}

fn shard_folder(snapshot: &Snapshot, path: &Utf8Path) -> Result<Utf8PathBuf> {
    let Some((parent, name)) = paths::split(path) else { return Ok(path.to_owned()) };
    if !snapshot.is_file(path) {
        return Ok(path.to_owned());
    }
    if map::main_file(snapshot, parent).is_some() {
        return Ok(parent.to_owned());
    }
    let own = destination::folder_for(snapshot, &project_of(snapshot, path), path);
    if name != INDEX && snapshot.is_file(&own.join(INDEX)) {
        return Ok(own);
    }
    ensure!(
        name == INDEX || is_index(snapshot, &parent.join(INDEX)),
        "{} has no shards in {}; use the {INDEX} of a folder of shards",
        shown(snapshot, path),
        shown(snapshot, &own)
    );
    Ok(parent.to_owned())
}
