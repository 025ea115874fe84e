//! What the project's own `tickets.py` accepts. Its rules changed from commit to commit, so the
//! installed text has the last word; without one, the layout tells.

use std::sync::Arc;

use camino::Utf8Path;

use super::Container;
use crate::project::{Query, Snapshot, Source};
use crate::sprint::facts::ticket_words::Words;

const INSTALLED: &str = "_bmad/method/scripts/tickets.py";
const CARRIERS: [&str; 4] =
    ["bmod-method", "bmad-agent-po", "bmad-ticket", "bmad-preview-ticketing"];

pub struct Script(Option<Arc<Source>>);

impl Query for Script {
    type Value = Arc<Self>;

    fn compute(snapshot: &Snapshot, project: &Utf8Path) -> Arc<Self> {
        let carried = [".claude", ".agents"].into_iter().flat_map(|tool| {
            CARRIERS.map(|skill| format!("{tool}/skills/{skill}/scripts/tickets.py"))
        });
        let mut places = std::iter::once(INSTALLED.to_owned()).chain(carried);
        Arc::new(Self(places.find_map(|path| snapshot.source(&project.join(path)).ok())))
    }
}

impl Script {
    pub fn of(snapshot: &Snapshot, project: &Utf8Path) -> Arc<Self> {
        snapshot.get::<Self>(project)
    }

    pub fn accepts(&self, words: &Words, word: &str) -> bool {
        let lists_it = |line: &str| {
            line.strip_prefix(words.constant)
                .is_some_and(|rest| rest.starts_with(" =") && rest.contains(&format!("\"{word}\"")))
        };
        words.known.contains(&word)
            || self.0.as_ref().is_some_and(|it| it.text.lines().any(lists_it))
    }

    /// Whether front matter is read as YAML, and not line by line.
    pub fn reads_yaml(&self, container: &Container) -> bool {
        self.says("pyyaml").unwrap_or(container.is_nested())
    }

    /// Whether it wants a container's children in `tickets/`; `None` if it is not in sight.
    pub fn wants_nesting(&self) -> Option<bool> {
        self.says("def tickets_dir")
    }

    fn says(&self, words: &str) -> Option<bool> {
        Some(self.0.as_ref()?.text.contains(words))
    }
}
