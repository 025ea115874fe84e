//! Code actions and code lenses.

use std::collections::BTreeMap;

use camino::Utf8Path;
use serde_json::{Value, json};
use tower_lsp_server::ls_types::*;

use super::commands;
use super::convert::path_of;
use super::session::Session;
use crate::bmad::launch::{self, Job};
use crate::check::{self, suppression};
use crate::features::navigation;
use crate::project::{self, Fix, Need, Offer};
use crate::syntax::Span;

/// A fix or an offer, as the editor's menu lists it.
pub struct Choice {
    pub offer: Offer,
    fixes: Option<Diagnostic>,
    is_preferred: bool,
}

impl Session {
    pub fn code_action(&self, params: &CodeActionParams) -> Option<CodeActionResponse> {
        let (uri, path) = (&params.text_document.uri, path_of(params.text_document.uri.as_str())?);
        let span = self.span(&*self.snapshot.source(&path).ok()?, params.range);
        let mut actions = Vec::new();
        for Choice { offer: Offer { title, plan }, fixes, is_preferred } in
            self.choices(&path, span)
        {
            let edit = plan.ok().filter(|plan| plan.creates.is_empty() && plan.deletes.is_empty());
            let edit = edit.and_then(|plan| self.workspace_edit(&plan));
            let again = json!({ "uri": uri, "range": params.range, "title": title });
            actions.push(CodeAction {
                kind: Some(if fixes.is_some() {
                    CodeActionKind::QUICKFIX
                } else {
                    CodeActionKind::REFACTOR
                }),
                diagnostics: fixes.map(|diagnostic| vec![diagnostic]),
                is_preferred: is_preferred.then_some(true),
                command: edit.is_none().then(|| command(&title, commands::APPLY_ACTION, again)),
                edit,
                title,
                ..Default::default()
            });
        }
        for launch in launch::at(&self.snapshot, &path, span) {
            let command = self.command_for(&launch.title, &launch.job, uri);
            actions.push(CodeAction {
                title: launch.title,
                kind: Some(CodeActionKind::REFACTOR),
                command,
                ..Default::default()
            });
        }
        if let Some(only) = &params.context.only {
            actions.retain(|action| action.kind.as_ref().is_some_and(|kind| only.contains(kind)));
        }
        Some(actions.into_iter().map(CodeActionOrCommand::CodeAction).collect())
    }

    /// The fixes for the lines of `span`, then the dialects' offers, then the suppressions.
    pub fn choices(&self, path: &Utf8Path, span: Span) -> Vec<Choice> {
        let checked = check::check_file(&self.snapshot, path);
        let Some(document) = &checked.document else { return Vec::new() };
        let (text, index) = (document.text(), document.source.lines());
        let lines = Span::new(
            index.line(text, index.line_of(span.start)).start,
            index.line(text, index.line_of(span.end)).end,
        );
        let mut near: Vec<_> =
            checked.diagnostics.iter().filter(|it| it.span.meets(lines)).collect();
        if near.iter().any(|it| it.span.meets(span)) {
            near.retain(|it| it.span.meets(span));
        }
        let (mut choices, mut suppressions) = (Vec::new(), BTreeMap::new());
        for diagnostic in near.into_iter().take(MAX_FIXED_AT_ONCE) {
            let choice = |Fix { title, plan, safe }| Choice {
                offer: Offer { title, plan: Ok(plan) },
                fixes: Some(self.diagnostic(&checked, diagnostic)),
                is_preferred: safe,
            };
            choices.extend(diagnostic.fixes.iter().cloned().map(choice));
            for (scope, fix) in suppression::fixes(document, diagnostic).into_iter().enumerate() {
                suppressions.entry((diagnostic.rule.name, scope)).or_insert_with(|| choice(fix));
            }
        }
        let offers = document.kind().offers(&self.snapshot, document, span);
        choices.extend(offers.into_iter().map(|offer| Choice {
            offer,
            fixes: None,
            is_preferred: false,
        }));
        choices.extend(suppressions.into_values());
        choices
    }

    pub fn code_lens(&self, params: &CodeLensParams) -> Option<Vec<CodeLens>> {
        let (uri, path) = (&params.text_document.uri, path_of(params.text_document.uri.as_str())?);
        let lens = |command| CodeLens { range: Range::default(), command, data: None };
        let launches = launch::at(&self.snapshot, &path, Span::default())
            .into_iter()
            .filter(|it| it.is_prominent);
        let mut lenses: Vec<_> =
            launches.map(|it| lens(self.command_for(&it.title, &it.job, uri))).collect();
        lenses.extend(self.reference_count(&path, uri).map(Some).map(lens));
        Some(lenses)
    }

    fn reference_count(&self, path: &Utf8Path, uri: &Uri) -> Option<Command> {
        let document = self.snapshot.document(path)?;
        document.kind().resource(&self.snapshot, &document)?;
        let uses = self
            .snapshot
            .recent_uses(&document, &project::Location { path: path.to_owned(), span: None });
        let uses = navigation::without_copies(&self.snapshot, &document, uses);
        let locations: Vec<_> =
            (uses.into_iter().filter(|it| it.reference.need != Need::Declaration))
                .filter_map(|it| {
                    self.location(&project::Location {
                        path: it.document.path.clone(),
                        span: Some(it.reference.span),
                    })
                })
                .collect();
        let title =
            format!("{} reference{}", locations.len(), if locations.len() == 1 { "" } else { "s" });
        Some(match self.client.shows_references {
            true => {
                let arguments = vec![json!(uri), json!(Position::default()), json!(locations)];
                Command::new(title, "callsheet.showReferences".to_owned(), Some(arguments))
            }
            false => Command::new(title, String::new(), None),
        })
    }

    fn command_for(&self, title: &str, job: &Job, uri: &Uri) -> Option<Command> {
        let (name, argument) = match job {
            Job::CreateDoc(template) => {
                (commands::CREATE_DOC, json!({ "template": self.uri(template)?, "uri": uri }))
            }
            Job::StartProposal => {
                (commands::CREATE_DOC, json!({ "template": launch::PROPOSAL_TEMPLATE, "uri": uri }))
            }
            Job::Shard => (commands::SHARD_DOC, json!({ "uri": uri })),
            Job::Assemble => (commands::ASSEMBLE_DOC, json!({ "uri": uri })),
            Job::Bundle => (commands::BUNDLE, json!({ "uri": uri })),
        };
        Some(command(title, name, argument))
    }
}

/// A selection may span hundreds of findings, and a menu cannot.
const MAX_FIXED_AT_ONCE: usize = 20;

fn command(title: &str, name: &str, argument: Value) -> Command {
    Command::new(title.to_owned(), name.to_owned(), Some(vec![argument]))
}
