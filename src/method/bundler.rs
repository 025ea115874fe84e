//! Packing agents and teams for a web chat, which a generation provides as an extension.

use anyhow::{Context, Result};
use camino::{Utf8Path, Utf8PathBuf};

use crate::project::{Document, Snapshot};
use crate::write::Outcome;

pub struct Request<'a> {
    /// Any folder of the project.
    pub folder: &'a Utf8Path,
    /// Agents, teams, packs or files. None means everything.
    pub names: &'a [String],
    pub output: Option<&'a Utf8Path>,
    pub force: bool,
}

/// The sound bundles. It is an error if there is none.
pub struct Bundles {
    pub outcome: Outcome,
    /// For each fault, a line that names it and the bundles that it keeps from being written.
    pub skipped: Vec<String>,
}

pub struct Bundler {
    pub accepts: fn(&Document) -> bool,
    pub plan: fn(&Snapshot, &Request) -> Result<Bundles>,
    /// The agents of the team with this name.
    pub members: fn(&Snapshot, &Utf8Path, &str) -> Result<Vec<Utf8PathBuf>>,
}

pub fn accepts(snapshot: &Snapshot, document: &Document) -> bool {
    snapshot.extensions::<Bundler>().any(|it| (it.accepts)(document))
}

pub fn plan(snapshot: &Snapshot, request: &Request) -> Result<Bundles> {
    (bundler(snapshot)?.plan)(snapshot, request)
}

pub fn members(snapshot: &Snapshot, folder: &Utf8Path, team: &str) -> Result<Vec<Utf8PathBuf>> {
    (bundler(snapshot)?.members)(snapshot, folder, team)
}

fn bundler(snapshot: &Snapshot) -> Result<&'static Bundler> {
    snapshot.extensions().next().context("no generation of BMad makes bundles")
}
