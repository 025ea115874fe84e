//! What looks like a story and was not joined. Nothing is dropped in silence.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use camino::{Utf8Path, Utf8PathBuf};

use super::planned::Entry;
use super::{Planned, Sources, StoryFile, Tracked, classify, missing};
use crate::language::{Id, Status, WrittenId, prose};
use crate::links::Folders;
use crate::project::{Document, Snapshot, paths, settings};
use crate::sprint::facts::tracker::Role;
use crate::sprint::facts::{details, outline};
use crate::sprint::model::{Sprint, Story};
use crate::syntax::Span;
use crate::syntax::markdown::Heading;

#[derive(Debug)]
pub struct Unread {
    /// The file with its line, from the project; `None` for a key of the tracker.
    pub place: Option<String>,
    pub problem: String,
    /// The stories to which nothing may be written until it is settled.
    pub doubtful: Vec<Id>,
}

impl std::fmt::Display for Unread {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        match &self.place {
            Some(place) => out.write_fmt(format_args!("{place}: {}", self.problem)),
            None => out.write_str(&self.problem),
        }
    }
}

impl Unread {
    pub fn at(document: &Document, span: Span, problem: String) -> Self {
        let path = paths::relative(&document.path, &document.place.project);
        let line = document.source.lines().line_of(span.start) + 1;
        Self { place: Some(format!("{path}:{line}")), problem, doubtful: Vec::new() }
    }

    fn about(self, id: Id) -> Self {
        Self { doubtful: vec![id], ..self }
    }
}

pub fn in_markdown(snapshot: &Snapshot, sources: &Sources, sprint: &Sprint) -> Vec<Unread> {
    let (tracked, planned) = (Tracked::of(snapshot, sources), Planned::of(snapshot, sources));
    let mut unread = Vec::from_iter(keys(&tracked));
    unread.extend(shared_ids(snapshot, &tracked, &planned));
    for (id, row) in missing::renumbered(&tracked, &planned) {
        let (entry, key) = (&planned.stories[&id], tracked.text(row.key));
        let problem = format!("story {id} is `{key}` in the tracker; give both one id");
        unread.push(Unread::at(&entry.document, entry.item.span, problem).about(id));
    }
    unread.extend(other_plans(snapshot, sources, &planned, sprint));
    unread.extend(headings(snapshot, sources, &planned));
    unread.extend(epic_statuses(snapshot, &planned, sprint));
    unread.extend(files(snapshot, sources, sprint));
    unread
}

/// The keys that name no epic, story or retrospective; all of them if there is no `development_status`.
fn keys(tracked: &Tracked) -> impl Iterator<Item = Unread> {
    let names: Vec<&str> = match (tracked.sound(), &tracked.document) {
        (Some(tracker), _) => details(tracker)
            .iter()
            .flat_map(|it| &it.tracker.unread)
            .map(|&it| tracked.text(it))
            .collect(),
        (None, Some(tracker)) => {
            tracker.facts.root().entries().iter().map(|it| it.name()).collect()
        }
        (None, None) => Vec::new(),
    };
    names.into_iter().map(|key| Unread {
        place: None,
        problem: key.to_owned(),
        doubtful: Vec::new(),
    })
}

fn shared_ids(snapshot: &Snapshot, tracked: &Tracked, planned: &Planned) -> Vec<Unread> {
    let (sources, mut unread) = (&tracked.sources, Vec::new());
    for id in sources.named_ids().filter(|&id| sources.named(id).len() > 1) {
        let stories = sources.stories(snapshot, id);
        let (keyed, others): (Vec<_>, Vec<_>) =
            stories.iter().partition(|it| tracked.row_of(snapshot, it).is_some());
        let Some(first) = keyed.first().or(others.first()).filter(|_| stories.len() > 1) else {
            continue;
        };
        for other in others.iter().filter(|it| it.document.path != first.document.path) {
            let problem =
                format!("{} is story {id} too; give one another id", first.document.file_name());
            let found = Unread::at(&other.document, other.span(), problem);
            unread.push(if keyed.is_empty() { found.about(id) } else { found });
        }
    }
    for Entry { document, item, .. } in &planned.namesakes {
        let problem = format!(
            "\"{}\" is story {} too; give one another id",
            planned.stories[&item.id].title(),
            item.id
        );
        let found = Unread::at(document, item.span, problem);
        unread.push(if tracked.row(item.id, Role::Story).is_none() {
            found.about(item.id)
        } else {
            found
        });
    }
    unread
}

/// The plans whose stories are not counted, since another tells of those epics better.
fn other_plans(
    snapshot: &Snapshot,
    sources: &Sources,
    planned: &Planned,
    sprint: &Sprint,
) -> Vec<Unread> {
    let known: BTreeSet<Id> =
        sprint.stories.iter().filter_map(|it| it.number).flat_map(Id::lineage).collect();
    let of_plan = |plan: Arc<Document>| {
        let is_foreign = planned.foreign.contains(&plan.path);
        let is_lost = |id: Id| {
            !known.contains(&id) && planned.stories.get(&id).is_some_and(|it| !it.is_binding)
        };
        let stories = details(&plan)?.outline.iter().filter(|it| !it.is_epic && !it.is_shelved());
        let lost: Vec<_> =
            stories.filter(|item| is_foreign && item.is_heading() || is_lost(item.id)).collect();
        let ids = prose::listed(BTreeSet::from_iter(lost.iter().map(|item| item.id)));
        let problem = if is_foreign {
            format!("its stories {ids} are others than those counted; archive it if it is old")
        } else {
            let epic = planned
                .epics
                .get(&lost.first()?.id.epic())
                .filter(|it| it.document.path != plan.path);
            let home = epic.map_or("the epics", |it| it.document.file_name());
            format!("{ids} only here, and not in {home}; add there what is still planned")
        };
        Some(Unread::at(&plan, lost.first()?.span, problem))
    };
    sources.plans.iter().filter_map(|path| snapshot.document(path)).filter_map(of_plan).collect()
}

/// Headings such as `Story SHELF-list: Title`, whose id cannot be read.
fn headings(snapshot: &Snapshot, sources: &Sources, planned: &Planned) -> Vec<Unread> {
    let of_plan = |plan: Arc<Document>| {
        let outline = &details(&plan)?.outline;
        let is_read = |heading: &Heading| {
            let next = outline.partition_point(|item| item.span.end <= heading.span.start);
            outline.get(next).is_some_and(|item| heading.span.covers(item.span))
        };
        let looks_like_one = |heading: &&Heading| {
            let label = outline::story_label(&heading.title);
            label.is_some_and(|id| {
                id.contains(|c: char| c.is_numeric() || c == '-') && !id.contains(' ')
            })
        };
        let lost: Vec<_> =
            plan.headings().iter().filter(looks_like_one).filter(|it| !is_read(it)).collect();
        let more =
            if lost.len() > 1 { format!(" and {} more", lost.len() - 1) } else { String::new() };
        let problem = format!("no id like `Story 2.1:` in \"{}\"{more}", lost.first()?.title);
        Some(Unread::at(&plan, lost[0].span, problem))
    };
    let plans = sources.plans.iter().filter(|path| !planned.foreign.contains(*path));
    plans.filter_map(|path| snapshot.document(path)).filter_map(of_plan).collect()
}

/// An epic's status that is not understood, where only the plan can say whether its stories are open.
fn epic_statuses(snapshot: &Snapshot, planned: &Planned, sprint: &Sprint) -> Vec<Unread> {
    let is_only_planned =
        |story: &&Story| story.key.is_none() && story.file.is_none() && story.is_unbegun();
    let open: BTreeSet<usize> =
        sprint.stories.iter().filter(is_only_planned).filter_map(|it| it.epic).collect();
    let of_epic = |index: usize| {
        let epic = planned.epics.get(&sprint.epics[index].number?)?;
        let span = epic.item.unknown_status.filter(|_| epic.declared_status(snapshot).is_none())?;
        let problem = format!(
            "epic {} counts as open, since `{}` is no known status; give its meaning under [statuses] in {}",
            epic.item.id,
            &epic.document.text()[span],
            settings::FILE_NAME
        );
        Some(Unread::at(&epic.document, span, problem))
    };
    open.into_iter().filter_map(of_epic).collect()
}

/// The files that show a story's title or a status, and are neither a story nor the companion of one.
fn files(snapshot: &Snapshot, sources: &Sources, sprint: &Sprint) -> Vec<Unread> {
    let known: BTreeSet<Id> =
        sprint.stories.iter().filter_map(|it| it.number).flat_map(Id::lineage).collect();
    let joined: BTreeSet<_> = sprint.stories.iter().filter_map(Story::path).collect();
    let named =
        sources.named_ids().filter(|id| !known.contains(id)).flat_map(|id| sources.named(id));
    let unjoined: BTreeSet<_> =
        named.chain(&sources.unnumbered).filter(|it| !joined.contains(it.as_path())).collect();
    let folders = Folders::of(snapshot, &sources.project);
    let is_open = |path: &&Utf8PathBuf| match StoryFile::at(snapshot, path) {
        Some(file) => !known.contains(&file.id) && file.status() != Some(Status::Closed),
        None => {
            let ids = WrittenId::in_name(path.file_name().unwrap_or_default());
            let is_new = |it: &WrittenId| {
                !it.id.has_series() && !it.id.lineage().any(|id| known.contains(&id))
            };
            ids.is_empty() || ids.iter().all(is_new) && path.starts_with(&folders.implementation)
        }
    };
    let mut unread = by_folder(
        &sources.project,
        unjoined.into_iter().filter(is_open),
        "not joined to a key or an id like 2.1",
    );
    let all = Sources::all(snapshot, &sources.project);
    if let [main, .., untracked] = &all[..]
        && main.tracker == sources.tracker
    {
        unread.extend(outside(snapshot, untracked));
    }
    unread
}

/// The story files that lie where no tracker or list looks.
pub fn outside(snapshot: &Snapshot, untracked: &Sources) -> Vec<Unread> {
    let stories = untracked.named_ids().flat_map(|id| untracked.stories(snapshot, id));
    let paths: Vec<_> = stories.map(|file| file.document.path.clone()).collect();
    by_folder(&untracked.project, paths.iter(), "no key or list names them")
}

/// One line for the files of each folder. What was put away is left out.
fn by_folder<'a>(
    project: &Utf8Path,
    files: impl Iterator<Item = &'a Utf8PathBuf>,
    why: &str,
) -> Vec<Unread> {
    let mut folders = BTreeMap::<_, Vec<_>>::new();
    for (folder, name) in
        files.filter(|it| !classify::is_archived(project, it)).filter_map(|it| paths::split(it))
    {
        folders.entry(folder).or_default().push(name);
    }
    let line = |(folder, names)| Unread {
        place: Some(paths::relative(folder, project)),
        problem: format!("{}: {why}", prose::listed(names)),
        doubtful: Vec::new(),
    };
    folders.into_iter().map(line).collect()
}
