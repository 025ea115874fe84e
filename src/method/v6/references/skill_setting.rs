use crate::method::v6::Context;
use crate::method::v6::candidates::entries;
use crate::method::v6::context::located;
use crate::method::v6::explain::{explain_key, preview};
use crate::method::v6::merge::Step;
use crate::project::{Candidate, Lookup, Reference, ReferenceKind, Resolution};

/// A key after `{workflow.` or `{agent.`, with that table's name.
#[derive(Debug, PartialEq)]
pub struct SkillSetting(pub &'static str);

impl SkillSetting {
    fn path(&self, key: &str) -> Vec<Step> {
        std::iter::once(self.0).chain(key.split('.')).map(|it| Step::Key(it.to_owned())).collect()
    }
}

impl ReferenceKind for SkillSetting {
    fn resolve(&self, at: &Lookup, reference: &Reference) -> Resolution {
        Context::of(at).setting(self.0, at.written(reference)).unwrap_or(Resolution::Unknown)
    }

    fn candidates(&self, at: &Lookup, _: &Reference) -> Vec<Candidate> {
        let stack = Context::of(at).stack().unwrap_or_default();
        stack.merged.get(self.0).into_iter().flat_map(entries).collect()
    }

    fn explain(&self, at: &Lookup, reference: &Reference) -> Option<String> {
        explain_key(&*Context::of(at).stack()?, &self.path(at.written(reference)))
    }

    fn hint(&self, at: &Lookup, reference: &Reference) -> Option<String> {
        Some(preview(Context::of(at).stack()?.merged.follow(&self.path(at.written(reference)))?))
    }
}

impl Context<'_> {
    fn setting(&self, table: &str, key: &str) -> Option<Resolution> {
        let stack = self.stack().filter(|stack| stack.has_base)?;
        let is_strict = self.is_rendered();
        let mut layers = stack.layers.iter().take(if is_strict { 1 } else { usize::MAX });
        let found = layers.find_map(|layer| {
            let mut value = layer.own.get(table)?;
            for part in key.split('.') {
                // What follows a list is a field of its items, which only a model reads.
                if value.is_table() || is_strict {
                    value = value.get(part)?;
                }
            }
            located(stack.location(value))
        });
        // A skill may speak of another kind of skill's table.
        found.or(stack.merged.get(table).map(|_| Resolution::MISSING))
    }
}
