//! The words for one topic in every language, gathered on first use.

use std::sync::LazyLock;

use dashmap::DashMap;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::{ALL, Topic, folded};

pub struct Vocabulary {
    pub words: Vec<&'static str>,
    pub folded: FxHashSet<String>,
}

impl Vocabulary {
    pub fn of(topic: Topic) -> &'static Self {
        // By the address of the topic: two that share one are the same code, and so pick the same.
        static KNOWN: LazyLock<DashMap<usize, &Vocabulary, FxBuildHasher>> =
            LazyLock::new(DashMap::default);
        let known = KNOWN.get(&(topic as usize)).map(|it| *it);
        known.unwrap_or_else(|| {
            *KNOWN.entry(topic as usize).or_insert_with(|| Box::leak(Box::new(Self::gather(topic))))
        })
    }

    fn gather(topic: Topic) -> Self {
        let words: Vec<_> = ALL.iter().flat_map(|language| topic(language).split(", ")).collect();
        Self { folded: words.iter().map(|word| folded(word).collect()).collect(), words }
    }
}
