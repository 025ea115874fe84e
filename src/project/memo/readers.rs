//! The values that have read one input or value.

use rustc_hash::FxHashSet;

use super::keys::Node;

/// Most have one reader, and a set would be most of their cost.
pub enum Readers {
    One(Node),
    Many(Box<FxHashSet<Node>>),
}

impl Readers {
    pub fn add(&mut self, reader: Node) {
        match self {
            Self::One(only) if *only == reader => {}
            Self::One(only) => *self = Self::Many(Box::new([*only, reader].into_iter().collect())),
            Self::Many(all) => _ = all.insert(reader),
        }
    }

    pub fn for_each(&self, mut visit: impl FnMut(Node)) {
        match self {
            Self::One(only) => visit(*only),
            Self::Many(all) => all.iter().copied().for_each(visit),
        }
    }

    /// Tells whether any is left.
    pub fn retain(&mut self, is_kept: impl Fn(&Node) -> bool) -> bool {
        match self {
            Self::One(only) => is_kept(only),
            Self::Many(all) => {
                all.retain(is_kept);
                !all.is_empty()
            }
        }
    }
}
