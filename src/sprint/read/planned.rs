//! A product's epics and stories, taken from the plan that tells of each epic best.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use camino::{Utf8Path, Utf8PathBuf};

use super::{Catalog, Product};
use crate::language::Id;
use crate::links::Folders;
use crate::project::{Document, Location, Query, Snapshot};
use crate::sprint::facts::outline::{Form, Item};
use crate::sprint::facts::{Artifact, details, kind_of};
use crate::sprint::likeness::{self, Likeness};

#[derive(Clone, Debug)]
pub struct Entry {
    pub document: Arc<Document>,
    pub item: Item,
    /// Whether the tracker answers for it. It does not for a PRD's sketch beside real epics, or
    /// for what only an outdated plan has.
    pub is_binding: bool,
}

#[derive(Debug, Default)]
pub struct Planned {
    pub epics: BTreeMap<Id, Entry>,
    pub stories: BTreeMap<Id, Entry>,
    /// The stories whose id an earlier heading of the same document has.
    pub namesakes: Vec<Entry>,
    /// The plans that give this product's ids to other stories.
    pub foreign: BTreeSet<Utf8PathBuf>,
}

/// What one document says of one epic.
struct Account {
    epic: Id,
    stories: Vec<Entry>,
    /// How many of its stories a tracker key or a file name bears out.
    confirmed: usize,
    is_configured: bool,
    is_sketch: bool,
}

impl Entry {
    pub fn title(&self) -> &str {
        &self.document.text()[self.item.title]
    }
}

impl Query for Planned {
    type Value = Arc<Self>;

    fn compute(snapshot: &Snapshot, key: &Utf8Path) -> Arc<Self> {
        let product = Product::with_key(snapshot, key);
        let documents: Vec<_> =
            product.plans.iter().filter_map(|it| snapshot.document(it)).collect();
        let mut accounts: Vec<_> =
            documents.iter().flat_map(|it| accounts(snapshot, &product, it)).collect();
        accounts.sort_by_key(|it| (it.is_sketch, !it.is_configured, Reverse(it.confirmed)));
        let mut planned = Self::default();
        planned.add_stories(&accounts);
        planned.add_epics(&documents);
        Arc::new(planned)
    }
}

fn entries(document: &Arc<Document>) -> impl Iterator<Item = Entry> {
    let outline = details(document).into_iter().flat_map(|it| &it.outline);
    outline.map(|&item| Entry { document: Arc::clone(document), item, is_binding: true })
}

fn accounts(snapshot: &Snapshot, product: &Product, document: &Arc<Document>) -> Vec<Account> {
    let catalog = Catalog::of(snapshot, &product.project);
    let tracker = catalog.trackers.iter().find(|it| Some(&it.path) == product.tracker.as_ref());
    let is_confirmed = |entry: &&Entry| {
        let keys = tracker.into_iter().flat_map(|it| it.keys_of(entry.item.id));
        let mut names =
            keys.chain(product.named(entry.item.id).iter().filter_map(|it| it.file_stem()));
        names.any(|it| likeness::of(likeness::slug(it), entry.title()) == Likeness::Same)
    };
    let (mut by_epic, mut epic) = (BTreeMap::<Id, Vec<Entry>>::new(), None::<Item>);
    for mut entry in entries(document) {
        if entry.item.is_epic {
            epic = Some(entry.item);
            continue;
        }
        let shelved = epic.filter(|it| it.is_shelved() && entry.item.id.is_within(it.id));
        entry.item.status = entry.item.status.or(shelved.and_then(|it| it.status));
        by_epic.entry(entry.item.id.epic()).or_default().push(entry);
    }
    let is_configured = Folders::of(snapshot, &product.project).is_epic_shard(&document.path);
    let account = |(epic, stories): (Id, Vec<Entry>)| Account {
        epic,
        confirmed: stories.iter().filter(is_confirmed).count(),
        is_configured,
        is_sketch: kind_of(document) == Some(Artifact::Prd)
            || stories.iter().all(|it| it.item.form == Form::Listed),
        stories,
    };
    by_epic.into_iter().map(account).collect()
}

impl Planned {
    pub fn of(snapshot: &Snapshot, product: &Product) -> Arc<Self> {
        snapshot.get::<Self>(product.key())
    }

    /// `accounts` has the most telling first. One that repeats an id of a better one has lost.
    fn add_stories(&mut self, accounts: &[Account]) {
        let mut outdated = BTreeSet::new();
        let mut winners: Vec<&Account> = Vec::new();
        for account in accounts {
            let repeats = account.stories.iter().filter_map(|it| {
                Some(likeness::of(it.title(), self.stories.get(&it.item.id)?.title()))
            });
            let repeats: Vec<_> = repeats.collect();
            let path = &account.stories[0].document.path;
            if repeats.is_empty() {
                winners.push(account);
            } else if !repeats.contains(&Likeness::Same) && repeats.contains(&Likeness::Different) {
                self.foreign.insert(path.clone());
                outdated.insert(path);
            } else if winners
                .iter()
                .any(|it| it.epic == account.epic && it.is_configured && !account.is_configured)
            {
                outdated.insert(path);
            }
            for entry in &account.stories {
                self.add_story(Entry { is_binding: repeats.is_empty(), ..entry.clone() });
            }
        }
        let has_real_epics = accounts.first().is_some_and(|it| !it.is_sketch);
        let home = |it: &Account| {
            let document = &it.stories[0].document;
            document
                .path
                .strip_prefix(&document.place.project)
                .ok()?
                .iter()
                .next()
                .map(str::to_owned)
        };
        for account in winners {
            let document = &account.stories[0].document;
            // The epics of an earlier method lie in another folder of the project.
            let is_doubtful =
                outdated.contains(&document.path) || home(account) != home(&accounts[0]);
            let is_sketch = has_real_epics && kind_of(document) == Some(Artifact::Prd);
            if account.confirmed > 0 {
                self.foreign.remove(&document.path);
            }
            if is_sketch || (is_doubtful && account.confirmed == 0) {
                for entry in &account.stories {
                    self.stories.entry(entry.item.id).and_modify(|it| it.is_binding = false);
                }
            }
        }
    }

    fn add_story(&mut self, entry: Entry) {
        let Some(first) = self.stories.get_mut(&entry.item.id) else {
            self.stories.insert(entry.item.id, entry);
            return;
        };
        if !Arc::ptr_eq(&first.document, &entry.document) {
            return;
        }
        let is_peer = first.item.form == entry.item.form
            && entry.item.is_heading()
            && !entry.item.is_shelved();
        let is_other = likeness::of(first.title(), entry.title()) != Likeness::Same
            && first.title() != entry.title();
        // `Story 9.4 (tests)` heads a remark on it, as does `Story 9.4 notes` after `Story 9.4: Map`.
        let has_mark = |it: &Entry| {
            !it.document.text()[it.item.span.end..it.item.title.start].trim().is_empty()
        };
        let is_remark = entry.title().starts_with('(') && entry.title().ends_with(')')
            || has_mark(first) && !has_mark(&entry);
        if first.item.is_shelved() && is_peer {
            *first = entry;
        } else if is_peer && is_other && entry.is_binding && !is_remark && !entry.title().is_empty()
        {
            self.namesakes.push(entry);
        }
    }

    /// An epic is at home where its stories are, and in its body rather than in the overview.
    fn add_epics(&mut self, documents: &[Arc<Document>]) {
        let mut all: Vec<_> =
            documents.iter().flat_map(entries).filter(|it| it.item.is_epic).collect();
        let own = |epic: Id| {
            self.stories
                .range(epic..)
                .take_while(move |(id, _)| id.is_within(epic))
                .map(|(_, it)| it)
        };
        let binds = |it: &Entry| {
            own(it.item.id)
                .any(|story| story.is_binding && Arc::ptr_eq(&story.document, &it.document))
        };
        let binding: BTreeSet<_> =
            self.stories.values().filter(|it| it.is_binding).map(|it| &it.document.path).collect();
        all.sort_by_cached_key(|it| {
            let is_sketch = kind_of(&it.document) == Some(Artifact::Prd);
            (
                !binds(it),
                self.foreign.contains(&it.document.path),
                is_sketch,
                !it.item.is_heading(),
                Reverse(it.item.extent.len()),
            )
        });
        for entry in all {
            let is_yet_to_be_split = own(entry.item.id).next().is_none()
                && entry.item.is_heading()
                && (binding.is_empty() || binding.contains(&entry.document.path));
            let is_binding = binds(&entry) || is_yet_to_be_split;
            self.epics.entry(entry.item.id).or_insert(Entry { is_binding, ..entry });
        }
    }

    pub fn extent(&self, id: Id, is_epic: bool) -> Option<Location> {
        let entry = if is_epic { self.epics.get(&id)? } else { self.stories.get(&id)? };
        Some(Location { path: entry.document.path.clone(), span: Some(entry.item.extent) })
    }

    /// Whether `id` is planned, or was split from or into stories that are.
    pub fn covers(&self, id: Id) -> bool {
        let mut later = self.stories.range(id..).take(2);
        id.lineage().any(|it| self.stories.contains_key(&it))
            || later.any(|(it, _)| it.parent() == Some(id))
    }

    /// From its heading, else from the title of the document that holds only its stories.
    pub fn epic_title(&self, epic: Id) -> Option<&str> {
        self.epics.get(&epic).map(Entry::title).or_else(|| {
            let (_, story) =
                self.stories.range(epic..).next().filter(|(id, _)| id.is_within(epic))?;
            let is_alone = details(&story.document)?.outline.iter().all(|it| it.id.is_within(epic));
            let (_, title) = story.document.facts.summary.split_once(": ")?;
            is_alone.then_some(title)
        })
    }
}
