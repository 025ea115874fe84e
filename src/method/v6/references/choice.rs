use crate::method::v6::candidates::key_names;
use crate::method::v6::explain::explain_key;
use crate::method::v6::merge::IDENTIFIERS;
use crate::method::v6::merge::Step;
use crate::method::v6::{Context, keys};
use crate::project::{Candidate, Lookup, Reference, ReferenceKind, Resolution};

/// A one-word value in an override, with the way to its key.
#[derive(Debug)]
pub struct Choice(pub Vec<Step>);

impl ReferenceKind for Choice {
    fn resolve(&self, _: &Lookup, _: &Reference) -> Resolution {
        Resolution::Unknown
    }

    fn candidates(&self, at: &Lookup, _: &Reference) -> Vec<Candidate> {
        Context::of(at).choices(&self.0).unwrap_or_default()
    }

    fn explain(&self, at: &Lookup, _: &Reference) -> Option<String> {
        explain_key(&*Context::of(at).stack()?, &self.0)
    }
}

impl Context<'_> {
    /// The values that the skill ships for a key, and those that its comment quotes.
    fn choices(&self, path: &[Step]) -> Option<Vec<Candidate>> {
        let stack = self.stack()?;
        let keys = key_names(path);
        let (key, above) = keys.split_last()?;
        let table = stack.layer(&self.document.path)?.below.at(above.iter().copied())?;
        let mut choices = Vec::new();
        if *key == "party_mode" {
            choices.extend(
                keys::PARTY_MODES.map(|mode| Candidate::described(mode, "How members speak")),
            );
        }
        for owner in std::iter::once(table).chain(table.items()) {
            let Some(value) = owner.get(key) else { continue };
            let label = ["description", "name"].iter().find_map(|it| owner.get(it)?.text());
            let about = match label {
                Some(label) if IDENTIFIERS.contains(key) => label,
                _ => "The shipped value",
            };
            choices.extend(
                value
                    .string()
                    .filter(|it| !it.is_empty())
                    .map(|it| Candidate::described(it, about)),
            );
            let comment = stack.layers[value.layer].comment_above(value.span.start);
            let comment = if table.is_table() { &*comment } else { "" };
            let quoted = comment.split('"').skip(1).step_by(2);
            let words = quoted.filter(|it| !it.is_empty() && !it.contains(char::is_whitespace));
            choices
                .extend(words.map(|it| Candidate::described(it, "Named in the skill's comment")));
        }
        Some(choices)
    }
}
