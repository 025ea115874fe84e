//! BMad v6 projects.

use camino::Utf8Path;

use super::{Layout, Place, Snapshot};
use crate::dialects::Format;

pub struct V6;

impl Layout for V6 {
    fn place(&self, _: &Snapshot, _: &Utf8Path, _: Format) -> Option<Place> {
        None
    }
}
