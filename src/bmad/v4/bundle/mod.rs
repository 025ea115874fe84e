//! Web bundles: an agent or a team with all that it depends on, as one text file.

mod agent;
mod contents;
mod render;
pub mod subject;

use std::fmt::Write;

use anyhow::{Result, bail, ensure};
use camino::{Utf8Path, Utf8PathBuf};

use self::contents::Contents;
use super::{Folder, folder_of};
use crate::actions::{Outcome, WouldOverwrite};
use crate::bmad::common::bundler::{Bundler, Request};
use crate::features::tokens;
use crate::project::{Document, NewFile, Plan, Snapshot, paths};

/// Bundles `names`, or everything in the project. A name may be the path of an agent or a team.
fn plan(
    snapshot: &Snapshot,
    &Request { folder, names, output, force }: &Request,
) -> Result<Outcome> {
    let (project, subjects) = subject::select(snapshot, folder, names)?;
    let dist = output.map_or_else(|| project.join("dist"), Utf8Path::to_owned);
    let mut plan =
        Plan { confined_to: output.is_none().then(|| project.clone()), ..Plan::default() };
    let (mut report, mut faults, mut foreign) = (Vec::new(), Vec::new(), Vec::new());
    for subject in &subjects {
        let contents = Contents::of(snapshot, subject);
        for fault in &contents.faults {
            if !faults.contains(fault) {
                faults.push(fault.clone());
            }
        }
        let (path, text) = (dist.join(subject.output()), render::bundle(subject, &contents));
        let shown = match path.starts_with(&project) {
            true => paths::relative(&path, &project),
            false => path.to_string(),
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
    if !faults.is_empty() {
        bail!("no bundle was written:\n  {}", faults.join("\n  "));
    }
    if let [first, others @ ..] = &foreign[..] {
        let more = match others.len() {
            0 => String::new(),
            count => format!(", like {count} more"),
        };
        let cause = format!("{first} was edited or built by another tool{more}");
        return Err(WouldOverwrite(cause).into());
    }
    let show = subjects.first().filter(|_| subjects.len() == 1).map(|it| dist.join(it.output()));
    Ok(Outcome { plan, message: report.join("\n"), show })
}

/// The agent files of the team called `name`.
fn members(snapshot: &Snapshot, folder: &Utf8Path, name: &str) -> Result<Vec<Utf8PathBuf>> {
    let (_, mut teams) = subject::select(snapshot, folder, &[name.to_owned()])?;
    teams.retain(|subject| subject.folder == Folder::Teams);
    ensure!(!teams.is_empty(), "`{name}` is not a team");
    Ok(Contents::of(snapshot, &teams[0]).agents)
}

fn size(text: &str) -> String {
    format!("{:.1} KB, about {} tokens", text.len() as f64 / 1000.0, tokens::estimate(text))
}

pub static BUNDLER: Bundler = Bundler { accepts, plan, members };

fn accepts(document: &Document) -> bool {
    matches!(folder_of(document), Some(Folder::Agents | Folder::Teams))
}
