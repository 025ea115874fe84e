//! What a `tickets.toml`, an envelope, a leaf file or a plan defines and refers to.

use std::sync::LazyLock;

use regex::Regex;

use super::kinds::{After, Covers, Declared, Parent, Slug, SourcePath, TicketId};
use super::record::{Role, extent, is_integer};
use super::ticket_words::ends_the_work;
use super::{TicketDetails, front_matter};
use crate::links;
use crate::links::method_path::MethodPath;
use crate::project::{Facts, Need, PROBE, Reference, ReferenceKind, Symbol};
use crate::syntax::data::Node;
use crate::syntax::{Format, Parsers, Span, lines, paths, toml};

pub const TABLES: [&str; 3] = ["entry", "epic", "initiative"];

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("a valid pattern")
}

/// `- R2 (parent R12): text`.
static REQUIREMENT: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?m)^(?:[-*] +|[0-9]+\. +)?\**([A-Z][A-Za-z-]*[0-9][0-9A-Za-z.]*)\**(?: *\(([^)\n]*)\))?\** *(?:[:：]|[—–-] )",
    )
});
/// `- spec — path, section`, or under References a path alone.
static CITATION: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?m)^- ([A-Za-z0-9 -]+ — )?(.+)$"));
static COMMENT_OR_UNKNOWN: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?ms)<!--.*?-->|^[ \t]*(?:[-*][ \t]+)?Unknown:[ \t]*([^ \t\r\n][^\r\n]*)")
});

struct Finder<'a> {
    text: &'a str,
    references: Vec<Reference>,
    symbols: Vec<Symbol>,
}

pub fn of_list(text: &str) -> Facts {
    let mut facts = Facts::parse(Format::Toml, text);
    if facts.parsed_root().is_none() && text.contains(PROBE) {
        // A bare word is no TOML value, but the id being typed in its place is.
        facts.data = Some(toml::parse(&text.replace(PROBE, &"9".repeat(PROBE.len()))));
    }
    let mut finder = Finder { text, references: Vec::new(), symbols: Vec::new() };
    for name in TABLES {
        for table in facts.root().items_at(&[name]) {
            finder.table(name, table);
        }
    }
    (facts.references, facts.symbols) = (finder.references, finder.symbols);
    facts.symbols.sort_by_key(|it| it.span);
    facts
}

pub fn of_markdown(text: &str, is_envelope: bool, parsers: &mut Parsers) -> Facts {
    let (markdown, tree) = crate::syntax::markdown::tree::Tree::parse(text);
    let mut facts = Facts::of_markdown(markdown, text);
    let record = super::story::read(text, &tree, &[], &mut facts);
    let mut details = TicketDetails { record, ..TicketDetails::default() };
    if let Some(matter) = facts.markdown.front_matter {
        let (tree, error) = front_matter::read(text, matter.body, parsers);
        (facts.data, facts.embedded, details.yaml_error) = (Some(tree), Some(matter.body), error);
    }
    let mut finder = Finder { text, references: Vec::new(), symbols: Vec::new() };
    let root = facts.root();
    match Role::of(root) {
        _ if is_envelope => finder.envelope(&facts),
        Some(Role::Leaf) => {
            finder.add(root.get("id"), TicketId, Need::Optional);
            finder.ticket(&facts);
            let found = COMMENT_OR_UNKNOWN.captures_iter(text).filter_map(|it| it.get(1));
            details.unknown = found.map(|it| it.as_str().trim()).collect::<Vec<_>>().join("; ");
        }
        Some(Role::Plan) => {
            finder.add(root.get("ticket"), TicketId, Need::Expected);
            // A finished plan keeps the paths of its day.
            let is_finished = root.text_at(&["status"]).is_some_and(ends_the_work);
            finder.paths(
                root.items_at(&["context"]),
                if is_finished { Need::Optional } else { Need::Likely },
            );
        }
        None => {}
    }
    let heading = facts.markdown.headings(text).first().map(|it| it.title.as_str());
    let title = root.text_at(&["title"]).or(heading).unwrap_or_default().to_owned();
    (facts.references, facts.symbols) = (finder.references, finder.symbols);
    facts.summarize(&title);
    facts.details = Some(Box::new(details));
    links::scan::read(text, MethodPath::find(text), &mut facts);
    facts
}

impl Finder<'_> {
    fn add(&mut self, value: Option<&Node>, kind: impl ReferenceKind, need: Need) {
        if let Some(value) = value.filter(|it| it.text().is_some_and(|text| !text.is_empty())) {
            self.references.push(Reference::new(value.content(self.text), kind, need));
        }
    }

    fn table(&mut self, name: &'static str, table: &Node) {
        if let Some(id) = table.get("id").filter(|it| it.text().is_some()) {
            let title = table.text_at(&["title"]).or(table.text_at(&["slug"])).unwrap_or_default();

            self.symbols.push(Symbol {
                name: format!("{} {title}", id.text().unwrap_or_default()),
                kind: if name == "entry" { "story" } else { "epic" },
                span: id.content(self.text),
                extent: extent(table, self.text),
            });
        }
        self.covers(table);
        self.paths(table.items_at(&["references"]), Need::Likely);
        if name == "entry" {
            return self.after(table);
        }
        self.add(table.get("slug"), Slug, Need::Optional);
        for item in table.items_at(&["after"]) {
            self.add(item.get(name), Declared, Need::Required);
        }
    }

    fn after(&mut self, record: &Node) {
        for item in record.items_at(&["after"]) {
            let own_id = record.text_at(&["id"]).unwrap_or_default().to_owned();
            self.add(Some(item), After { is_integer: is_integer(item), own_id }, Need::Required);
        }
    }

    fn covers(&mut self, record: &Node) {
        for item in record.items_at(&["covers"]) {
            self.add(Some(item), Covers, Need::Likely);
        }
    }

    /// What a leaf file and an envelope have in common.
    fn ticket(&mut self, facts: &Facts) {
        let (root, text) = (facts.root(), self.text);
        self.after(root);
        self.covers(root);
        self.add(root.get("parent").filter(|it| it.text() != Some("none")), Parent, Need::Likely);
        let index = facts.markdown.headings(text).iter().position(|it| it.title == "References");
        let references = index.map(|it| facts.markdown.section(it, text));
        for found in CITATION.captures_iter(text) {
            let Some(cited) = found.get(2) else { continue };
            let is_cited = found.get(1).is_some()
                || references.is_some_and(|it| it.covers(cited.range().into()));
            if is_cited && facts.fences.at(cited.start()).is_none() {
                self.path(cited.as_str(), Need::Likely);
            }
        }
    }

    fn envelope(&mut self, facts: &Facts) {
        let text = self.text;
        self.ticket(facts);
        for key in ["sources", "companions"] {
            self.paths(facts.root().items_at(&[key]), Need::Likely);
        }
        for found in REQUIREMENT.captures_iter(text) {
            let Some(id) = found.get(1).filter(|it| facts.fences.at(it.start()).is_none()) else {
                continue;
            };
            let (name, span) = (id.as_str().to_owned(), id.range().into());
            let extent = lines::line_at(text, id.start());
            self.symbols.push(Symbol { name, kind: "requirement", span, extent });
            let parents = found.get(2).and_then(|it| it.as_str().strip_prefix("parent "));
            let parents =
                parents.into_iter().flat_map(|it| it.split([',', ' '])).filter(|it| !it.is_empty());
            self.references
                .extend(parents.map(|it| Reference::new(Span::of(text, it), Covers, Need::Likely)));
        }
    }

    fn paths(&mut self, items: &[Node], need: Need) {
        let text = self.text;
        for item in items.iter().filter(|it| it.string().is_some()) {
            self.path(&text[item.content(text)], need);
        }
    }

    /// The path that `written` starts with, unless it is a URL or prose.
    fn path(&mut self, written: &str, need: Need) {
        let written = written.trim_start_matches('`').trim_start_matches("{project-root}/");
        let is_end = |c: char| c.is_whitespace() || "#,;`(§，".contains(c);
        let path = written.split(is_end).next().unwrap_or(written).trim_end_matches(['.', ':']);
        let is_path = path.contains('/') || paths::has_extension(path) || path.contains(PROBE);
        if is_path
            && !path.contains([':', '['])
            && !path.starts_with(['/', '~'])
            && !paths::is_pattern(path)
        {
            // Code may be yet to be written, and a bare name may lie anywhere.
            let need =
                if path.ends_with(".md") && path.contains('/') { need } else { Need::Optional };
            self.references.push(Reference::new(Span::of(self.text, path), SourcePath, need));
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TicketFile {
    /// `tickets.toml`.
    List,
    /// The file that an epic or an initiative has under its own name.
    Envelope,
    /// Other Markdown among tickets: a leaf file, a plan or a note.
    Page,
    /// What a migration has archived, backed up or replaced.
    Leftover,
}
