//! The shard action.
