//! What a part such as `2.1b` inherits from the stories that it was split from.

use super::{Planned, Sources};
use crate::language::{self, Id};
use crate::project::{Location, Snapshot};
use crate::sprint::facts::details;
use crate::syntax::Span;

/// What each parent says, the nearest first: its entry in the plan down to its first part, and the
/// criteria in its file.
pub fn parents(snapshot: &Snapshot, sources: &Sources, id: Id) -> Vec<(Id, Location)> {
    let plan = Planned::of(snapshot, sources);
    let planned = |parent| {
        let entry = plan.stories.get(&parent)?;
        let whole = entry.item.extent;
        let starts = details(&entry.document)?.outline.iter().map(|it| it.extent.start);
        let end = starts.filter(|&start| start > whole.start).fold(whole.end, usize::min);
        Some(Location { span: Some(Span::new(whole.start, end)), ..entry.location() })
    };
    let written = |parent| {
        let document = snapshot.document(&sources.story(snapshot, parent)?.document.path)?;
        let mut titles = document.headings().iter().map(|it| &it.title);
        let index = titles.position(|title| language::occurs_in(|it| it.criteria, title))?;
        let span = document.facts.markdown.section(index, document.text());
        Some(Location { path: document.path.clone(), span: Some(span) })
    };
    let said =
        |parent| planned(parent).into_iter().chain(written(parent)).map(move |it| (parent, it));
    id.lineage().skip(1).flat_map(said).collect()
}
