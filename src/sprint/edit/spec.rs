//! A draft spec, which `bmad-build` resumes.

use camino::Utf8Path;

use crate::language::Status;
use crate::project::Snapshot;
use crate::sprint::model::Sprint;
use crate::sprint::read::release;
use crate::syntax::yaml;

const CREATE_STORY: &str = "bmad-create-story";
const FROZEN: &str = "frozen-after-approval";

/// Whether the project's stories are specs: its latest is, or `bmad-build` has replaced create-story.
pub fn is_usual(snapshot: &Snapshot, sprint: &Sprint) -> bool {
    let has = |skill| release::has_skill(snapshot, &sprint.project, skill);
    let numbered = sprint.stories.iter().filter(|story| story.number.is_some());
    let latest = numbered.filter_map(|story| story.file.as_ref()).next_back();
    let is_classic = has(CREATE_STORY)
        && (latest.is_some() || !release::is_deprecated(snapshot, &sprint.project, CREATE_STORY));
    latest.is_some_and(|file| file.is_spec()) || has("bmad-build") && !is_classic
}

/// The build plans afresh and keeps only the frozen block, so all of `intent` goes there.
pub fn text(title: &str, status: Status, intent: &str) -> String {
    let (title, today) = (yaml::scalar(title), jiff::ZonedDateTime::now().strftime("%Y-%m-%d"));
    let status = if status == Status::Review { "in-review" } else { status.name() };
    let intent = intent.replace(&format!("</{FROZEN}"), &format!("&lt;/{FROZEN}"));
    format!(
        "---\ntitle: {title}\ntype: 'feature'\ncreated: '{today}'\nstatus: '{status}'\n---\n\n\
         <{FROZEN}>\n\n## Intent\n\n{intent}\n\n</{FROZEN}>\n"
    )
}

/// The last line of the message. `name` is the spec's path from the project.
pub fn next_step(snapshot: &Snapshot, project: &Utf8Path, name: &str) -> String {
    let has = |skill| release::has_skill(snapshot, project, skill);
    let skill =
        if has("bmad-quick-dev") && !has("bmad-build") { "bmad-quick-dev" } else { "bmad-build" };
    format!("\nNext: have your agent run `{skill} {name}`")
}
