use anyhow::Result;
use camino::Utf8PathBuf;

use super::{Context, Status};
use crate::method::upgrade;

#[derive(clap::Args)]
pub struct Arguments {
    /// A folder with the next release, installed or unpacked
    new: Option<Utf8PathBuf>,
    /// How to print the forecast
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    Json,
}

impl Arguments {
    pub fn run(self, context: &mut Context) -> Result<Status> {
        context.enter(&[], false);
        let next = self.new.map(|it| context.absolute(&it));
        let forecast = upgrade::forecast(&context.snapshot, &context.project(), next.as_deref())?;
        context.print(match self.format {
            Format::Text => forecast.to_string(),
            Format::Json => serde_json::to_string_pretty(&forecast)? + "\n",
        })?;
        Ok(if forecast.at_risk == 0 { Status::Success } else { Status::FaultsFound })
    }
}
