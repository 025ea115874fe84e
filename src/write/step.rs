//! One change to the disk. Each is a single rename, so it has either happened or not.

use anyhow::{Context, Result, ensure};
use camino::{Utf8Path, Utf8PathBuf};
use serde::{Deserialize, Serialize};

use super::Changed;
use super::files::{self, Digest};

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(tag = "do", rename_all = "lowercase")]
pub enum Step {
    /// `old` is `None` where there must be no file.
    Put {
        path: Utf8PathBuf,
        old: Option<Digest>,
        new: Digest,
    },
    Delete {
        path: Utf8PathBuf,
        old: Option<Digest>,
    },
    Move {
        path: Utf8PathBuf,
        to: Utf8PathBuf,
    },
}

/// Where a step keeps the new bytes and the old ones, beside its file.
pub struct Spares {
    pub new: Utf8PathBuf,
    pub old: Utf8PathBuf,
}

impl Step {
    pub fn path(&self) -> &Utf8Path {
        let (Self::Put { path, .. } | Self::Delete { path, .. } | Self::Move { path, .. }) = self;
        path
    }

    pub fn destination(&self) -> &Utf8Path {
        if let Self::Move { to, .. } = self { to } else { self.path() }
    }

    pub fn paths_mut(&mut self) -> Vec<&mut Utf8PathBuf> {
        match self {
            Self::Put { path, .. } | Self::Delete { path, .. } => vec![path],
            Self::Move { path, to } => vec![path, to],
        }
    }

    /// Whether the disk is still as the plan found it.
    pub fn can_run(&self) -> bool {
        match self {
            Self::Put { path, old: None, .. } => !files::exists(path),
            Self::Put { path, old, .. } | Self::Delete { path, old } => {
                files::digest_at(path) == *old
            }
            Self::Move { path, to } => !files::exists(to) || files::is_same_file(path, to),
        }
    }

    pub fn run(&self, spares: &Spares) -> Result<()> {
        let failure = || format!("cannot write {}", self.path());
        if let Self::Put { path, old: Some(_), .. } = self {
            ensure!(files::exists(path), Changed(path.clone()));
            files::back_up(path, &spares.old).with_context(failure)?;
        }
        ensure!(self.can_run(), Changed(self.destination().to_owned()));
        match self {
            Self::Put { path, .. } => files::rename(&spares.new, path).with_context(failure),
            Self::Delete { path, .. } => {
                files::rename(path, &spares.old).with_context(|| format!("cannot delete {path}"))
            }
            Self::Move { path, to } => {
                files::rename(path, to).with_context(|| format!("cannot move {path} to {to}"))
            }
        }
    }

    /// Whether someone wrote to the old file between the last look and the rename.
    pub fn was_overtaken(&self, spares: &Spares) -> bool {
        match self {
            Self::Put { old: old @ Some(_), .. } | Self::Delete { old: old @ Some(_), .. } => {
                files::digest_at(&spares.old) != *old
            }
            _ => false,
        }
    }

    /// Whether it surely has not run, even if its spares have been cleaned away.
    pub fn is_waiting(&self, spares: &Spares) -> bool {
        match self {
            Self::Put { .. } => files::exists(&spares.new) || self.can_run(),
            Self::Delete { path, .. } => files::exists(path) && !files::exists(&spares.old),
            Self::Move { path, to } => files::exists(path) && !files::is_listed(to),
        }
    }

    /// Only meaningful once every new file is written and every earlier step is done.
    pub fn is_done(&self, spares: &Spares) -> bool {
        match self {
            Self::Put { old, .. } => {
                !files::exists(&spares.new) && (old.is_none() || files::exists(&spares.old))
            }
            Self::Delete { .. } => files::exists(&spares.old),
            Self::Move { path, to } => files::exists(to) && !files::is_listed(path),
        }
    }

    /// Whether undoing it would lose nothing that was written since.
    pub fn can_undo(&self) -> bool {
        match self {
            Self::Put { path, new, .. } => files::digest_at(path) == Some(*new),
            Self::Delete { path, .. } => !files::exists(path),
            Self::Move { path, to } => !files::exists(path) || files::is_same_file(path, to),
        }
    }

    pub fn undo(&self, spares: &Spares) -> std::io::Result<()> {
        match self {
            Self::Put { path, old: None, .. } => files::rename(path, &spares.new),
            Self::Put { path, .. } | Self::Delete { path, .. } => files::rename(&spares.old, path),
            Self::Move { path, to } => files::rename(to, path),
        }
    }
}
