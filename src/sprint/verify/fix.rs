//! Adds a story's changed files to its File List, in the style of the lines that are there.

use super::changes::{ChangeKind, ChangedFile};
use super::checks::Subject;
use super::files::Role;
use super::listing;
use super::markdown::code_span;
use crate::language;
use crate::project::{Edit, paths};
use crate::sprint::facts::file_list::{Entry, FileList};
use crate::syntax::lines;
use crate::syntax::markdown::tree::Block;

/// The edits, which only insert, and the number of files that they add.
pub fn complete_list(subject: &Subject) -> Option<(Vec<Edit>, usize)> {
    let unlisted = subject.unlisted();
    if unlisted.is_empty() || !subject.owes_a_list() {
        return None;
    }
    let (text, list) = (subject.text(), subject.official_list());
    let ending = lines::ending(text);
    let mut additions = std::collections::BTreeMap::<usize, String>::new();
    let mut rest = String::new();
    for &file in &unlisted {
        let path = subject.files.shown(&file.path);
        match list.and_then(|list| model(subject, list, &path, file.change)) {
            Some(model) => {
                let end = end_of_item(text, model);
                *additions.entry(end).or_default() +=
                    &format!("{ending}{}", like(text, model, &path, file));
            }
            None => rest += &format!("{ending}- {} ({})", code_span(&path), note(file)),
        }
    }
    if !rest.is_empty() {
        let record = subject
            .file
            .document
            .headings()
            .iter()
            .position(|it| it.title.to_lowercase().contains("dev agent record"));
        let (section, lead) = match (list, record) {
            (Some(list), _) if list.entries.is_empty() => (list.body, String::new()),
            (Some(list), _) => (list.body, format!("{ending}**Other changes:**{ending}")),
            (None, Some(index)) => {
                let level = "#"
                    .repeat(usize::from(subject.file.document.headings()[index].level + 1).min(6));
                (
                    subject.file.document.facts.markdown.section(index, text),
                    format!("{ending}{level} File List{ending}"),
                )
            }
            (None, None) => {
                (crate::syntax::Span::new(0, text.len()), format!("{ending}## File List{ending}"))
            }
        };
        // A rule at the end belongs between the sections.
        let body = text[section].trim_end();
        let body = body.strip_suffix("\n---").map_or(body, str::trim_end);
        let end = lines::line_at(text, section.start + body.len()).end;
        *additions.entry(end).or_default() += &format!("{ending}{lead}{rest}");
    }
    let edits = additions.into_iter().map(|(offset, added)| Edit::insert(offset, added));
    Some((edits.collect(), unlisted.len()))
}

/// The last entry of the group in which a change to `path` belongs: the fitting one with the nearest file.
fn model<'a>(
    subject: &Subject,
    list: &'a FileList,
    path: &str,
    change: ChangeKind,
) -> Option<&'a Entry> {
    let text = subject.text();
    // In a drawn tree, a line's place is part of its path.
    let is_drawn = |entry: &Entry| {
        entry.line.block == Block::Code && !lines::before(text, entry.path.start).is_ascii()
    };
    let has_tree = list.entries.iter().any(is_drawn);
    let depth = list.entries.iter().map(|entry| entry.line.depth).min()?;
    let is_model = |entry: &&Entry| {
        entry.line.depth == depth && !(has_tree && entry.line.block == Block::Code)
    };
    let shared_folders = |entry: &Entry| {
        let written = listing::plain(&text[entry.path]);
        written.split('/').zip(path.split('/')).take_while(|(a, b)| a == b).count()
    };
    let groups: Vec<_> = list.entries.chunk_by(|a, b| a.label == b.label).collect();
    let ranked = groups.iter().filter_map(|group| {
        let said = changes_in(group[0].label.map_or("", |it| &text[it]));
        let (nearness, is_alone) = (group.iter().map(shared_folders).max()?, groups.len() == 1);
        let fits = said.contains(&change) || said.is_empty() && (is_alone || nearness > 0);
        let is_live = is_alone || group.iter().any(|entry| may_have_changed(subject, entry));
        (fits && is_live).then_some(((!said.is_empty(), nearness), group.iter().rfind(is_model)?))
    });
    ranked.max_by_key(|(rank, _)| *rank).map(|(_, entry)| entry)
}

/// The kinds of change that a label or a cell names.
fn changes_in(note: &str) -> Vec<ChangeKind> {
    let says = |topic| language::occurs_in(topic, note);
    let kinds = [
        (says(|words| words.added), ChangeKind::Added),
        (says(|words| words.modified), ChangeKind::Modified),
        (says(|words| words.removed), ChangeKind::Deleted),
    ];
    kinds.into_iter().filter(|(is_said, _)| *is_said).map(|(_, kind)| kind).collect()
}

/// A group with no such entry tells of files that the story left alone, whatever its label says.
fn may_have_changed(subject: &Subject, entry: &Entry) -> bool {
    let (written, files) = (listing::plain(&subject.text()[entry.path]), subject.files);
    let path = paths::join(files.project, &written);
    let name = paths::relative(&path, &files.top);
    !path.is_file()
        || files.role(&name) == Role::Exempt
        || subject.changes.files.iter().any(|file| file.path == name)
}

/// After the lines that are indented below it.
fn end_of_item(text: &str, entry: &Entry) -> usize {
    let own = lines::line_at(text, entry.path.start);
    let indent = lines::indentation(&text[own]).len();
    let below = lines::spans(&text[own.start..]).skip(1).take_while(|line| {
        let line = &text[own.start..][*line];
        !line.trim().is_empty() && lines::indentation(line).len() > indent
    });
    below.last().map_or(own.end, |line| own.start + line.end)
}

fn like(text: &str, model: &Entry, path: &str, file: &ChangedFile) -> String {
    let line = lines::line_at(text, model.path.start);
    let is_plain = path.chars().all(|c| c.is_alphanumeric() || "./-_".contains(c))
        && !path.contains("/_")
        && !path.starts_with(['_', '-']);
    let is_quoted = text[..model.path.start].ends_with('`');
    let written = match model.line.block {
        Block::Code => path.replace(char::is_control, " "),
        _ if is_plain && !is_quoted => path.to_owned(),
        _ => code_span(path),
    };
    if let Block::Cell { column, .. } = model.line.block {
        let old: Vec<_> = text[line].trim().trim_matches('|').split('|').collect();
        let mut cells = vec![String::new(); old.len().max(column + 1)];
        cells[column] = written.replace('|', "\\|");
        let others = || (0..old.len()).filter(|&it| it != column);
        let with_change =
            others().filter(|&it| !changes_in(old[it]).is_empty()).min_by_key(|&it| old[it].len());
        if let Some(beside) =
            with_change.or_else(|| others().find(|&it| it > column)).or(column.checked_sub(1))
        {
            cells[beside] = note(file);
        }
        return format!("{}| {} |", lines::indentation(&text[line]), cells.join(" | "));
    }
    let lead = &text[line.start..model.line.span.start];
    let has_notes = text[model.line.span].split_whitespace().count() > 1 && model.label.is_none();
    let is_unsaid =
        file.change == ChangeKind::Deleted && !model.is_gone(text) || file.moved_from.is_some();
    if has_notes || is_unsaid {
        format!("{lead}{written} ({})", note(file))
    } else {
        format!("{lead}{written}")
    }
}

fn note(file: &ChangedFile) -> String {
    let word = match file.change {
        _ if file.moved_from.is_some() => "moved here",
        ChangeKind::Added => "new",
        ChangeKind::Modified => "modified",
        ChangeKind::Deleted => "deleted",
    };
    word.to_owned()
}
