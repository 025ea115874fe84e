mod github;
mod progress;
mod sarif;
mod text;

use std::collections::BTreeSet;

use anyhow::{Result, ensure};
use camino::{Utf8Path, Utf8PathBuf};
use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::context::note;
use super::{Context, Status};
use crate::check::findings::Findings;
use crate::check::visibility::{Known, View};
use crate::check::{Severity, fix, recording, since};
use crate::project::walk::BASELINE_FILE;
use crate::project::{Snapshot, paths};
use crate::write;
use crate::write::{Outcome, preview};

#[derive(clap::Args)]
pub struct Arguments {
    /// Files or folders [default: the project that the working directory is in]
    #[arg(value_name = "PATH")]
    paths: Vec<Utf8PathBuf>,
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
    /// Also show the faults of BMad's own files, and of leftovers
    #[arg(long)]
    stock: bool,
    /// Exit with 1 on warnings too
    #[arg(long)]
    strict: bool,
    /// Apply the safe fixes, then report what is left
    #[arg(long, group = "writes")]
    fix: bool,
    /// Print what --fix or --write-baseline would change, and change nothing
    #[arg(long, requires = "writes")]
    dry_run: bool,
    /// Count the findings by rule in place of listing them
    #[arg(long)]
    statistics: bool,
    /// Leave out what is less grave; `hint` lists every hint
    #[arg(long, value_name = "LEVEL", value_parser = severity())]
    min_severity: Option<Severity>,
    /// Record today's findings in callsheet-baseline.json, so that only new ones show
    #[arg(long, group = "writes", conflicts_with_all = ["since", "no_baseline"])]
    write_baseline: bool,
    /// Also show the findings that the baseline holds
    #[arg(long)]
    no_baseline: bool,
    /// Show only findings that are new since a git revision
    #[arg(long, value_name = "REV")]
    since: Option<String>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    Json,
    Sarif,
    Github,
}

impl Arguments {
    pub fn run(self, context: &mut Context) -> Result<Status> {
        for path in &self.paths {
            ensure!(path.exists(), "there is no file or folder {path}");
        }
        let mut paths: Vec<_> = self.paths.iter().map(|path| context.absolute(path)).collect();
        if paths.is_empty() {
            paths.push(context.project());
        }
        context.enter(&paths, self.dry_run);
        progress::show_on_terminal(&mut context.snapshot);
        if self.write_baseline {
            // A baseline may govern the project from a folder above it.
            let above = paths.iter().flat_map(|path| path.ancestors());
            let homes =
                above.filter(|it| it.join(BASELINE_FILE).is_file() || *it == context.project());
            context.bounds = context.bounds.clone().with(homes.map(Into::into).collect::<Vec<_>>());
            return context.write(self.dry_run, |snapshot| {
                let (plan, count) =
                    recording::plan(snapshot, &context.project(), &paths, self.stock)?;
                for file in plan.creates.iter().map(|file| &file.path) {
                    let is_own =
                        paths::real_path(file).is_none_or(|it| it.ends_with(BASELINE_FILE));
                    ensure!(is_own, "{file} is a link to a file that is no baseline");
                }
                let files: Vec<_> =
                    plan.creates.iter().map(|it| context.relative(&it.path)).collect();
                let message =
                    format!("Recorded {} in {}", text::counted(count, "finding"), files.join(", "));
                Ok(Outcome { plan, message, show: None })
            });
        }
        let earlier = self
            .since
            .as_ref()
            .map(|it| since::findings_at(&context.snapshot, it, &paths, self.stock));
        let earlier = earlier.transpose()?;
        let known = Known::choose(earlier.as_ref(), !self.no_baseline);
        let view = View { with_stock: self.stock, known };
        if self.fix {
            self.apply_fixes(context, &paths, view)?;
        }
        let least = self.min_severity.unwrap_or(Severity::Hint);
        let findings = Findings::of(&context.snapshot, &paths, &self.base(context), view, least)?;
        // What a project below was left in the middle of may be the cause of its faults.
        let faulty: BTreeSet<_> = findings.findings.iter().map(|it| &*it.region.path).collect();
        let base = self.base(context);
        let folders: BTreeSet<_> =
            faulty.iter().filter_map(|it| Utf8Path::new(it).parent()).collect();
        let projects =
            folders.iter().filter_map(|it| context.snapshot.project_of(&paths::join(&base, it)));
        let below: BTreeSet<_> =
            projects.filter(|it| !paths.iter().any(|path| path.starts_with(it))).collect();
        below.iter().flat_map(|project| write::pending(project)).for_each(|notice| note(&notice));
        if !self.dry_run {
            self.print(context, &findings)?;
        }
        let fails = findings.summary.errors > 0 || (self.strict && findings.summary.warnings > 0);
        Ok(if fails { Status::FaultsFound } else { Status::Success })
    }

    /// GitHub reads paths from the repository's root, wherever a step runs.
    fn base(&self, context: &Context) -> Utf8PathBuf {
        let Context { snapshot, folder, .. } = context;
        let is_top = |it: &&Utf8Path| snapshot.entry(&it.join(".git")).is_some();
        let workspace = || {
            let workspace = Utf8PathBuf::from(std::env::var("GITHUB_WORKSPACE").ok()?);
            (workspace.is_absolute() && folder.starts_with(&workspace)).then_some(workspace)
        };
        let top = match self.format {
            Format::Text | Format::Json => None,
            Format::Sarif | Format::Github => {
                folder.ancestors().find(is_top).map(Into::into).or_else(workspace)
            }
        };
        top.unwrap_or_else(|| folder.clone())
    }

    fn print(&self, context: &Context, findings: &Findings) -> Result<Status> {
        match self.format {
            Format::Json => {
                let mut json = findings.to_json();
                if self.statistics {
                    json["statistics"] = serde_json::to_value(findings.by_rule())?;
                }
                context.print(format!("{json:#}\n"))
            }
            Format::Sarif => context.print(format!("{:#}\n", sarif::render(findings))),
            _ if self.statistics => context.print(text::statistics(findings)),
            Format::Github => context.print(github::render(findings)),
            Format::Text => {
                context.print_styled(&text::render(findings, self.min_severity.is_some()))
            }
        }
    }

    fn apply_fixes(&self, context: &mut Context, paths: &[Utf8PathBuf], view: View) -> Result<()> {
        let plan = |snapshot: &Snapshot, verb: &str| {
            let fix::Fixes { plan, count, refusals } = fix::all_safe(snapshot, paths, view);
            let (findings, files) =
                (text::counted(count, "finding"), text::counted(plan.edits.len(), "file"));
            let mut message = format!("{verb} {findings} in {files}.");
            message.extend(refusals.iter().map(|refusal| format!("\n{refusal}")));
            Outcome { plan, message, show: None }
        };
        let Context { snapshot, bounds, folder } = &*context;
        if self.dry_run {
            let outcome = plan(snapshot, "Would fix");
            context.print(preview::describe(snapshot, bounds, &outcome.plan, folder)?)?;
            note(&outcome.message);
        } else {
            let outcome = write::write(&mut snapshot.afresh(), bounds, |it| Ok(plan(it, "Fixed")))?;
            note(&outcome.message);
            bounds.receipt(&outcome.plan).inspect(|receipt| note(receipt));
            context.snapshot = snapshot.afresh();
        }
        Ok(())
    }
}

fn severity() -> impl TypedValueParser<Value = Severity> {
    let names = PossibleValuesParser::new(Severity::ALL.map(Severity::name));
    names.map(|name| Severity::named(&name).unwrap_or(Severity::Hint))
}
