//! What a document is called and what it defines, kept when its text is not.

use std::sync::Arc;

use camino::{Utf8Path, Utf8PathBuf};

use super::resources;
use crate::project::{Query, Snapshot, Upkeep};
use crate::syntax::Span;

#[derive(Default)]
pub struct Names {
    /// The resource that it is or is part of, else its file name.
    pub label: Box<str>,
    /// The resource that it is, and its symbols. A copy defines nothing.
    pub defined: Box<[Name]>,
    /// The file of which it is an identical copy.
    pub original: Option<Utf8PathBuf>,
}

pub struct Name {
    pub text: Box<str>,
    pub kind: &'static str,
    /// `None` for the whole file.
    pub span: Option<Span>,
}

impl Query for Names {
    type Value = Arc<Self>;
    const UPKEEP: Upkeep = Upkeep::Renewed;

    fn compute(snapshot: &Snapshot, path: &Utf8Path) -> Arc<Self> {
        let Some(document) = snapshot.document(path) else { return Arc::default() };
        let leading = resources::leading(snapshot, &document).map(|(resource, _)| resource.name);
        let label = leading.as_deref().unwrap_or(document.file_name()).into();
        let original = snapshot.original_of(path);
        let mut defined = Vec::new();
        if original.is_none() {
            let resource = document.kind().resource(snapshot, &document);
            defined.extend(resource.map(|it| Name {
                text: it.name.into(),
                kind: it.kind,
                span: None,
            }));
            defined.extend(document.facts.symbols.iter().map(|it| Name {
                text: it.name.as_str().into(),
                kind: it.kind,
                span: Some(it.span),
            }));
        }
        Arc::new(Self { label, defined: defined.into(), original })
    }
}
