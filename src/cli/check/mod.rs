mod github;
mod progress;
mod sarif;
mod text;

use anyhow::{Result, ensure};
use camino::{Utf8Path, Utf8PathBuf};

use super::context::note;
use super::{Context, Status};
use crate::check::findings::Findings;
use crate::check::recording;
use crate::commands::check::{Check, Fix, counted};
use crate::commands::{Command, Held, Written};
use crate::project::paths;
use crate::project::walk::BASELINE_FILE;
use crate::write::Outcome;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    check: Check,
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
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
    /// Record today's findings in callsheet-baseline.json, so that only new ones show
    #[arg(long, group = "writes", conflicts_with_all = ["since", "no_baseline"])]
    write_baseline: bool,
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
        if let Held::Own(snapshot) = &mut context.snapshot {
            progress::show_on_terminal(snapshot);
        }
        context.dry_run = self.dry_run;
        if self.write_baseline {
            return self.record(context);
        }
        if self.fix {
            self.apply_fixes(context)?;
        }
        let base = self.base(context);
        let findings = self.check.findings(
            context,
            &base,
            matches!(self.format, Format::Text) && !self.statistics,
        )?;
        if !self.dry_run {
            self.print(context, &findings)?;
        }
        let fails = findings.summary.errors > 0 || (self.strict && findings.summary.warnings > 0);
        Ok(if fails { Status::FaultsFound } else { Status::Success })
    }

    /// GitHub reads paths from the repository's root, wherever a step runs.
    fn base(&self, context: &Context) -> Utf8PathBuf {
        let (snapshot, folder) = (&context.snapshot, &context.folder);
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
                let mut json = findings.to_json(self.check.why);
                if self.statistics {
                    json["statistics"] = serde_json::to_value(findings.by_rule())?;
                }
                context.print(format!("{json:#}\n"))
            }
            Format::Sarif => context.print(format!("{:#}\n", sarif::render(findings))),
            _ if self.statistics => context.print(text::statistics(findings)),
            Format::Github => context.print(github::render(findings)),
            Format::Text => context.print_styled(&text::render(findings, self.check.why)),
        }
    }

    /// Standard output is for the findings that are left, or for the diff of a dry run.
    fn apply_fixes(&self, context: &mut Context) -> Result<()> {
        let answer = Fix { scope: self.check.scope.clone() }.run(context)?;
        let Some(Written { outcome, receipt }) = answer.written else { return Ok(()) };
        if self.dry_run && !outcome.plan.is_empty() {
            context.print(answer.json.as_str().unwrap_or_default())?;
        }
        [outcome.message].iter().chain(&receipt).for_each(|line| note(line));
        Ok(())
    }

    fn record(&self, context: &mut Context) -> Result<Status> {
        let (paths, stock) = (self.check.scope.enter(context)?, self.check.scope.stock);
        // A baseline may govern the project from a folder above it.
        let above = paths.iter().flat_map(|path| path.ancestors());
        let homes = above.filter(|it| it.join(BASELINE_FILE).is_file() || *it == context.project);
        context.bounds = context.bounds.clone().with(Vec::from_iter(homes.map(Into::into)));
        context.show(context.write(|snapshot| {
            let (plan, count) = recording::plan(snapshot, &context.project, &paths, stock)?;
            for file in plan.arriving() {
                let is_own = paths::real_path(file).is_none_or(|it| it.ends_with(BASELINE_FILE));
                ensure!(is_own, "{file} is a link to a file that is no baseline");
            }
            let files: Vec<_> = plan.arriving().map(|file| context.relative(file)).collect();
            let message = format!("Recorded {} in {}", counted(count, "finding"), files.join(", "));
            Ok(Outcome { plan, message, show: None })
        })?)
    }
}
