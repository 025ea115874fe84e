//! Making documents from templates, and sharding and assembling them.

pub mod create_doc;
pub mod shard;
pub mod starter;
pub mod template;
