//! Web bundles: an agent or a team with all that it depends on, as one text file.

mod agent;
mod contents;
mod render;
pub mod subject;

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

use anyhow::{Result, bail, ensure};
use camino::{Utf8Path, Utf8PathBuf};

use self::contents::Contents;
use super::{Folder, folder_of};
use crate::ide::tokens;
use crate::project::{Document, NewFile, Plan, Snapshot, paths};
use crate::write::{Outcome, WouldOverwrite};

pub struct Request<'a> {
    /// Any folder of the project.
    pub folder: &'a Utf8Path,
    /// Agents, teams, packs or files. None means everything.
    pub names: &'a [String],
    pub output: Option<&'a Utf8Path>,
    pub force: bool,
}

/// The bundles that have no fault. It is an error if there is none.
pub struct Bundles {
    pub outcome: Outcome,
    /// For each fault, a line that names it and the bundles that it keeps from being written.
    pub skipped: Vec<String>,
}

/// Bundles `names`, or everything in the project. A name may be the path of an agent or a team.
pub fn plan(
    snapshot: &Snapshot,
    &Request { folder, names, output, force }: &Request,
) -> Result<Bundles> {
    let (project, subjects) = subject::select(snapshot, folder, names)?;
    let dist = output.map_or_else(|| project.join("dist"), Utf8Path::to_owned);
    let mut plan = Plan::default();
    let (mut report, mut foreign) = (Vec::new(), Vec::new());
    let mut faults: BTreeMap<String, BTreeSet<&str>> = BTreeMap::new();
    for subject in &subjects {
        let contents = Contents::of(snapshot, subject);
        for fault in &contents.faults {
            faults.entry(fault.clone()).or_default().insert(subject.name());
        }
        if !contents.faults.is_empty() {
            continue;
        }
        let (path, text) = (dist.join(subject.output()), render::bundle(subject, &contents));
        let shown = if path.starts_with(&project) {
            paths::relative(&path, &project)
        } else {
            path.to_string()
        };
        let existing = snapshot.source(&path).ok();
        let is_current = existing.as_ref().is_some_and(|it| it.text == text);
        let mut line =
            format!("{} {shown} ({})", if is_current { "Kept" } else { "Wrote" }, size(&text));
        for note in &contents.notes {
            let _ = write!(line, "\n  note: {note}");
        }
        report.push(line);
        if !is_current {
            let overwrite = force || existing.is_some_and(|it| render::is_untouched(&it.text));
            if !overwrite && snapshot.entry(&path).is_some() {
                foreign.push(shown);
            }
            plan.creates.push(NewFile { overwrite, ..NewFile::new(path, text) });
        }
    }
    if report.is_empty() {
        bail!("no bundle was written:\n  {}", Vec::from_iter(faults.into_keys()).join("\n  "));
    }
    if let [first, others @ ..] = &foreign[..] {
        let more = match others.len() {
            0 => String::new(),
            count => format!(", like {count} more"),
        };
        let cause = format!("{first} was edited or built by another tool{more}");
        return Err(WouldOverwrite(cause).into());
    }
    let show = if let [only] = &subjects[..] { Some(dist.join(only.output())) } else { None };
    let skipped = faults
        .into_iter()
        .map(|(fault, names)| format!("Skipped {}: {fault}", Vec::from_iter(names).join(", ")));
    let outcome = Outcome { plan, message: report.join("\n"), show };
    Ok(Bundles { outcome, skipped: skipped.collect() })
}

/// The agent files of the team called `name`.
pub fn members(snapshot: &Snapshot, folder: &Utf8Path, name: &str) -> Result<Vec<Utf8PathBuf>> {
    let (_, mut teams) = subject::select(snapshot, folder, &[name.to_owned()])?;
    teams.retain(|subject| subject.folder == Folder::Teams);
    ensure!(!teams.is_empty(), "`{name}` is not a team");
    Ok(Contents::of(snapshot, &teams[0]).agents)
}

fn size(text: &str) -> String {
    format!("{:.1} KB, about {} tokens", text.len() as f64 / 1000.0, tokens::estimate(text))
}

pub fn accepts(document: &Document) -> bool {
    matches!(folder_of(document), Some(Folder::Agents | Folder::Teams))
}
