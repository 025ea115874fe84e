//! The findings that a project had at a git revision.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, bail};
use camino::{Utf8Path, Utf8PathBuf};

use super::baseline::Baseline;
use crate::project::{Move, Snapshot, paths};
use crate::syntax::Format;

/// Only what git sees as changed is put back, so an ignored install counts as it is today.
pub fn findings_at(
    snapshot: &Snapshot,
    revision: &str,
    paths: &[Utf8PathBuf],
    with_stock: bool,
) -> Result<Baseline> {
    let first = paths.first().context("there is nothing to check")?;
    let folder = first.ancestors().find(|it| it.is_dir()).unwrap_or(first);
    let top = paths::join(folder, git(folder, &["rev-parse", "--show-cdup"])?.trim_end());
    let wanted = format!("{revision}^{{commit}}");
    let commit = git(&top, &["rev-parse", "--verify", "--quiet", "--end-of-options", &wanted])
        .ok()
        .with_context(|| {
            format!("git knows no revision `{revision}`; a shallow clone or a new repository may lack it")
        })?;
    let commit = commit.trim_end();

    let (mut earlier, mut changed, mut moves) = (snapshot.afresh(), Vec::new(), Vec::new());
    let changes = git(&top, &["diff", "--name-status", "--find-renames", "-z", commit, "--"])?;
    let mut fields = changes.split_terminator('\0');
    while let Some((status, name)) = fields.next().zip(fields.next()) {
        if status == "A" {
            earlier.suppose(&paths::join(&top, name), None);
            continue;
        }
        changed.push(name);
        if status.starts_with('R')
            && let Some(new) = fields.next()
        {
            let (from, to) = (paths::join(&top, name), paths::join(&top, new));
            earlier.suppose(&to, None);
            moves.push(Move { from, to });
        }
    }
    for name in
        git(&top, &["ls-files", "--others", "--exclude-standard", "-z"])?.split_terminator('\0')
    {
        earlier.suppose(&paths::join(&top, name), None);
    }
    let is_read = |name: &&str| Format::of(name).is_some() || name.ends_with(".gitignore");
    let (read, listed): (Vec<_>, Vec<_>) = changed.into_iter().partition(is_read);
    for name in listed {
        earlier.suppose(&paths::join(&top, name), Some(Vec::new()));
    }
    for (name, bytes) in read.iter().zip(contents(&top, commit, &read)?) {
        earlier.suppose(&paths::join(&top, name), bytes);
    }
    let old_names = moves.iter().filter(|it| paths.iter().any(|top| it.to.starts_with(top)));
    let paths: Vec<_> = paths.iter().chain(old_names.map(|it| &it.from)).cloned().collect();
    Ok(Baseline::of(&earlier, &paths, with_stock).moved(&moves))
}

pub fn git(folder: &Utf8Path, arguments: &[&str]) -> Result<String> {
    let output = Command::new("git").current_dir(folder).args(arguments).output();
    let output = output.context("cannot run git")?;
    if !output.status.success() {
        bail!("git failed in {folder}: {}", String::from_utf8_lossy(&output.stderr).trim());
    }
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

/// The bytes of each of `names` at `commit`, from one process.
fn contents(top: &Utf8Path, commit: &str, names: &[&str]) -> Result<Vec<Option<Vec<u8>>>> {
    let mut command = Command::new("git");
    command.current_dir(top).args(["cat-file", "--batch=%(objectsize)"]);
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
    let (mut input, output) =
        child.stdin.take().zip(child.stdout.take()).context("no pipe to git")?;
    let (mut output, mut contents) = (BufReader::new(output), Vec::new());
    for name in names {
        // A line break would start another request.
        writeln!(input, "{commit}:{}", name.replace('\n', " "))?;
        let mut header = String::new();
        output.read_line(&mut header)?;
        let Ok(size) = header.trim_end().parse::<usize>() else {
            contents.push(None);
            continue;
        };
        let mut bytes = vec![0; size + 1];
        output.read_exact(&mut bytes)?;
        bytes.pop();
        contents.push(Some(bytes));
    }
    drop(input);
    child.wait()?;
    Ok(contents)
}
