//! Turns a rendered story template into a draft.

use std::sync::LazyLock;

use regex::Regex;

use super::parts::{self, Parts};
use crate::language::{self, Id, Status, mentions, prose};
use crate::project::Edit;
use crate::sprint::facts::placeholders::FIRST_TASK;
use crate::syntax::markdown::{self, Heading};
use crate::syntax::{Span, lines};

/// A slot that nothing filled, or a sample task. Left in, each would be a finding later.
static SAMPLE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"\{\{|^\s*- \[ \] (Task|Subtask) ?[0-9][0-9.]*( \(AC[^)]*\))?\s*$")
        .expect("a valid pattern")
});

type IsTitle = fn(&str) -> bool;

/// `template` has `\n` for line ends.
pub fn fill(
    template: &str,
    (id, title): (Id, &str),
    status: Status,
    parts: &Parts,
    is_tracked: bool,
) -> String {
    let mut text = with_title(template, id, title);
    set_status(&mut text, status);
    let top = first_heading(&text).map_or(0, |it| it.span.start);
    let kept = lines::spans(&text).filter(|&it| it.start == top || !SAMPLE.is_match(&text[it]));
    let mut kept: Vec<_> = kept.map(|it| &text[it]).collect();
    kept.dedup_by(|later, earlier| later.is_empty() && earlier.is_empty());
    let template = kept.join("\n").trim_end().to_owned() + "\n\n";

    let is_tasks = |title: &str| language::occurs_in(|it| it.tasks, title);
    let has_own = body(&template, is_tasks).is_some_and(|it| template[it].contains("[ ]"));
    let is_bare = is_tracked && !has_own && !parts.tasks.contains("[ ]");
    let tasks =
        if is_bare { format!("{FIRST_TASK}\n\n{}", parts.tasks) } else { parts.tasks.clone() };
    let sections: [(IsTitle, _, _); 4] = [
        (parts::is_statement, "Story", &parts.statement),
        (|it| language::occurs_in(|it| it.criteria, it), "Acceptance Criteria", &parts.criteria),
        (is_tasks, "Tasks", &tasks.trim_end().to_owned()),
        (|it| it.to_lowercase().contains("dev notes"), "Dev Notes", &parts.notes),
    ];
    // All are found before any is filled, since the plan's text may have such headings too.
    let (mut edits, mut added) = (Vec::<Edit>::new(), String::new());
    for (index, (is_it, title, content)) in sections.into_iter().enumerate() {
        match body(&template, is_it).filter(|&span| edits.iter().all(|it| it.span != span)) {
            Some(span) if !content.is_empty() => {
                edits.push(Edit::replace(span, format!("\n\n{content}\n\n")));
            }
            // The template's own tasks and notes stay, but not its sample statement and criteria.
            Some(span) if index < 2 => edits.push(Edit::replace(span, "\n\n")),
            None if !content.is_empty() => added += &format!("## {title}\n\n{content}\n\n"),
            _ => {}
        }
    }
    let is_record = |it: &Heading| it.level == 2 && language::occurs_in(|it| it.record, &it.title);
    let record = markdown::headings(&template).into_iter().find(is_record);
    edits.push(Edit::insert(record.map_or(template.len(), |it| it.span.start), added));
    format!("{}\n", Edit::apply(&edits, &template).unwrap_or(template).trim_end())
}

fn first_heading(text: &str) -> Option<Heading> {
    markdown::headings(text).into_iter().find(|it| !it.title.trim().is_empty())
}

fn with_title(template: &str, id: Id, title: &str) -> String {
    let (mut text, line) = (template.to_owned(), format!("# Story {id}: {title}"));
    match first_heading(template).filter(|it| it.level == 1) {
        Some(heading) => {
            let written = &template[heading.content];
            if !written.ends_with(title) || mentions::find(written).iter().all(|it| it.id != id) {
                text.replace_range(heading.span.range(), &line);
            }
        }
        None => {
            let start = markdown::front_matter(template).map_or(0, |it| it.span.end);
            text.insert_str(start, &format!("{line}\n\n"));
        }
    }
    text
}

/// In a `Status:` line or a `Status` section, else in a new line under the title.
fn set_status(text: &mut String, status: Status) {
    let is_status = |label: &str| language::is(|it| it.status, label);
    let labelled = lines::spans(text).filter_map(|it| prose::labelled(&text[it]));
    let values = labelled.filter(|(label, value)| is_status(label) && !value.is_empty());
    let value = values.map(|(_, it)| Span::of(text, it)).next();
    if let Some(value) = value {
        let word = status.spelt_like(text[value].trim_start_matches(|c: char| !c.is_alphabetic()));
        text.replace_range(value.range(), word);
    } else if let Some(section) = body(text, is_status) {
        text.replace_range(section.range(), &format!("\n\n{}\n\n", status.spelt_like("Draft")));
    } else if let Some(title) = first_heading(text) {
        text.insert_str(title.span.end, &format!("\n\nStatus: {}", status.name()));
    }
}

/// What stands between a section's heading and the next one.
fn body(text: &str, is_it: impl Fn(&str) -> bool) -> Option<Span> {
    let headings = markdown::headings(text);
    let index = headings.iter().position(|it| it.level > 1 && is_it(&it.title))?;
    let end = headings.get(index + 1).map_or(text.len(), |it| it.span.start);
    Some(Span::new(headings[index].span.end, end))
}
