//! Which entry of the plan tells of a story. Teams renumber stories and leave the plan as it was,
//! so the entry under its id may be other work.

use super::part::Gathered;
use crate::project::{Location, paths};
use crate::sprint::model::{Sprint, Story};
use crate::sprint::read::likeness::{self, Likeness};
use crate::sprint::read::planned::{self, Entry};
use crate::sprint::read::{Planned, titles};
use crate::sprint::store::{Store, StoreKind};

/// How well a title fits a story: whether the story spells it, and else how alike they are.
type Fit = (bool, Likeness);

/// What the story calls itself: its file's title, or else its key's.
fn own_title(story: &Story) -> Option<&str> {
    let keyed = || Some(titles::slug(&story.key.as_ref()?.0, story.number?));
    story.file.as_ref().map(|it| it.title()).or_else(keyed)
}

fn fit(story: &Story, entry: &Entry) -> Option<Fit> {
    let (own, title) = (own_title(story)?, entry.title());
    let likeness = match (&story.file, story.number) {
        (Some(file), Some(id)) => likeness::of_file(file, id, title),
        _ => likeness::of(own, title),
    };
    Some(if titles::agree(own, title) { (true, Likeness::Same) } else { (false, likeness) })
}

/// How like the entry under its id a story is. One whose title another story spells is that story's.
fn likeness_to_plan(planned: &Planned, sprint: &Sprint, story: &Story) -> Option<Likeness> {
    let entry = planned.stories.get(&story.number?)?;
    let is_spelt = |it: &Story| own_title(it).is_some_and(|own| titles::agree(own, entry.title()));
    Some(match fit(story, entry)?.1 {
        Likeness::Unsure if sprint.stories.iter().any(is_spelt) => Likeness::Different,
        likeness => likeness,
    })
}

/// The entry of any plan that fits the story better than `own` does, and is no other story's.
fn better(entries: Vec<Entry>, sprint: &Sprint, story: &Story, own: Option<Fit>) -> Option<Entry> {
    let id = story.number?;
    let fitting = entries.into_iter().filter_map(|it| Some((fit(story, &it)?, it)));
    let mut better: Vec<_> = fitting.collect();
    better.retain(|(fits @ (is_spelt, likeness), entry)| {
        let planned = entry.item.id;
        let claims = |other: &Story| {
            let theirs = fit(other, entry).filter(|_| !std::ptr::eq(other, story));
            theirs > Some(*fits) || theirs == Some(*fits) && other.number == Some(planned)
        };
        (*is_spelt || *likeness == Likeness::Same && planned.shares_epic_with(id))
            && Some(*fits) > own
            // A part is often titled like the story that it was split from.
            && id.lineage().skip(1).all(|it| it != planned)
            && !sprint.stories.iter().any(claims)
    });
    let rank = |(fits, entry): &(Fit, Entry)| (*fits, entry.item.id == id);
    let best = better.iter().map(rank).max()?;
    better.retain(|it| rank(it) == best);
    // Several plans may tell of one story.
    let is_one = better.iter().all(|(_, it)| it.item.id == better[0].1.item.id);
    let fullest = better.into_iter().map(|(_, it)| it).rev().max_by_key(|it| it.item.form);
    fullest.filter(|_| is_one)
}

/// A story with the entry that its title shows to be its own.
pub struct Planning {
    pub story: Story,
    /// What to call that entry.
    pub label: String,
    /// The id and the entry of the epic around it.
    pub epic: Option<(String, Location)>,
}

pub fn by_title(to: &mut Gathered, store: &Store, sprint: &Sprint, story: &Story) -> Planning {
    let epic = story.epic.map(|index| &sprint.epics[index]);
    let mut planning = Planning {
        story: story.clone(),
        label: "The story as planned".to_owned(),
        epic: epic.and_then(|it| Some((it.id.clone(), it.entry.clone()?))),
    };
    let (StoreKind::Markdown(sources), Some(id)) = (&store.kind, story.number) else {
        return planning;
    };
    let planned = Planned::of(to.snapshot, sources);
    let under_id = planned.stories.get(&id);
    let own = under_id.and_then(|entry| fit(story, entry));
    let plans: Vec<_> = sources.plans.iter().filter_map(|it| to.snapshot.document(it)).collect();
    let all = plans.iter().flat_map(planned::entries).filter(|it| !it.item.is_epic);
    let found = better(planned.stories.values().cloned().chain(all).collect(), sprint, story, own);
    let likeness = likeness_to_plan(&planned, sprint, story);
    let siblings = sprint.stories.iter().filter(|it| it.epic == story.epic && it.file.is_some());
    let alike: Vec<_> = siblings.filter_map(|it| likeness_to_plan(&planned, sprint, it)).collect();
    if alike.contains(&Likeness::Different)
        && !alike.contains(&Likeness::Same)
        && story.file.is_some()
        && found.is_none()
        && let Some((id, entry)) = planning.epic.take()
    {
        let place = paths::relative(&entry.path, to.project);
        to.miss(&format!("Epic {id} in {place}"), "its stories are other work, so it is left out");
    }
    if found.is_none() && (likeness != Some(Likeness::Different) || story.file.is_none()) {
        // A key may reword or translate its title, and a story with no file has no other text.
        if likeness == Some(Likeness::Different)
            || likeness == Some(Likeness::Unsure) && story.file.is_some()
        {
            planning.label =
                format!("Story {id} of the plan, which has another title and may be other work");
        }
        return planning;
    }
    if let Some(other) = under_id.filter(|_| found.as_ref().is_none_or(|it| it.item.id != id)) {
        let line = other.document.source.lines().line_of(other.item.span.start) + 1;
        let place = paths::relative(&other.document.path, to.project);
        let problem =
            format!("it is \"{}\" there, which is other work, and is left out", other.title());
        to.miss(&format!("Story {id} in {place}:{line}"), &problem);
    }
    let title = story.file.as_ref().map(|it| it.title()).or(found.as_ref().map(Entry::title));
    planning.story.title = title.unwrap_or_default().to_owned();
    planning.story.entry = found.as_ref().map(Entry::location);
    if let Some(Entry { document, item, .. }) = &found {
        if item.id != id {
            planning.label =
                format!("Story {} of the plan, which is this one by its title", item.id);
        }
        let around =
            planned::entries(document).filter(|it| it.item.is_epic && it.item.id == item.id.epic());
        let around = around.max_by_key(|it| it.item.extent.len());
        planning.epic = around.map(|it| (it.item.id.to_string(), it.location())).or(planning.epic);
    }
    planning
}
