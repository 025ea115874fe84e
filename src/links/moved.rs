//! Where a document that is not at its old path has gone.

use std::sync::Arc;

use camino::{Utf8Path, Utf8PathBuf};
use rustc_hash::FxHashMap;

use crate::project::{Lookup, Query, Snapshot, paths};

/// Names that many folders use, and that so say nothing about a file.
const COMMON: [&str; 5] = ["index.md", "readme.md", "overview.md", "notes.md", "skill.md"];

pub fn is_telling(name: &str) -> bool {
    !COMMON.contains(&name.to_lowercase().as_str())
}

pub struct NewPlace {
    pub path: Utf8PathBuf,
    /// Whether no other reading is sensible.
    pub is_certain: bool,
}

/// A project's files by their names.
struct Namesakes(FxHashMap<String, Vec<Utf8PathBuf>>);

impl Query for Namesakes {
    type Value = Arc<Self>;

    fn compute(snapshot: &Snapshot, project: &Utf8Path) -> Arc<Self> {
        let mut by_name = FxHashMap::<_, Vec<_>>::default();
        for path in &snapshot.files_under(project).paths {
            by_name
                .entry(path.file_name().unwrap_or_default().to_owned())
                .or_default()
                .push(path.clone());
        }
        Arc::new(Self(by_name))
    }
}

/// The index of its shards, or else the nearest file whose path ends most like `written`.
pub fn new_place(at: &Lookup, written: &str, expected: &Utf8Path) -> Option<NewPlace> {
    let project = &at.document.place.project;
    // A slip of letter case is no move, and gets its own advice.
    let (folder, name) = paths::split(expected)?;
    if at.snapshot.listing(folder).files().any(|it| it.to_lowercase() == name.to_lowercase()) {
        return None;
    }
    let index = expected.with_extension("").join("index.md");
    if index != at.document.path && at.snapshot.is_file(&index) {
        return Some(NewPlace { path: index, is_certain: false });
    }
    let steps: Vec<_> = written.rsplit('/').take_while(|it| !matches!(*it, "." | "..")).collect();
    let shared = |path: &Utf8Path| {
        1 + path.iter().rev().zip(&steps).skip(1).take_while(|(a, b)| a == *b).count()
    };
    // BMad's own templates and examples have the names of a team's documents.
    let is_teams = |path: &Utf8Path| {
        let first = paths::below(path, project).and_then(|it| it.iter().next()).unwrap_or_default();
        !first.starts_with('.') && first != "_bmad"
    };
    let namesakes = at.snapshot.get::<Namesakes>(project);
    let namesakes = namesakes.0.get(name)?.iter().filter(|it| **it != at.document.path);
    let namesakes: Vec<_> = namesakes.filter(|it| is_teams(it) || shared(it) > 2).collect();
    let most = namesakes.iter().map(|it| shared(it)).max()?;
    let mut alike: Vec<_> = namesakes.into_iter().filter(|it| shared(it) == most).collect();
    let is_only = alike.len() == 1;
    let nearness = |path: &Utf8Path| path.iter().zip(expected).take_while(|(a, b)| a == b).count();
    let nearest = alike.iter().map(|it| nearness(it)).max()?;
    alike.retain(|it| nearness(it) == nearest);
    let [path] = alike[..] else { return None };
    if most == 1 && !is_telling(name) {
        return None;
    }
    let is_shelved = paths::is_archived(project, path);
    let is_another_projects = at.snapshot.place(path).is_some_and(|it| it.project != *project);
    // `flutter/standards.md` and `react/standards.md` are more likely twins than one file that moved.
    let is_twin =
        most == 1 && steps.len() > 1 && path.parent()?.parent() == expected.parent()?.parent();
    Some(NewPlace {
        path: path.clone(),
        is_certain: is_only && !is_twin && !is_shelved && !is_another_projects,
    })
}
