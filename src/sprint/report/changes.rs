//! What moved, appeared or vanished since a git revision.

use std::sync::Arc;

use anyhow::{Context, Result, bail};
use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::check::since::Earlier;
use crate::links::Folders;
use crate::project::{Snapshot, paths};
use crate::sprint::model::{Sprint, Story};
use crate::sprint::read::titles;
use crate::sprint::store::{Store, StoreKind};

#[derive(Serialize)]
pub struct Change {
    pub kind: ChangeKind,
    pub id: String,
    pub title: String,
    /// `None` for a story that has vanished.
    pub status: Option<String>,
    /// `None` for a story that has appeared.
    pub old_id: Option<String>,
    pub old_status: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum ChangeKind {
    Moved,
    Appeared,
    Vanished,
}

pub fn since(
    snapshot: &Snapshot,
    store: &Store,
    now: &Sprint,
    revision: &str,
) -> Result<Vec<Change>> {
    let before = earlier(snapshot, store, revision)?;
    let change = |(old, new): (Option<&Story>, Option<&Story>)| {
        let kind = match (old, new) {
            (Some(old), Some(new)) if (&old.id, old.status) == (&new.id, new.status) => {
                return None;
            }
            (Some(_), Some(_)) => ChangeKind::Moved,
            (None, _) => ChangeKind::Appeared,
            (_, None) => ChangeKind::Vanished,
        };
        let Story { id, title, .. } = new.or(old)?.clone();
        let [status, old_status] = [new, old].map(|story| Some(story?.word.clone()));
        Some(Change { kind, id, title, status, old_id: old.map(|it| it.id.clone()), old_status })
    };
    Ok(pair(&before, now).into_iter().filter_map(change).collect())
}

/// The same sprint where `HEAD` parted from `revision`, or the one that it was migrated from.
pub fn earlier(snapshot: &Snapshot, store: &Store, revision: &str) -> Result<Arc<Sprint>> {
    let home = store
        .path
        .clone()
        .unwrap_or_else(|| Folders::of(snapshot, &store.project).implementation.clone());
    let Earlier { snapshot: then, uncompared, .. } =
        Earlier::at(snapshot, revision, std::slice::from_ref(&store.project), |_| true)?;
    if let Some(unknown) = uncompared.iter().find(|path| path.starts_with(&home)) {
        let name = paths::relative(unknown, &store.project);
        bail!("git has no old text of {name}: it is ignored, filtered or in another repository");
    }
    let all = Store::all(&then, &store.project);
    let same = all.iter().find(|old| old.path == store.path);
    let migrated = all.iter().find(|old| matches!(old.kind, StoreKind::Markdown(_)));
    let migrated = migrated.filter(|old| {
        old.path.is_none()
            || Store::all(snapshot, &store.project).iter().all(|it| it.path != old.path)
    });
    match same.or(migrated) {
        Some(old) => old.sprint(&then).with_context(|| format!("at {revision}")),
        None => Ok(Arc::default()),
    }
}

/// Each story of either sprint, with itself in the other. A key or a file's name is surest, then an
/// id with its title, then a title alone, as after a renumbering, and last an id alone.
pub fn pair<'a>(
    before: &'a Sprint,
    now: &'a Sprint,
) -> Vec<(Option<&'a Story>, Option<&'a Story>)> {
    let keys: [fn(&Story) -> Vec<String>; 4] = [
        |it| {
            it.key
                .iter()
                .map(|(key, _)| key)
                .chain(it.aliases.iter().filter(|name| name.contains('-')))
                .cloned()
                .collect()
        },
        |it| vec![format!("{} {}", it.id, titles::plain(&it.title))],
        |it| Vec::from_iter(Some(titles::plain(&it.title)).filter(|title| !title.is_empty())),
        |it| vec![it.id.clone()],
    ];
    let mut unmatched: Vec<_> = before.stories.iter().map(Some).collect();
    let mut pairs: Vec<_> = now.stories.iter().map(|story| (None, Some(story))).collect();
    for keys_of in keys {
        let open =
            unmatched.iter().enumerate().rev().filter_map(|(index, old)| Some((index, (*old)?)));
        let by_key: FxHashMap<_, _> = open
            .flat_map(|(index, old)| keys_of(old).into_iter().map(move |key| (key, index)))
            .collect();
        for (old, new) in pairs.iter_mut().filter(|(old, _)| old.is_none()) {
            let keys = new.iter().flat_map(|story| keys_of(story));
            *old = keys.into_iter().find_map(|key| unmatched[*by_key.get(&key)?].take());
        }
    }
    pairs.extend(unmatched.into_iter().flatten().map(|story| (Some(story), None)));
    pairs
}
