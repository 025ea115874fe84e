//! Each requirement with the epics and tickets whose `covers` name it.

use std::collections::BTreeMap;
use std::sync::Arc;

use camino::Utf8PathBuf;

use super::Tree;
use crate::language::requirement_ids;
use crate::project::{Document, Lookup, Snapshot};
use crate::sprint::facts::kinds::Covers;
use crate::sprint::model::coverage::{Coverage, Definition, Requirement, State};
use crate::sprint::model::{Sprint, Target};
use crate::syntax::{Span, lines};

/// By the place of the requirement's id.
type Coverers = BTreeMap<(Utf8PathBuf, Span), Vec<Target>>;

pub fn of(snapshot: &Snapshot, tree: &Tree, sprint: &Sprint) -> Coverage {
    let coverers = coverers(snapshot, tree);
    let (mut all, mut untraced) = (Vec::new(), Vec::new());
    for (document, epic) in definers(snapshot, tree, &coverers) {
        let symbols = document.facts.symbols.iter().filter(|it| it.kind == "requirement");
        let symbols: Vec<_> = symbols.collect();
        for symbol in &symbols {
            let targets = |span| coverers.get(&(document.path.clone(), span));
            let named_by = targets(symbol.span).into_iter().flatten().copied().collect();
            // Each envelope numbers its own.
            let id = epic.map_or(symbol.name.clone(), |epic| format!("{epic}/{}", symbol.name));
            let statement = wording(document.text(), symbol.span);
            let definition = Definition {
                document: Arc::clone(&document),
                span: symbol.span,
                statement,
                is_requirement: true,
            };
            let mut requirement = Requirement::new(&id, &definition, sprint, &named_by);
            let mut kin = symbols.iter().filter(|it| {
                requirement_ids::family(&it.name) == requirement_ids::family(&symbol.name)
            });
            if kin.all(|it| targets(it.span).is_none()) {
                requirement.state = State::Untraced;
                let kind = format!(
                    "{} requirement",
                    epic.unwrap_or(requirement_ids::family(&symbol.name).trim_end_matches('-'))
                );
                untraced.extend((!untraced.contains(&kind)).then_some(kind));
            }
            all.push(requirement);
        }
    }
    Coverage::new(all, untraced)
}

fn coverers(snapshot: &Snapshot, tree: &Tree) -> Coverers {
    let epics = tree.groups[..tree.top()]
        .iter()
        .enumerate()
        .map(|(at, it)| (Target::Epic(at), [&it.listing, &it.envelope]));
    let tickets =
        tree.tickets.iter().enumerate().map(|(at, it)| (Target::Story(at), [&it.entry, &it.leaf]));
    let mut coverers = Coverers::new();
    for (target, records) in epics.chain(tickets) {
        for record in records.into_iter().flatten() {
            let (lookup, extent) = (Lookup::new(snapshot, &record.document), record.extent());
            let references = record.document.facts.references.iter();
            for reference in references.filter(|it| it.is::<Covers>() && extent.covers(it.span)) {
                if let Some(found) = lookup.resolve(reference).found()
                    && let Some(span) = found.location.span
                {
                    coverers.entry((found.location.path.clone(), span)).or_default().push(target);
                }
            }
        }
    }
    coverers
}

/// The documents that tickets cite for requirements, the initiative's envelope, then each epic's with its slug.
fn definers<'a>(
    snapshot: &Snapshot,
    tree: &'a Tree,
    coverers: &Coverers,
) -> Vec<(Arc<Document>, Option<&'a str>)> {
    let envelopes = [tree.top()].into_iter().chain(0..tree.top()).filter_map(|at| {
        let group = &tree.groups[at];
        Some((
            Arc::clone(&group.envelope.as_ref()?.document),
            (at != tree.top()).then_some(&*group.slug),
        ))
    });
    let envelopes: Vec<_> = envelopes.collect();
    let mut cited: Vec<_> = coverers.keys().map(|(path, _)| path).collect();
    cited.dedup();
    cited.retain(|path| envelopes.iter().all(|(it, _)| it.path != **path));
    let cited: Vec<_> =
        cited.into_iter().filter_map(|path| Some((snapshot.document(path)?, None))).collect();
    [cited, envelopes].concat()
}

/// What follows `R2 (parent R12):`.
fn wording(text: &str, id: Span) -> Span {
    let rest = lines::after(text, id.end).trim_start_matches(['*', ' ']);
    let rest = rest.strip_prefix('(').and_then(|it| it.split_once(')')).map_or(rest, |it| it.1);
    Span::of(text, rest.trim_start_matches([':', '：', '*', ' ', '—', '–', '-']))
}
