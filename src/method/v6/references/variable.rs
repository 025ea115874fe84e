use crate::method::v6::candidates::entries;
use crate::method::v6::config::Setting;
use crate::method::v6::explain::{Valued, code};
use crate::method::v6::{Context, details};
use crate::project::{Candidate, Lookup, Reference, ReferenceKind, Resolution};

/// Any other `{name}`.
#[derive(Debug)]
pub struct PlainVariable;

impl ReferenceKind for PlainVariable {
    fn resolve(&self, at: &Lookup, reference: &Reference) -> Resolution {
        let (context, name) = (Context::of(at), at.written(reference));
        if matches!(name, "project-root" | "skill-root" | "skill-name") {
            return Resolution::Unknown;
        }
        if let Some((definer, variable)) = context.definition(name) {
            let document = definer.as_deref().unwrap_or(at.document);
            return Resolution::symbol(document.path.clone(), variable.name);
        }
        context.config().get(name).map_or(Resolution::Unknown, Setting::resolution)
    }

    fn candidates(&self, at: &Lookup, _: &Reference) -> Vec<Candidate> {
        Context::of(at).variable_candidates()
    }

    fn explain(&self, at: &Lookup, reference: &Reference) -> Option<String> {
        let name = at.written(reference);
        Some(Context::of(at).variable_value(name)?.hover(name))
    }

    fn hint(&self, at: &Lookup, reference: &Reference) -> Option<String> {
        let name = at.written(reference);
        if name.ends_with("-root") || name == "config_source" {
            return None;
        }
        Some(Context::of(at).variable_value(name)?.hint())
    }
}

impl Context<'_> {
    fn variable_candidates(&self) -> Vec<Candidate> {
        let mut all = vec![Candidate::described("project-root", "The project's folder")];
        if let Some(stack) = self.stack() {
            all.push(Candidate::described("skill-root", "The skill's folder"));
            all.push(Candidate::described("skill-name", "The skill's id"));
            for (name, table) in stack.merged.entries() {
                all.extend(
                    entries(table)
                        .map(|it| Candidate { text: format!("{name}.{}", it.text), ..it }),
                );
            }
        }
        let definers = self.definers();
        for document in std::iter::once(self.document).chain(definers.iter().map(|it| &**it)) {
            let variables =
                details::details(&document.facts).into_iter().flat_map(|it| &it.variables);
            all.extend(
                variables.map(|(name, it)| Candidate::described(name, &document.text()[it.value])),
            );
        }
        all.extend(self.config_candidates());
        all
    }

    fn variable_value(&self, name: &str) -> Option<Valued> {
        let value = match name {
            "project-root" => self.scope.install.as_ref()?.parent()?.to_string(),
            "skill-root" => self.scope.skill.as_ref()?.to_string(),
            "skill-name" => self.scope.skill.as_ref()?.file_name()?.to_owned(),
            _ => return self.defined_value(name).or_else(|| self.central_value(name)),
        };
        Some(Valued { value, origin: "Built in".to_owned() })
    }

    fn defined_value(&self, name: &str) -> Option<Valued> {
        let (definer, variable) = self.definition(name)?;
        let document = definer.as_deref().unwrap_or(self.document);
        let value = &document.text()[variable.value];
        let sourced =
            value.strip_prefix("{config_source}:").and_then(|key| self.sourced_value(key));
        Some(sourced.unwrap_or_else(|| Valued {
            value: self.config().expand(value),
            origin: format!("Set in {}", self.shown(&document.path)),
        }))
    }

    fn central_value(&self, name: &str) -> Option<Valued> {
        let config = self.config();
        let mut valued = self.configured(config.get(name)?);
        let is_stale = |it: &&Setting| {
            it.path.ends_with("config.yaml") && config.expand(&it.value) != valued.value
        };
        if let Some(copy) = config.0[name].iter().find(is_stale) {
            let (path, value) = (self.shown(&copy.path), code(&copy.value));
            valued.origin += &format!(". A skill that reads {path} still gets {value}");
        }
        Some(valued)
    }
}
