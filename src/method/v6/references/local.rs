use crate::method::v6::{Context, V6File, details, kind_of};
use crate::project::{Candidate, Lookup, Reference, ReferenceKind, Resolution};

/// A `step`, an `anchor` or a `prompt` of the same file.
#[derive(Debug)]
pub struct Local(pub &'static str);

impl ReferenceKind for Local {
    fn resolve(&self, at: &Lookup, reference: &Reference) -> Resolution {
        Context::of(at).local(self.0, at.written(reference)).unwrap_or(Resolution::Unknown)
    }

    fn candidates(&self, at: &Lookup, _: &Reference) -> Vec<Candidate> {
        let symbols = at.document.facts.symbols.iter().filter(|it| it.kind == self.0);
        symbols.map(|it| Candidate::described(&it.name, self.0)).collect()
    }
}

impl Context<'_> {
    fn local(&self, kind: &'static str, name: &str) -> Option<Resolution> {
        let details::Details { locals, has_steps, .. } = details::details(&self.document.facts)?;
        if let Some(&span) = locals.get(&(kind, name.to_owned())) {
            return Some(Resolution::symbol(self.document.path.clone(), span));
        }
        // Steps may be headings, `2a` may be a part of step 2, and an override may use its agent's prompts.
        let whole = name.trim_end_matches(char::is_alphabetic);
        let is_elsewhere = match kind {
            "step" => !has_steps || whole != name && locals.contains_key(&(kind, whole.to_owned())),
            _ => {
                kind_of(self.document) == Some(V6File::AgentOverride)
                    && self.compiled_agent_has(name)
            }
        };
        (!is_elsewhere).then_some(Resolution::MISSING)
    }

    fn compiled_agent_has(&self, prompt: &str) -> bool {
        let name = self.document.file_name().trim_end_matches(".customize.yaml");
        let agent =
            self.agents().into_iter().find(|(agent, _)| name.ends_with(&format!("-{agent}")));
        agent.and_then(|(_, path)| self.snapshot.document(&path)).is_none_or(|agent| {
            details::details(&agent.facts)
                .is_some_and(|it| it.locals.contains_key(&("prompt", prompt.to_owned())))
        })
    }
}
