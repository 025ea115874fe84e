use anyhow::Result;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Answer, Call, Command};
use crate::method::upgrade;

/// Say what upgrading BMad would lose or break, the gravest first.
#[derive(clap::Args, Deserialize, JsonSchema)]
pub struct UpgradeCheck {
    /// A folder with the next release, such as `node_modules/bmad-method`.
    new: Option<String>,
}

impl Command for UpgradeCheck {
    fn run(self, call: &mut Call) -> Result<Answer> {
        let next = self.new.map(|written| call.path(&written)).transpose()?;
        // The installer sees only what is saved, and a release is nothing for an editor to watch.
        let forecast =
            upgrade::forecast(&call.snapshot.reloaded(), &call.project, next.as_deref())?;
        let answer = Answer::of(&forecast).with_text(forecast.to_string());
        Ok(Answer { has_faults: forecast.at_risk > 0, ..answer })
    }
}
