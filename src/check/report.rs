//! What a rule sees, and how it reports.

use camino::Utf8Path;

use super::policy::Grounds;
use super::suppression::Suppressions;
use super::{Evidence, Rule, Severity, suggest};
use crate::project::{
    Document, Edit, Fix, LazyFacts, Location, Lookup, MarkupUse, Need, Plan, Reference, Resolution,
    Resolutions, Snapshot, absence, paths, stock,
};
use crate::syntax::markup::Problem;
use crate::syntax::{Format, Span};

/// Finding the nearest name costs a pass over all names, so a flood of findings gets none.
const MAX_SUGGESTIONS: usize = 100;
/// Of one need in one file, after suppression. It bounds the work; far fewer are shown.
const MAX_BROKEN: usize = 5000;

#[derive(Clone, Debug)]
pub struct Diagnostic {
    pub rule: &'static Rule,
    pub evidence: Evidence,
    /// Its name in the measurements, if it is counted apart from the others of its evidence.
    pub form: Option<&'static str>,
    /// `policy` sets it, and no rule can.
    pub severity: Severity,
    pub span: Span,
    pub message: String,
    /// The best one first.
    pub fixes: Vec<Fix>,
    pub related: Vec<(Location, String)>,
    /// Whether `callsheet.toml` gives its rule a level.
    pub is_level_set: bool,
    /// The policy fills it in.
    pub grounds: Grounds,

    /// The team caused it in another file, so it is theirs even in an installed one.
    pub is_caused_elsewhere: bool,
    /// It repeats a finding of another file, and so shows only while this one is open.
    pub is_echo: bool,
    /// It is about a story that is finished, though its file may be in force.
    pub is_of_finished_work: bool,
    pub cause: Option<Cause>,

    /// The stretch of the file in which every other finding only follows from this one.
    pub explains: Option<Span>,
}

/// What several findings of one rule, in any files, may have in common.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cause {
    pub key: String,
    /// The message for all of them, if their own differ.
    pub summary: Option<String>,
}

impl Diagnostic {
    pub fn new(rule: &'static Rule, span: Span, message: String) -> Self {
        let (fixes, related) = (Vec::new(), Vec::new());
        Self {
            rule,
            evidence: rule.evidence,
            form: None,
            severity: rule.severity().unwrap_or(Severity::Hint),
            span,
            message,
            fixes,
            related,
            is_level_set: false,
            grounds: Grounds::default(),

            is_caused_elsewhere: false,
            is_echo: false,
            is_of_finished_work: false,
            cause: None,

            explains: None,
        }
    }
}

pub struct Check<'a> {
    pub snapshot: &'a Snapshot,
    pub document: &'a Document,
    pub text: &'a str,
    pub facts: &'a LazyFacts,
    pub(super) resolutions: &'a Resolutions<'a>,
    pub lookup: &'a Lookup<'a>,
    pub(super) suppressions: &'a Suppressions<'a>,
    pub(super) rule: &'static Rule,
    pub(super) found: Vec<Diagnostic>,
}

/// A reference that should have a target and has none.
#[derive(Clone, Copy)]
pub struct Broken<'a> {
    pub reference: &'a Reference,
    pub written: &'a str,
    pub expected: Option<&'a Utf8Path>,
}

impl<'a> Check<'a> {
    pub fn report(&mut self, span: Span, message: impl Into<String>) -> Report<'_> {
        let diagnostic = self.found.push_mut(Diagnostic::new(self.rule, span, message.into()));
        Report { diagnostic, path: &self.document.path }
    }

    /// The references that `is_mine` accepts, with what the resolver made of each.
    pub fn resolved<F: Fn(&Reference) -> bool>(
        &self,
        is_mine: F,
    ) -> impl Iterator<Item = (&'a Reference, &'a Resolution)> + use<'a, F> {
        self.resolutions.of(is_mine)
    }

    /// The broken references that `is_mine` accepts.
    pub fn broken<F: Fn(&Reference) -> bool>(&self, is_mine: F) -> Vec<Broken<'a>> {
        let text = self.text;
        let needed = self.resolved(|it| it.need > Need::Optional && is_mine(it));
        let broken = needed.filter_map(|(reference, resolution)| match resolution {
            Resolution::Missing { expected } => Some(Broken {
                reference,
                written: &text[reference.span],
                expected: expected.as_deref(),
            }),
            _ => None,
        });
        let mut counts = [0; Need::Required as usize + 1];
        let has_room = |it: &Broken| {
            let count = &mut counts[it.reference.need as usize];
            *count += 1;
            *count <= MAX_BROKEN
        };
        broken
            .filter(|it| !self.suppressions.silence(self.rule, it.reference.span))
            .filter(has_room)
            .collect()
    }

    /// Reports a broken reference at the severity of its need, with the nearest candidate.
    /// References that lack the same file have one cause.
    pub fn report_broken(&mut self, broken: Broken, problem: &str) -> Report<'_> {
        let Broken { reference, written, expected } = broken;
        let (snapshot, document) = (self.snapshot, self.document);
        let project = &document.place.project;
        if expected.is_some_and(|it| absence::is_left_out_by_git(snapshot, project, it)) {
            let message = format!("{problem}; git leaves it out of a clone");
            return self.report(reference.span, message).evidence(Evidence::Guess);
        }
        let was_installed = expected.is_some_and(|it| stock::was_installed(snapshot, document, it));
        let has_room = self.found.len() < MAX_SUGGESTIONS;
        let candidates =
            if has_room { reference.kind.similar(self.lookup, reference) } else { Vec::new() };
        let suggestion = suggest::closest(written, candidates.iter().map(String::as_str));
        let advice = match &suggestion {
            _ if was_installed => "; it was installed and has since been removed".to_owned(),
            Some(suggestion) => suggestion.advice(),
            None => String::new(),
        };
        let mut report = self.report(reference.span, format!("{problem}{advice}"));
        report = report.evidence(Evidence::of_need(reference.need));
        report.diagnostic.is_caused_elsewhere = was_installed;
        if let Some(file) = expected {
            // One reinstall mends all that was removed.
            report = report.caused_by(if was_installed { "removed" } else { file.as_str() });
        }
        match suggestion {
            // One `--fix` mends a whole list that has the wrong extension.
            Some(it) if it.is_certain() && reference.need > Need::Likely && !was_installed => {
                report
                    .caused_by(format!("spelling in {}", document.path))
                    .replacement(it.text, true)
            }
            Some(it) => report.replacement(it.text, false),
            None => report,
        }
    }

    /// `report_broken` for a path. All paths into one missing folder have one cause, and what
    /// git leaves out of a clone is not missed.
    pub fn report_missing_file(&mut self, broken: Broken) -> Option<Report<'_>> {
        let (snapshot, project) = (self.snapshot, &self.document.place.project);
        if broken.expected.is_some_and(|it| absence::is_left_out_by_git(snapshot, project, it)) {
            return None;
        }
        let report = self.report_broken(broken, &format!("there is no file `{}`", broken.written));
        Some(match broken.expected {
            Some(file)
                if report.diagnostic.fixes.is_empty() && !report.diagnostic.is_caused_elsewhere =>
            {
                report.caused_by_missing_folder(snapshot, project, file)
            }
            _ => report,
        })
    }

    /// Faults in markup. Only a template's code is sure to be markup too.
    pub fn markup_problems(&self) -> impl Iterator<Item = &'a Problem> + use<'a> {
        let is_template = self.document.kind().markup_use() == MarkupUse::Everywhere;
        let code_is_live = is_template || self.document.format() == Format::Yaml;
        self.facts.markup.problems.iter().filter(move |problem| code_is_live || !problem.in_code)
    }
}

/// A finding being written.
pub struct Report<'a> {
    diagnostic: &'a mut Diagnostic,
    path: &'a Utf8Path,
}

impl Report<'_> {
    /// For a form of the fault that rests on less than the rule's strongest.
    pub fn evidence(self, evidence: Evidence) -> Self {
        self.diagnostic.evidence = self.diagnostic.evidence.min(evidence);
        self
    }

    pub fn form(self, name: &'static str) -> Self {
        self.diagnostic.form = Some(name);
        self
    }

    pub fn guess_if(self, is_guess: bool) -> Self {
        if is_guess { self.evidence(Evidence::Guess) } else { self }
    }

    pub fn caused_elsewhere(self) -> Self {
        self.diagnostic.is_caused_elsewhere = true;
        self
    }

    pub fn of_finished_work(self, is_finished: bool) -> Self {
        self.diagnostic.is_of_finished_work = is_finished;
        self
    }

    /// Findings of this rule with the same `key` are shown as one.
    pub fn caused_by(self, key: impl Into<String>) -> Self {
        self.diagnostic.cause = Some(Cause { key: key.into(), summary: None });
        self
    }

    fn caused_by_missing_folder(
        self,
        snapshot: &Snapshot,
        project: &Utf8Path,
        file: &Utf8Path,
    ) -> Self {
        if let Some(folder) = absence::outermost(snapshot, file)
            && folder != file
        {
            let summary = format!("there is no folder `{}/`", paths::relative(folder, project));
            self.diagnostic.cause = Some(Cause { key: folder.to_string(), summary: Some(summary) });
        }
        self
    }

    pub fn explaining(self, stretch: Span) -> Self {
        self.diagnostic.explains = Some(stretch);
        self
    }

    pub fn echo(self) -> Self {
        self.diagnostic.is_echo = true;
        self
    }

    pub fn related(self, path: &Utf8Path, span: Span, note: impl Into<String>) -> Self {
        let location = Location { path: path.to_owned(), span: Some(span) };
        self.diagnostic.related.push((location, note.into()));
        self
    }

    /// A fix that needs the user's judgement.
    pub fn plan(self, title: impl Into<String>, plan: Plan) -> Self {
        self.diagnostic.fixes.push(Fix { title: title.into(), plan, safe: false });
        self
    }

    /// A fix in this file. A `safe` one is applied by `check --fix`.
    pub fn edit(self, title: impl Into<String>, edit: Edit, safe: bool) -> Self {
        let plan = Plan::editing(self.path, edit);
        self.diagnostic.fixes.push(Fix { title: title.into(), plan, safe });
        self
    }

    /// A fix that writes `text` over the reported span.
    pub fn replacement(self, text: &str, safe: bool) -> Self {
        let edit = Edit::replace(self.diagnostic.span, text);
        self.edit(format!("Change to `{text}`"), edit, safe)
    }
}
