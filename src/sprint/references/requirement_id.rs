use rustc_hash::FxHashSet;

use crate::language::requirement_ids;
use crate::project::{Candidate, Lookup, Reference, ReferenceKind, Resolution, paths};
use crate::sprint::facts::details;
use crate::sprint::facts::kinds::RequirementId;
use crate::sprint::facts::requirements::has_checked_ids;
use crate::sprint::model::coverage::{Definition, State};
use crate::sprint::read::requirements::Requirements;
use crate::sprint::read::{Sources, coverage};
use crate::syntax::markdown::inert;

impl ReferenceKind for RequirementId {
    fn resolve(&self, at: &Lookup, reference: &Reference) -> Resolution {
        let written = at.written(reference);
        let requirements = Requirements::around(at.snapshot, at.document, written);
        match requirements.find(written) {
            Some(it) => Resolution::symbol(it.document.path.clone(), it.span),
            None if requirements.has_family_of(written) || is_of_own_family(at, written) => {
                Resolution::MISSING
            }
            None => Resolution::Unknown,
        }
    }

    fn candidates(&self, at: &Lookup, reference: &Reference) -> Vec<Candidate> {
        let requirements = Requirements::around(at.snapshot, at.document, at.written(reference));
        let mut all: Vec<_> = requirements.0.values().collect();
        all.sort_by_key(|it| (&it.document.path, it.span));
        let candidate = |it: &Definition| {
            Candidate::described(&it.document.text()[it.span], &it.document.text()[it.statement])
        };
        all.into_iter().map(candidate).collect()
    }

    fn explain(&self, at: &Lookup, reference: &Reference) -> Option<String> {
        let written = at.written(reference);
        let requirements = Requirements::around(at.snapshot, at.document, written);
        let Definition { document, span, statement, .. } = requirements.find(written)?;
        let (text, path) =
            (document.text(), paths::relative(&document.path, &document.place.project));
        let covers = covers(at, written).map(|it| format!("{it}.\n\n")).unwrap_or_default();
        Some(inert(&format!("**{}**: {}\n\n{covers}`{path}`", &text[*span], &text[*statement])))
    }
}

/// The prefixes that a document of v7 defines.
struct OwnFamilies(FxHashSet<String>);

fn is_of_own_family(at: &Lookup, written: &str) -> bool {
    let (document, text) = (at.document, at.document.text());
    let own = at.shared(|| {
        let checked = details(document).filter(|_| has_checked_ids(text, &document.facts));
        let defined = checked.iter().flat_map(|it| &it.requirements);
        OwnFamilies(defined.map(|it| requirement_ids::family(&text[it.span]).to_owned()).collect())
    });
    own.0.contains(requirement_ids::family(written))
}

fn covers(at: &Lookup, written: &str) -> Option<String> {
    let coverage = coverage::of_sources(at.snapshot, &Sources::of(at.snapshot, at.document));
    let key = requirement_ids::key(written);
    let requirement = coverage.requirements.iter().find(|it| it.key == key)?;
    match requirement.state {
        State::Untraced => None,
        State::Uncovered => Some("No epic or story covers it".to_owned()),
        State::Done | State::Open => Some(format!("Coverage: {}", requirement.covers())),
    }
}
