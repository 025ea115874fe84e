//! What must hold before a story in Markdown is written to.

use anyhow::{Context, Result, bail};

use crate::language::Id;
use crate::project::Snapshot;
use crate::sprint::facts::Artifact;
use crate::sprint::model::Story;
use crate::sprint::read::{Sources, Tracked, readable};

/// The story's id, unless it is in doubt which file or heading that means. `needs` are the kinds of
/// file that the write reads or changes.
pub fn settled(
    snapshot: &Snapshot,
    sources: &Sources,
    story: &Story,
    needs: &[Artifact],
) -> Result<Id> {
    let id = story.number.with_context(|| format!("{} has no id like 2.1", story.id))?;
    readable::ensure_not_excluded(snapshot, &sources.project, needs, story.path(), |other| {
        other == id
    })?;
    let is_unjoined =
        story.file.is_none() && story.key.is_some() && !sources.stories(snapshot, id).is_empty();
    if is_unjoined
        && sources
            .stories(snapshot, id)
            .iter()
            .any(|it| Tracked::of(snapshot, sources).row_of(snapshot, it).is_none())
    {
        let names = sources
            .stories(snapshot, id)
            .iter()
            .map(|file| file.document.file_name().to_owned())
            .collect::<Vec<_>>();
        bail!(
            "story {id} could be {}; name its file after its key, `{}`",
            names.join(" or "),
            story.unique_name()
        );
    }
    Ok(id)
}
