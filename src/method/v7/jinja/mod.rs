//! Jinja in the Markdown of a rendered skill.

mod scan;

use std::sync::Arc;

use camino::Utf8Path;

pub use self::scan::amend;
use crate::method::bmod::{self, SKILL_FILE};
use crate::project::{FileInfo, Query, Snapshot, Source};
use crate::syntax::Format;

pub const RENDERER: &str = "render_skill.py";

/// Whether a skill's `SKILL.md` runs the renderer of packaged skills.
pub struct IsRendered;

impl Query for IsRendered {
    type Value = bool;

    fn compute(snapshot: &Snapshot, skill: &Utf8Path) -> bool {
        let renders = |line: &str| line.contains(RENDERER) && line.contains("--skill");
        // The first packaged skills were rendered without Jinja.
        let uses_jinja = || {
            let installed = snapshot.project_of(skill).and_then(|it| renderer(snapshot, &it));
            !bmod::is_installed(skill) || installed.is_none_or(|it| it.text.contains("jinja"))
        };
        bmod::is_packaged(snapshot, skill)
            && snapshot.source(&skill.join(SKILL_FILE)).is_ok_and(|it| it.text.lines().any(renders))
            && uses_jinja()
    }
}

/// Every Markdown file of a rendered skill but its `SKILL.md` is one.
pub fn is_template(snapshot: &Snapshot, path: &Utf8Path, place: &FileInfo) -> bool {
    place.format == Format::Markdown
        && bmod::is_packaged(snapshot, &place.root)
        && path.file_name() != Some(SKILL_FILE)
        && snapshot.get::<IsRendered>(&place.root)
}

/// The project's own copy of the renderer.
pub fn renderer(snapshot: &Snapshot, project: &Utf8Path) -> Option<Arc<Source>> {
    snapshot.source(&project.join("_bmad/scripts").join(RENDERER)).ok()
}
