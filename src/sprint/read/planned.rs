//! A product's epics and stories, taken from the plan that tells of each epic best.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use camino::{Utf8Path, Utf8PathBuf};

use super::{Catalog, Sources, titles};
use crate::language::{Id, Status};
use crate::links::Folders;
use crate::project::{Document, Location, Query, Snapshot, settings};
use crate::sprint::facts::outline::{Form, Item};
use crate::sprint::facts::{Artifact, Stated, details, kind_of, opening};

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
    /// The stories whose id another heading of the same plan has.
    pub namesakes: Vec<Entry>,
    /// The plans that give this sprint's ids to other stories, and agree with it on none.
    pub foreign: BTreeSet<Utf8PathBuf>,
}

/// What one document says of one epic.
struct Account {
    stories: Vec<Entry>,
    /// Whether it stands under another epic's heading.
    is_astray: bool,
    /// Whether it is a PRD's, or only lists its stories.
    is_sketch: bool,
    is_configured: bool,
    has_headings: bool,
    is_with_the_plans: bool,
}

impl Account {
    fn path(&self) -> &Utf8Path {
        &self.stories[0].document.path
    }

    /// How many of its stories have a key or a file that spells their title, and how many have any.
    fn confirmed(&self, snapshot: &Snapshot, sources: &Sources) -> (usize, usize) {
        let catalog = Catalog::of(snapshot, &sources.project);
        let tracker = catalog.trackers.iter().find(|it| it.path == sources.key());
        let (mut spelt, mut known) = (0, 0);
        for entry in &self.stories {
            let (id, files) = (entry.item.id, sources.named(entry.item.id));
            let keys = tracker.into_iter().flat_map(|it| it.keys_of(id));
            let names: Vec<_> = keys.chain(files.iter().filter_map(|it| it.file_stem())).collect();
            let is_titled = |path: &Utf8PathBuf| {
                snapshot.get::<SavedTitle>(path).is_some_and(|it| titles::agree(&it, entry.title()))
            };
            let is_spelt =
                names.iter().any(|name| titles::agree(titles::slug(name, id), entry.title()))
                    || files.iter().any(is_titled);
            (spelt, known) =
                (spelt + usize::from(is_spelt), known + usize::from(!names.is_empty()));
        }
        (spelt, known)
    }
}

/// The title in a story's file, which typing does not outdate.
struct SavedTitle;

impl Query for SavedTitle {
    type Value = Option<Arc<str>>;

    fn compute(snapshot: &Snapshot, path: &Utf8Path) -> Self::Value {
        let saved = snapshot.saved_document(path)?;
        Some(saved.text()[opening::title(&saved)?.title].into())
    }
}

impl Entry {
    pub fn location(&self) -> Location {
        Location { path: self.document.path.clone(), span: Some(self.item.extent) }
    }

    pub fn title(&self) -> &str {
        &self.document.text()[self.item.title]
    }

    /// What the team has declared that its unknown status means.
    pub fn declared_status(&self, snapshot: &Snapshot) -> Option<Status> {
        let stated = Stated { span: self.item.unknown_status?, status: None };
        let settings = settings::governing(snapshot, self.document.folder());
        stated.as_declared(self.document.text(), &settings).status
    }
}

impl Query for Planned {
    type Value = Arc<Self>;

    fn compute(snapshot: &Snapshot, key: &Utf8Path) -> Arc<Self> {
        let sources = Sources::with_key(snapshot, key);
        let documents = sources.plans.iter().filter_map(|it| snapshot.document(it));
        let folders = Folders::of(snapshot, &sources.project);
        let documents: Vec<_> = documents.filter(|it| !is_about_an_epic(&folders, it)).collect();
        let mut accounts: Vec<_> =
            documents.iter().flat_map(|it| accounts(snapshot, &sources, it)).collect();
        let mut rivals = BTreeMap::<Id, usize>::new();
        let epic = |account: &Account| account.stories[0].item.id.epic();
        accounts.iter().for_each(|account| *rivals.entry(epic(account)).or_default() += 1);
        accounts.sort_by_cached_key(|it| {
            let (spelt, known) =
                if rivals[&epic(it)] > 1 { it.confirmed(snapshot, &sources) } else { (0, 0) };
            let by_kind = (it.is_astray, it.is_sketch, !it.is_configured, !it.has_headings);
            (by_kind, Reverse(spelt), !it.is_with_the_plans, Reverse((known, it.stories.len())))
        });
        let mut planned = Self::default();
        planned.add_stories(snapshot, &sources, &accounts);
        planned.add_epics(&documents);
        Arc::new(planned)
    }
}

pub fn entries(document: &Arc<Document>) -> impl Iterator<Item = Entry> {
    let outline = details(document).into_iter().flat_map(|it| &it.outline);
    outline.map(|&item| Entry { document: Arc::clone(document), item, is_binding: true })
}

/// `# Epic 1 Readiness Report`, with no story below it, speaks of an epic and lays none out. A plan
/// parts the id from the title, lists stories, or lies where the configuration keeps the epics.
fn is_about_an_epic(folders: &Folders, document: &Document) -> bool {
    let Some([only]) = details(document).map(|it| &it.outline[..]) else { return false };
    only.is_epic
        && document.text()[only.span.end..].trim_start_matches(' ').starts_with(char::is_alphabetic)
        && !folders.is_epic_shard(&document.path)
}

fn accounts(snapshot: &Snapshot, sources: &Sources, document: &Arc<Document>) -> Vec<Account> {
    let (mut by_epic, mut epic) = (BTreeMap::<Id, Vec<Entry>>::new(), None::<Item>);
    for mut entry in entries(document) {
        let declared = entry.declared_status(snapshot);
        entry.item.status =
            entry.item.status.or(declared.filter(|it| it.is_shelved() || it.is_finished()));
        if entry.item.is_epic {
            epic = Some(entry.item);
            continue;
        }
        let shelved = epic.filter(|it| it.is_shelved() && entry.item.id.is_within(it.id));
        entry.item.status = entry.item.status.or(shelved.and_then(|it| it.status));
        by_epic.entry(entry.item.id.epic()).or_default().push(entry);
    }
    let folders = Folders::of(snapshot, &sources.project);
    let headed = entries(document).filter(|it| it.item.is_epic && it.item.is_heading());
    let headed: BTreeSet<_> = headed.map(|it| it.item.id.epic()).collect();
    let account = |(epic, stories): (Id, Vec<Entry>)| Account {
        is_astray: !headed.is_empty() && !headed.contains(&epic) && !epic.has_series(),
        is_sketch: kind_of(document) == Some(Artifact::Prd)
            || stories.iter().all(|it| it.item.form <= Form::Listed || it.title().is_empty()),
        is_configured: folders.is_epic_shard(&document.path),
        has_headings: stories.iter().any(|it| it.item.is_heading()),
        is_with_the_plans: document.path.starts_with(&folders.planning),
        stories,
    };
    by_epic.into_iter().map(account).collect()
}

impl Planned {
    pub fn of(snapshot: &Snapshot, sources: &Sources) -> Arc<Self> {
        snapshot.get::<Self>(sources.key())
    }

    /// `accounts` has the most telling first. One that repeats an id of a better one has lost.
    fn add_stories(&mut self, snapshot: &Snapshot, sources: &Sources, accounts: &[Account]) {
        let (mut winners, mut agreeing) = (Vec::new(), BTreeSet::new());
        for account in accounts {
            let stories =
                account.stories.iter().filter(|it| self.stories.contains_key(&it.item.id));
            let repeats: Vec<_> = stories.collect();
            let agrees =
                |entry: &&Entry| titles::agree(entry.title(), self.stories[&entry.item.id].title());
            // `Story 2.1: 3 days` gives an estimate, and no other story.
            let is_titled = |entry: &&Entry| entry.title().starts_with(|c: char| !c.is_numeric());
            let is_new = repeats.is_empty();
            // A story under the wrong epic is a slip within the plan, and not another plan.
            let is_slip = account.is_astray && !account.is_sketch && !repeats.iter().any(agrees);
            if is_new {
                winners.push(account);
            } else if repeats.iter().any(agrees) {
                agreeing.insert(account.path());
            } else if !is_slip && repeats.iter().any(is_titled) {
                self.foreign.insert(account.path().to_owned());
            }
            for entry in &account.stories {
                self.add_story(Entry { is_binding: is_new || is_slip, ..entry.clone() });
            }
        }
        self.foreign.retain(|path| !agreeing.contains(&**path));

        let real = || winners.iter().filter(|it| !it.is_sketch);
        let (has_real, has_own_home) =
            (real().next().is_some(), real().any(|it| it.is_with_the_plans));
        let outdated = self.foreign.clone();
        for account in &winners {
            // The epics of an earlier method lie outside the planning folder.
            let is_doubtful =
                outdated.contains(account.path()) || has_own_home && !account.is_with_the_plans;
            let is_confirmed = is_doubtful && account.confirmed(snapshot, sources).0 > 0;
            if is_confirmed {
                self.foreign.remove(account.path());
            }
            // BMad's sprint planning reads only the epics.
            let is_draft = has_real
                && kind_of(&account.stories[0].document) == Some(Artifact::Prd)
                && (sources.tracker.is_some() || !account.has_headings);
            if is_draft || is_doubtful && !is_confirmed {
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
        if !Arc::ptr_eq(&first.document, &entry.document) && !entry.is_binding {
            return;
        }
        let is_peer = first.item.form == entry.item.form
            && entry.item.is_heading()
            && !entry.item.is_shelved();
        let is_other = titles::plain(first.title()) != titles::plain(entry.title());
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
