//! Roots, file kinds, the index and the resolver.

pub mod artifacts;
mod disk;
mod document;
mod index;
mod layout;
mod memo;
pub mod paths;
mod plan;
mod resolver;
pub mod settings;
mod snapshot;
mod source;
pub mod spelling;
pub mod stock;
pub mod v4;
pub mod v6;
mod walk;

pub use disk::EntryKind;
pub use document::{Document, Place};
pub use layout::{Candidate, Hint, Layout, Resource};
pub use plan::{Edit, Fix, Move, NewFile, Plan};
pub use resolver::{Location, Resolution, Use};
pub use snapshot::Snapshot;
pub use source::{MAX_FILE_BYTES, ReadError, Source};
pub use walk::Walk;
