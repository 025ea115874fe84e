//! The files of a repository that are no artifacts and may speak of stories: pages, code and tests.

use camino::{Utf8Path, Utf8PathBuf};

use crate::method::agent_notes::AgentNotes;
use crate::project::{Snapshot, Walk};
use crate::sprint::facts::Artifact;
use crate::syntax::Format;

/// A larger file is data, or was generated.
const MOST_BYTES: u64 = 512 << 10;

/// Without BMad's own files and the hidden folders of tools, whose ids are examples.
pub fn files(snapshot: &Snapshot, project: &Utf8Path) -> Vec<Utf8PathBuf> {
    let (mut walk, mut pending, mut files) =
        (Walk::new(project), vec![project.to_owned()], Vec::new());
    while let Some(folder) = pending.pop() {
        let is_own = |path: &Utf8PathBuf| {
            let name = path.file_name().unwrap_or_default();
            !name.starts_with('.')
                && !["_bmad", "web-bundles"].contains(&name)
                && snapshot.project_of(path).is_none_or(|it| it == project)
        };
        pending.extend(walk.enter(snapshot, &folder).1.into_iter().filter(is_own));
        let listing = snapshot.listing(&folder);
        files.extend(listing.files().filter(|it| !it.starts_with('.')).map(|it| folder.join(it)));
    }
    let is_wanted = |path: &Utf8PathBuf| match snapshot.place(path) {
        Some(place) => place.kind.is_same(&AgentNotes) || place.of_kind::<Artifact>().is_some(),
        None => {
            let is_document = path.file_name().and_then(Format::of) == Some(Format::Markdown);
            snapshot.link_target(path).is_none()
                && (is_document || !snapshot.is_git_ignored(project, path) && is_small_text(path))
        }
    };
    let wanted = snapshot.map_files(&files, is_wanted);
    files
        .into_iter()
        .zip(wanted)
        .filter_map(|(path, is_wanted)| is_wanted.then_some(path))
        .collect()
}

fn is_small_text(path: &Utf8Path) -> bool {
    const MEDIA: [&str; 10] =
        ["png", "jpg", "jpeg", "gif", "webp", "svg", "pdf", "mp3", "ttf", "woff2"];
    !path.extension().is_some_and(|it| MEDIA.contains(&it))
        && path.metadata().is_ok_and(|it| it.is_file() && it.len() <= MOST_BYTES)
}
