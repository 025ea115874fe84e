//! Rename: of a number on the heading of an epic or a story, and of a name anywhere else.

use anyhow::Result;

use super::tool_copies;
use crate::ide::rename as naming;
use crate::project::{Document, Move, Plan, Snapshot};
use crate::sprint;
use crate::syntax::Span;

/// The text to mark, and what it is called now.
pub fn prepare_rename(
    snapshot: &Snapshot,
    document: &Document,
    cursor: usize,
) -> Result<(Span, String)> {
    match sprint::prepare_rename(snapshot, document, cursor) {
        Some(number) => Ok((number, document.text()[number].to_owned())),
        None => naming::subject(snapshot, document, cursor).map(|it| (it.span, it.name)),
    }
}

/// The plan, and a notice of what it leaves for the user to do. With no `cursor`, it renames the document.
pub fn rename(
    snapshot: &Snapshot,
    document: &Document,
    cursor: Option<usize>,
    new_name: &str,
) -> Result<(Plan, Option<String>)> {
    if let Some(cursor) = cursor
        && sprint::prepare_rename(snapshot, document, cursor).is_some()
    {
        return Ok((sprint::rename(snapshot, document, cursor, new_name)?, None));
    }
    let plan = match cursor {
        Some(cursor) => naming::rename(snapshot, document, cursor, new_name)?,
        None => naming::rename_file(snapshot, document, new_name)?,
    };
    let notice = tool_copies::left_behind(snapshot, plan.moves.get(..1).unwrap_or_default(), &plan);
    Ok((plan, notice))
}

/// The plan and the notice for `moves` that the user makes in a file tree.
pub fn after_moves(snapshot: &Snapshot, moves: &[Move]) -> Result<(Plan, Option<String>)> {
    let plan = naming::after_moves(snapshot, moves)?;
    let notice = tool_copies::left_behind(snapshot, moves, &plan);
    Ok((plan, notice))
}
