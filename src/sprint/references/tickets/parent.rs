use std::sync::Arc;

use crate::project::{Candidate, Lookup, Reference, ReferenceKind, Resolution};
use crate::sprint::facts::kinds::Parent;
use crate::sprint::facts::tickets::TicketFile;
use crate::sprint::read::tickets::Container;

/// The container that a list or a leaf file lies in, or the one above an envelope's.
pub fn holder(at: &Lookup) -> Option<Arc<Container>> {
    let own = &at.document.place.root;
    let folder = if at.document.is(TicketFile::Envelope) { own.parent()? } else { own };
    Container::around(at.snapshot, folder).filter(|it| at.snapshot.is_file(&it.envelope()))
}

impl ReferenceKind for Parent {
    fn resolve(&self, at: &Lookup, reference: &Reference) -> Resolution {
        let written = at.written(reference);
        let holder = holder(at);
        let beside = || Container::at(at.snapshot, &at.document.place.root.with_file_name(written));
        match holder {
            Some(holder) if holder.name() == written => Resolution::file(holder.envelope(), None),
            Some(_) => Resolution::MISSING,
            None if written.contains(['/', '\\', '.']) => Resolution::Unknown,
            None => {
                beside().map_or(Resolution::Unknown, |it| Resolution::file(it.envelope(), None))
            }
        }
    }

    fn candidates(&self, at: &Lookup, _: &Reference) -> Vec<Candidate> {
        holder(at).iter().map(|it| Candidate::file(it.name(), it.envelope())).collect()
    }
}
