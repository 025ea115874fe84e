mod github;
mod sarif;
mod text;

use anyhow::{Result, ensure};
use camino::Utf8PathBuf;

use super::context::note;
use super::{Context, Status};
use crate::actions::{preview, writer};
use crate::check::findings::Findings;
use crate::check::fix;

#[derive(clap::Args)]
pub struct Arguments {
    /// Files or folders [default: the project that the working directory is in]
    #[arg(value_name = "PATH")]
    paths: Vec<Utf8PathBuf>,
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
    /// Also show findings in files that are unchanged since their install
    #[arg(long)]
    stock: bool,
    /// Exit with 1 on warnings too
    #[arg(long)]
    strict: bool,
    /// Apply the safe fixes, then report what is left
    #[arg(long)]
    fix: bool,
    /// Print the fixes as a diff and change nothing
    #[arg(long, requires = "fix")]
    dry_run: bool,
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
        if self.fix {
            self.apply_fixes(context, &paths)?;
        }
        let findings = Findings::gather(&context.snapshot, &paths, &context.folder, self.stock);
        match self.format {
            _ if self.dry_run => Status::Success,
            Format::Text => context.print_styled(&text::render(&findings))?,
            Format::Json => context.print(format!("{:#}\n", findings.to_json()))?,
            Format::Sarif => {
                context.print(format!("{:#}\n", sarif::render(&context.snapshot, &findings)))?
            }
            Format::Github => context.print(github::render(&findings))?,
        };
        let fails = findings.summary.errors > 0 || (self.strict && findings.summary.warnings > 0);
        Ok(if fails { Status::FaultsFound } else { Status::Success })
    }

    fn apply_fixes(&self, context: &mut Context, paths: &[Utf8PathBuf]) -> Result<()> {
        let (plan, count) = fix::all_safe(&context.snapshot, paths, self.stock);
        let scope = format!(
            "{} in {}",
            text::counted(count, "finding"),
            text::counted(plan.edits.len(), "file")
        );
        if self.dry_run {
            context.print(preview::describe(&context.snapshot, &plan, &context.folder)?)?;
            note(&format!("Would fix {scope}."));
        } else {
            writer::apply(&context.snapshot, &plan)?;
            context.snapshot = context.snapshot.afresh();
            note(&format!("Fixed {scope}."));
        }
        Ok(())
    }
}
