//! The statement, criteria and tasks that a plan gives a story.

use camino::Utf8Path;

use crate::language::{self, prose};
use crate::project::{Edit, paths};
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
}

#[derive(Clone, Copy, PartialEq)]
enum Part {
    Statement,
    Criteria,
    Tasks,
    Other,
}

impl Parts {
    /// With links that hold in `folder`.
    pub fn of(entry: &Entry, folder: &Utf8Path) -> Self {
        let body = body(entry, folder);
        let (tree, mut parts) = (Tree::parse(&body).1, Self::default());
        let (mut part, mut level) = (Part::Statement, None);
        for span in lines::spans(&body) {
            let mut written = &body[span];
            let line = tree.within(span).first().filter(|it| it.depth == 0);
            if let Some((line, (label, value))) = line.zip(prose::labelled(written)) {
                let own_level = if let Block::Heading(it) = line.block { Some(it) } else { None };
                let is_inner = part != Part::Other && level.is_some() && own_level > level;
                if language::is(|it| it.status, label) && !value.is_empty() {
                    continue;
                } else if !is_inner && let Some(next) = started_by(line, label, part) {
                    (part, level, written) = (next, own_level, value);
                }
            }
            let text = match part {
                Part::Statement => &mut parts.statement,
                Part::Criteria => &mut parts.criteria,
                Part::Tasks => &mut parts.tasks,
                Part::Other => continue,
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
        (line.is_heading() || (is_aside && current != Part::Statement)).then_some(Part::Other)
    }
}

/// Whether a title is that of the section which says what a story is for.
pub fn is_statement(title: &str) -> bool {
    let lower = title.to_lowercase();
    language::is(|it| it.story, lower.trim_start_matches("user ").trim_end_matches(" statement"))
}

/// What stands under the story's title, short of any story that it was split into.
fn body(entry: &Entry, folder: &Utf8Path) -> String {
    let (document, text) = (&entry.document, entry.document.text());
    let start = lines::line_at(text, entry.item.span.start).end;
    let later = layout::items(document).map(|it| it.extent.start).filter(|&it| it > start);
    let end = later.fold(layout::piece(text, &entry.item).end, usize::min);
    let span = Span::new(start, end.max(start));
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
        (way != "/" && way != "./").then(|| Edit::insert(offset - start, way.replace(' ', "%20")))
    });
    Edit::apply(&rebased.collect::<Vec<_>>(), &text[span]).unwrap_or_default()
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
