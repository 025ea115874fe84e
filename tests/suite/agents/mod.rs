//! Callsheet in a coding agent's loop. `clients/` runs the real agents, from `.ci/agents`.

mod context;
mod context_size;
pub mod events;
mod hook;
mod lapses;
mod setup;
mod turn;
mod wild;
