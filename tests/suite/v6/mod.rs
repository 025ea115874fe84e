//! BMad v6.
