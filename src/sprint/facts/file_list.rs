//! A story's File List, and the lists of changed files that a review or a build adds.

use super::kinds::ListedFile;
use crate::language::{self, prose};
use crate::project::{Facts, Need, PROBE, Reference};
use crate::syntax::markdown::Heading;
use crate::syntax::markdown::tree::{Block, Line, Tree};
use crate::syntax::{Span, lines, paths};

#[derive(Debug)]
pub struct FileList {
    /// Its heading or label.
    pub title: Span,
    /// Whether it is the File List itself, which has to be whole.
    pub is_official: bool,
    /// All that follows the title.
    pub body: Span,
    pub entries: Vec<Entry>,
}

/// A line that a path leads.
#[derive(Debug)]
pub struct Entry {
    pub path: Span,
    pub line: Line,
    /// The line that its group starts with, such as `**New files:**`.
    pub label: Option<Span>,
}

impl Entry {
    /// Whether its line or its group says that the file was deleted or moved.
    pub fn is_gone(&self, text: &str) -> bool {
        let line = lines::line_at(text, self.path.start);
        let before = &text[line.start..self.path.start];
        let after = text[self.path.end..line.end].trim_start_matches(['`', '*', ' ']);
        let (mark, description) = after
            .strip_prefix(['(', '['])
            .and_then(|it| it.split_once([')', ']']))
            .unwrap_or(("", after));
        let says =
            |topic, notes: &[&str]| notes.iter().any(|note| language::occurs_in(topic, note));
        let is_marked = |topic| says(topic, &[before, mark]);
        // In the middle of a clause, the word is about what the code does.
        let prose = description.split('`').step_by(2).collect::<Vec<_>>().join(" ");
        let is_said = prose.split([',', ';']).any(|clause| {
            let words: Vec<_> =
                clause.split_whitespace().filter(|it| it.contains(char::is_alphabetic)).collect();
            says(
                |it| it.removed,
                &[&words[..words.len().min(2)].join(" "), words.last().unwrap_or(&"")],
            )
        });
        let label = self.label.map_or("", |label| &text[label]);
        before.contains("~~")
            || before.trim_matches(|c: char| !c.is_alphabetic()) == "D"
            || ["→", "->"].iter().any(|it| after.starts_with(it))
            || is_marked(|it| it.removed)
            || says(|it| it.removed, &[label])
            || is_said && !is_marked(|it| it.modified)
    }
}

pub(super) fn read(text: &str, tree: &Tree, facts: &mut Facts) -> Vec<FileList> {
    let mut lists: Vec<FileList> = Vec::new();
    let headings = facts.markdown.headings(text);
    for (index, line) in tree.lines.iter().enumerate() {
        let title = match line.block {
            Block::Heading(2..) => &text[line.span],
            Block::Text if line.depth == 0 && text[line.span].ends_with([':', '*']) => {
                prose::labelled(&text[line.span]).filter(|it| it.1.is_empty()).map_or("", |it| it.0)
            }
            _ => continue,
        };
        let is_official = language::occurs_in(|words| words.file_list, title);
        let is_inside = lists.last().is_some_and(|list| list.body.covers(line.span));
        if is_inside || !is_official && !language::occurs_in(|words| words.changed_files, title) {
            continue;
        }
        let end = if line.is_heading() {
            let heading = headings.partition_point(|it| it.span.end <= line.span.start);
            facts.markdown.section(heading, text).end
        } else {
            let is_item = |it: &&Line| it.depth > 0 || !it.is_heading() && it.block != Block::Text;
            let last = tree.lines[index + 1..].iter().take_while(is_item).last().unwrap_or(line);
            lines::line_at(text, last.span.end).end
        };
        let start = lines::line_at(text, line.span.end).end;
        let body = Span::new(start, end.max(start));
        let is_official = is_official && (line.is_heading() || !body.is_empty());
        let entries = entries(text, tree.within(body));
        lists.push(FileList { title: line.span, is_official, body, entries });
    }
    let paths = lists.iter().flat_map(|list| &list.entries).map(|entry| entry.path);
    facts.references.extend(paths.map(|path| Reference::new(path, ListedFile, Need::Optional)));
    // A list above the record is the plan of the work.
    let is_record = |it: &&Heading| it.title.to_lowercase().contains("dev agent record");
    let record = headings.iter().find(is_record).map_or(0, |heading| heading.span.start);
    if lists.iter().any(|list| list.is_official && list.title.start > record) {
        lists.retain(|list| list.title.start > record);
    }
    lists
}

fn entries(text: &str, lines: &[Line]) -> Vec<Entry> {
    let (mut entries, mut label) = (Vec::new(), None);
    for line in lines.iter().filter(|it| !matches!(it.block, Block::Cell { column: 2.., .. })) {
        let written = &text[line.span];
        match path(written).filter(|_| !line.is_heading()) {
            Some(path) => entries.push(Entry { path: Span::of(text, path), line: *line, label }),
            None if matches!(line.block, Block::Cell { .. }) => {}
            None if line.is_heading() || line.depth == 0 || written.ends_with([':', '*']) => {
                label = Some(line.span);
            }
            None => {}
        }
    }
    entries
}

/// The path that leads a line, or follows a word such as `Modified:`. What comes after describes it.
pub fn path(line: &str) -> Option<&str> {
    let mut words = line.split_whitespace().filter(|it| it.contains(char::is_alphanumeric));
    let bare = |word| {
        let word = str::split(word, "](").next().unwrap_or(word);
        let word = word.trim_start_matches(['*', '`', '[', '~']);
        let word = word.split(['`', '（']).next().unwrap_or(word);
        let word = word.trim_end_matches(['*', ',', ':', '~']);
        word.strip_prefix("{project-root}").unwrap_or(word).trim_start_matches('/')
    };
    let is_path = |word: &&str| {
        let is_file = paths::has_extension(word) || word.starts_with('.') || word.ends_with("file");
        (is_file || word.contains(['/', '\\']) || word.contains(PROBE)) && !word.contains("://")
    };
    let first = words.next()?;
    // In backticks a path may hold spaces.
    let quoted = line.trim_start_matches('*').strip_prefix('`').and_then(|it| it.split('`').next());
    let is_label = first.ends_with([':', '*', ']']) || !first.contains(char::is_lowercase);
    let second = if is_label { words.next() } else { None };
    // `**Created/Modified:**` is a label.
    let first = Some(first).filter(|it| !it.starts_with("**") || it.contains(['.', '`']));
    let link =
        line.strip_prefix('[').and_then(|it| it.split_once("](")?.1.split_once(')')).map(|it| it.0);
    quoted.into_iter().chain(first).chain(second).chain(link).map(bare).find(is_path)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_lists_the_path_that_leads_it() {
        for (line, expected) in [
            ("`app/[locale]/my page.tsx` (new, like `b.ts`)", Some("app/[locale]/my page.tsx")),
            ("**Modified:** src/a.rs, to use b.rs", Some("src/a.rs")),
            ("**New/Modified:**", None),
            ("M src/a.rs", Some("src/a.rs")),
            ("[a/b.ts](../../a/b.ts)", Some("a/b.ts")),
            ("Dockerfile", Some("Dockerfile")),
            ("No changes to src/a.rs", None),
        ] {
            assert_eq!(path(line), expected, "{line}");
        }
    }
}
