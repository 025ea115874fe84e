//! Overrides of v6 skills.
