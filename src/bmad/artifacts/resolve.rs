//! Where each kind of reference in an artifact leads.

use camino::{Utf8Path, Utf8PathBuf};

use super::anchors::Sections;
use super::facts::criteria::{self, Criterion};
use super::facts::tracker::Role;
use super::facts::{Id, Target, Written};
use super::planned::Requirements;
use super::{Catalog, Folders, Planned, Sprint, Tracked, details};
use crate::project::spelling::{Spelling, Style};
use crate::project::{Document, Resolution, Snapshot, paths};
use crate::syntax::Span;

pub fn resolve(snapshot: &Snapshot, document: &Document, span: Span, target: Target) -> Resolution {
    let written = &document.text()[span];
    match target {
        Target::Story | Target::Epic | Target::Key => {
            let sprint = Sprint::of(snapshot, document);
            match subject(snapshot, &sprint, document, span, target) {
                Some((id, role)) => work(snapshot, &sprint, id, role),
                None => Resolution::Unknown,
            }
        }
        Target::Requirement => {
            let requirements = requirements_for(snapshot, document, written);
            match requirements.find(written) {
                Some(it) => Resolution::symbol(it.document.path.clone(), it.span),
                None if requirements.has_family_of(written) => Resolution::MISSING,
                None => Resolution::Unknown,
            }
        }
        Target::Criterion => match criterion(document, span) {
            Some(it) => Resolution::symbol(document.path.clone(), it.span),
            None if details(document).is_some_and(|it| !it.story.criteria.is_empty()) => {
                Resolution::MISSING
            }
            None => Resolution::Unknown,
        },
        Target::Status => Resolution::Unknown,
        Target::Link | Target::Citation | Target::Gate => file(snapshot, document, span, target),
        Target::Anchor { file, cited } => {
            let files = anchored(snapshot, document, file, cited);
            let sections: Vec<_> =
                files.iter().filter_map(|it| Sections::of(snapshot, it)).collect();
            let named = sections
                .iter()
                .find_map(|it| Some((it.document.path.clone(), it.find(written, cited)?)));
            let quoted = || sections.iter().find(|it| cited && it.mentions(written));
            match named {
                Some((path, span)) => Resolution::symbol(path, span),
                None if sections.is_empty() => Resolution::Unknown,
                None => quoted().map_or(Resolution::MISSING, |it| {
                    Resolution::file(it.document.path.clone(), None)
                }),
            }
        }
    }
}

/// The epic or story that an id or a tracker key stands for.
pub fn subject(
    snapshot: &Snapshot,
    sprint: &Sprint,
    document: &Document,
    span: Span,
    target: Target,
) -> Option<(Id, Role)> {
    let written = &document.text()[span];
    match target {
        Target::Key => Tracked::of(snapshot, sprint).at(span).map(|(id, row)| (*id, row.role)),
        Target::Epic => Some((Id::parse(written)?, Role::Epic)),
        _ => Some((Written::at(written, 0, b".-_")?.id, Role::Story)),
    }
}

/// A story is at home in its file, and until it has one, in the epics.
fn work(snapshot: &Snapshot, sprint: &Sprint, id: Id, role: Role) -> Resolution {
    if role == Role::Story
        && let Some(path) = sprint.story_path(snapshot, id)
    {
        return Resolution::file(path, None);
    }
    let planned = Planned::of(snapshot, sprint);
    let entry = if role == Role::Story { &planned.stories } else { &planned.epics }.get(&id);
    entry.map_or(Resolution::Unknown, |it| {
        Resolution::symbol(it.document.path.clone(), it.item.span)
    })
}

pub fn requirements_for(
    snapshot: &Snapshot,
    document: &Document,
    written: &str,
) -> std::sync::Arc<Requirements> {
    match written.starts_with("AD") {
        true => Requirements::in_architecture(snapshot, &document.place.project),
        false => Requirements::of(snapshot, &Sprint::of(snapshot, document)),
    }
}

pub fn criterion(document: &Document, span: Span) -> Option<&Criterion> {
    let story = &details(document)?.story;
    if let Ok(index) = story.criteria.binary_search_by_key(&span, |it| it.span) {
        return story.criteria.get(index);
    }
    let number = criteria::number(&document.text()[span], story.title.map(|it| it.id))?;
    story.criteria.get(*story.numbered.get(&number)?)
}

/// Where a path may start. The first is where it should.
pub fn bases(snapshot: &Snapshot, document: &Document, target: Target) -> Vec<Style> {
    let project = &document.place.project;
    if target == Target::Link {
        return vec![Style::FromFile, Style::From(project.clone())];
    }
    let folders = Folders::of(snapshot, project);
    let bases = folders.bases.iter().filter(|it| snapshot.is_folder(it));
    bases.cloned().map(Style::From).chain([Style::FromFile]).collect()
}

fn file(snapshot: &Snapshot, document: &Document, mut span: Span, target: Target) -> Resolution {
    let project = &document.place.project;
    span.start = span.end - document.text()[span].trim_start_matches('/').len();
    let written = &document.text()[span];
    let bases = bases(snapshot, document, target);
    let expected = match paths::resolve(snapshot, document, span, &bases) {
        Resolution::Missing { expected } => expected,
        found => return found,
    };
    let stays_inside = |base: &Utf8Path| paths::join(base, written).starts_with(project);
    // What lies outside the project, or in an install that is not committed, may be there for others.
    let mut steps = Utf8Path::new(written).iter().skip_while(|it| *it == ".." || *it == ".");
    let is_uncommitted = steps.next().is_some_and(|it| {
        (it.contains("bmad") || it == ".claude" || it == "node_modules")
            && !snapshot.is_folder(&project.join(it))
    });
    if !stays_inside(document.folder()) || is_uncommitted {
        return Resolution::Unknown;
    }
    if target == Target::Link || !(written.ends_with(".md") || target == Target::Gate) {
        return Resolution::Missing { expected };
    }
    // Agents copy `qa.qaLocation/gates/...` from their instructions as it stands.
    let tail = written.strip_prefix("qa.qaLocation/").unwrap_or(written);
    let catalog = Catalog::of(snapshot, project);
    let mut files = catalog.files.iter().map(|(path, _)| path);
    if let Some(path) = files.find(|path| path.as_str().ends_with(tail) && path.ends_with(tail)) {
        let name = Span::new(span.end - path.file_name().map_or(0, str::len), span.end);
        return Resolution::file(
            path.clone(),
            Some(Spelling { span: name, names: path.clone(), style: Style::Name }),
        );
    }
    // A document that was sharded and deleted is still cited by its name.
    let folders = Folders::of(snapshot, project);
    let mut indexes = folders
        .bases
        .iter()
        .map(|base| folders.shards_of(&paths::join(base, written)).join("index.md"));
    indexes
        .find(|index| catalog.tracks(index))
        .map_or(Resolution::Missing { expected }, |it| Resolution::file(it, None))
}

/// The documents in which an anchor after `file` may lie.
pub fn anchored(
    snapshot: &Snapshot,
    document: &Document,
    span: Span,
    cited: bool,
) -> Vec<Utf8PathBuf> {
    if span.is_empty() {
        return vec![document.path.clone()];
    }
    let resolution =
        file(snapshot, document, span, if cited { Target::Citation } else { Target::Link });
    let Some(found) = resolution.found() else { return Vec::new() };
    let path = &found.location.path;
    match path.parent().filter(|_| found.spelling.is_none()) {
        Some(shards) => snapshot.listing(shards).files().map(|name| shards.join(name)).collect(),
        None => vec![path.clone()],
    }
}
