use rustc_hash::FxHashMap;

use crate::check::{Check, Evidence, Rule};
use crate::method::v4::references::Named;
use crate::project::Edit;
use crate::syntax::{Span, lines};

pub static RULE: Rule = Rule {
    name: "duplicate-dependency",
    evidence: Evidence::Contradiction,
    summary: "An agent lists the same file twice",
    explanation: "The second entry adds nothing, and may stand where another name was meant. `a` and `a.md` are the
same file. The safe fix removes the entry and keeps a comment on its line.",
    check,
};

fn check(cx: &mut Check) {
    let (text, path) = (cx.text, &cx.document.path);
    let mut seen = FxHashMap::default();
    for (reference, resolution) in cx.resolved(Named::is_dependency) {
        let Some(&Named::Dependency(folder)) = reference.of_kind() else { continue };
        let span = reference.span;
        let name = resolution.found().map_or(&text[span], |found| found.location.path.as_str());
        let first = *seen.entry((folder, name)).or_insert(span);
        if first != span && cx.facts.data.iter().all(|tree| tree.parses_at(span.start)) {
            let report = cx.report(
                span,
                format!("`{}` is already listed under `{}`", &text[span], folder.name()),
            );
            let report = report.related(path, first, "first listed here");
            if let Some(entry) = entry_around(text, span) {
                report.edit("Remove the duplicate", Edit::delete(entry), true);
            }
        }
    }
}

/// The list entry whose name is at `name`, with its dash or its comma.
fn entry_around(text: &str, name: Span) -> Option<Span> {
    let before = lines::before(text, name.start).trim_end_matches(['"', '\'']);
    let after = lines::after(text, name.end).trim_start_matches(['"', '\'']);
    let (line, rest) = (Span::of(text, before), Span::of(text, after));
    let comment = after.trim_start();
    match before.trim() {
        "-" if comment.is_empty() => {
            Some(lines::with_ending(text, Span::new(line.start, rest.end)))
        }
        "-" => Some(Span::new(
            line.start + lines::indentation(before).len(),
            Span::of(text, comment).start,
        )),
        "" if comment.trim_end() == "," => {
            Some(lines::with_ending(text, Span::new(line.start, rest.end)))
        }
        _ => {
            let comma = text[..line.end].trim_end().strip_suffix(',')?;
            Some(Span::new(comma.len(), rest.start))
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::check::testing::fixed;

    #[test]
    fn the_entry_goes_and_its_comment_stays() {
        let header = |tasks: &str| format!("```yaml\ndependencies:\n  tasks:{tasks}\n```\n");
        for (before, after) in [
            ("\n    - a\n    - 'a.md'\n    - b", "\n    - a\n    - b"),
            ("\n    - a\n    - a # why", "\n    - a\n    # why"),
            (" [a, \"a\", b]", " [a, b]"),
        ] {
            let files = format!(
                "=== .bmad-core/tasks/a.md\n=== .bmad-core/agents/x.md\n{}",
                header(before)
            );
            assert_eq!(fixed(&super::RULE, &files, "Remove").1, header(after));
        }
    }
}
