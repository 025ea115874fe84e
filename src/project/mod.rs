//! The snapshot, the resolver, plans, and the seams that BMad's generations plug into.

pub mod absence;
mod dialect;
mod disk;
mod document;
mod facts;
mod file_kind;
mod homes;
mod index;
mod memo;
pub mod paths;
mod plan;
mod project_path;
mod reference;
mod resolver;
pub mod settings;
mod snapshot;
mod source;
pub mod spelling;
pub mod stock;
mod uses;
pub mod walk;

pub use dialect::{Dialect, Dialects, Extension};
pub use disk::EntryKind;
pub use document::{Document, Overlay, Place};
pub use facts::{Facts, PROBE, Symbol};
pub use file_kind::{FileKind, Hint, MarkupUse, Resource};
pub use homes::{Homes, Sharded};
pub use memo::{Query, Upkeep};
pub use plan::{Edit, Fix, Move, NewFile, Offer, Plan};
pub use project_path::ProjectPath;
pub use reference::{Candidate, Lookup, Need, Reference, ReferenceKind};
pub use resolver::{Location, Resolution, Resolutions};
pub use snapshot::Snapshot;
pub use source::{MAX_FILE_BYTES, ReadError, Source};
pub use uses::{Targets, Use};
pub use walk::Walk;
