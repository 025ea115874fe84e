//! The story that a user names, by its id, its tracker key or its file's name.

use anyhow::{Result, bail, ensure};

use super::{readable, renumber};
use crate::language::Id;
use crate::project::Snapshot;
use crate::sprint::facts::tracker::{Role, Row};
use crate::sprint::read::planned::Entry;
use crate::sprint::read::{Planned, Product, StoryFile, Tracked};
use crate::sprint::tracker::Board;

/// It has at least one of a row, a file and an entry in the plan.
pub struct Picked {
    pub id: Id,
    pub row: Option<Row>,
    pub file: Option<StoryFile>,
    pub entry: Option<Entry>,
}

pub fn story(snapshot: &Snapshot, product: &Product, typed: &str) -> Result<Picked> {
    readable::ensure_sprint(snapshot, product)?;
    let (tracked, planned) = (Tracked::of(snapshot, product), Planned::of(snapshot, product));
    let picked = |id, row: Option<&Row>, file| Picked {
        id,
        row: row.cloned(),
        file,
        entry: planned.stories.get(&id).cloned(),
    };
    if let Some(row) = tracked.stories().find(|row| tracked.text(row.key) == typed) {
        return Ok(picked(row.id, Some(row), tracked.file_of(snapshot, row)));
    }
    let Ok(id) = renumber::parse(typed) else {
        let mut files = product.named_ids().flat_map(|id| product.stories(snapshot, id));
        return match files.find(|it| it.stem() == typed || it.document.file_name() == typed) {
            Some(file) => Ok(picked(file.id, tracked.row_of(snapshot, &file), Some(file))),
            None => bail!(unknown(snapshot, product, typed)),
        };
    };
    let mut names: Vec<_> =
        tracked.rows_of(id, Role::Story).map(|it| tracked.text(it.key).to_owned()).collect();
    if names.is_empty() {
        names.extend(product.stories(snapshot, id).iter().map(|it| it.stem().to_owned()));
    }
    ensure!(names.len() < 2, "several stories have the id {id}; name one of {}", names.join(", "));
    if names.is_empty() && !planned.stories.contains_key(&id) {
        bail!(unknown(snapshot, product, typed));
    }
    Ok(picked(id, tracked.row(id, Role::Story), tracked.file(snapshot, id)))
}

/// Names the stories around the place where `typed` would be.
fn unknown(snapshot: &Snapshot, product: &Product, typed: &str) -> String {
    let board = Board::of(snapshot, product);
    let ids: Vec<_> = board.stories().filter_map(|it| Id::parse(&it.id)).collect();
    let meant = renumber::parse(typed).ok().or_else(|| {
        let lead = typed.split(char::is_alphabetic).next()?;
        Id::parse(lead.trim_end_matches(['-', '.', '_']))
    });
    let meant = meant.or_else(|| Id::parse(&board.next.as_ref()?.id));
    let index = ids.partition_point(|&it| Some(it) < meant);
    let near = ids.iter().skip(index.saturating_sub(2)).take(4).map(Id::to_string);
    match near.collect::<Vec<_>>().join(", ") {
        near if near.is_empty() => format!("there is no story `{typed}`, nor any other"),
        near => format!("there is no story `{typed}`; the nearest are {near}"),
    }
}
