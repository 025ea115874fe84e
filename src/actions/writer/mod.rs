//! The one writer. A plan is applied whole or not at all.

mod transaction;

use std::collections::BTreeSet;
use std::fs;

use anyhow::{Context, Result, anyhow, bail, ensure};
use camino::{Utf8Path, Utf8PathBuf};

use self::transaction::Transaction;
use super::WouldOverwrite;
use crate::project::{Edit, Plan, Snapshot, paths};
use crate::syntax::encoding;

pub fn apply(snapshot: &Snapshot, plan: &Plan) -> Result<()> {
    let rewritten = validate(snapshot, plan)?;
    let mut transaction = Transaction::default();
    // All bytes are on disk before any file changes, so a full disk changes nothing.
    let mut staged = Vec::new();
    for (path, bytes) in rewritten {
        staged.push(transaction.stage(&path, &bytes)?);
    }
    let mut created = Vec::new();
    for file in &plan.creates {
        let bytes = encode(&file.path, &file.text, file.encoding)?;
        created.push((transaction.stage(&file.path, &bytes)?, file.overwrite));
    }
    for file in staged {
        transaction.put(file, true)?;
    }
    for path in &plan.deletes {
        transaction.delete(path)?;
    }
    for moved in &plan.moves {
        transaction.rename(&moved.from, &moved.to)?;
    }
    for (file, overwrite) in created {
        transaction.put(file, overwrite)?;
    }
    transaction.commit();
    Ok(())
}

/// Checks all that can be known before writing, and gives the new bytes of each edited file.
pub fn validate(snapshot: &Snapshot, plan: &Plan) -> Result<Vec<(Utf8PathBuf, Vec<u8>)>> {
    let targets =
        || plan.moves.iter().map(|it| &it.to).chain(plan.creates.iter().map(|it| &it.path));
    let leaving = || plan.moves.iter().map(|it| &it.from).chain(&plan.deletes);
    if let Some(project) = &plan.confined_to {
        for path in targets().chain(leaving()).chain(plan.edits.keys()) {
            ensure_inside(project, path)?;
        }
    }
    let mut seen = BTreeSet::new();
    if let Some(twice) = targets().find(|path| !seen.insert(path.as_str().to_lowercase())) {
        bail!("two files would be written to {twice}");
    }
    let unasked = plan.creates.iter().filter(|file| !file.overwrite).map(|file| &file.path);
    let moved_onto =
        plan.moves.iter().filter(|it| !is_same_file(&it.from, &it.to)).map(|it| &it.to);
    for path in unasked.chain(moved_onto) {
        if path.symlink_metadata().is_ok() && !leaving().any(|left| left == path) {
            return Err(WouldOverwrite(format!("{path} already exists")).into());
        }
    }
    for path in plan.creates.iter().map(|file| &file.path).chain(plan.edits.keys()) {
        if let Ok(metadata) = path.metadata() {
            ensure!(metadata.is_file(), "{path} is not a regular file");
            ensure!(!metadata.permissions().readonly(), "{path} is read-only");
        }
    }
    plan.edits
        .iter()
        .map(|(path, edits)| Ok((path.clone(), edited_bytes(snapshot, path, edits)?)))
        .collect()
}

pub fn edited(snapshot: &Snapshot, path: &Utf8Path, edits: &[Edit]) -> Result<String> {
    let source = snapshot.source(path).with_context(|| format!("cannot read {path}"))?;
    Edit::apply(edits, &source.text).with_context(|| format!("the edits to {path} overlap"))
}

fn edited_bytes(snapshot: &Snapshot, path: &Utf8Path, edits: &[Edit]) -> Result<Vec<u8>> {
    let text = edited(snapshot, path, edits)?;
    let (now, encoding) =
        encoding::decode(fs::read(path).with_context(|| format!("cannot read {path}"))?);
    ensure!(
        now == snapshot.source(path)?.text,
        "{path} has changed or has unsaved edits; save it and try again"
    );
    encode(path, &text, encoding)
}

fn encode(path: &Utf8Path, text: &str, encoding: encoding::Encoding) -> Result<Vec<u8>> {
    encoding::encode(text, encoding).ok_or_else(|| {
        anyhow!("{path} is not UTF-8, so writing it would lose bytes; save it as UTF-8")
    })
}

/// A rename that only changes letter case finds its own file in the way on a case-blind disk.
fn is_same_file(a: &Utf8Path, b: &Utf8Path) -> bool {
    a.as_str().eq_ignore_ascii_case(b.as_str()) && a.canonicalize().ok() == b.canonicalize().ok()
}

/// Fails if `path`, with its symbolic links followed, is not below `project`.
pub fn ensure_inside(project: &Utf8Path, path: &Utf8Path) -> Result<()> {
    let real = |path: &Utf8Path| {
        let existing = path.ancestors().find(|it| it.symlink_metadata().is_ok())?;
        let start = Utf8PathBuf::try_from(dunce::canonicalize(existing).ok()?).ok()?;
        Some(paths::join(&start, path.strip_prefix(existing).ok()?))
    };
    let inside = real(project)
        .zip(real(path))
        .and_then(|(project, path)| Some(path.strip_prefix(project).ok()?.to_owned()));
    match inside {
        Some(inside) if inside.iter().any(|part| part.eq_ignore_ascii_case(".git")) => {
            bail!("{path} is inside .git")
        }
        Some(_) => Ok(()),
        None => bail!("{path} leads outside the project {project}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::project::{Move, NewFile};
    use crate::syntax::Span;
    use crate::testing::Fixture;

    #[test]
    fn a_late_failure_undoes_everything() {
        let project = Fixture::new("=== a.md\nold\n=== b.md\nb\n=== c.md\nc\n");
        let at = |name| project.root.join(name);
        let mut plan = Plan::editing(&at("a.md"), Edit::replace(Span::at(0, 3), "new"));
        plan.deletes.push(at("b.md"));
        plan.creates.push(NewFile::new(at("new/d.md"), "d"));
        for (from, to) in [("c.md", "moved/c.md"), ("absent.md", "x.md")] {
            plan.moves.push(Move { from: at(from), to: at(to) });
        }
        assert!(apply(&project.snapshot, &plan).unwrap_err().to_string().contains("absent.md"));
        assert_eq!(
            ["a.md", "b.md", "c.md"].map(|name| project.read(name)),
            ["old\n", "b\n", "c\n"]
        );
        assert_eq!(fs::read_dir(&project.root).unwrap().count(), 3);
    }

    #[test]
    fn an_edit_keeps_the_encoding_and_refuses_a_changed_file() {
        let project = Fixture::new("");
        let path = project.root.join("a.md");
        fs::write(&path, b"\xFF\xFEa\0").unwrap();
        let plan = Plan::editing(&path, Edit::insert(1, "b"));
        apply(&project.snapshot, &plan).unwrap();
        assert_eq!(fs::read(&path).unwrap(), b"\xFF\xFEa\0b\0");
        assert!(apply(&project.snapshot, &plan).unwrap_err().to_string().contains("has changed"));
    }

    #[cfg(unix)]
    #[test]
    fn neither_dots_nor_links_lead_outside() {
        let project = Fixture::new("=== inner/a.md\n=== outer/b.md\n");
        let inner = project.root.join("inner");
        std::os::unix::fs::symlink("../outer", inner.join("link")).unwrap();
        std::os::unix::fs::symlink("../outer/new.md", inner.join("dangling.md")).unwrap();
        for path in ["../x.md", "new/../../x.md", "link/x.md", "dangling.md", ".git/hooks/x"] {
            assert!(ensure_inside(&inner, &inner.join(path)).is_err(), "{path}");
        }
        assert!(ensure_inside(&inner, &inner.join("new/x.md")).is_ok());
    }
}
