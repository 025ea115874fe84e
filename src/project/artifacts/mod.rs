//! Project artifacts.

use camino::Utf8Path;

use super::{Layout, Place, Snapshot};
use crate::dialects::Format;

pub struct Artifacts;

impl Layout for Artifacts {
    fn place(&self, _: &Snapshot, _: &Utf8Path, _: Format) -> Option<Place> {
        None
    }
}
