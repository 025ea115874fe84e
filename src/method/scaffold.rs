//! Starts an agent, a task, a skill, a pack or a module of the team's own.

use anyhow::{Context, Result, ensure};
use camino::Utf8Path;

use super::draft::{Creatable, Draft};
use super::{v4, v6};
use crate::check::did_you_mean;
use crate::project::{Plan, Snapshot};
use crate::write::Outcome;

/// It leaves room for the suffixes of a module's skills within the 64 that a skill may have.
const MAX_NAME: usize = 48;

/// The kinds that can be made from `folder`.
pub fn kinds(snapshot: &Snapshot, folder: &Utf8Path) -> Vec<&'static Creatable> {
    let present = generations(snapshot, folder);
    let mut kinds: Vec<&Creatable> = present.iter().flat_map(|(_, kinds)| *kinds).collect();
    if present.is_empty() {
        kinds.extend(all_kinds().filter(|it| it.stands_alone));
    }
    let mut seen = std::collections::BTreeSet::new();
    kinds.retain(|it| seen.insert(it.name));
    kinds
}

pub fn plan(snapshot: &Snapshot, folder: &Utf8Path, kind: &str, name: &str) -> Result<Outcome> {
    let offered = kinds(snapshot, folder);
    let kind =
        offered.iter().find(|it| it.name == kind).with_context(|| lack(snapshot, folder, kind))?;
    check_name(name)?;
    let project = snapshot.project_of(folder).unwrap_or_else(|| folder.to_owned());
    let plan = Plan::default();
    let mut draft = Draft { snapshot, folder, project, name, plan };
    let next = (kind.write)(&mut draft)?;
    let created = draft.plan.creates.iter().map(|it| format!("Wrote {}", draft.shown(&it.path)));
    let edited = draft.plan.edits.keys().map(|it| format!("Added it to {}", draft.shown(it)));
    let message = created.chain(edited).chain([next]).collect::<Vec<_>>().join("\n");
    let show = draft.plan.creates.first().map(|it| it.path.clone());
    Ok(Outcome { plan: draft.plan, message, show })
}

/// The title and the kinds of each generation of the project, the one that `folder` lies in first.
fn generations(
    snapshot: &Snapshot,
    folder: &Utf8Path,
) -> Vec<(&'static str, &'static [Creatable])> {
    let mut homes = [
        (v6::scaffold::home(snapshot, folder), ("BMad v6", v6::scaffold::KINDS)),
        (v4::scaffold::home(snapshot, folder), ("BMad v4", v4::scaffold::KINDS)),
    ];
    homes.sort_by_key(|(home, _)| !home.as_ref().is_some_and(|home| folder.starts_with(home)));
    homes.into_iter().filter_map(|(home, generation)| home.and(Some(generation))).collect()
}

fn all_kinds() -> impl Iterator<Item = &'static Creatable> {
    v6::scaffold::KINDS.iter().chain(v4::scaffold::KINDS)
}

fn lack(snapshot: &Snapshot, folder: &Utf8Path, kind: &str) -> String {
    let offered: Vec<_> = kinds(snapshot, folder).iter().map(|it| it.name).collect();
    let problem = match generations(snapshot, folder).first() {
        _ if !all_kinds().any(|it| it.name == kind) => {
            format!("there is no kind `{kind}`{}", did_you_mean(kind, offered.iter().copied()))
        }
        Some((title, _)) => format!("{title} has no {kind}s"),
        None => format!("there is no BMad project here to add the {kind} to"),
    };
    format!("{problem} (here you can make: {})", offered.join(", "))
}

fn check_name(name: &str) -> Result<()> {
    let is_word = |it: &str| {
        !it.is_empty() && it.bytes().all(|it| it.is_ascii_lowercase() || it.is_ascii_digit())
    };
    ensure!(
        name.split('-').all(is_word) && name.starts_with(|it: char| it.is_ascii_lowercase()),
        "{name:?} cannot be a name; start with a letter, and use lower-case letters, digits and single hyphens, as in `release-notes`"
    );
    ensure!(name.len() <= MAX_NAME, "a name has at most {MAX_NAME} characters");
    let is_device = matches!(
        name.as_bytes(),
        b"con"
            | b"prn"
            | b"aux"
            | b"nul"
            | [b'c', b'o', b'm', b'1'..=b'9']
            | [b'l', b'p', b't', b'1'..=b'9']
    );
    ensure!(!is_device, "Windows allows no file named `{name}`");
    Ok(())
}
