use std::sync::Arc;

use super::parent::holder;
use crate::language::requirement_ids;
use crate::project::{Candidate, Document, Lookup, Reference, ReferenceKind, Resolution, Symbol};
use crate::sprint::facts::kinds::{Covers, SourcePath};
use crate::sprint::facts::tickets::TicketFile;
use crate::syntax::lines;

/// The parent's envelope, then the documents that it cites.
struct Definers(Vec<Arc<Document>>);

impl Definers {
    fn find(at: &Lookup) -> Self {
        let Some(envelope) = holder(at).and_then(|it| at.snapshot.document(&it.envelope())) else {
            return Self(Vec::new());
        };
        let from_envelope = Lookup::new(at.snapshot, &envelope);
        let cited = envelope.facts.references.iter().filter(|it| it.is::<SourcePath>());
        let cited = cited.filter_map(|it| {
            at.snapshot.document(&from_envelope.resolve(it).found()?.location.path)
        });
        // Another envelope's `R1` is another requirement.
        let sources = cited.filter(|it| !it.is(TicketFile::Envelope));
        Self(std::iter::once(Arc::clone(&envelope)).chain(sources).collect())
    }

    fn requirements(&self) -> impl Iterator<Item = (&Document, &Symbol)> {
        let symbols =
            self.0.iter().flat_map(|it| it.facts.symbols.iter().map(move |symbol| (&**it, symbol)));
        symbols.filter(|(_, symbol)| symbol.kind == "requirement")
    }
}

impl ReferenceKind for Covers {
    fn resolve(&self, at: &Lookup, reference: &Reference) -> Resolution {
        let (definers, id) = (at.shared(|| Definers::find(at)), at.written(reference));
        if let Some((document, symbol)) = definers.requirements().find(|(_, it)| it.name == id) {
            return Resolution::symbol(document.path.clone(), symbol.span);
        }
        let Some(envelope) = definers.0.first() else { return Resolution::Unknown };
        let numbers_its_own = envelope
            .facts
            .symbols
            .iter()
            .any(|it| requirement_ids::family(&it.name) == requirement_ids::family(id));
        let is_word = |word: &str| word == id;
        let is_mentioned =
            || envelope.text().split(|c: char| !c.is_alphanumeric() && c != '-').any(is_word);
        if numbers_its_own && !is_mentioned() { Resolution::MISSING } else { Resolution::Unknown }
    }

    fn candidates(&self, at: &Lookup, _: &Reference) -> Vec<Candidate> {
        let definers = at.shared(|| Definers::find(at));
        let all = definers.requirements().map(|(document, symbol)| {
            let wording = lines::after(document.text(), symbol.span.end);
            Candidate::described(&symbol.name, wording.trim_start_matches([':', '*', ' ']))
        });
        all.collect()
    }
}
