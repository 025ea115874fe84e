//! Code actions and code lenses.

use camino::Utf8Path;
use serde_json::{Value, json};
use tower_lsp_server::ls_types::*;

use crate::check;
use crate::commands::actions;
use crate::commands::actions::Job;
use crate::commands::actions::story;
use crate::commands::actions::story::{SprintJob, Step};
use crate::ide::choices;
use crate::ide::choices::Choice;
use crate::ide::file_uri::path_of;
use crate::ide::navigation;
use crate::lsp::commands::APPLY_ACTION;
use crate::lsp::workspace::Workspace;
use crate::project::Offer;
use crate::syntax::Span;

impl Workspace {
    pub fn code_action(&self, params: &CodeActionParams) -> Option<CodeActionResponse> {
        let (uri, path) = (&params.text_document.uri, path_of(params.text_document.uri.as_str())?);
        let span = self.span(&*self.snapshot.source(&path).ok()?, params.range);
        let choices = choices::at(&self.snapshot, &path, span).into_iter();
        let mut actions: Vec<_> = choices.map(|it| self.action(&path, params, it)).collect();
        let (document, can_ask) = (self.snapshot.document(&path), self.client.shows_references);
        let on_story =
            document.iter().flat_map(|it| story::actions(&self.snapshot, it, span, can_ask));
        actions.extend(on_story.chain(actions::at(&self.snapshot, &path, span)).map(|it| {
            CodeAction {
                command: self.command_for(&it.title, &it.job, uri),
                title: it.title,
                kind: Some(CodeActionKind::REFACTOR),
                ..Default::default()
            }
        }));
        if let Some(only) = &params.context.only {
            actions.retain(|action| action.kind.as_ref().is_some_and(|kind| only.contains(kind)));
        }
        let actions = actions.into_iter();
        Some(if self.client.action_literals {
            actions.map(CodeActionOrCommand::CodeAction).collect()
        } else {
            actions.filter_map(|it| it.command).map(CodeActionOrCommand::Command).collect()
        })
    }

    /// With an edit where the editor can make the change, else with a command that has us write it.
    fn action(&self, path: &Utf8Path, params: &CodeActionParams, choice: Choice) -> CodeAction {
        let Choice { offer: Offer { title, plan }, fixes, is_preferred } = choice;
        let edit = plan.ok().filter(|plan| {
            // An editor would make the change in a hidden tab, and nothing here would show it.
            let is_unseen = fixes.is_none() && !plan.edits.contains_key(path);
            let only_edits = plan.creates.is_empty() && plan.deletes.is_empty();
            self.client.action_literals && only_edits && !is_unseen
        });
        let edit = edit.and_then(|plan| self.workspace_edit(&plan, path).ok());
        let again =
            json!({ "uri": params.text_document.uri, "range": params.range, "title": title });
        let kind =
            if fixes.is_some() { CodeActionKind::QUICKFIX } else { CodeActionKind::REFACTOR };
        CodeAction {
            kind: Some(kind),
            diagnostics: fixes
                .map(|it| vec![self.diagnostic(&check::check_file(&self.snapshot, path), &it)]),
            is_preferred: is_preferred.then_some(true),
            command: edit.is_none().then(|| command(&title, APPLY_ACTION, again)),
            edit,
            title,
            ..Default::default()
        }
    }

    pub fn code_lens(&self, params: &CodeLensParams) -> Option<Vec<CodeLens>> {
        let (uri, path) = (&params.text_document.uri, path_of(params.text_document.uri.as_str())?);
        let offered = actions::at(&self.snapshot, &path, Span::default());
        let prominent = offered.iter().filter(|it| it.is_prominent);
        let commands = (prominent.filter_map(|it| self.command_for(&it.title, &it.job, uri)))
            .chain(actions::progress(&self.snapshot, &path).map(label))
            .chain(self.reference_count(&path, uri));
        let lens =
            |command| CodeLens { range: Range::default(), command: Some(command), data: None };
        let mut lenses: Vec<_> = commands.map(lens).collect();
        if let Some(document) = self.snapshot.document(&path) {
            lenses.extend(story::lenses(&self.snapshot, &document).into_iter().map(
                |(span, it)| {
                    let command = self.command_for(&it.title, &it.job, uri);
                    CodeLens { range: self.range(&document.source, span), command, data: None }
                },
            ));
        }
        Some(lenses)
    }

    fn reference_count(&self, path: &Utf8Path, uri: &Uri) -> Option<Command> {
        let uses = navigation::uses_of_resource(&self.snapshot, &*self.snapshot.document(path)?)?;
        let locations: Vec<_> = uses.iter().filter_map(|it| self.location(it)).collect();
        let title =
            format!("{} reference{}", locations.len(), if locations.len() == 1 { "" } else { "s" });
        if !self.client.shows_references {
            return Some(label(title));
        }
        let arguments = vec![json!(uri), json!(Position::default()), json!(locations)];
        Some(Command::new(title, "callsheet.showReferences".to_owned(), Some(arguments)))
    }

    fn command_for(&self, title: &str, job: &Job, uri: &Uri) -> Option<Command> {
        let (runs, argument) = match job {
            Job::CreateDoc(template) => {
                ("callsheet.createDoc", json!({ "template": self.uri(template)?, "uri": uri }))
            }
            Job::StartProposal => (
                "callsheet.createDoc",
                json!({ "template": actions::PROPOSAL_TEMPLATE, "uri": uri }),
            ),
            Job::Shard => ("callsheet.shardDoc", json!({ "uri": uri })),
            Job::Assemble => ("callsheet.assembleDoc", json!({ "uri": uri })),
            Job::Bundle => ("callsheet.bundle", json!({ "uri": uri })),
            Job::Sprint(SprintJob { tracker, id, step }) => {
                let tracker = tracker.as_ref().and_then(|it| self.uri(it));
                let mut argument = json!({ "uri": uri, "tracker": tracker, "id": id });
                let runs = match step {
                    Step::Start => "callsheet.sprintStart",
                    Step::Insert => "callsheet.sprintInsert",
                    Step::Split => "callsheet.sprintSplit",
                    Step::Set(status) => {
                        argument["status"] = json!(status);
                        "callsheet.sprintSet"
                    }
                    Step::Verify => {
                        argument["stories"] = json!([argument["id"].take()]);
                        argument["show"] = json!(!self.client.shows_references);
                        "callsheet.verify"
                    }
                    Step::Sync(from) => {
                        argument["from"] = json!(from);
                        "callsheet.sprintSync"
                    }
                };
                argument.as_object_mut()?.retain(|_, it| !it.is_null());
                (runs, argument)
            }
        };
        Some(command(title, runs, argument))
    }
}

fn command(title: &str, runs: &str, argument: Value) -> Command {
    Command::new(title.to_owned(), runs.to_owned(), Some(vec![argument]))
}

/// A lens that only informs.
fn label(title: String) -> Command {
    Command::new(title, String::new(), None)
}
