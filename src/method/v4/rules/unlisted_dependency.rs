use rustc_hash::FxHashSet;

use crate::check::{Check, Evidence, Rule};
use crate::method::v4::references::Named;
use crate::method::v4::{Folder, folder_of};
use crate::project::{Edit, Reference};
use crate::syntax::data::Entry;
use crate::syntax::paths::{has_extension, stem};
use crate::syntax::{lines, yaml};

pub static RULE: Rule = Rule {
    name: "unlisted-dependency",
    evidence: Evidence::Guess,
    summary: "An agent uses a file that it does not list",
    explanation: "Only what `dependencies` lists is bundled or installed with an agent, so a command that runs an
unlisted task, template or checklist works in a full install and fails in a web chat. The fix
lists the file.",
    check,
};

fn check(cx: &mut Check) {
    if folder_of(cx.document) != Some(Folder::Agents) {
        return;
    }
    let Some(root) = cx.facts.parsed_root() else { return };
    let listed = || cx.facts.references.iter().filter(|it| Named::is_dependency(it));
    let with_extension = listed().next().is_none_or(|first| has_extension(&cx.text[first.span]));
    let mut known: FxHashSet<&str> = listed().map(|it| stem(&cx.text[it.span])).collect();
    let commands = root.get("commands").map(|commands| commands.span);

    let is_use = |it: &Reference| {
        matches!(it.of_kind(), Some(Named::In(_)))
            || commands.is_some_and(|commands| commands.covers(it.span))
    };
    for (reference, resolution) in cx.resolved(is_use) {
        let Some(path) = resolution.found().map(|found| &found.location.path) else {
            continue;
        };
        let folder = path.parent().and_then(|folder| Folder::named(folder.file_name()?));
        let (Some(folder), Some(file)) = (folder, path.file_name()) else { continue };
        if folder <= Folder::Checklists && known.insert(stem(file)) {
            let name = if with_extension { file } else { stem(file) };
            let edit = addition(cx, folder, &yaml::scalar(name));
            let message = format!(
                "`{name}` is used here but not listed under `dependencies.{}`",
                folder.name()
            );
            let report = cx.report(reference.span, message);
            if let Some(edit) = edit {
                report.edit(format!("Add `{name}` to the dependencies"), edit, false);
            }
        }
    }
}

fn addition(cx: &Check, folder: Folder, name: &str) -> Option<Edit> {
    let (text, key, newline) = (cx.text, folder.name(), lines::ending(cx.text));
    let after_line = |offset: usize, lines: String| {
        Some(Edit::insert(
            lines::line_at(text, offset).end,
            format!("\n{lines}").replace('\n', newline),
        ))
    };
    let indent_of = |entry: &Entry| lines::indentation(lines::before(text, entry.key.span.start));
    let Some(dependencies) = cx.facts.root().entry("dependencies") else {
        let end = cx.facts.embedded?.end;
        return Some(Edit::insert(
            end,
            format!("dependencies:\n  {key}:\n    - {name}\n").replace('\n', newline),
        ));
    };
    let Some(list) = dependencies.value.entry(key) else {
        return match dependencies.value.entries().first() {
            Some(first) if text[dependencies.value.span].starts_with('{') => {
                Some(Edit::insert(first.key.span.start, format!("{key}: [{name}], ")))
            }
            Some(first) => after_line(
                dependencies.key.span.end,
                format!("{0}{key}:\n{0}  - {name}", indent_of(first)),
            ),
            None if dependencies.value.span.is_empty() => {
                after_line(dependencies.key.span.end, format!("  {key}:\n    - {name}"))
            }
            None => Some(Edit::replace(dependencies.value.span, format!("{{{key}: [{name}]}}"))),
        };
    };
    match list.value.items().last() {
        Some(last) if text[list.value.span].starts_with('[') => {
            Some(Edit::insert(last.span.end, format!(", {name}")))
        }
        Some(last) => {
            after_line(last.span.end, format!("{}{name}", lines::before(text, last.span.start)))
        }
        None if list.value.span.is_empty() => {
            after_line(list.key.span.end, format!("{}  - {name}", indent_of(list)))
        }
        None if list.value.text().is_some() => None,
        None => Some(Edit::replace(list.value.span, format!("[{name}]"))),
    }
}

#[cfg(test)]
mod tests {
    use crate::check::testing::fixed;

    #[test]
    fn the_task_is_listed_in_the_style_of_the_header() {
        let header = |rest: &str| format!("```yaml\ncommands:\n  - go: run plan-trip\n{rest}```\n");
        for (before, after) in [
            ("", "dependencies:\n  tasks:\n    - plan-trip.md\n"),
            (
                "dependencies:\n  tasks:\n  - a # why\n",
                "dependencies:\n  tasks:\n  - a # why\n  - plan-trip\n",
            ),
            ("dependencies:\n  tasks: [a.md]\n", "dependencies:\n  tasks: [a.md, plan-trip.md]\n"),
            ("dependencies:\n  tasks: []\n", "dependencies:\n  tasks: [plan-trip.md]\n"),
            (
                "dependencies:\n  data: [a]\n",
                "dependencies:\n  tasks:\n    - plan-trip\n  data: [a]\n",
            ),
        ] {
            let files = format!(
                "=== .bmad-core/tasks/plan-trip.md\n=== .bmad-core/agents/x.md\n{}",
                header(before)
            );
            assert_eq!(fixed(&super::RULE, &files, "Add").1, header(after));
        }
    }
}
