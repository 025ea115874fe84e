//! Each requirement with the epics and stories that cover it.

use std::sync::Arc;

use camino::Utf8Path;
use serde::Serialize;

use super::read::Product;
pub use super::read::defined::Definition;
use super::read::defined::Requirements;
use super::read::traces::{Target, Traces};
use super::tracker::Board;
use crate::language::{Id, Status, requirement_ids};
use crate::project::{Query, Snapshot, paths};

#[derive(Serialize)]
pub struct Coverage {
    pub requirements: Vec<Requirement>,
    /// The ids of those that nothing covers, where others of their kind are traced.
    pub uncovered: Vec<String>,
    /// The kinds, such as `NFR`, that the project does not trace.
    pub untraced: Vec<String>,
}

#[derive(Serialize)]
pub struct Requirement {
    pub id: String,
    #[serde(skip)]
    pub key: String,
    pub text: String,
    /// From the project.
    pub path: String,
    pub line: usize,
    pub state: State,
    pub epics: Vec<Cover>,
    pub stories: Vec<Cover>,
    /// What the coverage map says in place of an epic.
    pub remark: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum State {
    /// Its stories are done or, if it names none, its epics.
    Done,
    Open,
    Uncovered,
    /// Nothing names it, in a project that does not trace its kind.
    Untraced,
}

#[derive(Serialize)]
pub struct Cover {
    pub id: String,
    pub title: String,
    pub status: String,
}

impl Query for Coverage {
    type Value = Arc<Self>;

    fn compute(snapshot: &Snapshot, key: &Utf8Path) -> Arc<Self> {
        let (defined, traces) = (snapshot.get::<Requirements>(key), snapshot.get::<Traces>(key));
        let board = snapshot.get::<Board>(key);
        let mut all: Vec<_> = (defined.0.iter())
            .filter(|(_, it)| !requirement_ids::kind(&it.document.text()[it.span]).is_empty())
            .map(|(key, it)| Requirement::traced(key, it, &traces, &board))
            .collect();
        all.sort_by_cached_key(|it| {
            let numbers =
                it.key.split(|c: char| !c.is_ascii_digit()).filter_map(|it| it.parse().ok());
            (requirement_ids::family(&it.key).to_owned(), numbers.collect::<Vec<u64>>())
        });
        let mut untraced = Vec::new();
        for kind in ["FR", "NFR"] {
            let own: Vec<_> = all.iter_mut().filter(|it| it.key.starts_with(kind)).collect();
            let traced = own.iter().filter(|it| it.state != State::Uncovered).count();
            // Mentions in passing are no habit of tracing, unless they name most requirements.
            if !traces.mapped.contains(kind) && traced * 4 < own.len() * 3 {
                let unnamed = own.into_iter().filter(|it| it.state == State::Uncovered);
                unnamed.for_each(|it| it.state = State::Untraced);
                untraced.push(kind.to_owned());
            }
        }
        Arc::new(Self::new(all, untraced))
    }
}

impl Coverage {
    pub fn new(requirements: Vec<Requirement>, untraced: Vec<String>) -> Self {
        let uncovered = requirements.iter().filter(|it| it.state == State::Uncovered);
        let uncovered = uncovered.map(|it| it.id.clone()).collect();
        Self { requirements, uncovered, untraced }
    }

    pub fn of(snapshot: &Snapshot, product: &Product) -> Arc<Self> {
        snapshot.get::<Self>(product.key())
    }
}

impl Requirement {
    fn traced(key: &str, definition: &Definition, traces: &Traces, board: &Board) -> Self {
        let (targets, remark) = (traces.of_requirement(key), traces.remarks.get(key).cloned());
        let is_named = |id: &str, is_epic| match Id::parse(id) {
            Some(id) if is_epic => targets.contains(&Target::Epic(id)),
            Some(id) => id.lineage().any(|it| targets.contains(&Target::Story(it))),
            None => false,
        };
        let written = &definition.document.text()[definition.span];
        // One of a range has no id of its own in the text.
        let id = if requirement_ids::key(written) == key { written } else { key };
        let mut new =
            Self { key: key.to_owned(), remark, ..Self::new(id, definition, board, is_named) };
        if new.state == State::Uncovered && new.remark.as_deref().is_some_and(says_done) {
            new.state = State::Done;
        }
        new
    }

    /// `is_named` is asked whether it is covered by each id of the board, and told if that is an epic's.
    pub fn new(
        id: &str,
        definition: &Definition,
        board: &Board,
        is_named: impl Fn(&str, bool) -> bool,
    ) -> Self {
        let Definition { document, span, statement } = definition;
        let (mut epics, mut stories) = (Vec::new(), Vec::new());
        let (mut live_epics, mut live_stories) = (Vec::new(), Vec::new());
        for epic in &board.epics {
            let own: Vec<_> = epic.stories.iter().filter(|it| is_named(&it.id, false)).collect();
            let is_mapped = is_named(&epic.id, true);
            if is_mapped || !own.is_empty() {
                let status = format!("{}/{} done", epic.done, epic.total);
                epics.push(Cover { id: epic.id.clone(), title: epic.title.clone(), status });
            }
            if is_mapped && (epic.total > 0 || epic.stories.is_empty()) {
                live_epics.push(epic.total > 0 && epic.done == epic.total);
            }
            let live = own.iter().filter(|it| it.meaning != Some(Status::Closed));
            live_stories.extend(live.map(|it| it.meaning == Some(Status::Done)));
            stories.extend(own.into_iter().map(|it| Cover {
                id: it.id.clone(),
                title: it.title.clone(),
                status: it.status.clone(),
            }));
        }
        let are_done = if live_stories.is_empty() { live_epics } else { live_stories };
        let state = match are_done[..] {
            [] => State::Uncovered,
            _ if are_done.contains(&false) => State::Open,
            _ => State::Done,
        };
        Self {
            id: id.to_owned(),
            key: id.to_owned(),
            text: document.text()[*statement].to_owned(),
            path: paths::relative(&document.path, &document.place.project),
            line: document.source.lines().line_of(span.start) + 1,
            state,
            epics,
            stories,
            remark: None,
        }
    }

    /// "epic 2 (1/4 done); stories 2.1 (done), 2.3 (backlog)", or nothing.
    pub fn covers(&self) -> String {
        let listed = |covers: &[Cover], one: &str, many: &str| {
            let each: Vec<_> =
                covers.iter().map(|it| format!("{} ({})", it.id, it.status)).collect();
            let noun = if each.len() == 1 { one } else { many };
            (!each.is_empty()).then(|| format!("{noun} {}", each.join(", ")))
        };
        let parts =
            [listed(&self.epics, "epic", "epics"), listed(&self.stories, "story", "stories")];
        let remark = self.remark.as_ref().map(|it| format!("the coverage map says: {it}"));
        parts.into_iter().chain([remark]).flatten().collect::<Vec<_>>().join("; ")
    }
}

/// Whether the first phrase of "Phase 1 complete - the importer" ends in a word for done.
fn says_done(remark: &str) -> bool {
    let phrase = remark.split(['—', '–', '-', '(', '|']).next().unwrap_or_default().to_lowercase();
    let last = phrase.split_whitespace().last().and_then(Status::meant_by);
    last == Some(Status::Done) && !phrase.contains("not ")
}
