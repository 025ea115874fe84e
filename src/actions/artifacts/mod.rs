//! The artifacts action.
