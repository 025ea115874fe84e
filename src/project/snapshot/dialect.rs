//! How a generation of BMad plugs in.

use camino::{Utf8Path, Utf8PathBuf};

use super::{FileInfo, Homes, Need, Overlay, Reference, Snapshot};
use crate::project::Move;
use crate::syntax::{Format, Span};

/// In the order in which they may claim a file.
pub type Dialects = &'static [&'static dyn Dialect];

pub trait Dialect: Sync {
    /// Claims a file, and says what kind it is. It must not ask for any `place` or `document`.
    fn place(&self, snapshot: &Snapshot, path: &Utf8Path, format: Format) -> Option<FileInfo>;

    /// A second syntax that it reads in a file, whichever dialect claimed that.
    fn overlay(&self, _: &Snapshot, _path: &Utf8Path, _: &FileInfo) -> Option<Overlay> {
        None
    }

    /// The project that `folder` is in.
    fn project(&self, snapshot: &Snapshot, folder: &Utf8Path) -> Option<Utf8PathBuf>;

    /// Adds what its configuration says about where the team's documents are.
    fn add_homes(&self, _: &Snapshot, _project: &Utf8Path, _: &mut Homes) {}

    /// What must move along with `moved`: copies, and files named after it.
    fn companions(&self, _: &Snapshot, _moved: &Move) -> Vec<Move> {
        Vec::new()
    }

    /// The reference that its own files would make of `path`, if that leads from the project into
    /// its install.
    fn own_path(&self, _text: &str, _path: Span, _: Need) -> Option<Reference> {
        None
    }
}
