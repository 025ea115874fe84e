//! Tests that run the real binary. Those marked `#[ignore]` need the corpus or an outside
//! tool, and `.ci/run` runs them.

mod agents;
mod artifacts;
mod authoring;
mod check;
mod commands;
mod documents;
#[cfg(unix)] // The pages' commands are for `sh`.
mod getting_started;
mod graph;
mod layers;
mod method;
mod robustness;
mod server;
mod support;
mod trust;
mod v4;
mod v6;
mod v7;
mod verify;
