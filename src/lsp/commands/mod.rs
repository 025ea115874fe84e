//! `workspace/executeCommand`. The server writes files itself and then shows the result:
//! a file created through a workspace edit stays empty on disk in most editors.

mod apply_action;
mod report;

use anyhow::{Context, Result, bail};
use camino::Utf8Path;
use serde_json::{Value, json};
use tower_lsp_server::ls_types::{ExecuteCommandParams, MessageType};

use super::outbox::Outgoing;
use super::session::Session;
use crate::commands::{self as all, Arguments, Call, Caller, Entry, Held, entry, sprint, take};
use crate::ide::file_uri::path_of;
use crate::sprint::UNTITLED;

pub const APPLY_ACTION: &str = "callsheet.applyAction";

/// The arguments that an editor may leave out, given the file or folder that its `uri` names.
type Defaults = fn(&Utf8Path) -> Value;
const NONE: Defaults = |_| Value::Null;
const PATH: Defaults = |at| json!({ "path": at });

const STORY: Defaults =
    |at| json!({ "stories": Vec::from_iter((at.extension() == Some("md")).then_some(at)) });

static ALL: &[(Entry, Defaults)] = &[
    (entry::<all::create_doc::CreateDoc>("callsheet.createDoc"), |at| json!({ "template": at })),
    (entry::<all::shard::Shard>("callsheet.shardDoc"), PATH),
    (entry::<all::shard::Assemble>("callsheet.assembleDoc"), PATH),
    (entry::<all::bundle::Bundle>("callsheet.bundle"), |at| json!({ "names": [at] })),
    (entry::<all::create_doc::Templates>("callsheet.templates"), NONE),
    (entry::<all::graph::Graph>("callsheet.graph"), |_| json!({ "format": "json" })),
    (entry::<all::resolve::ResolveFile>("callsheet.resolve"), NONE),
    (entry::<all::new::New>("callsheet.new"), NONE),
    (entry::<all::new::Kinds>("callsheet.newKinds"), NONE),
    (entry::<all::upgrade_check::UpgradeCheck>("callsheet.upgradeCheck"), NONE),
    (entry::<all::sprint_view::SprintView>("callsheet.sprintStatus"), NONE),
    (entry::<all::coverage::Coverage>("callsheet.sprintCoverage"), NONE),
    (entry::<sprint::Set>("callsheet.sprintSet"), NONE),
    (entry::<sprint::Start>("callsheet.sprintStart"), NONE),
    (entry::<sprint::Insert>("callsheet.sprintInsert"), |_| json!({ "title": UNTITLED })),
    (entry::<sprint::Split>("callsheet.sprintSplit"), |_| json!({ "titles": [UNTITLED] })),
    (entry::<sprint::Sync>("callsheet.sprintSync"), NONE),
    (entry::<sprint::Renumber>("callsheet.sprintRenumber"), NONE),
    (entry::<all::stories_of_file::StoriesOfFile>("callsheet.storiesOfFile"), PATH),
    (entry::<all::verify::Verify>("callsheet.verify"), STORY),
    (entry::<all::verify::FixFileList>("callsheet.fixFileList"), STORY),
    (entry::<all::story_context::StoryContext>("callsheet.storyContext"), NONE),
];

pub fn names() -> Vec<&'static str> {
    ALL.iter().map(|(entry, _)| entry.name).chain([APPLY_ACTION]).collect()
}

pub fn execute(session: &mut Session, params: ExecuteCommandParams) -> Result<Value> {
    tracing::info!(params.command, "running a command");
    let result = run(session, &params.command, params.arguments.into_iter().next());
    // Most editors only log a failed request.
    if let Err(error) = &result
        && !session.workspace.client.shows_references
    {
        session.workspace.outbox.send(Outgoing::Message(MessageType::ERROR, format!("{error:#}")));
    }
    result
}

/// Every command takes one object, or just a URI.
fn run(session: &mut Session, name: &str, argument: Option<Value>) -> Result<Value> {
    let mut arguments = match argument {
        Some(Value::Object(arguments)) => arguments,
        None => Arguments::new(),
        Some(uri) => Arguments::from_iter([("uri".to_owned(), uri)]),
    };
    let is_shown = take(&mut arguments, "show")?.unwrap_or(false);
    let workspace = &session.workspace;
    let at = match take::<String>(&mut arguments, "uri")? {
        Some(uri) => path_of(&uri).with_context(|| format!("{uri} is not a file on disk"))?,
        None => workspace.folders.first().with_context(|| format!("{name} needs a `uri`"))?.clone(),
    };
    let uri = |path: &Utf8Path| Some(workspace.uri(path)?.to_string());
    let mut call = Call::new(Held::Lent(&workspace.snapshot), Caller::Editor(&uri), at);
    let mut answer = match ALL.iter().find(|(entry, _)| entry.name == name) {
        Some((entry, defaults)) => {
            let mut whole = defaults(&call.at).as_object().cloned().unwrap_or_default();
            whole.extend(arguments.into_iter().filter(|(_, value)| !value.is_null()));
            (entry.run)(whole, &mut call)?
        }
        None if name == APPLY_ACTION => apply_action::run(workspace, &call, arguments)?,
        None => bail!("there is no command {name}"),
    };
    for notice in call.take_notices() {
        workspace.outbox.send(Outgoing::Message(MessageType::WARNING, notice));
    }
    if let Some(written) = answer.written.filter(|_| !call.dry_run) {
        let project = call.bounds.project;
        return Ok(report::written(session, &project, written.outcome, &answer.left));
    }
    if let Some(text) = answer.text.as_deref().or(answer.json.as_str()).filter(|_| is_shown) {
        report::show(session, name.trim_start_matches("callsheet."), text)?;
    }
    if let (Some(fields), Some(text)) = (answer.json.as_object_mut(), answer.text) {
        fields.insert("text".to_owned(), text.into());
    }
    Ok(answer.json)
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_manual_lists_the_commands() {
        let row = |(entry, defaults): &(super::Entry, super::Defaults)| {
            let mut signature = (entry.signature)();
            signature.required.retain(|key| defaults("".into()).get(key).is_none());
            signature.row(entry.name)
        };
        let rows: String = super::ALL.iter().map(row).collect();
        crate::testing::assert_table(
            "docs/language-server.md",
            "| Command | Arguments | Purpose |",
            &rows,
        );
    }
}
