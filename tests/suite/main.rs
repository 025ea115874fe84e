//! Tests that run the real binary. Those marked `#[ignore]` need the corpus or an outside
//! tool, and `.ci/run` runs them.
#![allow(dead_code, unused_imports)]

mod artifacts;
mod documents;
mod method;
mod support;
mod v6;
