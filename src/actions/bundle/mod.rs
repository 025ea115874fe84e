//! The bundle action.
