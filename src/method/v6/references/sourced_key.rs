use crate::method::v6::Context;
use crate::method::v6::config::CORE_KEYS;
use crate::method::v6::explain::Valued;
use crate::project::{Candidate, Lookup, Reference, ReferenceKind, Resolution};

/// A key after `{config_source}:`.
#[derive(Debug)]
pub struct SourcedKey;

impl ReferenceKind for SourcedKey {
    fn resolve(&self, at: &Lookup, reference: &Reference) -> Resolution {
        Context::of(at).sourced_key(at.written(reference)).unwrap_or(Resolution::Unknown)
    }

    fn candidates(&self, at: &Lookup, _: &Reference) -> Vec<Candidate> {
        let settings = Context::of(at).sourced_settings().into_iter().flatten();
        settings.map(|(key, it)| Candidate::described(key, it.value)).collect()
    }

    fn explain(&self, at: &Lookup, reference: &Reference) -> Option<String> {
        Some(Context::of(at).sourced_value(at.written(reference))?.hover(at.written(reference)))
    }

    fn hint(&self, at: &Lookup, reference: &Reference) -> Option<String> {
        Some(Context::of(at).sourced_value(at.written(reference))?.hint())
    }
}

impl Context<'_> {
    pub(super) fn sourced_value(&self, key: &str) -> Option<Valued> {
        Some(self.configured(&self.sourced_settings()?.iter().find(|it| it.0 == key)?.1))
    }

    fn sourced_key(&self, key: &str) -> Option<Resolution> {
        let settings = self.sourced_settings()?;
        let found = settings.iter().find(|(name, _)| name == key).map(|(_, it)| it.resolution());
        let is_inherited = self.scope.source.is_some() && CORE_KEYS.contains(&key);
        // Lists and tables are no settings, yet they are keys.
        let file = self.snapshot.document(&self.target_of_variable("config_source", 0)?)?;
        let is_unread = file.facts.parsed_root().is_none_or(|root| root.get(key).is_some());
        found.or((!is_inherited && !is_unread).then_some(Resolution::MISSING))
    }
}
