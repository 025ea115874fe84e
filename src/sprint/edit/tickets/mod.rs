//! An initiative or a backlog as a tracker, for the sprint commands.

mod board;
mod coverage;
mod entries;
mod leaf;
mod mark;
mod naming;

use std::sync::Arc;

use anyhow::{Context, Result, bail};
use camino::{Utf8Path, Utf8PathBuf};

use crate::method::configuration;
use crate::project::{Location, Snapshot, paths};
use crate::sprint::coverage::Coverage;
use crate::sprint::facts::ticket_words::Words;
use crate::sprint::read::tickets::{Container, LIST_FILE, Target, Tree, output_folder};
use crate::sprint::tracker::{Board, Side, Tracker};
use crate::write::Outcome;

struct Tickets {
    top: Arc<Container>,
    /// Its list, or its folder if it has none.
    path: Utf8PathBuf,
}

/// The active initiative first, then those with open work, and the backlog last.
pub fn find(snapshot: &Snapshot, project: &Utf8Path) -> Vec<Box<dyn Tracker>> {
    let output = output_folder(snapshot, project);
    let (files, listing) = (snapshot.files_under(project), snapshot.listing(&output));
    let lists =
        files.paths.iter().filter(|it| it.ends_with(LIST_FILE)).filter_map(|it| it.parent());
    let folders = lists.map(Utf8Path::to_owned).chain(listing.folders().map(|it| output.join(it)));
    let is_live = |it: &Arc<Container>| {
        !it.is_epic()
            && it.project == project
            && !crate::sprint::read::tickets::leftovers::holds(snapshot, &it.folder, "")
    };
    let tops = folders.filter_map(|it| Container::around(snapshot, &it)).filter(is_live);
    let mut trees: Vec<_> =
        tops.filter_map(|top| Some((Tree::at(snapshot, &top.folder)?, top))).collect();
    trees.retain(|(tree, _)| {
        tree.top() > 0 || !tree.tickets.is_empty() || tree.groups[0].unread.is_some()
    });
    let active = active_initiative(snapshot, project).map(|name| paths::join(&output, name));
    trees.sort_by_cached_key(|(tree, top)| {
        let is_finished = matches!(tree.groups[tree.top()].status(), "done" | "dropped")
            || tree.tickets.iter().all(|it| it.state().is_closed() || it.word() == "built");
        (
            Some(&top.folder) != active.as_ref(),
            top.name() == "backlog",
            is_finished,
            top.folder.clone(),
        )
    });
    trees.dedup_by(|later, earlier| later.1.folder == earlier.1.folder);
    let trackers = trees.into_iter().map(|(_, top)| {
        let path = if snapshot.is_file(&top.list()) { top.list() } else { top.folder.clone() };
        Box::new(Tickets { top, path }) as Box<dyn Tracker>
    });
    trackers.collect()
}

fn active_initiative(snapshot: &Snapshot, project: &Utf8Path) -> Option<String> {
    let central = configuration::of(snapshot).ok()?.central(snapshot, project, false).ok()?;
    Some(central["core"]["active_initiative"].as_str()?.trim().to_owned())
}

impl Tickets {
    /// It fails where a file that may hold tickets cannot be read.
    fn tree(&self, snapshot: &Snapshot) -> Result<Arc<Tree>> {
        let tree = Tree::at(snapshot, &self.top.folder).context("the tickets are gone")?;
        let Some(path) = tree.groups.iter().find_map(|it| it.unread.as_ref()) else {
            return Ok(tree);
        };
        let shown = self.relative(path);
        let source = snapshot.source(path).with_context(|| format!("cannot read {shown}"))?;
        let error = snapshot.document(path).and_then(|it| it.facts.data.as_ref()?.error.clone());
        let error = error.with_context(|| format!("cannot read {shown}"))?;
        bail!(
            "{shown}:{} is not valid TOML: {}",
            source.lines().line_of(error.span.start) + 1,
            error.message
        )
    }

    fn relative(&self, path: &Utf8Path) -> String {
        paths::relative(path, &self.top.project)
    }
}

impl Tracker for Tickets {
    fn path(&self) -> Option<&Utf8Path> {
        Some(&self.path)
    }

    fn name(&self, snapshot: &Snapshot) -> Option<String> {
        let tree = Tree::at(snapshot, &self.top.folder)?;
        Some(tree.groups[tree.top()].title().to_owned())
    }

    fn is_about(&self, snapshot: &Snapshot, path: &Utf8Path) -> bool {
        let nearest = path.ancestors().find_map(|folder| Container::at(snapshot, folder));
        nearest.is_some_and(|it| it.top == self.top.folder)
    }

    fn board(&self, snapshot: &Snapshot) -> Result<Board> {
        Ok(board::of(snapshot, &*self.tree(snapshot)?, &self.top.project))
    }

    fn statuses(&self, _: &Snapshot) -> Vec<String> {
        Words::STATUSES.known.iter().map(|&it| it.to_owned()).collect()
    }

    fn coverage(&self, snapshot: &Snapshot) -> Result<Arc<Coverage>> {
        Ok(Arc::new(coverage::of(snapshot, &*self.tree(snapshot)?, &self.board(snapshot)?)))
    }

    fn planned(&self, snapshot: &Snapshot, id: &str, is_epic: bool) -> Option<Location> {
        let tree = self.tree(snapshot).ok()?;
        let target = if is_epic {
            Target::Group(naming::epic(&tree, id)?)
        } else {
            naming::target(&tree, id).ok()?
        };
        let record = match target {
            Target::Ticket(at) => tree.tickets[at].governing(),
            Target::Group(_) => tree.record(target),
        }?;
        Some(Location { path: record.document.path.clone(), span: Some(record.extent()) })
    }

    fn sync(&self, snapshot: &Snapshot, _: Option<Side>) -> Result<Outcome> {
        self.tree(snapshot)?;
        let message =
            "Nothing to sync: tickets are listed once, and each plan holds its own status";
        Ok(Outcome { message: message.to_owned(), ..Outcome::default() })
    }

    fn set(&self, snapshot: &Snapshot, id: &str, status: &str) -> Result<Outcome> {
        let tree = self.tree(snapshot)?;
        mark::set(snapshot, &self.top, &tree, naming::target(&tree, id)?, status)
    }

    fn start(&self, snapshot: &Snapshot, id: &str) -> Result<Outcome> {
        let tree = self.tree(snapshot)?;
        leaf::start(snapshot, &tree, naming::ticket(&tree, id)?)
    }

    fn insert(&self, snapshot: &Snapshot, id: &str, title: &str, _: bool) -> Result<Outcome> {
        entries::insert(&*self.tree(snapshot)?, id, title)
    }

    fn split(&self, snapshot: &Snapshot, id: &str, titles: &[String], _: bool) -> Result<Outcome> {
        let tree = self.tree(snapshot)?;
        entries::split(&tree, naming::ticket(&tree, id)?, titles)
    }

    fn renumber(&self, _: &Snapshot, _: &str, _: &str) -> Result<Outcome> {
        bail!(
            "ticket ids are permanent, since plans, commits and trackers name them; to change the \
             build order, move the tables in {LIST_FILE}"
        )
    }
}
