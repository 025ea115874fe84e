//! The create_doc action.
