//! Which epics and stories say that they cover each requirement.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use camino::Utf8Path;

use super::{Planned, Sources, classify};
use crate::language::{self, Id, mentions, prose, requirement_ids};
use crate::project::{Document, Query, Snapshot};
use crate::sprint::facts::details;
use crate::syntax::markdown::tree::Tree;
use crate::syntax::{Span, lines};

/// With these, an epic or a story lists its requirements.
const LABELS: [&str; 4] = ["frs", "nfrs", "covers", "requirements"];
/// The most bytes between the two ids of `FR1: Epic 2`.
const MAP_GAP: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Claimant {
    Epic(Id),
    Story(Id),
}

#[derive(Debug, Default)]
pub struct Traces {
    /// The keys that the plan names under a story.
    pub planned: BTreeSet<String>,
    /// By `requirement_ids::key`.
    pub targets: BTreeMap<String, BTreeSet<Claimant>>,
    /// What a coverage map says of a requirement for which it names no epic or story.
    pub remarks: BTreeMap<String, String>,
    /// The kinds, `FR` or `NFR`, that a coverage map or a label such as `FRs covered:` has.
    pub mapped: BTreeSet<String>,
}

impl Query for Traces {
    type Value = Arc<Self>;

    fn compute(snapshot: &Snapshot, key: &Utf8Path) -> Arc<Self> {
        let sources = Sources::with_key(snapshot, key);
        let (planned, mut traces) = (Planned::of(snapshot, &sources), Self::default());
        let plans = sources.plans.iter().filter(|it| {
            !planned.foreign.contains(*it) && !classify::is_archived(&sources.project, it)
        });
        plans.filter_map(|it| snapshot.document(it)).for_each(|it| traces.add_plan(&it));
        for file in sources.named_ids().filter_map(|id| sources.story(snapshot, id)) {
            let text = file.document.text();
            requirement_ids::find(text)
                .for_each(|it| traces.add(text, it, Claimant::Story(file.id)));
        }
        Arc::new(traces)
    }
}

impl Traces {
    /// A requirement belongs to the story that it stands in; else to what its line names, as in a
    /// coverage map; else to the epic that it stands in.
    fn add_plan(&mut self, document: &Document) {
        let text = document.text();
        let named = mentions::find_with_tables(text, &Tree::parse(text).1);
        let outline = details(document).map_or(&[][..], |it| &it.outline);
        let target = |id, is_epic| if is_epic { Claimant::Epic(id) } else { Claimant::Story(id) };
        for span in requirement_ids::find(text) {
            let around = outline.iter().rfind(|it| it.extent.covers(span));
            let line = lines::line_at(text, span.start);
            let later = &named[named.partition_point(|it| it.span.start < line.start)..];
            let beside: Vec<_> = later.iter().take_while(|it| line.covers(it.span)).collect();
            match around {
                Some(item) if !item.is_epic || beside.is_empty() => {
                    self.add(text, span, target(item.id, item.is_epic));
                }
                _ => beside.iter().for_each(|it| self.add(text, span, target(it.id, it.is_epic))),
            }
            self.planned.extend(
                around.filter(|item| !item.is_epic).map(|_| requirement_ids::key(&text[span])),
            );
            let lead = &text[line.start..span.start];
            let leads = !lead.contains(char::is_alphabetic);
            let is_in_map = leads && is_under_coverage(document, span);
            if is_in_map && beside.is_empty() && around.is_none() {
                let remark = text[span.end..line.end].trim_matches(|c: char| !c.is_alphanumeric());
                self.remarks.insert(requirement_ids::key(&text[span]), remark.to_owned());
            }
            let is_labelled = prose::labelled(lead).is_some_and(|(label, _)| {
                language::occurs_in(|it| it.coverage, label)
                    || LABELS.iter().any(|it| label.to_lowercase().starts_with(it))
            });
            let is_row = leads && beside.iter().any(|it| it.span.start < span.end + MAP_GAP);
            if is_row || (is_in_map && !beside.is_empty()) || (is_labelled && around.is_some()) {
                self.mapped.insert(requirement_ids::kind(&text[span]).to_owned());
            }
        }
    }

    fn add(&mut self, text: &str, span: Span, target: Claimant) {
        if text[..span.start].ends_with("~~") {
            return;
        }
        let first = requirement_ids::key(&text[span]);
        for key in requirement_ids::rest_of_range(text, span).0.into_iter().chain([first]) {
            self.targets.entry(key).or_default().insert(target);
        }
    }

    /// `FR3` covers its part `FR3.1`, and a part counts for the whole.
    pub fn of_requirement(&self, key: &str) -> BTreeSet<Claimant> {
        let holds = |whole: &str, part: &str| {
            part.strip_prefix(whole).is_some_and(|it| !it.starts_with(|c: char| c.is_ascii_digit()))
        };
        let from = self
            .targets
            .range::<str, _>((std::ops::Bound::Included(key), std::ops::Bound::Unbounded));
        let parts = from
            .take_while(|(other, _)| other.starts_with(key))
            .filter(|(other, _)| holds(key, other));
        let wholes = (1..key.len()).filter_map(|end| self.targets.get_key_value(key.get(..end)?));
        let meant = parts.chain(wholes.filter(|(whole, _)| holds(whole, key)));
        meant.flat_map(|(_, claimants)| claimants).copied().collect()
    }
}

fn is_under_coverage(document: &Document, span: Span) -> bool {
    let heading = document.headings().iter().rfind(|it| it.span.start < span.start);
    heading.is_some_and(|it| language::occurs_in(|it| it.coverage, &it.title))
}
