//! Verifications as a page for a pull request.

use super::changes::ChangeKind;
use super::text::{changes_summary, cut, or_nothing, short, summary, tally};
use super::{LIMIT, Verdict, Verification};

/// A job's summary on GitHub holds 1 MB.
const MOST_LINES: usize = 100;

pub fn render(verifications: &[Verification]) -> String {
    let mut out = format!("# Claims\n\n{}\n", escaped(&summary(verifications)));
    verifications.iter().for_each(|it| out += &story(it));
    format!("{out}\n_{LIMIT}_\n")
}

fn story(story: &Verification) -> String {
    let mut out = format!(
        "\n## {}\n\n",
        escaped(&format!("{} {} ({})", story.id, story.title, story.status))
    );
    out += &story.file.as_ref().map_or(String::new(), |file| format!("{}: ", code_span(file)));
    out += &format!("{}.\n\n| Check | Verdict | Detail |\n|---|---|---|\n", tally(story));
    for check in &story.checks {
        let verdict =
            if check.verdict == Verdict::Failed { "**failed**" } else { check.verdict.word() };
        out += &format!("| {} | {verdict} | {} |\n", check.name.title(), escaped(&check.message));
    }
    for check in story.checks.iter().filter(|check| !check.items.is_empty()) {
        let items = check.items.iter().map(|item| {
            let line = item.line.map_or(String::new(), |line| format!("Line {line}: "));
            match &item.old {
                Some(old) => format!(
                    "{line}was {}\n  - now {}",
                    escaped(or_nothing(old)),
                    escaped(or_nothing(&item.text))
                ),
                None => line + &escaped(&cut(&item.text)),
            }
        });
        out +=
            &format!("\n**{}:** {}\n{}", check.name.title(), escaped(&check.message), list(items));
    }
    if !story.criteria.is_empty() {
        out += &format!("\n### Criteria\n{}", list(story.criteria.iter().map(|it| escaped(it))));
    }
    let changes = &story.changes;
    out += &format!("\n### Changes\n\n{}.\n", escaped(&changes_summary(changes)));
    out += &list(changes.sources.iter().map(|source| {
        let step = format!("{} {}", short(source.commit.as_ref()), source.subject);
        format!("{} ({})", escaped(step.trim_end()), source.found_by.reason())
    }));
    if !changes.files.is_empty() {
        out += "\n| File | Change |\n|---|---|\n";
    }
    for file in changes.files.iter().take(MOST_LINES) {
        let change = match file.change {
            _ if file.moved_from.is_some() => "moved",
            ChangeKind::Added => "added",
            ChangeKind::Modified => "modified",
            ChangeKind::Deleted => "deleted",
        };
        out += &format!("| {} | {change} |\n", code_span(&file.path).replace('|', "\\|"));
    }
    if changes.files.len() > MOST_LINES {
        out += &format!("| and {} more | |\n", changes.files.len() - MOST_LINES);
    }
    out
}

fn list(items: impl ExactSizeIterator<Item = String>) -> String {
    let more = items.len().checked_sub(MOST_LINES + 1).map(|more| format!("and {} more", more + 1));
    let lines: String =
        items.take(MOST_LINES).chain(more).map(|item| format!("- {item}\n")).collect();
    if lines.is_empty() { lines } else { format!("\n{lines}") }
}

/// Text that makes no markup, link, HTML or mention.
fn escaped(text: &str) -> String {
    let mut out = String::new();
    for (at, letter) in text.char_indices() {
        let starts_a_list = at == 0 && "-+".contains(letter)
            || ".)".contains(letter)
                && text[..at].bytes().all(|it| it.is_ascii_digit())
                && text[at + 1..].starts_with(' ');
        match letter {
            '@' => out += "@&#8203;",
            _ if letter.is_control() => out.push(' '),
            _ if starts_a_list || "\\`*_[]<>|#~&!$".contains(letter) => out.extend(['\\', letter]),
            _ => out.push(letter),
        }
    }
    out
}

/// `text` in enough backticks, on one line.
pub fn code_span(text: &str) -> String {
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let (fence, padding) = ("`".repeat(longest + 1), if longest > 0 { " " } else { "" });
    format!("{fence}{padding}{}{padding}{fence}", text.replace(char::is_control, " "))
}
