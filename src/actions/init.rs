//! The init action.
