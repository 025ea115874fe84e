//! The files that a v4 release would copy into a project.

use camino::Utf8Path;

use super::{CORE, Installed};
use crate::method::survey::{Release, files};
use crate::project::{Snapshot, paths};

/// What the installer copies from the release's `docs/` to the top of the core.
pub const GUIDES: [&str; 3] =
    ["enhanced-ide-development-workflow.md", "user-guide.md", "working-in-the-brownfield.md"];

pub fn read(snapshot: &Snapshot, project: &Utf8Path, top: &Utf8Path) -> Option<Release> {
    let top = if top.ends_with(CORE) { top.parent()? } else { top };
    let is_source = snapshot.is_folder(&top.join("bmad-core/agents"));
    let installed = Installed::all_in(snapshot, project);
    let has_install = !installed.is_empty() || snapshot.is_folder(&project.join(CORE));
    if !has_install || !is_source && !snapshot.is_folder(&top.join(CORE).join("agents")) {
        return None;
    }
    let version = if is_source {
        files::package_version(snapshot, top)
    } else {
        let core = Installed::at(snapshot, &top.join(CORE));
        core.and_then(|it| it.record.text_at(&["version"]).map(str::to_owned))
    };
    let mut release = Release { version, ..Release::default() };
    let packs = installed.into_iter().filter(|it| !it.is_core());
    for root in packs.map(|it| it.folder.clone()).chain([project.join(CORE)]) {
        let name = root.file_name()?;
        let mut copy = |from: &Utf8Path, below: &str| {
            let text = files::text(snapshot, from).replace("{root}", name);
            release.files.entry(paths::join(&root, below)).or_insert(text);
        };
        let own = match name {
            _ if !is_source => top.join(name),
            CORE => top.join("bmad-core"),
            _ => top.join("expansion-packs").join(name.trim_start_matches('.')),
        };
        for path in files::below(snapshot, &own) {
            copy(&path, &paths::relative(&path, &own));
        }
        if !is_source || !snapshot.is_folder(&own) {
            continue;
        }
        let (common, core) = (top.join("common"), top.join("bmad-core"));
        for path in files::below(snapshot, &common) {
            copy(&path, &paths::relative(&path, &common));
        }
        // A pack is given the files of the core that its agents and teams need.
        for path in files::below(snapshot, &core) {
            let below = paths::relative(&path, &core);
            if snapshot.is_file(&paths::join(&root, &below)) {
                copy(&path, &below);
            }
        }
        for guide in GUIDES {
            let path = top.join("docs").join(guide);
            if name == CORE && snapshot.is_file(&path) {
                copy(&path, guide);
            }
        }
    }
    Some(release)
}
