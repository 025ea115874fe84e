//! Turns a plan into steps, checking all that can be known before writing.

use std::collections::BTreeSet;
use std::fs;

use anyhow::{Context, Result, anyhow, bail, ensure};
use camino::{Utf8Path, Utf8PathBuf};
use rustc_hash::FxHashSet;

use super::Changed;
use super::bounds::Bounds;
use super::files::{self, Digest};
use super::outcome::WouldOverwrite;
use super::step::Step;
use crate::project::{Edit, Plan, ReadError, Snapshot};
use crate::syntax::encoding::{self, Encoding};

pub struct Prepared {
    /// At real paths, each with the bytes that it puts.
    pub steps: Vec<(Step, Vec<u8>)>,
    /// What new files take their owner and mode from.
    pub model: Option<Utf8PathBuf>,
}

impl Prepared {
    pub fn new(snapshot: &Snapshot, bounds: &Bounds, plan: &Plan) -> Result<Self> {
        bounds.admit(snapshot, plan)?;
        ensure_possible(plan)?;
        let put = |path: &Utf8Path, old, bytes: Vec<u8>| {
            let path = files::real(path).unwrap_or_else(|| entry_path(path));
            (Step::Put { path, old, new: files::digest(&bytes) }, bytes)
        };
        let mut steps = Vec::new();
        for (path, edits) in &plan.edits {
            let (text, old) = (edited(snapshot, path, edits)?, unchanged(snapshot, path)?);
            let saved =
                snapshot.saved_source(path).with_context(|| format!("cannot read {path}"))?;
            ensure_saved(snapshot, path)?;
            steps.push(put(path, old, encode(path, &text, saved.encoding)?));
        }
        for path in &plan.deletes {
            steps.push((
                Step::Delete { path: entry_path(path), old: unchanged(snapshot, path)? },
                Vec::new(),
            ));
        }
        for moved in &plan.moves {
            // Saving it later would make a second file.
            if snapshot.is_open(&moved.from) {
                ensure_saved(snapshot, &moved.from)?;
            }
            steps.push((
                Step::Move { path: entry_path(&moved.from), to: entry_path(&moved.to) },
                Vec::new(),
            ));
        }
        for file in &plan.creates {
            let replaces = file.overwrite && !plan.leaving().any(|left| *left == file.path);
            let old = if replaces { unchanged(snapshot, &file.path)? } else { None };
            steps.push(put(&file.path, old, encode(&file.path, &file.text, file.encoding)?));
        }
        // Through a link, a plan may reach one file by two names.
        let mut seen = FxHashSet::default();
        steps.retain(|(step, _)| seen.insert(step.clone()));
        Ok(Self { steps, model: plan.made_from.clone() })
    }

    /// The folders whose entries change.
    pub fn folders(&self) -> BTreeSet<&Utf8Path> {
        let paths = self.steps.iter().flat_map(|(step, _)| [step.path(), step.destination()]);
        paths.filter_map(Utf8Path::parent).collect()
    }

    /// Those to make first, the outer before the inner. A moved folder brings its own.
    pub fn missing_folders(&self) -> Vec<Utf8PathBuf> {
        let arrivals = || self.steps.iter().map(|(step, _)| step.destination());
        let above = arrivals().flat_map(|it| it.ancestors().skip(1).take_while(|it| !it.exists()));
        let mut missing: BTreeSet<_> = above.collect();
        missing.retain(|folder| !arrivals().any(|it| folder.starts_with(it)));
        missing.into_iter().map(ToOwned::to_owned).collect()
    }
}

/// The real path of a folder's entry, which may itself be a link.
fn entry_path(path: &Utf8Path) -> Utf8PathBuf {
    let real = path.parent().and_then(files::real).zip(path.file_name());
    real.map_or_else(|| path.to_owned(), |(folder, name)| folder.join(name))
}

fn ensure_possible(plan: &Plan) -> Result<()> {
    let mut seen = BTreeSet::new();
    if let Some(twice) = plan.arriving().find(|path| !seen.insert(path.as_str().to_lowercase())) {
        bail!("two files would be written to {twice}");
    }
    let unasked = plan.creates.iter().filter(|file| !file.overwrite).map(|file| &file.path);
    let moved_onto =
        plan.moves.iter().filter(|it| !files::is_same_file(&it.from, &it.to)).map(|it| &it.to);
    for path in unasked.chain(moved_onto) {
        if files::exists(path) && !plan.leaving().any(|left| left == path) {
            return Err(WouldOverwrite(format!("{path} already exists")).into());
        }
    }
    let mut written = plan.creates.iter().map(|file| &file.path).chain(plan.edits.keys());
    written.try_for_each(|path| ensure_writable(path))
}

fn ensure_saved(snapshot: &Snapshot, path: &Utf8Path) -> Result<()> {
    let is_saved = snapshot.saved_source(path)?.text == snapshot.source(path)?.text;
    ensure!(is_saved, "{path} has changed or has unsaved edits; save it and try again");
    Ok(())
}

fn ensure_writable(path: &Utf8Path) -> Result<()> {
    if let Ok(metadata) = path.metadata() {
        ensure!(metadata.is_file(), "{path} is not a regular file");
        ensure!(!metadata.permissions().readonly(), "{path} is read-only");
    } else {
        ensure!(!files::exists(path), "{path} is a link that leads nowhere");
    }
    Ok(())
}

/// Fails where a plan that edits `path` would, whatever the edit.
pub fn ensure_editable(snapshot: &Snapshot, bounds: &Bounds, path: &Utf8Path) -> Result<()> {
    bounds.admit_file(path)?;
    ensure_writable(path)?;
    let saved = snapshot.saved_source(path).with_context(|| format!("cannot read {path}"))?;
    encode(path, "", saved.encoding).map(drop)
}

pub fn edited(snapshot: &Snapshot, path: &Utf8Path, edits: &[Edit]) -> Result<String> {
    let source = snapshot.source(path).with_context(|| format!("cannot read {path}"))?;
    Edit::apply(edits, &source.text).with_context(|| format!("the edits to {path} overlap"))
}

/// The digest of the file, which must be as the snapshot read it. `None` if there is none.
fn unchanged(snapshot: &Snapshot, path: &Utf8Path) -> Result<Option<Digest>> {
    let saved = snapshot.saved_source(path);
    let bytes = if path.is_file() {
        Some(fs::read(path).with_context(|| format!("cannot read {path}"))?)
    } else {
        None
    };
    let digest = bytes.as_deref().map(files::digest);
    let is_same = match (saved, bytes) {
        (Ok(saved), Some(bytes)) => encoding::decode(bytes).0 == saved.text,
        (Ok(_), None) | (Err(ReadError::NotFound), Some(_)) => false,
        (Err(_), _) => true,
    };
    ensure!(is_same, Changed(path.to_owned()));
    Ok(digest)
}

fn encode(path: &Utf8Path, text: &str, encoding: Encoding) -> Result<Vec<u8>> {
    encoding::encode(text, encoding).ok_or_else(|| {
        anyhow!("{path} is not UTF-8, so writing it would lose bytes; save it as UTF-8")
    })
}
