//! The requirements, sections and documents that a story points at.

use std::sync::LazyLock;

use camino::Utf8Path;
use regex::Regex;

use super::part::{Gathered, MAX_WHOLE_BYTES, PartKind, Passage};
use crate::links::sections::Sections;
use crate::links::{Anchor, Citation, Link};
use crate::project::{Document, Facts, Location, Need, Reference, Resolution, paths};
use crate::sprint::facts::kinds::{Covers, RequirementId, SourcePath};
use crate::sprint::read::Sources;
use crate::sprint::read::requirements::Requirements;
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
    if let Some(contract) = Requirements::of_contract(from.snapshot, plan, id) {
        let found = contract.find(id)?;
        return Some(Location { path: found.document.path.clone(), span: Some(found.span) });
    }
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
        if add_lines(to, written, lines::after(document.text(), reference.span.end), &path) {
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

/// Adds the lines that `rest`, which follows a file's name, starts by naming: `#L12-L30`, `:12` or
/// `, lines 12-30, 41`. Says whether it names any.
fn add_lines(to: &mut Gathered, file: &str, rest: &str, path: &Utf8Path) -> bool {
    static LINES: LazyLock<Regex> = LazyLock::new(|| {
        let range = r"[0-9]+(?:C[0-9]+)?(?: ?[-–] ?L?[0-9]+(?:C[0-9]+)?)?";
        let lead = r"`?(?:(?:\?plain=1)?#L|:L?|[ ,(#]+(?i:lines?)[ -]?)";
        Regex::new(&format!(r"^{lead}({range}(?:, ?#?L?{range})*)(?:$|[^\w.-]|\.(?:$|\s))"))
            .expect("a valid pattern")
    });
    let Some(ranges) = LINES.captures(rest).and_then(|it| it.get(1)) else { return false };
    let Ok(source) = to.snapshot.source(path) else { return false };
    let named = &rest[..ranges.end()];
    // `#L2` may as well be a heading.
    let heading = named.strip_prefix('#').zip(Sections::of(to.snapshot, path));
    if heading.is_some_and(|(anchor, sections)| sections.find(anchor, false).is_some()) {
        return false;
    }
    let all: Vec<_> = source.text.lines().map(|it| Span::of(&source.text, it)).collect();
    for range in ranges.as_str().split(',') {
        let ends = range.split(['-', '–']).map(|it| it.trim_matches([' ', '#', 'L']));
        let ends = ends.map(|it| it.split('C').next()?.parse::<usize>().ok()?.checked_sub(1));
        let (first, last) = (ends.clone().min().flatten(), ends.max().flatten());
        let Some(start) = first.and_then(|it| all.get(it)) else {
            to.miss(&format!("{file}{named}"), &format!("that file has {} lines", all.len()));
            continue;
        };
        let end = last.and_then(|it| all.get(it)).map_or(source.text.len(), |it| it.end);
        let span = Span::new(start.start, end);
        if source.text[span].trim().is_empty() {
            to.miss(&format!("{file}{named}"), "that line is empty now");
        }
        // A heading's line stands for its section.
        if first == last
            && source.text[span].starts_with('#')
            && to.snapshot.document(path).is_some()
        {
            add_place(
                to,
                PartKind::CitedSection,
                "Cited",
                &Location { path: path.to_owned(), span: Some(span) },
            );
        } else {
            to.add(PartKind::CitedSection, "Cited", path, Some(span));
        }
    }
    true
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
