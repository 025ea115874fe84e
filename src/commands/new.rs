use anyhow::Result;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Answer, Call, Command, Effect};
use crate::method::scaffold;

/// Write a small working agent, task, skill, pack or module of your own.
///
/// It is registered, and lies where a BMad upgrade will not remove it. Work in the folder of a pack
/// or a module to add to that.
#[derive(clap::Args, Deserialize, JsonSchema)]
pub struct New {
    /// `agent`, `task` or `pack` for BMad v4; `agent`, `skill` or `module` for v6.
    kind: String,
    /// Lower-case words with hyphens, such as `release-notes`.
    name: String,
}

impl Command for New {
    const EFFECT: Effect = Effect::Adds;

    fn run(self, call: &mut Call) -> Result<Answer> {
        call.write(|snapshot| scaffold::plan(snapshot, &call.folder, &self.kind, &self.name))
    }
}

/// List what `new` can write here.
#[derive(Deserialize, JsonSchema)]
pub struct Kinds {}

impl Command for Kinds {
    fn run(self, call: &mut Call) -> Result<Answer> {
        Ok(Answer::of(scaffold::kinds(&call.snapshot, &call.folder)))
    }
}
