//! Which of the method's files a workflow will load: those that are not archived.

use camino::Utf8Path;

use crate::project::{FileInfo, Standing, paths};

pub fn standing(place: &FileInfo, path: &Utf8Path) -> Standing {
    // A skill or a pack may itself be called `archive`.
    let is_archived =
        paths::is_archived(&place.project, &place.root) || paths::is_archived(&place.root, path);
    if is_archived { Standing::Unused } else { Standing::InForce }
}
