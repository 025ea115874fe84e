//! The requirements, sections and documents that a story points at.

use camino::Utf8Path;

use super::part::{Gathered, MAX_WHOLE_BYTES, PartKind, Passage};
use crate::links::sections::Sections;
use crate::links::{Anchor, Citation, Link};
use crate::project::{Document, Facts, Location, Need, Reference, Resolution, paths};
use crate::sprint::facts::kinds::{Covers, RequirementId, SourcePath};
use crate::sprint::read::Sources;
use crate::syntax::data::Node;
use crate::syntax::{Format, Span, lines};

fn is_requirement(reference: &Reference) -> bool {
    reference.is::<RequirementId>() || reference.is::<Covers>()
}

impl Passage {
    pub fn text(&self) -> &str {
        &self.document.text()[self.span]
    }

    fn references(&self) -> impl Iterator<Item = &Reference> {
        let all = self.document.facts.references.iter();
        all.filter(|it| self.span.covers(it.span) && it.need != Need::Declaration)
    }
}

/// Says whether the passages name any. `plan` is the document that lays the story out.
pub fn add_requirements(to: &mut Gathered, passages: &[Passage], plan: Option<&Document>) -> bool {
    let mut has_any = false;
    for passage in passages {
        for reference in passage.references().filter(|it| is_requirement(it)) {
            let id = &passage.document.text()[reference.span];
            match to.snapshot.resolve(&passage.document, reference) {
                Resolution::Found(found) => {
                    let own = plan.and_then(|plan| own_definition(to, plan, id));
                    add_place(to, PartKind::Requirement, id, &own.unwrap_or(found.location));
                }
                Resolution::Missing { .. } => to.miss(id, "no plan defines it"),
                Resolution::Unknown => continue,
            }
            has_any = true;
        }
    }
    has_any
}

/// A PRD and its epics share their requirements. Where a third plan has the id too, each set of
/// plans counts from 1, and the story means that of its own.
fn own_definition(from: &Gathered, plan: &Document, id: &str) -> Option<Location> {
    let defined = |document: &Document| {
        document.facts.symbols.iter().find(|it| it.name == id).map(|it| it.span)
    };
    let own = Location { path: plan.path.clone(), span: Some(defined(plan)?) };
    let sources = Sources::of(from.snapshot, plan);
    let plans = sources.plans.iter().filter_map(|path| from.snapshot.document(path));
    (plans.filter(|it| defined(it).is_some()).count() > 2).then_some(own)
}

pub fn add_citations(to: &mut Gathered, passage: &Passage) {
    let document = &*passage.document;
    let cites = |it: &&Reference| it.is::<Citation>() || it.is::<Link>() || it.is::<SourcePath>();
    for reference in passage.references().filter(cites) {
        let written = &document.text()[reference.span];
        let path = match to.snapshot.resolve(document, reference) {
            Resolution::Found(found) => found.location.path,
            // A link may be an example, or lead to what the story will make.
            _ if reference.is::<Link>() && reference.need < Need::Expected => continue,
            _ if reference.is::<SourcePath>() && reference.need < Need::Likely => continue,
            _ => {
                to.miss(written, "the project has no such file");
                continue;
            }
        };
        // Code is for the agent to open as it works.
        if path.file_name().and_then(Format::of) != Some(Format::Markdown) || path == document.path
        {
            continue;
        }
        let is_its_anchor =
            |it: &&Reference| it.of_kind::<Anchor>().is_some_and(|it| it.file == reference.span);
        let sections = match passage.references().find(is_its_anchor) {
            Some(anchor) => anchored(to, document, written, anchor).into_iter().collect(),
            None => named_after(to, document, reference, &path),
        };
        if sections.is_empty() {
            add_whole(to, PartKind::CitedDocument, "Cited as a whole", &path);
        }
        for section in &sections {
            add_place(to, PartKind::CitedSection, "Cited", section);
        }
    }
}

/// The files that a spec or a ticket's plan lists under `context:`.
pub fn add_context_files(to: &mut Gathered, story: &Document) {
    let Some(matter) = story.facts.markdown.front_matter else { return };
    let fields = Facts::parse(Format::Yaml, &story.text()[matter.body]);
    let items = fields.root().get("context").map_or(&[][..], Node::one_or_many);
    for written in items.iter().filter_map(Node::string) {
        let file = written.trim_start_matches("{project-root}/").split([' ', '#']).next();
        // Code is for the agent to open as it works, and some items are prose.
        let Some(file) = file.filter(|it| it.ends_with(".md")) else { continue };
        let mut places = [to.project, story.folder()].into_iter().map(|it| paths::join(it, file));
        match places.find(|it| to.snapshot.is_file(it)) {
            Some(path) => add_whole(to, PartKind::ContextFile, "Listed under `context`", &path),
            None => to.miss(written, "the project has no such file"),
        }
    }
}

/// A long document would crowd out all else, so its headings stand in for it.
fn add_whole(to: &mut Gathered, kind: PartKind, title: &str, path: &Utf8Path) {
    let most = if kind == PartKind::ContextFile { 2 * MAX_WHOLE_BYTES } else { MAX_WHOLE_BYTES };
    let long = to.snapshot.document(path).filter(|it| it.text().len() > most);
    to.add(if long.is_some() { PartKind::CitedDocument } else { kind }, title, path, None);
    if let Some(document) = long {
        to.add_outline(&document, 24);
    }
}

fn anchored(
    to: &mut Gathered,
    from: &Document,
    file: &str,
    anchor: &Reference,
) -> Option<Location> {
    let resolution = to.snapshot.resolve(from, anchor);
    if matches!(resolution, Resolution::Missing { .. }) {
        to.miss(&format!("{file}#{}", &from.text()[anchor.span]), "that file has no such section");
    }
    resolution.found().map(|it| it.location.clone()).filter(|it| it.span.is_some())
}

/// The sections of `[Source: architecture.md — Storage, Caching]`, or of a ticket's `spec.md#storage`
/// or `spec.md, Storage`. The words may as well be a remark, so it is no fault if they name none.
fn named_after(to: &Gathered, from: &Document, file: &Reference, path: &Utf8Path) -> Vec<Location> {
    let rest =
        lines::after(from.text(), file.span.end).split([']', ';', '"']).next().unwrap_or_default();
    let joints = if file.is::<SourcePath>() { "—–->→#§," } else { "—–->→" };
    let names = rest.trim_start_matches(['`', ' ']).strip_prefix(|it| joints.contains(it));
    let Some((names, sections)) = names.zip(Sections::of(to.snapshot, path)) else {
        return Vec::new();
    };
    let spans = names.split(',').filter_map(|name| sections.find(name.trim(), true));
    spans.map(|span| Location { path: path.to_owned(), span: Some(span) }).collect()
}

fn add_place(to: &mut Gathered, kind: PartKind, title: &str, Location { path, span }: &Location) {
    let extent = to.snapshot.document(path).zip(*span).map(|(it, span)| extent(&it, span));
    to.add(kind, title, path, extent);
}

/// The section that `name` heads, or its line with those that carry on from it.
fn extent(document: &Document, name: Span) -> Span {
    let text = document.text();
    if let Some(index) = document.headings().iter().position(|it| it.span.covers(name)) {
        return document.facts.markdown.section(index, text);
    }
    let first = lines::line_at(text, name.start);
    let symbols = &document.facts.symbols;
    let own_end = symbols.iter().find(|it| it.span == name).map_or(0, |it| it.extent.end);
    let starts = symbols.iter().map(|it| lines::line_at(text, it.span.start).start);
    let next = starts.filter(|&start| start > first.start).fold(text.len(), usize::min);
    let indent = |line: &str| line.len() - line.trim_start().len();
    let is_item =
        |line: &str| line.trim_start().starts_with(['-', '+', '|']) || line.starts_with("* ");
    let carries_on = |line: &&str| {
        let is_peer = is_item(&text[first]) && indent(line) <= indent(&text[first]);
        !line.trim().is_empty() && !line.starts_with('#') && !is_peer
    };
    let mut lines = text[first.start..next].split_inclusive('\n');
    let length: usize =
        lines.next().into_iter().chain(lines.take_while(carries_on)).map(str::len).sum();
    Span::new(first.start, own_end.max(first.start + length))
}
