//! The places where a project keeps a sprint, and which of them a command means.

use std::sync::Arc;

use anyhow::{Context, Result, bail};
use camino::{Utf8Path, Utf8PathBuf};

use super::facts::ledger;
use super::facts::ticket_words::ends_the_work;
use super::model::coverage::Coverage;
use super::model::{Epic, Sprint};
use super::read::tickets::{self, Container, LIST_FILE, Tree, leftovers};
use super::read::unread::Unread;
use super::read::{Catalog, Sources, classify, coverage, listed, markdown, readable, story_list};
use crate::links::Folders;
use crate::method::v6::config_value;
use crate::project::{Query, Snapshot, paths};
use crate::syntax::data::Node;

pub struct Store {
    pub project: Utf8PathBuf,
    /// What `--tracker` names it by; `None` where each story keeps its own status.
    pub path: Option<Utf8PathBuf>,
    pub kind: StoreKind,
}

pub enum StoreKind {
    /// Epics and story files, with a `sprint-status.yaml` or without one.
    Markdown(Arc<Sources>),
    /// A `stories.yaml` with its build specs.
    List(Utf8PathBuf),
    /// An initiative or a backlog of BMad v7.
    Tickets(Arc<Container>, Arc<Tree>),
}

pub fn project_at(snapshot: &Snapshot, place: &Utf8Path) -> Result<Utf8PathBuf> {
    let folder = if snapshot.is_folder(place) { place } else { place.parent().unwrap_or(place) };
    let project = Folders::nearest(snapshot, folder).map(|folders| folders.project.clone());
    project.or_else(|| tickets::lone_repository(snapshot, folder)).with_context(|| {
        format!("{folder} is in no BMad project: there is no install, tracker or story folder")
    })
}

/// The place from which the commands work on the sprint that `path` belongs to.
pub fn place_of(snapshot: &Snapshot, path: &Utf8Path) -> Utf8PathBuf {
    if snapshot.is_folder(path) {
        return path.to_owned();
    }
    let all = project_at(snapshot, path).map(|it| Store::all(snapshot, &it)).unwrap_or_default();
    let own = all.iter().find(|store| store.path.as_deref() == Some(path));
    let store = own.or_else(|| all.iter().find(|store| store.holds(snapshot, path)));
    store.and_then(|it| it.path.as_deref()).or(path.parent()).unwrap_or(path).to_owned()
}

impl Store {
    /// Those of a project, the main one first. There is at least one.
    pub fn all(snapshot: &Snapshot, project: &Utf8Path) -> Vec<Self> {
        let new = |path, kind| Self { project: project.to_owned(), path, kind };
        let markdown = |sources: &Arc<Sources>| {
            new(sources.tracker.clone(), StoreKind::Markdown(Arc::clone(sources)))
        };
        let (sources, catalog) = (Sources::all(snapshot, project), Catalog::of(snapshot, project));
        let (tracked, untracked) = sources.split_at(sources.len() - 1);
        let mut lists: Vec<_> = story_list::all(&catalog).collect();
        lists.retain(|path| {
            snapshot
                .document(path)
                .is_none_or(|it| !it.facts.parsed_root().is_some_and(Node::is_map))
        });
        lists.sort_by_cached_key(|path| listed::sprint(snapshot, path).next().is_none());

        let mut all = ticket_trees(snapshot, project);
        let is_migrated = |sources: &&Arc<Sources>| {
            paths::split(sources.key())
                .is_some_and(|(folder, name)| leftovers::holds(snapshot, folder, name))
        };
        all.extend(tracked.iter().filter(|it| !is_migrated(it)).map(markdown));
        all.extend(
            lists.into_iter().map(|path| new(Some(path.clone()), StoreKind::List(path.clone()))),
        );
        all.extend(all.is_empty().then(|| markdown(&untracked[0])));
        // BMad's workflows look for a tracker in one folder only.
        let home = Folders::of(snapshot, project).implementation.clone();
        let has_list = all.iter().any(|store| matches!(store.kind, StoreKind::List(_)));
        all.sort_by_key(|store| {
            let path = store.path.as_deref().unwrap_or(&home);
            let is_astray =
                matches!(store.kind, StoreKind::Markdown(_)) && !path.starts_with(&home);
            (classify::is_archived(project, path), has_list && is_astray)
        });
        all
    }

    /// Those that are not archived.
    pub fn live(snapshot: &Snapshot, project: &Utf8Path) -> Vec<Self> {
        let mut all = Self::all(snapshot, project);
        all.retain(|store| {
            !store.path.as_ref().is_some_and(|it| classify::is_archived(project, it))
        });
        all
    }

    /// The one whose file is `place`, or the one for a command run in the folder `place`.
    pub fn at(snapshot: &Snapshot, place: &Utf8Path) -> Result<Self> {
        let project = project_at(snapshot, place)?;
        let mut all = Self::all(snapshot, &project);
        if snapshot.is_folder(place) {
            let nearest = all.iter().position(|it| place != project && it.holds(snapshot, place));
            if nearest.is_none() && all.len() > 1 {
                ensure_active_is_there(snapshot, &project)?;
            }
            return Ok(all.swap_remove(nearest.unwrap_or(0)));
        } else if let Some(index) = all.iter().position(|it| it.path.as_deref() == Some(place)) {
            return Ok(all.swap_remove(index));
        }
        let known: Vec<_> = all.iter().filter_map(Self::name).collect();
        let known = if known.is_empty() { "none".to_owned() } else { known.join(", ") };
        bail!("{} is not a tracker; this project has {known}", paths::relative(place, &project))
    }

    /// Its path from the project.
    pub fn name(&self) -> Option<String> {
        Some(paths::relative(self.path.as_ref()?, &self.project))
    }

    /// Whether a file or a folder belongs to its sprint.
    pub fn holds(&self, snapshot: &Snapshot, path: &Utf8Path) -> bool {
        let is_listed = |list: &Utf8Path| {
            list.parent().is_some_and(|folder| folder != self.project && path.starts_with(folder))
                || listed::sprint(snapshot, list)
                    .stories
                    .iter()
                    .any(|story| story.path() == Some(path))
        };
        match &self.kind {
            StoreKind::Markdown(sources) => {
                !story_list::all(&Catalog::of(snapshot, &self.project)).any(|list| is_listed(list))
                    && Sources::owners(snapshot, &self.project, path)[0].tracker == sources.tracker
            }
            StoreKind::List(list) => is_listed(list),
            StoreKind::Tickets(top, _) => path
                .ancestors()
                .find_map(|it| Container::at(snapshot, it))
                .is_some_and(|it| it.top == top.folder),
        }
    }

    /// It fails if a file that the sprint needs cannot be read.
    pub fn sprint(&self, snapshot: &Snapshot) -> Result<Arc<Sprint>> {
        Ok(match &self.kind {
            StoreKind::Markdown(sources) => {
                readable::ensure_sprint(snapshot, sources)?;
                markdown::sprint(snapshot, sources)
            }
            StoreKind::List(path) => {
                readable::ensure_parsed(snapshot, &self.project, path, "YAML")?;
                listed::sprint(snapshot, path)
            }
            StoreKind::Tickets(_, tree) => {
                for path in tree.groups.iter().filter_map(|group| group.unread.as_ref()) {
                    readable::ensure_parsed(snapshot, &self.project, path, "TOML")?;
                }
                tickets::sprint(snapshot, tree)
            }
        })
    }

    /// `sprint` with the prerequisites of finished stories too, which cost a parse of their files.
    pub fn sprint_with_all_waits(&self, snapshot: &Snapshot) -> Result<Arc<Sprint>> {
        let StoreKind::Markdown(sources) = &self.kind else { return self.sprint(snapshot) };
        readable::ensure_sprint(snapshot, sources)?;
        Ok(markdown::sprint_with_all_waits(snapshot, sources))
    }

    /// Each epic with the indexes of its counted stories.
    pub fn epics<'a>(&self, sprint: &'a Sprint) -> Vec<(&'a Epic, Vec<usize>)> {
        let mut epics: Vec<_> = sprint.epics.iter().map(|epic| (epic, Vec::new())).collect();
        for (index, story) in sprint.stories.iter().enumerate().filter(|(_, it)| it.is_counted()) {
            story.epic.into_iter().for_each(|epic| epics[epic].1.push(index));
        }
        // The last is the initiative itself, which seldom has tickets of its own.
        if matches!(self.kind, StoreKind::Tickets(..)) {
            epics.pop_if(|(_, stories)| stories.is_empty());
        }
        epics
    }

    pub fn unread(&self, snapshot: &Snapshot, sprint: &Sprint) -> Vec<Unread> {
        match &self.kind {
            StoreKind::Markdown(sources) => {
                super::read::unread::in_markdown(snapshot, sources, sprint)
            }
            StoreKind::List(path) => listed::unread(snapshot, path),
            StoreKind::Tickets(_, tree) => tickets::unread(tree),
        }
    }

    pub fn coverage(&self, snapshot: &Snapshot) -> Result<Arc<Coverage>> {
        let sprint = self.sprint(snapshot)?;
        Ok(match &self.kind {
            StoreKind::Markdown(sources) => coverage::of_sources(snapshot, sources),
            StoreKind::List(path) => Arc::new(coverage::of_list(snapshot, path, &sprint)),
            StoreKind::Tickets(_, tree) => Arc::new(tickets::coverage::of(snapshot, tree, &sprint)),
        })
    }

    /// Its `deferred-work.md`, if it keeps one.
    pub fn ledger(&self, snapshot: &Snapshot) -> Option<Utf8PathBuf> {
        let implementation = Folders::of(snapshot, &self.project).implementation.clone();
        let folders = match &self.kind {
            StoreKind::Tickets(top, _) => vec![top.folder.clone()],
            StoreKind::List(list) => vec![list.parent()?.to_owned(), implementation],
            StoreKind::Markdown(sources) => match &sources.tracker {
                Some(tracker) => vec![tracker.parent()?.to_owned()],
                None => vec![implementation],
            },
        };
        folders.into_iter().find_map(|folder| snapshot.first_file(&folder, &[ledger::FILE_NAME]))
    }
}

/// The folders at the top of a project's ticket trees.
struct TicketTops;

impl Query for TicketTops {
    type Value = Vec<Arc<Container>>;

    fn compute(snapshot: &Snapshot, project: &Utf8Path) -> Self::Value {
        let output = tickets::output_folder(snapshot, project);
        let (files, listing) = (snapshot.files_under(project), snapshot.listing(&output));
        let named = files.paths.iter().filter_map(|it| paths::split(it));
        let lists = named.filter(|(_, name)| *name == LIST_FILE).map(|(folder, _)| folder);
        let folders =
            lists.map(Utf8Path::to_owned).chain(listing.folders().map(|it| output.join(it)));
        let is_live = |top: &Arc<Container>| {
            let is_own = top.project == project
                || !output.starts_with(project) && top.folder.starts_with(&output);
            !top.is_epic() && is_own && !leftovers::holds(snapshot, &top.folder, "")
        };
        folders.filter_map(|it| Container::around(snapshot, &it)).filter(is_live).collect()
    }
}

/// The active initiative first, then those with open work, and the backlog last.
fn ticket_trees(snapshot: &Snapshot, project: &Utf8Path) -> Vec<Store> {
    let tops = snapshot.get::<TicketTops>(project).into_iter();
    let mut trees: Vec<_> =
        tops.filter_map(|top| Some((Tree::at(snapshot, &top.folder)?, top))).collect();
    trees.retain(|(tree, _)| {
        let own = &tree.groups[0];
        tree.top() > 0 || !tree.tickets.is_empty() || !own.pages.is_empty() || own.unread.is_some()
    });
    if trees.len() > 1 {
        let active =
            active_initiative(snapshot, project).and_then(|it| Container::around(snapshot, &it));
        trees.sort_by_cached_key(|(tree, top)| {
            let is_finished = tickets::meaning(tree.groups[tree.top()].status()).is_finished()
                || tree.tickets.iter().all(|it| ends_the_work(it.word()));
            let is_active = active.as_ref().is_some_and(|it| it.top == top.folder);
            (!is_active, top.name() == "backlog", is_finished, top.folder.clone())
        });
    }
    trees.dedup_by(|later, earlier| later.1.folder == earlier.1.folder);
    let store = |(tree, top): (Arc<Tree>, Arc<Container>)| Store {
        project: project.to_owned(),
        path: Some(if snapshot.is_file(&top.list()) { top.list() } else { top.folder.clone() }),
        kind: StoreKind::Tickets(top, tree),
    };
    trees.into_iter().map(store).collect()
}

/// The folder of a program, an initiative or an epic.
fn active_initiative(snapshot: &Snapshot, project: &Utf8Path) -> Option<Utf8PathBuf> {
    let written =
        config_value(snapshot, project, &["core", "active_initiative"])?.replace('\\', "/");
    (!written.is_empty()).then(|| paths::join(&tickets::output_folder(snapshot, project), written))
}

/// Taking another initiative in its place would change the wrong tickets.
fn ensure_active_is_there(snapshot: &Snapshot, project: &Utf8Path) -> Result<()> {
    match active_initiative(snapshot, project) {
        Some(folder) if !snapshot.is_folder(&folder) => bail!(
            "`active_initiative` leads to {}, which is not there; correct it, or name a tracker",
            paths::relative(&folder, project)
        ),
        _ => Ok(()),
    }
}
