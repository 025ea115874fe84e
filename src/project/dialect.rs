//! How a generation of BMad plugs in.

use std::any::Any;

use camino::{Utf8Path, Utf8PathBuf};

use super::{Homes, Move, Overlay, Place, Snapshot};
use crate::syntax::Format;

/// In the order in which they may claim a file.
pub type Dialects = &'static [&'static dyn Dialect];

/// What a dialect adds to a layer that this one cannot name, such as its rules. That layer
/// defines the type, and asks `Snapshot::extensions` for it.
pub type Extension = &'static (dyn Any + Sync);

pub trait Dialect: Sync {
    /// Claims a file, and says what kind it is. It must not ask for any `place` or `document`.
    fn place(&self, snapshot: &Snapshot, path: &Utf8Path, format: Format) -> Option<Place>;

    /// A second syntax that it reads in a file, whichever dialect claimed that.
    fn overlay(&self, _: &Snapshot, _path: &Utf8Path, _: &Place) -> Option<&'static Overlay> {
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

    fn extensions(&self) -> &'static [Extension];
}

impl Snapshot {
    /// Each `T` that a dialect provides.
    pub fn extensions<T: Any>(&self) -> impl Iterator<Item = &'static T> + use<T> {
        let all = self.dialects().iter().flat_map(|dialect| dialect.extensions());
        all.filter_map(|&extension| (extension as &dyn Any).downcast_ref())
    }
}
