//! The work that is owed beside the stories: deferred findings, and what retrospectives decided.

use camino::Utf8Path;
use serde::Serialize;

use crate::project::{Snapshot, paths};
use crate::sprint::facts::ledger;
use crate::sprint::facts::tracker::open_action_items;
use crate::sprint::store::Store;
use crate::syntax::data::Node;

#[derive(Serialize)]
pub struct OpenItem {
    pub summary: String,
    pub path: String,
    pub line: usize,
}

const MAX_SUMMARY_CHARS: usize = 120;

fn item(
    snapshot: &Snapshot,
    store: &Store,
    path: &Utf8Path,
    offset: usize,
    summary: &str,
) -> Option<OpenItem> {
    let words: Vec<_> = summary.split_whitespace().collect();
    Some(OpenItem {
        summary: words.join(" ").chars().take(MAX_SUMMARY_CHARS).collect(),
        path: paths::relative(path, &store.project),
        line: snapshot.source(path).ok()?.lines().line_of(offset) + 1,
    })
}

pub fn deferred_work(snapshot: &Snapshot, store: &Store) -> Vec<OpenItem> {
    let Some((source, path)) =
        store.ledger(snapshot).and_then(|it| Some((snapshot.source(&it).ok()?, it)))
    else {
        return Vec::new();
    };
    let open = ledger::entries(&source.text).into_iter().filter(|entry| entry.is_open);
    open.filter_map(|it| item(snapshot, store, &path, it.extent.start, &source.text[it.summary]))
        .collect()
}

pub fn action_items(snapshot: &Snapshot, store: &Store) -> Vec<OpenItem> {
    let Some(tracker) = store.path.as_ref().and_then(|path| snapshot.document(path)) else {
        return Vec::new();
    };
    let open = open_action_items(tracker.facts.root());
    let summary =
        |node: &Node| node.text_at(&["action"]).or(node.text()).unwrap_or_default().to_owned();
    open.filter_map(|node| item(snapshot, store, &tracker.path, node.span.start, &summary(node)))
        .collect()
}
