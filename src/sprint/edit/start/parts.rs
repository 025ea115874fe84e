//! The statement, criteria, tasks and notes that a plan gives a story.

use camino::Utf8Path;

use crate::language::{self, prose};
use crate::project::{Document, Edit, paths};
use crate::sprint::edit::layout;
use crate::sprint::read::planned::Entry;
use crate::syntax::markdown::tree::{Block, Line, Tree};
use crate::syntax::paths::link_path;
use crate::syntax::{Span, lines};

/// Labels that end the criteria. Any other may head a group of them.
const ASIDES: [&str; 7] = ["note", "estimat", "point", "priority", "effort", "covers", "frs"];

/// Markdown with `\n` for line ends.
#[derive(Default)]
pub struct Parts {
    pub statement: String,
    pub criteria: String,
    pub tasks: String,
    /// Every other line.
    pub notes: String,
}

#[derive(Clone, Copy, PartialEq)]
enum Part {
    Statement,
    Criteria,
    Tasks,
    Notes,
}

impl Parts {
    pub fn of(body: &str) -> Self {
        let (tree, mut parts) = (Tree::parse(body).1, Self::default());
        let (mut part, mut level) = (Part::Statement, None);
        for span in lines::spans(body) {
            let mut written = &body[span];
            let line = tree.within(span).first().filter(|it| it.depth == 0);
            if let Some((line, (label, value))) = line.zip(prose::labelled(written)) {
                let own_level = if let Block::Heading(it) = line.block { Some(it) } else { None };
                let is_inner = part != Part::Notes && level.is_some() && own_level > level;
                if !is_inner && let Some(next) = started_by(line, label, part) {
                    (part, level) = (next, own_level);
                    // A label that only names the part gives way to the template's heading.
                    if part != Part::Notes && !label.contains(|c: char| c == '(' || c.is_numeric())
                    {
                        written = value;
                    }
                }
            }
            let text = match part {
                Part::Statement => &mut parts.statement,
                Part::Criteria => &mut parts.criteria,
                Part::Tasks => &mut parts.tasks,
                Part::Notes => &mut parts.notes,
            };
            text.extend([written, "\n"]);
        }
        let trimmed = |it: &str| {
            it[..layout::content_end(it, it.len())].trim_start_matches('\n').trim_end().to_owned()
        };
        Self {
            statement: trimmed(&parts.statement),
            criteria: numbered(&trimmed(&parts.criteria)),
            tasks: trimmed(&parts.tasks),
            notes: trimmed(&parts.notes),
        }
    }
}

fn started_by(line: &Line, label: &str, current: Part) -> Option<Part> {
    let is_short = label.split_whitespace().count() <= 4 && !label.contains('*');
    let lower = label.to_lowercase();
    let is_aside =
        language::is(|it| it.depends_on, label) || ASIDES.iter().any(|it| lower.contains(it));
    if line.block == Block::Code || !(is_short || line.is_heading()) {
        None
    } else if language::occurs_in(|it| it.criteria, label) {
        (current != Part::Criteria).then_some(Part::Criteria)
    } else if label.starts_with("AC") {
        None
    } else if language::words(|it| it.tasks).any(|it| lower.starts_with(it)) {
        Some(Part::Tasks)
    } else if is_statement(label) {
        Some(Part::Statement)
    } else {
        (line.is_heading() || (is_aside && current != Part::Statement)).then_some(Part::Notes)
    }
}

/// Whether a title is that of the section which says what a story is for.
pub fn is_statement(title: &str) -> bool {
    let lower = title.to_lowercase();
    language::is(|it| it.story, lower.trim_start_matches("user ").trim_end_matches(" statement"))
}

/// What stands under the story's title, short of any story that it was split into.
pub fn body(entry: &Entry, folder: &Utf8Path) -> String {
    let (document, text) = (&entry.document, entry.document.text());
    let start = lines::line_at(text, entry.item.span.start).end;
    let later = layout::items(document).map(|it| it.extent.start).filter(|&it| it > start);
    let end = later.fold(layout::piece(text, &entry.item).end, usize::min);
    copied(document, Span::new(start, end.max(start)), folder)
}

/// With `\n` for line ends, links that hold in `folder`, and no status, which the new file states.
pub fn copied(document: &Document, span: Span, folder: &Utf8Path) -> String {
    let text = document.text();
    let links = document.facts.markdown.links.iter().filter(|it| span.covers(**it));
    let rebased = links.filter_map(|&link| {
        let (offset, way) = match link_path(text, link) {
            Some(path) if text[path].starts_with('/') => return None,
            Some(_) => (link.start, paths::relative(document.folder(), folder) + "/"),
            None if text[link].starts_with('#') => {
                (link.start, paths::relative(&document.path, folder))
            }
            None => return None,
        };
        (way != "/" && way != "./")
            .then(|| Edit::insert(offset - span.start, way.replace(' ', "%20")))
    });
    let copy = Edit::apply(&rebased.collect::<Vec<_>>(), &text[span]).unwrap_or_default();
    let tree = Tree::parse(&copy).1;
    let is_status = |&line: &Span| {
        let is_prose =
            tree.within(line).first().is_some_and(|it| it.depth == 0 && it.block != Block::Code);
        let field = prose::labelled(&copy[line]).filter(|(_, value)| is_prose && !value.is_empty());
        field.is_some_and(|(label, _)| language::is(|it| it.status, label))
    };
    let kept: Vec<_> =
        lines::spans(&copy).filter(|it| !is_status(it)).map(|it| &copy[it]).collect();
    let kept = kept.join("\n");
    kept[..layout::content_end(&kept, kept.len())].trim_matches('\n').to_owned()
}

/// Tasks cite criteria by number, so each `Given` paragraph gets one.
fn numbered(criteria: &str) -> String {
    let is_given = |line: &str| line.trim_start_matches('*').starts_with("Given");
    if !is_given(criteria) {
        return criteria.to_owned();
    }
    let mut count = 0;
    let lines = criteria.lines().map(|line| {
        count += usize::from(is_given(line));
        let marker = format!("{count}. ");
        match line {
            "" => String::new(),
            _ if is_given(line) => marker + line,
            _ => " ".repeat(marker.len()) + line,
        }
    });
    lines.collect::<Vec<_>>().join("\n")
}
