//! Finds templates: each generation's, and those in the embedded starter.

use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use camino::{Utf8Path, Utf8PathBuf};
use rustc_hash::FxHashSet;

use crate::check::did_you_mean;
use crate::documents::{starter, template};
use crate::method::{v4, v6};
use crate::project::{Facts, MarkupUse, Snapshot, Source, paths};
use crate::syntax::Format;
use crate::syntax::encoding::{self, Encoding};
use crate::syntax::paths::stem;

#[derive(Clone, Debug)]
pub struct Template {
    pub name: String,
    /// `None` for a template of the embedded starter.
    pub path: Option<Utf8PathBuf>,
    pub summary: String,
}

pub struct Loaded {
    pub path: Option<Utf8PathBuf>,
    /// What a document from it is called: `prd`.
    pub short_name: String,
    pub source: Arc<Source>,
    pub format: Format,
    pub facts: Arc<Facts>,
    pub has_markup: bool,
}

struct Entry {
    /// The root or skill that it belongs to, which tells two of one name apart: `bmad-prd/prd-template`.
    owner: String,
    file_name: String,
    origin: Origin,
    is_plain: bool,
}

enum Origin {
    File(Utf8PathBuf),
    Starter(&'static str),
}

pub fn project_of(snapshot: &Snapshot, folder: &Utf8Path) -> Utf8PathBuf {
    snapshot.project_of(folder).unwrap_or_else(|| folder.to_owned())
}

/// Each template in reach of `folder`, under a name that finds it.
pub fn templates(snapshot: &Snapshot, folder: &Utf8Path) -> Vec<Template> {
    let (mut names, mut short_names) = (FxHashSet::default(), FxHashSet::default());
    let mut templates = Vec::new();
    for entry in entries(snapshot, folder) {
        let is_new = short_names.insert(entry.short_name().to_owned());
        if !is_new && matches!(entry.origin, Origin::Starter(_)) {
            continue;
        }
        let own = stem(&entry.file_name);
        let qualified = format!("{}/{own}", entry.owner);
        let name =
            if own != "template" && !names.contains(own) { own.to_owned() } else { qualified };
        if names.insert(name.clone())
            && let Ok(loaded) = entry.load(snapshot)
        {
            templates.push(Template { name, summary: loaded.summary(), path: loaded.path });
        }
    }
    templates
}

pub fn is_template(snapshot: &Snapshot, path: &Utf8Path) -> bool {
    let place = snapshot.place(path);
    place.is_some_and(|place| v4::templates::holds(&place) || v6::templates::holds(&place, path))
}

/// The template that `name` is the path or the name of.
pub fn load(snapshot: &Snapshot, folder: &Utf8Path, name: &str) -> Result<Loaded> {
    let path = paths::join(folder, name);
    if Format::of(name).is_some() && snapshot.is_file(&path) {
        return Entry::file(path.parent().unwrap_or(folder), &path).load(snapshot);
    }
    let entries = entries(snapshot, folder);
    let (owner, own) = name.rsplit_once('/').map_or((None, name), |it| (Some(it.0), it.1));
    let in_reach = || entries.iter().filter(|it| owner.is_none_or(|owner| owner == it.owner));
    let is_exact = |entry: &&Entry| entry.file_name == own || stem(&entry.file_name) == own;
    let is_short = |entry: &&Entry| entry.short_name() == own;
    let is_owners =
        |entry: &&Entry| entry.is_plain && (entry.owner == own || entry.short_owner() == own);
    // For `architecture`, the template of the skill `bmad-architecture` beats the starter's.
    let found = (in_reach().find(is_exact))
        .or_else(|| in_reach().filter(|it| matches!(it.origin, Origin::File(_))).find(is_short))
        .or_else(|| in_reach().find(is_owners))
        .or_else(|| in_reach().find(is_short));

    match found {
        Some(entry) => entry.load(snapshot),
        None => {
            let names = entries.iter().flat_map(|it| [stem(&it.file_name), it.short_name()]);
            match did_you_mean(name, names) {
                advice if advice.is_empty() => {
                    bail!("there is no template `{name}`; `callsheet create-doc` lists them")
                }
                advice => bail!("there is no template `{name}`{advice}"),
            }
        }
    }
}

/// The nearest first.
fn entries(snapshot: &Snapshot, folder: &Utf8Path) -> Vec<Entry> {
    let (mut entries, mut seen) = (Vec::new(), FxHashSet::default());
    let found =
        [v4::templates::in_reach(snapshot, folder), v6::templates::in_reach(snapshot, folder)];
    for (templates, is_plain) in found.into_iter().zip([false, true]) {
        for (owner, path) in templates.into_iter().filter(|(_, path)| seen.insert(path.clone())) {
            entries.push(Entry { is_plain, ..Entry::file(&owner, &path) });
        }
    }
    let own: FxHashSet<_> = entries.iter().map(|entry| stem(&entry.file_name).to_owned()).collect();
    let missing = starter::files_in("templates").filter(|(name, _)| !own.contains(stem(name)));
    entries.extend(missing.map(|(name, text)| Entry {
        owner: "starter".to_owned(),
        file_name: name.to_owned(),
        origin: Origin::Starter(text),
        is_plain: false,
    }));
    entries
}

impl Entry {
    fn file(owner: &Utf8Path, path: &Utf8Path) -> Self {
        let name = |path: &Utf8Path| path.file_name().unwrap_or_default().to_owned();
        let owner = name(owner).trim_start_matches('.').to_owned();
        Self {
            owner,
            file_name: name(path),
            origin: Origin::File(path.to_owned()),
            is_plain: false,
        }
    }

    fn short_owner(&self) -> &str {
        self.owner.trim_start_matches("bmad-").trim_start_matches("create-")
    }

    fn short_name(&self) -> &str {
        let own = stem(&self.file_name);
        let bare = ["tmpl", "template"].iter().find_map(|suffix| own.strip_suffix(suffix));
        match bare.unwrap_or(own).trim_end_matches(['-', '.', '_']) {
            "" => self.short_owner(),
            short => short,
        }
    }

    fn load(&self, snapshot: &Snapshot) -> Result<Loaded> {
        let name = &self.file_name;
        let (path, mut source) = match &self.origin {
            Origin::Starter(text) => (None, Arc::new(Source::new((*text).into(), Encoding::Utf8))),
            Origin::File(path) => {
                let source =
                    snapshot.source(path).with_context(|| format!("cannot read {path}"))?;
                (Some(path.clone()), source)
            }
        };
        let is_readable = !matches!(source.encoding, Encoding::Invalid { .. });
        ensure!(is_readable, "{name} is not UTF-8, so text would be lost; save it as UTF-8");
        if let Some(text) = source.text.strip_prefix(encoding::BOM) {
            source = Arc::new(Source::new(text.to_owned(), Encoding::Utf8));
        }
        let format = Format::of(name).filter(|it| matches!(it, Format::Markdown | Format::Yaml));
        let format = format.with_context(|| format!("{name} is neither Markdown nor YAML"))?;
        let facts = Arc::new(template::facts(format, &source.text));
        let place = path.as_ref().and_then(|path| snapshot.place(path));
        let has_markup = path.is_none()
            || place.is_some_and(|place| place.kind.markup_use() >= MarkupUse::OutsideCode)
            || source.text.contains("[[LLM");
        Ok(Loaded {
            path,
            short_name: self.short_name().to_owned(),
            source,
            format,
            facts,
            has_markup,
        })
    }
}

impl Loaded {
    fn summary(&self) -> String {
        let heading = self
            .facts
            .markdown
            .headings(&self.source.text)
            .first()
            .map(|it| &self.source.text[it.content]);
        heading.map_or_else(|| self.facts.summary.clone(), str::to_owned)
    }
}
