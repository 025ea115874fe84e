//! Each request in the protocol's terms. The answers come from `features`.

mod code_actions;
mod editing;
mod navigation;
mod structure;
