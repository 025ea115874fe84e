//! Tests that run the real binary. Those marked `#[ignore]` need the corpus or an outside
//! tool, and `.ci/run` runs them.
#![allow(dead_code, unused_imports)]

mod artifacts;
mod check;
mod documents;
mod graph;
mod method;
mod server;
mod support;
mod v4;
mod v6;
