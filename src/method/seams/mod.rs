//! What one generation tells another about skills, since neither may import the other.

pub mod packaging;
pub mod skills;
