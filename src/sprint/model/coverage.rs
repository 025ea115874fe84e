//! Each requirement with the epics and stories that cover it.

use std::collections::BTreeSet;
use std::sync::Arc;

use serde::Serialize;

use super::{Sprint, Target};
use crate::language::Status;
use crate::project::{Document, paths};
use crate::syntax::Span;

#[derive(Debug)]
pub struct Definition {
    pub document: Arc<Document>,
    pub span: Span,
    pub statement: Span,
    /// Otherwise it is a decision or the like, which nothing need cover.
    pub is_requirement: bool,
}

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

impl Coverage {
    pub fn new(requirements: Vec<Requirement>, untraced: Vec<String>) -> Self {
        let uncovered = requirements.iter().filter(|it| it.state == State::Uncovered);
        let uncovered = uncovered.map(|it| it.id.clone()).collect();
        Self { requirements, uncovered, untraced }
    }
}

impl Requirement {
    /// `named_by` are the epics and stories that say they cover it.
    pub fn new(
        id: &str,
        definition: &Definition,
        sprint: &Sprint,
        named_by: &BTreeSet<Target>,
    ) -> Self {
        let (mut epics, mut stories) = (BTreeSet::new(), Vec::new());
        let (mut epics_done, mut stories_done) = (Vec::new(), Vec::new());
        for &target in named_by {
            match target {
                Target::Story(index) if sprint.stories[index].is_counted() => {
                    let story = &sprint.stories[index];
                    epics.extend(story.epic);
                    stories.push(Cover {
                        id: story.id.clone(),
                        title: story.title.clone(),
                        status: story.word.clone(),
                    });
                    stories_done.extend(
                        (story.status != Some(Status::Closed))
                            .then_some(story.status == Some(Status::Done)),
                    );
                }
                Target::Story(_) => {}
                Target::Epic(index) => {
                    let epic = &sprint.epics[index];
                    let is_closed =
                        epic.total == 0 && sprint.stories.iter().any(|it| it.epic == Some(index));
                    epics.insert(index);
                    epics_done
                        .extend((!is_closed).then_some(epic.total > 0 && epic.done == epic.total));
                }
            }
        }
        let are_done = if stories_done.is_empty() { epics_done } else { stories_done };
        let state = match are_done[..] {
            [] => State::Uncovered,
            _ if are_done.contains(&false) => State::Open,
            _ => State::Done,
        };
        let cover = |index: usize| {
            let epic = &sprint.epics[index];
            Cover {
                id: epic.id.clone(),
                title: epic.title.clone(),
                status: format!("{}/{} done", epic.done, epic.total),
            }
        };
        let Definition { document, span, statement, .. } = definition;
        Self {
            id: id.to_owned(),
            key: id.to_owned(),
            text: document.text()[*statement].to_owned(),
            path: paths::relative(&document.path, &document.place.project),
            line: document.source.lines().line_of(span.start) + 1,
            state,
            epics: epics
                .into_iter()
                .filter(|&index| !sprint.epics[index].id.is_empty())
                .map(cover)
                .collect(),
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
