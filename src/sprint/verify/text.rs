//! Verifications for a terminal or an agent.

use super::changes::{ChangeKind, Changes, FoundBy};
use super::checks::counted;
use super::{Check, CheckName, LIMIT, Verdict, Verification};

/// Where several stories are shown, a list is cut to this many lines.
const FEW: usize = 8;
const LONGEST_QUOTE: usize = 160;

/// One story is shown whole. Of several, only what needs a look.
pub fn render(verifications: &[Verification]) -> String {
    let mut out = String::new();
    for story in verifications {
        out += &format!("{} {} ({})", story.id, story.title, story.status);
        out += &story.file.as_ref().map_or("\n".to_owned(), |file| format!("\n  {file}\n"));
        if verifications.len() == 1 {
            out += &changes(&story.changes);
            story.checks.iter().for_each(|it| out += &check(it, usize::MAX));
        } else {
            out += &format!("  Changes: {}\n", changes_summary(&story.changes));
            let shown = story
                .checks
                .iter()
                .filter(|it| matches!(it.verdict, Verdict::Failed | Verdict::Noted));
            shown.for_each(|it| out += &check(it, FEW));
            out += &format!("  {}\n", tally(story));
        }
        out.push('\n');
    }
    out += &summary(verifications);
    if verifications.iter().any(|story| story.fix.is_some() && story.has_failed()) {
        out += " `callsheet verify --fix` adds changed files to a File List.";
    }
    format!("{out}\n{LIMIT}\n")
}

/// A failure on one line, with its first few paths.
pub fn sentence(story: &Verification, failure: &Check) -> String {
    let is_about_lines = matches!(
        failure.name,
        CheckName::TasksTicked | CheckName::ReviewDealtWith | CheckName::DeferralsKept
    );
    let named: Vec<_> = failure.items.iter().take(3).map(|item| item.text.as_str()).collect();
    let more = if failure.items.len() > named.len() { ", ..." } else { "" };
    let named =
        if is_about_lines { String::new() } else { format!(" ({}{more})", named.join(", ")) };
    format!(
        "the story is {}, but {}{named}; {}",
        story.standing(),
        failure.message,
        failure.name.remedy()
    )
}

/// What failed and how to mend it; nothing if all holds.
pub fn failures(story: &Verification) -> String {
    let mut out = String::new();
    for failure in story.failures() {
        let remedy =
            failure.name.remedy().replace("verify --fix", &format!("verify {} --fix", story.id));
        out += &format!("- {}; {remedy}\n{}", failure.message, items(failure, FEW, "    "));
    }
    match &story.file {
        Some(file) if !out.is_empty() => format!(
            "Story {} is {}, but its claims fail ({file}):\n{out}",
            story.id,
            story.standing()
        ),
        _ => out,
    }
}

pub fn summary(verifications: &[Verification]) -> String {
    let failed = verifications.iter().filter(|story| story.has_failed());
    let failed: Vec<_> = failed.map(|story| story.id.as_str()).collect();
    match verifications {
        [] => "No story is in review, or was just finished; name one, or use --all.".to_owned(),
        [story] => format!("{}.", tally(story)),
        all if failed.is_empty() => format!("No claim fails in {} stories.", all.len()),
        all => format!(
            "Claims fail in {} of {} stories: {}.",
            failed.len(),
            all.len(),
            failed.join(", ")
        ),
    }
}

pub fn tally(story: &Verification) -> String {
    let count = |verdict| story.checks.iter().filter(|check| check.verdict == verdict).count();
    let [failed, passed, unknown] =
        [Verdict::Failed, Verdict::Passed, Verdict::CannotTell].map(count);
    format!("{failed} failed, {passed} passed, {unknown} cannot tell")
}

pub fn changes_summary(changes: &Changes) -> String {
    if let Some(reason) = &changes.unknown {
        return format!("not found; {reason}");
    }
    let commits = changes.sources.iter().filter(|source| source.commit.is_some()).count();
    let sources = match (commits, changes.sources.len() > commits) {
        (0, _) => "the working tree".to_owned(),
        (_, false) => counted(commits, "commit"),
        (_, true) => format!("{} and the working tree", counted(commits, "commit")),
    };
    format!("{}, from {sources}", counted(changes.files.len(), "file"))
}

pub fn short(commit: Option<&String>) -> &str {
    commit.map_or("working tree", |id| id.get(..7).unwrap_or(id))
}

impl FoundBy {
    pub fn reason(self) -> &'static str {
        match self {
            Self::Baseline => "follows the story's baseline",
            Self::Progress => "changes the progress of this story alone",
            Self::Subject => "names only this story",
            Self::UnderWay => "no other story is under way",
        }
    }
}

fn changes(changes: &Changes) -> String {
    let mut out = format!("\n  Changes: {}\n", changes_summary(changes));
    for source in &changes.sources {
        let step = format!("{} {}", short(source.commit.as_ref()), source.subject);
        out += &format!("    {} ({})\n", step.trim_end(), source.found_by.reason());
    }
    for file in &changes.files {
        let letter = match file.change {
            _ if file.moved_from.is_some() => 'R',
            ChangeKind::Added => 'A',
            ChangeKind::Modified => 'M',
            ChangeKind::Deleted => 'D',
        };
        out += &format!("      {letter} {}\n", file.path);
    }
    for shared in &changes.shared {
        let (step, with) =
            (short(shared.commit.as_ref()), shared.with[..shared.with.len().min(FEW)].join(", "));
        out += &format!("    {step} is left out (shared with {with})\n");
    }
    out + "\n"
}

fn check(check: &Check, limit: usize) -> String {
    let (verdict, title) = (check.verdict.word(), check.name.title());
    format!("  {verdict:<12} {title}: {}\n{}", check.message, items(check, limit, &" ".repeat(17)))
}

fn items(check: &Check, limit: usize, indent: &str) -> String {
    let mut out = String::new();
    for item in check.items.iter().take(limit) {
        let line = item.line.map_or(String::new(), |line| format!("line {line}: "));
        out += &match &item.old {
            Some(old) => format!(
                "{indent}{line}was {}\n{indent}{}now {}\n",
                or_nothing(old),
                " ".repeat(line.len()),
                or_nothing(&item.text)
            ),
            None => format!("{indent}{line}{}\n", cut(&item.text)),
        };
    }
    if check.items.len() > limit {
        out += &format!("{indent}and {} more\n", check.items.len() - limit);
    }
    out
}

pub fn or_nothing(text: &str) -> &str {
    if text.is_empty() { "(nothing)" } else { text }
}

pub fn cut(text: &str) -> String {
    let end = text.floor_char_boundary(LONGEST_QUOTE);
    format!("{}{}", &text[..end], if end < text.len() { "..." } else { "" })
}
