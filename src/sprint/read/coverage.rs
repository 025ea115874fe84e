//! What covers each requirement, where plans and stories are Markdown.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use camino::Utf8Path;

use super::requirements::Requirements;
use super::traces::{Claimant, Traces};
use super::{Sources, markdown};
use crate::language::{Id, Status, requirement_ids};
use crate::project::{Query, Snapshot};
use crate::sprint::model::coverage::{Coverage, Definition, Requirement, State};
use crate::sprint::model::{Sprint, Target};

impl Query for Coverage {
    type Value = Arc<Self>;

    fn compute(snapshot: &Snapshot, key: &Utf8Path) -> Arc<Self> {
        let (defined, traces) = (snapshot.get::<Requirements>(key), snapshot.get::<Traces>(key));
        let sprint = markdown::sprint(snapshot, &Sources::with_key(snapshot, key));
        let mut targets = BTreeMap::<Claimant, Vec<Target>>::new();
        for (index, story) in sprint.stories.iter().enumerate() {
            for id in story.number.into_iter().flat_map(Id::lineage) {
                targets.entry(Claimant::Story(id)).or_default().push(Target::Story(index));
            }
        }
        let epics = sprint.epics.iter().enumerate();
        targets.extend(epics.filter_map(|(index, it)| {
            Some((Claimant::Epic(it.number?), vec![Target::Epic(index)]))
        }));
        let traced = |key: &str| {
            let claimants = traces.of_requirement(key);
            claimants.iter().filter_map(|it| targets.get(it)).flatten().copied().collect()
        };
        let mut all = requirements(&defined, &sprint, traced);
        for requirement in &mut all {
            requirement.remark = traces.remarks.get(&requirement.key).cloned();
            if requirement.state == State::Uncovered
                && requirement.remark.as_deref().is_some_and(says_done)
            {
                requirement.state = State::Done;
            }
        }
        Arc::new(judged(all, &traces))
    }
}

pub fn of_sources(snapshot: &Snapshot, sources: &Sources) -> Arc<Coverage> {
    snapshot.get::<Coverage>(sources.key())
}

/// Of the `SPEC.md` beside a `stories.yaml`, by the ids in each story's item and spec.
pub fn of_list(snapshot: &Snapshot, list: &Utf8Path, sprint: &Sprint) -> Coverage {
    let defined =
        Requirements::read(Vec::from_iter(snapshot.document(&list.with_file_name("SPEC.md"))));
    let (mut named, source) =
        (BTreeMap::<String, BTreeSet<Target>>::new(), snapshot.source(list).ok());
    for (index, story) in sprint.stories.iter().enumerate() {
        let item = source
            .as_ref()
            .zip(story.entry.as_ref())
            .and_then(|(it, entry)| Some(&it.text[entry.span?]));
        for text in item.into_iter().chain(story.file.as_ref().map(|file| file.document.text())) {
            for span in requirement_ids::find(text) {
                named
                    .entry(requirement_ids::key(&text[span]))
                    .or_default()
                    .insert(Target::Story(index));
            }
        }
    }
    judged(
        requirements(&defined, sprint, |key| named.get(key).cloned().unwrap_or_default()),
        &Traces { planned: named.keys().cloned().collect(), ..Traces::default() },
    )
}

fn requirements(
    defined: &Requirements,
    sprint: &Sprint,
    traced: impl Fn(&str) -> BTreeSet<Target>,
) -> Vec<Requirement> {
    let requirement = |(key, definition): (&String, &Definition)| {
        let written = &definition.document.text()[definition.span];
        // One of a range has no id of its own in the text.
        let id = if requirement_ids::key(written) == *key { written } else { key };
        Requirement { key: key.clone(), ..Requirement::new(id, definition, sprint, &traced(key)) }
    };
    let mut all: Vec<_> =
        defined.0.iter().filter(|(_, it)| it.is_requirement).map(requirement).collect();
    all.sort_by_cached_key(|it| {
        let numbers = it.key.split(|c: char| !c.is_ascii_digit()).filter_map(|it| it.parse().ok());
        (requirement_ids::family(&it.key).to_owned(), numbers.collect::<Vec<u64>>())
    });
    all
}

/// Mentions in passing are no habit of tracing, unless they name most of a kind, or the
/// plan's stories name half.
fn judged(mut all: Vec<Requirement>, traces: &Traces) -> Coverage {
    let mut kinds = BTreeMap::<String, Vec<&mut Requirement>>::new();
    for requirement in &mut all {
        kinds
            .entry(requirement_ids::kind(&requirement.id).to_owned())
            .or_default()
            .push(requirement);
    }
    let mut untraced = Vec::new();
    for (kind, own) in kinds {
        let (unnamed, named): (Vec<_>, Vec<_>) =
            own.into_iter().partition(|it| it.state == State::Uncovered);
        let planned = named.iter().filter(|it| traces.planned.contains(&it.key)).count();
        let is_traced = traces.mapped.contains(&kind)
            || named.len() >= 3 * unnamed.len()
            || planned * 2 >= named.len() + unnamed.len();
        if !is_traced {
            unnamed.into_iter().for_each(|requirement| requirement.state = State::Untraced);
            untraced.push(kind);
        }
    }
    Coverage::new(all, untraced)
}

/// Whether the first phrase of "Phase 1 complete - the importer" ends in a word for done.
fn says_done(remark: &str) -> bool {
    let phrase = remark.split(['—', '–', '-', '(', '|']).next().unwrap_or_default().to_lowercase();
    let last = phrase.split_whitespace().last().and_then(Status::meant_by);
    last == Some(Status::Done) && !phrase.contains("not ")
}
