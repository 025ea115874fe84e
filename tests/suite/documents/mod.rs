//! create-doc, shard and assemble.
