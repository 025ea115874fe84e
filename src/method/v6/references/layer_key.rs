use crate::method::v6::candidates::key_names;
use crate::method::v6::context::located;
use crate::method::v6::explain::explain_key;
use crate::method::v6::merge::Step;
use crate::method::v6::{Context, V6File, keys, kind_of};
use crate::project::{Candidate, Lookup, Reference, ReferenceKind, Resolution};

/// A key of a TOML layer, with the way to it. It leads to the weakest layer that has it.
#[derive(Debug)]
pub struct LayerKey(pub Vec<Step>);

impl ReferenceKind for LayerKey {
    fn resolve(&self, at: &Lookup, reference: &Reference) -> Resolution {
        if at.document.is(V6File::Defaults) {
            return Resolution::symbol(at.document.path.clone(), reference.span);
        }
        let stack = Context::of(at).stack().unwrap_or_default();
        let first = stack.layers.iter().find_map(|layer| layer.own.follow(&self.0));
        located(first.and_then(|it| stack.location(it))).unwrap_or(Resolution::Unknown)
    }

    fn candidates(&self, at: &Lookup, _: &Reference) -> Vec<Candidate> {
        self.0
            .split_last()
            .map_or_else(Vec::new, |(_, table)| Context::of(at).keys(&key_names(table)))
    }

    fn explain(&self, at: &Lookup, _: &Reference) -> Option<String> {
        let value = explain_key(&*Context::of(at).stack()?, &self.0)?;
        let names = key_names(&self.0);
        let (name, table) = names.split_last()?;
        let known = kind_of(at.document).map_or(&[][..], |kind| keys::at(kind, table));
        Some(match known.iter().find(|(key, _)| key == name) {
            Some((_, meaning)) => format!("{value}\n\n{meaning}."),
            None => value,
        })
    }
}
