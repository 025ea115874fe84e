use crate::method::v6::config::CORE_KEYS;
use crate::method::v6::context::located;
use crate::method::v6::explain::Valued;
use crate::method::v6::{Context, Stack};
use crate::project::{Candidate, Lookup, Reference, ReferenceKind, Resolution};

/// A central setting that the renderer fills in.
#[derive(Debug, PartialEq)]
pub enum Rendered {
    /// `{{.key}}`.
    Key,
    /// `{{config.a.b}}`.
    Path,
}

impl ReferenceKind for Rendered {
    fn resolve(&self, at: &Lookup, reference: &Reference) -> Resolution {
        Context::of(at).rendered(at.written(reference)).unwrap_or(Resolution::Unknown)
    }

    fn candidates(&self, at: &Lookup, _: &Reference) -> Vec<Candidate> {
        let context = Context::of(at);
        if *self == Self::Key {
            return context.config_candidates();
        }
        let config = context.config();
        let first = config.0.iter().filter_map(|(key, all)| Some((key, all.first()?)));
        first
            .map(|(key, it)| Candidate::described(format!("{}.{key}", it.table), &it.value))
            .collect()
    }

    fn explain(&self, at: &Lookup, reference: &Reference) -> Option<String> {
        Some(value(at, reference)?.hover(at.written(reference)))
    }

    fn hint(&self, at: &Lookup, reference: &Reference) -> Option<String> {
        Some(value(at, reference)?.hint())
    }
}

fn value(at: &Lookup, reference: &Reference) -> Option<Valued> {
    let context = Context::of(at);
    if !context.is_rendered() {
        return None;
    }
    Some(context.configured(context.rendered_settings(at.written(reference)).first()?))
}

impl Context<'_> {
    fn rendered(&self, written: &str) -> Option<Resolution> {
        if !self.is_rendered() {
            return None;
        }
        if let Some(setting) = self.rendered_settings(written).first() {
            return Some(setting.resolution());
        }
        let central = self.scope.install.as_ref().map(|it| Stack::central(self.snapshot, it));
        let elsewhere =
            central.as_ref().and_then(|it| located(it.location(it.merged.at(written.split('.'))?)));
        // Personal answers are often left out of a checkout.
        let is_core = CORE_KEYS.contains(&written.trim_start_matches("core."))
            || written.ends_with("user_skill_level");
        let is_known = match self.scope.source {
            Some(_) => self.sees_core(),
            None => central.is_some_and(|it| it.has_base),
        };
        elsewhere.or((is_known && !is_core && !written.starts_with("agents."))
            .then_some(Resolution::MISSING))
    }
}
