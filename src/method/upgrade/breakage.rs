//! What would stop working: the project is checked as it is, and as the release would leave it.

use camino::Utf8Path;

use crate::check::owner::{self, Owner};
use crate::check::visibility::{self, Known, View, Visible};
use crate::check::{Checked, Diagnostic, Severity, check_file};
use crate::method::survey::{Fate, Item, Release, RiskKind, files};
use crate::project::{Document, Snapshot};
use crate::project::{Origin, Standing};
use crate::syntax::lines::Unit;

pub fn of(snapshot: &Snapshot, project: &Utf8Path, release: &Release) -> Vec<Item> {
    let after = upgraded(snapshot, release);
    let mut paths = snapshot.files_under(project).paths.clone();
    paths.retain(|path| {
        !release.files.contains_key(path)
            && !release.beyond.iter().any(|it| path.starts_with(it))
            && !release.deletes(path)
            && is_teams(snapshot, path)
    });
    let mut items = Vec::new();
    let view =
        View { with_stock: true, with_history: true, known: Known::Nothing, ..View::default() };
    for Visible { checked, diagnostics, .. } in
        visibility::of_paths(&after, &paths, view).into_iter().flatten()
    {
        let Some(document) = &checked.document else { continue };
        if document.kind().origin(&after, &document.place, &document.path) == Origin::Leftover {
            items.push(files::left_dead(&document.path));
            continue;
        }
        let is_new = |found| !is_known(&check_file(snapshot, &checked.path), found);
        let new = |found| item(document, found, release).filter(|_| is_new(found));
        items.extend(diagnostics.iter().filter_map(new));
    }
    items
}

fn upgraded(snapshot: &Snapshot, release: &Release) -> Snapshot {
    let mut after = snapshot.reloaded();
    // No release changes what a story claims.
    after.skipped_rule = Some(crate::check::CLAIMS_RULE);
    for removed in &release.removed {
        if snapshot.is_file(removed) {
            after.suppose(removed, None);
        }
        for path in files::below(snapshot, removed) {
            after.suppose(&path, None);
        }
    }
    for (path, text) in &release.files {
        after.suppose(path, Some(text.clone().into_bytes()));
    }
    after
}

fn is_teams(snapshot: &Snapshot, path: &Utf8Path) -> bool {
    snapshot.place(path).is_some_and(|place| {
        matches!(owner::of(snapshot, &place, path), Owner::Team | Owner::Edited)
    })
}

fn is_known(before: &Checked, found: &Diagnostic) -> bool {
    let is_same = |it: &Diagnostic| it.span == found.span && it.rule.name == found.rule.name;
    before.diagnostics.iter().any(is_same)
}

fn item(document: &Document, found: &Diagnostic, release: &Release) -> Option<Item> {
    let text = document.text();
    let is_reference = document.facts.references.iter().any(|it| it.span == found.span);
    let fate = match found.severity {
        Severity::Warning | Severity::Error => Fate::Broken,
        _ if is_reference && found.grounds.standing == Standing::InForce => Fate::Outdated,
        _ => return None,
    };
    // An override is named after its skill.
    let old =
        if is_reference { &text[found.span] } else { document.file_name().split('.').next()? };
    let new_name = release.renamed.get(old).cloned();
    let message = match &new_name {
        Some(new) if !found.message.contains(&format!("`{new}`")) => {
            format!("{}; `{old}` is now `{new}`", found.message)
        }
        _ => found.message.clone(),
    };
    let line = document.source.lines().position(text, found.span.start, Unit::Characters).line;
    let item = Item::new(RiskKind::Reference, fate, &document.path, message);
    Some(Item { line: Some(line + 1), new_name, ..item })
}
