//! The XML-like tags of v6 workflows.
