//! The command of the project's own BMad release that takes a story on.

use crate::language::Status;
use crate::method::v6::INSTALL_NAMES;
use crate::project::{Homes, Snapshot};
use crate::sprint::model::{Queue, Story, StoryText};
use crate::sprint::read::release;
use crate::sprint::store::{Store, StoreKind};

/// `None` where nothing shows which release that is.
pub fn command(snapshot: &Snapshot, store: &Store, story: &Story) -> Option<String> {
    let (project, status) = (&store.project, story.status?);
    let has = |skill: &str| release::has_skill(snapshot, project, skill);
    // A tracker keeps a draft in its backlog.
    let is_draft = |file: &StoryText| {
        status == Status::Draft || status == Status::Backlog && file.status() == Some(Status::Draft)
    };
    let is_written = story.file.as_ref().is_some_and(|file| !is_draft(file));
    let step = match status {
        Status::Review => "code-review",
        _ if is_written => "dev-story",
        _ => "create-story",
    };
    let classic = format!("bmad-{step}");
    let is_spec = story.file.as_ref().is_some_and(StoryText::is_spec);
    let builds = !matches!(store.kind, StoreKind::Markdown(_)) || has("bmad-build");
    let has_workflows = || {
        INSTALL_NAMES
            .iter()
            .any(|it| snapshot.is_folder(&project.join(it).join("bmm/workflows/4-implementation")))
    };
    Some(
        if story.ready == Some(Queue::ReadyToRefine)
            && story.is_unbegun()
            && matches!(store.kind, StoreKind::Tickets(..))
        {
            if has("bmad-ticket") { "bmad-ticket" } else { "bmad-agent-po" }.to_owned()
        } else if status == Status::Review && builds {
            classic
        } else if builds && !(is_written && !is_spec && has(&classic)) {
            "bmad-build".to_owned()
        } else if is_spec && status != Status::Review && has("bmad-quick-dev") {
            "bmad-quick-dev".to_owned()
        } else if has(&classic) {
            classic
        } else if release::has_command(snapshot, project, &format!("bmad-bmm-{step}")) {
            format!("/bmad-bmm-{step}")
        } else if has_workflows() {
            format!("the {} agent's *{step}", if step == "create-story" { "sm" } else { "dev" })
        } else {
            snapshot.get::<Homes>(project).stories.as_ref()?;
            match status {
                Status::Review => "the qa agent's *review",
                Status::Draft => "the po agent's *validate-story-draft",
                _ if is_written => "the dev agent's *develop-story",
                _ => "the sm agent's *draft",
            }
            .to_owned()
        },
    )
}
