//! What could stand in a key.

use super::config::CORE_KEYS;
use super::context::Context;
use super::explain::preview;
use super::merge::Merged;
use super::merge::Step;
use super::{V6File, keys, kind_of};
use crate::project::Candidate;

impl Context<'_> {
    /// The keys of the table at `path`: those of the layers below, and the known ones.
    pub fn keys(&self, path: &[&str]) -> Vec<Candidate> {
        let Some(kind) = kind_of(self.document) else { return Vec::new() };
        let known = keys::at(kind, path).iter();
        let mut keys: Vec<_> =
            known.map(|&(name, meaning)| Candidate::described(name, meaning)).collect();
        let stack =
            if matches!(kind, V6File::Override | V6File::Config) { self.stack() } else { None };
        let below = stack.as_ref().and_then(|it| Some(&it.layer(&self.document.path)?.below));
        if let Some(table) = below.and_then(|it| it.at(path.iter().copied())) {
            keys.extend(std::iter::once(table).chain(table.items()).flat_map(entries));
        }
        Candidate::unique(keys)
    }

    pub fn config_candidates(&self) -> Vec<Candidate> {
        let config = self.config();
        let set = config
            .0
            .iter()
            .filter_map(|(key, all)| Some(Candidate::described(key, &all.first()?.value)));
        set.chain(CORE_KEYS.map(|key| Candidate::described(key, "Set by the installer"))).collect()
    }
}

pub fn key_names(path: &[Step]) -> Vec<&str> {
    path.iter().filter_map(Step::key).collect()
}

pub fn entries(table: &Merged) -> impl Iterator<Item = Candidate> {
    table.entries().iter().map(|(key, value)| Candidate::described(key, preview(value)))
}
