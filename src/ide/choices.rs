//! The fixes and offers at a place, as an editor's menu lists them.

use std::collections::BTreeMap;

use camino::Utf8Path;

use crate::check::{self, Diagnostic, suppression};
use crate::project::{Fix, Offer, Snapshot};
use crate::syntax::Span;

/// A selection may span hundreds of findings, and a menu cannot.
const MAX_FIXED_AT_ONCE: usize = 20;

pub struct Choice {
    pub offer: Offer,
    pub fixes: Option<Diagnostic>,
    pub is_preferred: bool,
}

/// The fixes for the lines of `span`, then the dialects' offers, then the suppressions.
pub fn at(snapshot: &Snapshot, path: &Utf8Path, span: Span) -> Vec<Choice> {
    let checked = check::check_file(snapshot, path);
    let Some(document) = &checked.document else { return Vec::new() };
    let (text, index) = (document.text(), document.source.lines());
    let lines = Span::new(
        index.line(text, index.line_of(span.start)).start,
        index.line(text, index.line_of(span.end)).end,
    );
    let mut near: Vec<_> = checked.diagnostics.iter().filter(|it| it.span.meets(lines)).collect();
    if near.iter().any(|it| it.span.meets(span)) {
        near.retain(|it| it.span.meets(span));
    }
    let (mut choices, mut suppressions) = (Vec::new(), BTreeMap::new());
    for diagnostic in near.into_iter().take(MAX_FIXED_AT_ONCE) {
        let choice = |Fix { title, plan, safe }| Choice {
            offer: Offer { title, plan: Ok(plan) },
            fixes: Some(diagnostic.clone()),
            is_preferred: safe,
        };
        choices.extend(diagnostic.fixes.iter().cloned().map(choice));
        choices.extend(check::fix::of_cause(snapshot, document, diagnostic).map(choice));
        for (scope, fix) in suppression::fixes(document, diagnostic).into_iter().enumerate() {
            suppressions.entry((diagnostic.rule.name, scope)).or_insert_with(|| choice(fix));
        }
    }
    let offers = document.kind().offers(snapshot, document, span);
    choices.extend(offers.into_iter().map(|offer| Choice {
        offer,
        fixes: None,
        is_preferred: false,
    }));
    choices.extend(suppressions.into_values());
    choices
}
