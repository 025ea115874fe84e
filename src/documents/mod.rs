//! Making documents from templates, and sharding and assembling them.

pub mod references;
pub mod render;
pub mod shard;
pub mod starter;
pub mod template;
