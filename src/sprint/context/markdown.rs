//! A context as Markdown. Quoted text is fenced, so that its headings do not pass for ours.

use super::StoryContext;
use super::part::Part;
use crate::sprint::report::StoryRow;

pub fn render(context: &StoryContext) -> String {
    let mut blocks = vec![format!("# Story {}", named(&context.story))];
    blocks.extend(list("Prerequisites", &context.prerequisites, |it| {
        let file = it.file.as_ref().map(|file| format!(", in {file}"));
        format!("Story {}{}", named(it), file.unwrap_or_default())
    }));
    for part in &context.parts {
        let longest = part.text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
        let fence = "`".repeat(longest.max(2) + 1);
        blocks.push(format!("## {}\n\n{fence}\n{}\n{fence}", sourced(part), part.text));
    }
    blocks.extend(list("Does not resolve", &context.unresolved, |it| {
        format!("{}: {}", it.reference, it.problem)
    }));
    blocks.extend(list("Cut for size; read these if you need them", &context.cut, |it| {
        format!("{}, {} bytes", sourced(it), it.bytes)
    }));
    blocks.extend(list("The plans, for what is not here", &context.plans, String::clone));
    if context.unnamed > 0 {
        blocks.push(format!("There is no room to name {} more.", context.unnamed));
    }
    blocks.join("\n\n") + "\n"
}

fn named(StoryRow { id, title, status, .. }: &StoryRow) -> String {
    let colon = if title.is_empty() { "" } else { ": " };
    format!("{id}{colon}{title} ({status})")
}

fn sourced(Part { title, path, line, end_line, .. }: &Part) -> String {
    let end = if end_line > line { format!("-{end_line}") } else { String::new() };
    format!("{title} ({path}:{line}{end})")
}

fn list<T>(title: &str, items: &[T], line: impl Fn(&T) -> String) -> Option<String> {
    let lines: Vec<_> = items.iter().map(|it| format!("- {}", line(it))).collect();
    (!lines.is_empty()).then(|| format!("## {title}\n\n{}", lines.join("\n")))
}
