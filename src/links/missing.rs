//! When a file that is not there may still be there for others.

use camino::{Utf8Path, Utf8PathBuf};

use super::method_path::MethodPath;
use crate::project::spelling::Style;
use crate::project::{Lookup, Resolution, absence, paths};

/// The resolution of a path that is in none of `bases`. It is expected where most of it exists.
pub fn resolution(at: &Lookup, written: &str, bases: &[Style]) -> Resolution {
    let project = &at.document.place.project;
    let mut steps = Utf8Path::new(written).iter().skip_while(|it| *it == ".." || *it == ".");
    let is_uncommitted = steps.next().is_some_and(|it| {
        (it.contains("bmad") || [".claude", "memory", "node_modules"].contains(&it))
            && !at.snapshot.is_folder(&project.join(it))
    });
    if is_uncommitted || !paths::join(at.document.folder(), written).starts_with(project) {
        return Resolution::Unknown;
    }
    let decoded = paths::percent_decoded(written);
    let places = bases.iter().map(|style| match style {
        Style::From(base) => paths::join(base, &*decoded),
        _ => paths::join(at.document.folder(), &*decoded),
    });
    let missing_steps = |path: &Utf8PathBuf| {
        absence::outermost(at.snapshot, path)
            .map_or(0, |it| path.as_str().len() - it.as_str().len())
    };
    Resolution::Missing {
        expected: places.filter(|it| it.starts_with(project)).min_by_key(missing_steps),
    }
}

/// Whether a site generator makes the page at `path`: it is the twin of a source file, or lies in
/// a folder that the site's configuration leaves to a script.
pub fn is_generated_page(at: &Lookup, path: &Utf8Path) -> bool {
    let (snapshot, project) = (at.snapshot, &at.document.place.project);
    let Some(config) = snapshot.first_file(project, &["mkdocs.yml", "mkdocs.yaml"]) else {
        return false;
    };
    let Some((folder, page)) = paths::below(path, &project.join("docs"))
        .and_then(|it| it.as_str().split_once(['/', '\\']))
    else {
        return false;
    };
    let module = page.trim_end_matches(".md").trim_end_matches("/index");
    let is_twin = |top: &str| {
        [format!("{module}.py"), format!("{module}/__init__.py")]
            .iter()
            .any(|it| snapshot.is_file(&paths::join(&project.join(top), it)))
    };
    let is_scripted = |text: &str| {
        ["gen-files", "api-autonav", "autoapi"].iter().any(|it| text.contains(it))
            && text.lines().any(|line| line.trim_end().ends_with(&format!(" {folder}/")))
    };
    is_twin("src") || is_twin("") || snapshot.source(&config).is_ok_and(|it| is_scripted(&it.text))
}

/// Whether a link works from a page that the document names above it, and so is text for that page.
pub fn is_for_another_page(at: &Lookup, written: &str, offset: usize) -> bool {
    let (text, project) = (at.document.text(), &at.document.place.project);
    let pages = at.shared(|| {
        MethodPath::in_code(text).filter(|it| text[*it].ends_with(".md")).collect::<Vec<_>>()
    });
    pages.iter().take_while(|page| page.start < offset).any(|page| {
        let page = paths::join(project, &text[*page]);
        let is_bmads = paths::relative(&page, project).contains("bmad");
        !is_bmads
            && page
                .parent()
                .is_some_and(|folder| at.snapshot.is_file(&paths::join(folder, written)))
    })
}

/// Whether `offset` is in one of many pages that were packed into one file for a model to read.
pub fn is_in_packed_page(at: &Lookup, offset: usize) -> bool {
    let text = at.document.text();
    let first = at.shared(|| {
        FirstPackedPage(["\n<document path=", "\n<file path="].iter().find_map(|it| text.find(it)))
    });
    first.0.is_some_and(|start| start < offset)
}

struct FirstPackedPage(Option<usize>);
