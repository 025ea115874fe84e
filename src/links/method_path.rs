//! A path to one of BMad's files, written in a file that is not BMad's.

use crate::project::spelling::Style;
use crate::project::{Candidate, Lookup, Reference, ReferenceKind, Resolution};
use crate::syntax::{Span, inline_code, paths as written};

/// It starts at the project.
#[derive(Debug)]
pub struct MethodPath;

impl MethodPath {
    /// Whether `path` leads into an install, or into a tool's copy of a skill.
    pub fn fits(path: &str) -> bool {
        let mut steps = path.split('/');
        let (first, second) = (steps.next().unwrap_or_default(), steps.next());
        second.is_some()
            && (first == "_bmad"
                || first.starts_with(".bmad")
                || first.starts_with('.')
                    && first != "."
                    && first != ".."
                    && second == Some("skills"))
    }

    /// Each path that stands alone in backticks, less a leading `{project-root}/` or `./`.
    pub fn in_code(text: &str) -> impl Iterator<Item = Span> {
        inline_code::find(text).into_iter().filter_map(|code| {
            let path = text[code].trim_matches('`').trim_start_matches('@');
            let path = path.strip_prefix("{project-root}/").unwrap_or(path);
            let path = path.strip_prefix("./").unwrap_or(path);
            let path = path.split(['#', ':']).next()?;
            let is_path = path.contains('/')
                && !path.contains(char::is_whitespace)
                && !written::is_pattern(path);
            is_path.then(|| Span::of(text, path))
        })
    }

    /// Those of `in_code` that lead to BMad's files.
    pub fn find(text: &str) -> Vec<Span> {
        if !text.contains("bmad") && !text.contains("/skills/") {
            return Vec::new();
        }
        Self::in_code(text).filter(|it| Self::fits(&text[*it])).collect()
    }

    fn as_own(at: &Lookup, reference: &Reference) -> Option<Reference> {
        let mut generations = at.snapshot.dialects().iter();
        generations.find_map(|own| own.own_path(at.document.text(), reference.span, reference.need))
    }
}

impl ReferenceKind for MethodPath {
    fn resolve(&self, at: &Lookup, reference: &Reference) -> Resolution {
        let project = &at.document.place.project;
        let plainly = || at.resolve_path(reference.span, &[Style::From(project.clone())]);
        let has = |name: &str| at.snapshot.is_folder(&project.join(name));
        let first = at.written(reference).split('/').next().unwrap_or_default();
        match Self::as_own(at, reference) {
            Some(own) if has(first) => at.resolve(&own),
            // With another install here, this one is gone. With none, it was not committed.
            Some(_) if has("_bmad/_config") || has(".bmad-core") => plainly(),
            _ if has(first) => plainly(),
            _ => Resolution::Unknown,
        }
    }

    fn candidates(&self, at: &Lookup, reference: &Reference) -> Vec<Candidate> {
        let project = Style::From(at.document.place.project.clone());
        at.path_candidates(at.written(reference), &[project])
    }
}
