//! The snapshot, the resolver, plans, and the seams that BMad's generations plug into.

pub mod absence;
pub mod checkouts;
mod disk;
pub mod git;
mod index;
mod memo;
mod path_references;
pub mod paths;
mod plan;
mod reserved;
mod resolver;
mod snapshot;
pub mod spelling;
pub mod threads;
mod uses;
pub mod walk;

pub use disk::{EntryKind, MAX_FILE_BYTES, ReadError};
pub use memo::{Cutoff, FileId, Upkeep};
pub use paths::ProjectPath;
pub use plan::{Edit, Fix, Move, NewFile, Offer, Plan};
pub use resolver::Resolutions;
pub use snapshot::{
    Candidate, Dialect, Dialects, Document, Facts, FileInfo, FileKind, Footprint, Hint, Homes,
    LazyFacts, Location, Lookup, MarkupUse, Need, Origin, Overlay, PROBE, Query, Reference,
    ReferenceKind, Resolution, Resource, Sharded, Snapshot, Source, Standing, Symbol, settings,
    stock,
};
pub use uses::{Targets, Use};
pub use walk::Walk;
