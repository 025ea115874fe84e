//! The findings that were there when the agent's turn began. Each event is a new process, so they
//! are kept in the system's temporary folder, in one file for each session.

use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;
use camino::Utf8PathBuf;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_128;

use super::event::Event;
use crate::check::baseline::Baseline;
use crate::project::Snapshot;

/// It is part of the file's name, so another version's file is never read.
const VERSION: u32 = 1;

pub struct Turn {
    file: PathBuf,
    project: Utf8PathBuf,
    watches: Vec<Watch>,
}

#[derive(Serialize, Deserialize)]
struct Watch {
    paths: Vec<Utf8PathBuf>,
    /// A baseline's text.
    known: String,
}

impl Turn {
    /// A turn whose start was not seen watches nothing yet.
    pub fn open(snapshot: &Snapshot, event: &Event) -> Self {
        let project = snapshot.project_of(&event.folder).unwrap_or_else(|| event.folder.clone());
        let key = xxh3_128(format!("{project}\n{}", event.session()).as_bytes());
        let file = std::env::temp_dir().join(format!("callsheet-turn-{VERSION}-{key:032x}.json"));
        let stored = std::fs::read(&file).ok().and_then(|it| serde_json::from_slice(&it).ok());
        Self { file, project, watches: stored.unwrap_or_default() }
    }

    /// Takes today's findings below `paths` as known, and says whether that could be recorded.
    pub fn restart(&mut self, snapshot: &Snapshot, paths: Vec<Utf8PathBuf>) -> bool {
        let known = Baseline::of(snapshot, &paths, false);
        self.watches.clear();
        self.add(paths, &known)
    }

    /// Starts to watch those of `paths` that it does not yet.
    pub fn watch(&mut self, paths: &[Utf8PathBuf], known: &Baseline) {
        let is_new = |path: &&Utf8PathBuf| !self.watches.iter().any(|it| it.covers(path));
        let new: Vec<_> = paths.iter().filter(is_new).cloned().collect();
        if !new.is_empty() {
            self.add(new, known);
        }
    }

    pub fn watched(&self) -> impl Iterator<Item = (&[Utf8PathBuf], Baseline)> {
        self.watches.iter().filter_map(|it| Some((it.paths.as_slice(), self.known(it)?)))
    }

    pub fn paths(&self) -> Vec<Utf8PathBuf> {
        self.watches.iter().flat_map(|it| it.paths.clone()).collect()
    }

    /// What was known when the turn began, if one record speaks for all of `paths`.
    pub fn known_in(&self, paths: &[Utf8PathBuf]) -> Option<Baseline> {
        self.known(self.watches.iter().find(|it| paths.iter().all(|path| it.covers(path)))?)
    }

    fn known(&self, watch: &Watch) -> Option<Baseline> {
        Baseline::parse(&self.project, &watch.known).ok()
    }

    fn add(&mut self, paths: Vec<Utf8PathBuf>, known: &Baseline) -> bool {
        let save = || -> Result<()> {
            self.watches.push(Watch { paths, known: known.to_text(&self.project)? });
            let mut file = tempfile::NamedTempFile::new()?;
            file.write_all(&serde_json::to_vec(&self.watches)?)?;
            file.persist(&self.file)?;
            Ok(())
        };
        save().inspect_err(|error| tracing::warn!("cannot record the turn: {error:#}")).is_ok()
    }
}

impl Watch {
    fn covers(&self, path: &Utf8PathBuf) -> bool {
        self.paths.iter().any(|top| path.starts_with(top))
    }
}
