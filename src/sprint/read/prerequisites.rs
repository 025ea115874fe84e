//! Which stories wait for which, as the story files and the plans state it.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::Arc;

use camino::{Utf8Path, Utf8PathBuf};

use super::{Planned, Product, Tracked};
use crate::language::Id;
use crate::language::mentions::Mention;
use crate::project::{Query, Snapshot};
use crate::sprint::facts::details;
use crate::sprint::facts::outline::Item;
use crate::syntax::Span;

#[derive(Debug)]
pub struct Prerequisite {
    pub id: Id,
    /// Where it is stated: in the story's file, else in the plan.
    pub path: Utf8PathBuf,
    pub span: Span,
}

/// Each is a story that the product has. A range, or a story that was split, gives several.
#[derive(Debug, Default)]
pub struct Prerequisites(pub BTreeMap<Id, Vec<Prerequisite>>);

impl Query for Prerequisites {
    type Value = Arc<Self>;

    fn compute(snapshot: &Snapshot, key: &Utf8Path) -> Arc<Self> {
        let tracked = snapshot.get::<Tracked>(key);
        let (product, planned) = (&tracked.product, Planned::of(snapshot, &tracked.product));
        let files = product.named_ids().filter(|&it| product.story(snapshot, it).is_some());
        let known: BTreeSet<Id> = tracked
            .stories()
            .map(|it| it.id)
            .chain(planned.stories.keys().copied())
            .chain(files)
            .collect();
        let mut all = Self::default();
        for &id in &known {
            if let Some(file) = tracked.file(snapshot, id) {
                let stated = details(&file.document).into_iter().flat_map(|it| &it.prerequisites);
                stated.for_each(|it| all.add(&known, id, &file.document.path, it));
            }
            if let Some(entry) = planned.stories.get(&id).filter(|it| it.is_binding)
                && let Some(details) = details(&entry.document)
            {
                let Item { span, extent, .. } = entry.item;
                let next = details.outline.partition_point(|it| it.extent.start <= span.start);
                let end = details
                    .outline
                    .get(next)
                    .map_or(extent.end, |it| it.extent.start.min(extent.end));
                let first = details.prerequisites.partition_point(|it| it.span.start < span.end);
                let later = details.prerequisites[first..].iter();
                later
                    .take_while(|it| it.span.start < end)
                    .for_each(|it| all.add(&known, id, &entry.document.path, it));
            }
        }
        Arc::new(all)
    }
}

impl Prerequisites {
    pub fn of(snapshot: &Snapshot, product: &Product) -> Arc<Self> {
        snapshot.get::<Self>(product.key())
    }

    pub fn of_story(&self, id: Id) -> &[Prerequisite] {
        self.0.get(&id).map_or(&[], |it| it)
    }

    fn add(&mut self, known: &BTreeSet<Id>, story: Id, path: &Utf8Path, stated: &Mention) {
        let last = stated.other_end.unwrap_or(stated.id).max(stated.id);
        let is_meant = |id: &&Id| **id <= last || id.lineage().any(|it| it == last);
        // A part that names the whole means the whole alone, and not its sister parts.
        let is_own_whole = story.lineage().any(|it| it == stated.id);
        for &id in known.range(stated.id..).take_while(is_meant) {
            let is_sister = is_own_whole && (id != stated.id || id == story);
            let is_beyond_range = stated.other_end.is_some() && id >= story && id != stated.id;
            if !is_sister && !is_beyond_range && self.of_story(story).iter().all(|it| it.id != id) {
                let prerequisite = Prerequisite { id, path: path.to_owned(), span: stated.span };
                self.0.entry(story).or_default().push(prerequisite);
            }
        }
    }

    /// The shortest way from `from` to `to` through stories that are `open`, with both ends.
    pub fn way(&self, from: Id, to: Id, is_open: impl Fn(Id) -> bool) -> Option<Vec<Id>> {
        let (mut reached_from, mut queue) =
            (BTreeMap::from([(from, None)]), VecDeque::from([from]));
        while let Some(id) = queue.pop_front() {
            if id == to {
                let mut way: Vec<_> =
                    std::iter::successors(Some(to), |it| reached_from[it]).collect();
                way.reverse();
                return Some(way);
            }
            for next in self.of_story(id).iter().map(|it| it.id).filter(|&it| is_open(it)) {
                reached_from.entry(next).or_insert_with(|| {
                    queue.push_back(next);
                    Some(id)
                });
            }
        }
        None
    }
}
