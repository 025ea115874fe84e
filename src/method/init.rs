//! Installs the starter method as `.bmad-core/`.

use std::fmt::Write;

use anyhow::{Result, ensure};
use camino::Utf8Path;

use crate::documents::starter;
use crate::project::{NewFile, Plan, Snapshot, stock};
use crate::write::{Outcome, WouldOverwrite};

/// As many digits of a hash as BMad's installer records.
const HASH_DIGITS: usize = 16;
const NAMED_IN_ERROR: usize = 5;

/// Files that are already right are left alone, so a second run only restores what is missing.
pub fn plan(snapshot: &Snapshot, project: &Utf8Path, force: bool) -> Result<Outcome> {
    let core = project.join(starter::INSTALLED_AS);
    for folder in [project, &core] {
        let is_usable = snapshot.entry(folder).is_none_or(|kind| kind.is_folder());
        ensure!(is_usable, "{folder} is not a folder");
    }
    let mut plan = Plan::default();
    let mut differing = Vec::new();
    for (name, text) in installed_files() {
        let path = project.join(&name);
        if snapshot.source(&path).is_ok_and(|now| now.text.replace("\r\n", "\n") == text) {
            continue;
        }
        if snapshot.entry(&path).is_some() {
            differing.push(name);
        }
        plan.creates.push(NewFile { overwrite: force, ..NewFile::new(path, text) });
    }
    if !force && !differing.is_empty() {
        return Err(refusal(&differing).into());
    }
    let message = match plan.creates.len() {
        0 => format!("{}/ is already up to date", starter::INSTALLED_AS),
        count => format!(
            "Wrote {count} file{} to {root}/\nStart with {root}/data/bmad-kb.md, or run `callsheet create-doc project-brief`",
            if count == 1 { "" } else { "s" },
            root = starter::INSTALLED_AS,
        ),
    };
    Ok(Outcome { plan, message, show: None })
}

/// Paths from the project with their texts, the manifest last.
fn installed_files() -> Vec<(String, String)> {
    let root = starter::INSTALLED_AS;
    let install = |(path, text): (&str, &str)| {
        (format!("{root}/{path}"), text.replace("\r\n", "\n").replace("{root}", root))
    };
    let mut files: Vec<_> = starter::files().into_iter().map(install).collect();
    let mut manifest = format!(
        "version: {}\ninstalled_by: callsheet\ninstall_type: full\nides_setup: []\nfiles:\n",
        env!("CARGO_PKG_VERSION")
    );
    for (path, text) in &files {
        let hash = &stock::sha256(text.as_bytes())[..HASH_DIGITS];
        let _ = write!(manifest, "  - path: {path}\n    hash: '{hash}'\n    modified: false\n");
    }
    files.push((format!("{root}/install-manifest.yaml"), manifest));
    files
}

fn refusal(differing: &[String]) -> WouldOverwrite {
    let mut names = differing[..differing.len().min(NAMED_IN_ERROR)].join(", ");
    if differing.len() > NAMED_IN_ERROR {
        let _ = write!(names, " and {} more", differing.len() - NAMED_IN_ERROR);
    }
    WouldOverwrite(format!("other text is already in {names}, so nothing was written"))
}
