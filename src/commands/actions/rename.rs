//! Rename: of a number on the heading of an epic or a story, and of a name anywhere else.

use anyhow::Result;
use camino::Utf8Path;

use super::tool_copies;
use crate::commands::call::MOST_IN_A_NOTICE;
use crate::commands::proof::prove;
use crate::documents::references::{self, Page};
use crate::ide::rename as naming;
use crate::project::{Document, Move, Plan, Snapshot};
use crate::sprint;
use crate::syntax::Span;
use crate::write::Leftover;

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

/// The proven plan for an editor to apply, and a notice of what it leaves for the user to do.
pub fn rename(
    snapshot: &Snapshot,
    document: &Document,
    cursor: Option<usize>,
    new_name: &str,
) -> Result<(Plan, Option<String>)> {
    let (mut plan, notice) = plan_rename(snapshot, document, cursor, new_name)?;
    let left = prove(snapshot, &document.place.project, &mut plan)?;
    let notices = notice.into_iter().chain(Leftover::notice(&left, MOST_IN_A_NOTICE));
    Ok((plan, notices.reduce(|first, second| format!("{first}\n{second}"))))
}

/// With a notice on the copies that stay. With no `cursor`, it renames the document.
pub fn plan_rename(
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
    let mut plan = match cursor {
        Some(cursor) => naming::rename(snapshot, document, cursor, new_name)?,
        None => naming::rename_file(snapshot, document, new_name)?,
    };
    let notice = tool_copies::left_behind(snapshot, plan.moves.get(..1).unwrap_or_default(), &plan);
    follow_in_pages(snapshot, &document.place.project, &[], &mut plan);
    Ok((Plan { is_refactoring: true, ..plan }, notice))
}

/// The plan and the notice for `moves` that the user makes in a file tree.
pub fn after_moves(snapshot: &Snapshot, moves: &[Move]) -> Result<(Plan, Option<String>)> {
    let mut plan = naming::after_moves(snapshot, moves)?;
    let notice = tool_copies::left_behind(snapshot, moves, &plan);
    if let Some(project) = moves.iter().find_map(|it| snapshot.place(&it.from)) {
        follow_in_pages(snapshot, &project.project, moves, &mut plan);
    }
    Ok((plan, notice))
}

/// Mends the links that a README and its like have to what `plan` and `others` move.
fn follow_in_pages(snapshot: &Snapshot, project: &Utf8Path, others: &[Move], plan: &mut Plan) {
    let moves = [others, &plan.moves].concat();
    let mut pages =
        references::referrers(snapshot, project, &moves.iter().map(|it| &*it.from).collect());
    pages.retain(|it| it.is(Page) && !plan.edits.contains_key(&it.path));
    references::follow(snapshot, &pages, &moves, plan);
}
