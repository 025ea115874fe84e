use std::collections::BTreeSet;

use anyhow::{Context, Result};
use camino::{Utf8Path, Utf8PathBuf};
use clap::builder::PossibleValuesParser;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Answer, Call, Command, Effect};
use crate::check::findings::Findings;
use crate::check::visibility::{Known, View};
use crate::check::{Severity, fix, since};
use crate::project::paths;
use crate::write::{self, Outcome};

// What is checked, and which findings count. A doc comment here would become a command's help.
#[derive(Clone, clap::Args, Deserialize, JsonSchema)]
pub struct Scope {
    /// Files or folders; by default the whole project.
    #[arg(value_name = "PATH")]
    #[serde(default)]
    paths: Vec<String>,
    /// Also take in the faults of BMad's own files, and of leftovers.
    #[arg(long)]
    #[serde(default)]
    pub stock: bool,
    /// Also take in the findings that the baseline holds.
    #[arg(long)]
    #[serde(default)]
    no_baseline: bool,
    /// Take in only findings that are new since this git revision.
    #[arg(long, value_name = "REV")]
    since: Option<String>,
}

impl Scope {
    /// Turns `call` to the files and folders, and gives them.
    pub fn enter(&self, call: &mut Call) -> Result<Vec<Utf8PathBuf>> {
        let mut paths: Vec<_> =
            self.paths.iter().map(|it| call.existing(it)).collect::<Result<_>>()?;
        if paths.is_empty() {
            paths.push(call.project.clone());
        }
        call.enter(&paths);
        Ok(paths)
    }

    fn in_view<T>(
        &self,
        call: &mut Call,
        with_history: bool,
        work: impl FnOnce(&Call, &[Utf8PathBuf], View) -> Result<T>,
    ) -> Result<T> {
        let paths = self.enter(call)?;
        let at =
            |revision: &String| since::findings_at(&call.snapshot, revision, &paths, self.stock);
        let earlier = self.since.as_ref().map(at).transpose()?;
        let known = Known::choose(earlier.as_ref(), !self.no_baseline);
        work(call, &paths, View { with_stock: self.stock, with_history, known, ..View::default() })
    }
}

/// Report broken references, malformed markup, invalid configuration and inconsistent plans.
///
/// Use it after editing a BMad document.
#[derive(clap::Args, Deserialize, JsonSchema)]
pub struct Check {
    #[command(flatten)]
    #[serde(flatten)]
    pub scope: Scope,
    /// Leave out what is less grave than this level; `hint` adds the files that are not in force.
    #[arg(long, value_name = "LEVEL", value_parser = PossibleValuesParser::new(Severity::ALL.map(Severity::name)))]
    pub min_severity: Option<String>,
    /// Say why each finding has its level: its evidence, and its file's owner and standing.
    #[arg(long)]
    #[serde(default)]
    pub why: bool,
}

impl Check {
    /// The findings, with their paths from `base`. Unless a level is asked for, hints are left out
    /// where `is_brief` and no file is named.
    pub fn findings(&self, call: &mut Call, base: &Utf8Path, is_brief: bool) -> Result<Findings> {
        let with_history = self.min_severity.as_deref() == Some("hint");
        let least = self.min_severity.as_deref().unwrap_or("hint");
        let least = Severity::named(least).with_context(|| {
            format!("there is no severity `{least}`; use error, warning, info or hint")
        })?;
        self.scope.in_view(call, with_history, |call, paths, view| {
            let is_brief =
                is_brief && self.min_severity.is_none() && paths.iter().all(|it| it.is_dir());
            let least = if is_brief { Severity::Info } else { least };
            let all = Findings::of(&call.snapshot, paths, base, view, least)?;
            // A write that was interrupted in a project further down may be the cause of its faults.
            let files: BTreeSet<_> = all.findings.iter().map(|it| &it.region.path).collect();
            let projects = files
                .iter()
                .filter_map(|file| call.snapshot.project_of(paths::join(base, file).parent()?));
            let below = projects.filter(|project| !paths.iter().any(|it| it.starts_with(project)));
            let pending = BTreeSet::from_iter(below).into_iter().flat_map(|it| write::pending(&it));
            pending.for_each(|notice| call.note(notice));
            Ok(all)
        })
    }
}

impl Command for Check {
    fn run(self, call: &mut Call) -> Result<Answer> {
        let base = call.base().to_owned();
        Ok(Answer::of(self.findings(call, &base, false)?.to_json(self.why)))
    }
}

/// Apply the safe fixes: those that are the only sensible reading of a fault.
///
/// `check` counts them as `fixable`.
#[derive(Deserialize, JsonSchema)]
pub struct Fix {
    #[serde(flatten)]
    pub scope: Scope,
}

impl Command for Fix {
    const EFFECT: Effect = Effect::Replaces;

    fn run(self, call: &mut Call) -> Result<Answer> {
        self.scope.in_view(call, true, |call, paths, view| {
            call.write(|snapshot| {
                let fix::Fixes { plan, count, refusals } = fix::all_safe(snapshot, paths, view);
                refusals.into_iter().for_each(|refusal| call.note(refusal));
                let verb = if call.dry_run { "Would fix" } else { "Fixed" };
                let (findings, files) =
                    (counted(count, "finding"), counted(plan.edits.len(), "file"));
                Ok(Outcome { plan, message: format!("{verb} {findings} in {files}."), show: None })
            })
        })
    }
}

pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
