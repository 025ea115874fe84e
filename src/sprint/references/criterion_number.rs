use crate::project::{Candidate, Lookup, Reference, ReferenceKind, Resolution};
use crate::sprint::facts::criteria::{self, Criterion};
use crate::sprint::facts::details;
use crate::sprint::facts::kinds::CriterionNumber;
use crate::syntax::markdown::inert;

fn all<'a>(at: &Lookup<'a>) -> &'a [Criterion] {
    details(at.document).map_or(&[], |it| &it.story.criteria)
}

fn meant<'a>(at: &Lookup<'a>, reference: &Reference) -> Option<&'a Criterion> {
    let story = &details(at.document)?.story;
    if let Ok(index) = story.criteria.binary_search_by_key(&reference.span, |it| it.span) {
        return story.criteria.get(index);
    }
    let number = criteria::number(at.written(reference), story.title.map(|it| it.id))?;
    story.criteria.get(*story.numbered.get(&number)?)
}

impl ReferenceKind for CriterionNumber {
    fn resolve(&self, at: &Lookup, reference: &Reference) -> Resolution {
        match meant(at, reference) {
            Some(it) => Resolution::symbol(at.document.path.clone(), it.span),
            None if all(at).is_empty() => Resolution::Unknown,
            None => Resolution::MISSING,
        }
    }

    fn candidates(&self, at: &Lookup, _: &Reference) -> Vec<Candidate> {
        let text = at.document.text();
        all(at)
            .iter()
            .map(|it| Candidate::described(it.number.to_string(), text[it.line].trim()))
            .collect()
    }

    fn explain(&self, at: &Lookup, reference: &Reference) -> Option<String> {
        Some(inert(at.document.text()[meant(at, reference)?.line].trim()))
    }
}
