use camino::Utf8PathBuf;

use crate::method::bmod::{self, RECORD_FILE};
use crate::method::v6::central_layers;
use crate::project::{Candidate, Lookup, Reference, ReferenceKind, Resolution};
use crate::syntax::{Span, markdown};

/// The keys after `workflow.`, `agent.` or `config.` in a template.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Setting {
    /// A table of the skill's `customize.toml`.
    Own(&'static str),
    Central,
}

struct Definition {
    /// Its keys with dots between them.
    name: String,
    path: Utf8PathBuf,
    span: Span,
    /// `None` for a table or a list.
    value: Option<String>,
    is_table: bool,
}

struct Own(Vec<Definition>);
struct Central(Vec<Definition>);

fn definitions_in(at: &Lookup, path: Utf8PathBuf) -> Vec<Definition> {
    let mut found = Vec::new();
    let Some(document) = at.snapshot.document(&path) else { return found };
    document.facts.root().walk(&mut |keys, table| {
        found.extend(table.entries().iter().map(|entry| Definition {
            name: [keys, &[entry.name()]].concat().join("."),
            path: path.clone(),
            span: entry.key.content(document.text()),
            value: entry.value.text().map(str::to_owned),
            is_table: entry.value.is_map(),
        }));
    });
    found
}

/// The settings that setup will ask for on behalf of this skill's module.
fn questions(at: &Lookup) -> Vec<Definition> {
    let own = at.document.place.root.join(RECORD_FILE);
    let membership = bmod::read(at.snapshot, &own);
    let record =
        membership.text_at(&["skill", "bmod"]).map(|it| at.document.place.root.with_file_name(it));
    let Some(record) = at.snapshot.document(&record.map_or(own, |it| it.join(RECORD_FILE))) else {
        return Vec::new();
    };
    let code = record.facts.root().text_at(&["bmod", "code"]).unwrap_or_default();
    let asked =
        record.facts.root().items_at(&["bmod", "config_questions"]).iter().filter_map(|question| {
            let key = question.get("key")?;
            Some(Definition {
                name: format!("modules.{code}.{}", key.text()?),
                path: record.path.clone(),
                span: key.content(record.text()),
                value: Some(question.text_at(&["default"]).unwrap_or_default().to_owned()),
                is_table: false,
            })
        });
    asked.collect()
}

impl Setting {
    fn with_definitions<T>(self, at: &Lookup, read: impl FnOnce(&[Definition]) -> T) -> T {
        let place = &at.document.place;
        match self {
            Self::Own(_) => {
                read(&at.shared(|| Own(definitions_in(at, place.root.join("customize.toml")))).0)
            }
            Self::Central => {
                let layers = || {
                    let layers = central_layers(at.snapshot, &place.project.join("_bmad"));
                    layers.into_iter().rev().flat_map(|(path, _)| definitions_in(at, path))
                };
                read(&at.shared(|| Central(layers().chain(questions(at)).collect())).0)
            }
        }
    }

    fn find<'a>(self, all: &'a [Definition], written: &str) -> Option<&'a Definition> {
        let name = match self {
            Self::Own(table) => format!("{table}.{written}"),
            Self::Central => written.to_owned(),
        };
        let is_short_for = |it: &&Definition| {
            self == Self::Central
                && it.value.is_some()
                && it.name.rsplit('.').next() == Some(written)
        };
        // What follows a value is Jinja's business.
        let leads_to = |it: &&Definition| {
            !it.is_table && name.strip_prefix(&it.name).is_some_and(|rest| rest.starts_with('.'))
        };
        all.iter()
            .find(|it| it.name == name)
            .or_else(|| all.iter().find(is_short_for))
            .or_else(|| all.iter().find(leads_to))
    }

    /// Whether all that could define it was read.
    fn is_decidable(self, at: &Lookup) -> bool {
        let place = &at.document.place;
        let parses = |path: &Utf8PathBuf| {
            at.snapshot.document(path).is_some_and(|it| it.facts.parsed_root().is_some())
        };
        let is_absent_or_parses = |path: Utf8PathBuf| !at.snapshot.is_file(&path) || parses(&path);
        match self {
            Self::Own(_) => is_absent_or_parses(place.root.join("customize.toml")),
            Self::Central => {
                let layers = central_layers(at.snapshot, &place.project.join("_bmad"));
                parses(&layers[0].0)
                    && layers.into_iter().all(|(path, _)| is_absent_or_parses(path))
            }
        }
    }
}

impl ReferenceKind for Setting {
    fn resolve(&self, at: &Lookup, reference: &Reference) -> Resolution {
        let written = at.written(reference);
        self.with_definitions(at, |all| match self.find(all, written) {
            Some(found) => Resolution::symbol(found.path.clone(), found.span),
            // It is personal, and so in no clone.
            None if written.ends_with("active_initiative") => Resolution::Unknown,
            None if self.is_decidable(at) => Resolution::MISSING,
            None => Resolution::Unknown,
        })
    }

    fn candidates(&self, at: &Lookup, _: &Reference) -> Vec<Candidate> {
        let candidate = |it: &Definition| {
            let name = match self {
                Self::Own(table) => it.name.strip_prefix(table)?.strip_prefix('.')?,
                Self::Central => &it.name,
            };
            Some(Candidate::described(
                name,
                it.value.iter().flat_map(|it| it.lines()).next().unwrap_or_default(),
            ))
        };
        self.with_definitions(at, |all| {
            all.iter().filter(|it| !it.is_table).filter_map(candidate).collect()
        })
    }

    fn explain(&self, at: &Lookup, reference: &Reference) -> Option<String> {
        self.with_definitions(at, |all| {
            let found = self.find(all, at.written(reference))?;
            let lead = if *self == Self::Central { "" } else { "By default: " };
            Some(format!(
                "**{}**\n\n{lead}{}",
                markdown::inert(&found.name),
                markdown::inert(found.value.as_deref()?)
            ))
        })
    }
}
