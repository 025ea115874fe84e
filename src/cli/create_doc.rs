use anyhow::Result;
use camino::Utf8PathBuf;

use super::{Context, Status};
use crate::method::create_doc;
use crate::method::create_doc::Request;

#[derive(clap::Args)]
pub struct Arguments {
    /// A template's name or path; without it, the templates are listed
    template: Option<String>,
    /// The document to write [default: the template's own output path]
    #[arg(short, long, value_name = "FILE", requires = "template")]
    output: Option<Utf8PathBuf>,
    /// Fill a placeholder, decide a condition (has_ui=false) or count a repeat (epic=3)
    #[arg(long, value_name = "KEY=VALUE", value_parser = key_and_value, requires = "template")]
    set: Vec<(String, String)>,
    /// Keep the template's instructions, as HTML comments
    #[arg(long)]
    guidance: bool,
    /// Name the file that would be written, and write nothing
    #[arg(long)]
    dry_run: bool,
    /// Overwrite the document if it exists
    #[arg(long)]
    force: bool,
}

impl Arguments {
    pub fn run(self, context: &mut Context) -> Result<Status> {
        context.enter(&[], self.dry_run);
        context.allow(self.output.as_deref());
        let Some(template) = self.template else {
            let templates = create_doc::templates(&context.snapshot, &context.folder);
            let width = templates.iter().map(|it| it.name.chars().count()).max().unwrap_or(0);
            let lines = templates.iter().map(|it| format!("{:width$}  {}\n", it.name, it.summary));
            return context.print(lines.collect::<String>());
        };
        let request = Request {
            template,
            folder: context.folder.clone(),
            output: self.output,
            values: self.set,
            guidance: self.guidance,
            force: self.force,
        };
        context.write(self.dry_run, |snapshot| create_doc::plan(snapshot, &request))
    }
}

fn key_and_value(argument: &str) -> Result<(String, String), &'static str> {
    let pair = argument.split_once('=').filter(|(key, _)| !key.trim().is_empty());
    let (key, value) = pair.ok_or("write it as KEY=VALUE, such as project_name=Atlas")?;
    Ok((key.trim().to_owned(), value.to_owned()))
}
