//! Which stories wait for which, as the story files and the plans state it.

use std::collections::{BTreeMap, BTreeSet};

use super::Planned;
use super::planned::Entry;
use crate::language::mentions::Mention;
use crate::language::{Id, Status};
use crate::project::Document;
use crate::sprint::facts::details;
use crate::sprint::model::{Sprint, Story, Target, Until, Wait};

pub fn of(sprint: &Sprint, planned: &Planned, with_finished: bool) -> Vec<Wait> {
    let numbered = sprint.stories.iter().enumerate().rev();
    let known: BTreeMap<Id, usize> =
        numbered.filter_map(|(index, it)| Some((it.number?, index))).collect();
    let is_wanted = |story: &Story| with_finished || !story.status.is_some_and(Status::is_finished);
    let files = sprint.stories.iter().filter(|it| is_wanted(it)).filter_map(|it| it.file.as_ref());
    Document::parse_all(files.map(|file| &*file.document));
    let mut waits = Vec::new();
    for (index, story) in sprint.stories.iter().enumerate() {
        let Some(id) = story.number.filter(|_| is_wanted(story)) else { continue };
        let in_file = story
            .file
            .iter()
            .filter_map(|it| Some((&it.document, &details(&it.document)?.prerequisites[..])));
        let entry = planned.stories.get(&id).filter(|entry| entry.is_binding);
        let in_plan = entry.and_then(|entry| Some((&entry.document, stated_under(entry)?)));
        let mut seen = BTreeSet::new();
        for (document, mentions) in in_file.chain(in_plan) {
            for mention in mentions {
                waits.extend(meant(&known, id, mention).filter(|on| seen.insert(*on)).map(|on| {
                    Wait {
                        waiter: Target::Story(index),
                        on: Some(Target::Story(on)),
                        until: Until::Settled,
                        written: document.text()[mention.span].to_owned(),
                        path: document.path.clone(),
                        span: mention.span,
                    }
                }));
            }
        }
    }
    waits
}

/// The prerequisites between a story's heading and the next story or epic.
fn stated_under(entry: &Entry) -> Option<&[Mention]> {
    let (details, item) = (details(&entry.document)?, entry.item);
    let next = details.outline.partition_point(|it| it.extent.start <= item.span.start);
    let end = details
        .outline
        .get(next)
        .map_or(item.extent.end, |it| it.extent.start.min(item.extent.end));
    let later = &details.prerequisites
        [details.prerequisites.partition_point(|it| it.span.start < item.span.end)..];
    Some(&later[..later.partition_point(|it| it.span.start < end)])
}

/// The stories that a prerequisite of `story` names. A range, or a story that was split, gives several.
fn meant(known: &BTreeMap<Id, usize>, story: Id, stated: &Mention) -> impl Iterator<Item = usize> {
    let last = stated.other_end.unwrap_or(stated.id).max(stated.id);
    let is_within = move |id: Id| id <= last || id.lineage().any(|whole| whole == last);
    // A part that names the whole means the whole alone, and not its sister parts.
    let is_own_whole = story.lineage().any(|whole| whole == stated.id);
    let named = known.range(stated.id..).take_while(move |(id, _)| is_within(**id));
    named.filter_map(move |(&id, &index)| {
        let is_sister = is_own_whole && (id != stated.id || id == story);
        let is_beyond_range = stated.other_end.is_some() && id >= story && id != stated.id;
        (!is_sister && !is_beyond_range).then_some(index)
    })
}
