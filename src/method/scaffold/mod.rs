//! Starts an agent, a task, a skill, a pack or a module of the team's own.

use anyhow::{Context, Result, bail, ensure};
use camino::{Utf8Path, Utf8PathBuf};
use serde::Serialize;

use crate::check::did_you_mean;
use crate::project::{Edit, NewFile, Plan, Snapshot, paths};
use crate::syntax::lines;
use crate::write::Outcome;

/// It leaves room for the suffixes of a module's skills within the 64 that a skill may have.
const MAX_NAME: usize = 48;

/// An extension.
pub struct Scaffolder {
    pub title: &'static str,
    pub kinds: &'static [Creatable],
    /// The folder of this generation that a folder lies in, or else that its project has.
    pub home: fn(&Snapshot, &Utf8Path) -> Option<Utf8PathBuf>,
}

#[derive(Serialize)]
pub struct Creatable {
    pub name: &'static str,
    pub description: &'static str,
    /// Whether it can be a project of its own.
    #[serde(skip)]
    pub stands_alone: bool,
    /// Adds the files, the one to edit first, and says what to do next.
    #[serde(skip)]
    pub write: fn(&mut Draft) -> Result<String>,
}

/// The files being planned.
pub struct Draft<'a> {
    pub snapshot: &'a Snapshot,
    /// Where the user is.
    pub folder: &'a Utf8Path,
    /// The project that `folder` is in, or else `folder`.
    pub project: Utf8PathBuf,
    pub name: &'a str,
    plan: Plan,
}

/// The kinds that can be made from `folder`.
pub fn kinds(snapshot: &Snapshot, folder: &Utf8Path) -> Vec<&'static Creatable> {
    let present = generations(snapshot, folder);
    let mut kinds: Vec<&Creatable> = present.iter().flat_map(|it| it.kinds).collect();
    if present.is_empty() {
        kinds.extend(all_kinds(snapshot).filter(|it| it.stands_alone));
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
    let plan = Plan { confined_to: Some(project.clone()), ..Plan::default() };
    let mut draft = Draft { snapshot, folder, project, name, plan };
    let next = (kind.write)(&mut draft)?;
    let created = draft.plan.creates.iter().map(|it| format!("Wrote {}", draft.shown(&it.path)));
    let edited = draft.plan.edits.keys().map(|it| format!("Added it to {}", draft.shown(it)));
    let message = created.chain(edited).chain([next]).collect::<Vec<_>>().join("\n");
    let show = draft.plan.creates.first().map(|it| it.path.clone());
    Ok(Outcome { plan: draft.plan, message, show })
}

/// Those of the project, the one that `folder` lies in first.
fn generations(snapshot: &Snapshot, folder: &Utf8Path) -> Vec<&'static Scaffolder> {
    let homes = snapshot
        .extensions::<Scaffolder>()
        .filter_map(|it| Some((it, (it.home)(snapshot, folder)?)));
    let mut homes: Vec<_> = homes.collect();
    homes.sort_by_key(|(_, home)| !folder.starts_with(home));
    homes.into_iter().map(|(scaffolder, _)| scaffolder).collect()
}

fn all_kinds(snapshot: &Snapshot) -> impl Iterator<Item = &'static Creatable> + use<> {
    snapshot.extensions::<Scaffolder>().flat_map(|it| it.kinds)
}

fn lack(snapshot: &Snapshot, folder: &Utf8Path, kind: &str) -> String {
    let offered: Vec<_> = kinds(snapshot, folder).iter().map(|it| it.name).collect();
    let problem = match generations(snapshot, folder).first() {
        _ if !all_kinds(snapshot).any(|it| it.name == kind) => {
            format!("there is no kind `{kind}`{}", did_you_mean(kind, offered.iter().copied()))
        }
        Some(generation) => format!("{} has no {kind}s", generation.title),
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

/// `template` with `@name@` and `@title@` filled in.
pub fn filled(template: &str, name: &str) -> String {
    let words = name.split('-').map(|it| it[..1].to_uppercase() + &it[1..]);
    let title = words.collect::<Vec<_>>().join(" ");
    template.replace("\r\n", "\n").replace("@name@", name).replace("@title@", &title)
}

impl Draft<'_> {
    pub fn shown(&self, path: &Utf8Path) -> String {
        paths::relative(path, &self.project)
    }

    /// Fails if there is anything at `path`.
    pub fn claim(&self, path: &Utf8Path) -> Result<()> {
        if self.snapshot.entry(path).is_some() {
            bail!("the name `{}` is taken by {}", self.name, self.shown(path));
        }
        Ok(())
    }

    pub fn create(&mut self, path: Utf8PathBuf, text: String) -> Result<()> {
        self.claim(&path)?;
        self.plan.creates.push(NewFile::new(path, text));
        Ok(())
    }

    /// The text of a file that is to be added to; empty if there is none.
    pub fn read(&self, path: &Utf8Path) -> Result<String> {
        if self.snapshot.entry(path).is_none() {
            return Ok(String::new());
        }
        let source = self
            .snapshot
            .source(path)
            .with_context(|| format!("cannot read {}", self.shown(path)))?;
        Ok(source.text.clone())
    }

    /// Adds whole lines at `offset`, with the file's line ends, and gives its new text.
    pub fn insert(&mut self, path: &Utf8Path, offset: usize, added: &str) -> Result<String> {
        if self.snapshot.entry(path).is_none() {
            self.create(path.to_owned(), added.trim_start().to_owned())?;
            return Ok(added.to_owned());
        }
        let text = self.read(path)?;
        let gap = if offset == 0 || text[..offset].ends_with('\n') { "" } else { "\n" };
        let added = format!("{gap}{added}").replace('\n', lines::ending(&text));
        self.plan.edit(path, Edit::insert(offset, &added));
        Ok([&text[..offset], &added, &text[offset..]].concat())
    }
}
