//! The sprint commands that write.

use anyhow::{Context, Result};
use camino::Utf8PathBuf;
use serde::Deserialize;

use super::call::{Call, Command, Run};
use crate::ide::file_uri::path_of;
use crate::project::paths;
use crate::sprint;
use crate::sprint::Side;
use crate::sprint::UNTITLED;
use crate::write::Outcome;

pub static SET: Command = Command { name: "callsheet.sprintSet", run: Run::Writes(set) };
pub static START: Command = Command { name: "callsheet.sprintStart", run: Run::Writes(start) };
pub static INSERT: Command = Command { name: "callsheet.sprintInsert", run: Run::Writes(insert) };
pub static SPLIT: Command = Command { name: "callsheet.sprintSplit", run: Run::Writes(split) };
pub static SYNC: Command = Command { name: "callsheet.sprintSync", run: Run::Writes(sync) };

#[derive(Default, Deserialize)]
#[serde(default)]
struct Options {
    /// A URI, or a path from the project.
    tracker: Option<String>,
    id: Option<String>,
    status: Option<String>,
    title: Option<String>,
    titles: Option<Vec<String>>,
    from: Option<Side>,
}

impl Options {
    /// With the tracker that they name, else the one that `uri` belongs to.
    fn of(call: &Call) -> Result<(Self, Utf8PathBuf)> {
        let options: Self = call.options()?;
        let place = match &options.tracker {
            Some(it) => path_of(it).unwrap_or_else(|| paths::join(&call.project, it)),
            None => sprint::place_of(call.snapshot, &call.path),
        };
        Ok((options, place))
    }

    fn id(&self) -> Result<&str> {
        self.id.as_deref().context("give the story's `id`")
    }
}

fn set(call: &Call) -> Result<Outcome> {
    let (options, place) = Options::of(call)?;
    let status = options.status.as_deref().context("give the new `status`")?;
    sprint::set(call.snapshot, &place, options.id()?, status)
}

fn start(call: &Call) -> Result<Outcome> {
    let (options, place) = Options::of(call)?;
    sprint::start(call.snapshot, &place, options.id.as_deref())
}

fn insert(call: &Call) -> Result<Outcome> {
    let (options, place) = Options::of(call)?;
    let title = options.title.as_deref().unwrap_or(UNTITLED);
    sprint::insert(call.snapshot, &place, options.id()?, title, call.force)
}

fn split(call: &Call) -> Result<Outcome> {
    let (options, place) = Options::of(call)?;
    let titles = options.titles.clone().unwrap_or_else(|| vec![UNTITLED.to_owned()]);
    sprint::split(call.snapshot, &place, options.id()?, &titles, call.force)
}

fn sync(call: &Call) -> Result<Outcome> {
    let (options, place) = Options::of(call)?;
    sprint::sync(call.snapshot, &place, options.from)
}
