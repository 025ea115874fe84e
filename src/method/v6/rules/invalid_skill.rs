use crate::check::{Check, Evidence, Rule};
use crate::method::shipped;

use crate::method::v6::{V6File, skill_name_fault};
use crate::project::Edit;
use crate::syntax::data::Node;
use crate::syntax::{Span, encoding, lines};

pub static RULE: Rule = Rule {
    name: "invalid-skill",
    evidence: Evidence::Broken,
    summary: "A `SKILL.md` lacks what tools need to load it",
    explanation: "A skill needs front matter with a `name` that equals its folder's and a `description` of at most
1024 characters, then a body. The name is lower-case words joined by single hyphens, 64 characters at
most. ",
    check,
};

const MAX_DESCRIPTION: usize = 1024;

fn check(cx: &mut Check) {
    if cx.v6_kind() != Some(V6File::Skill) {
        return;
    }
    let folder = cx.document.folder().file_name().unwrap_or_default();
    let start = encoding::content_start(cx.text);
    let first_line = Span::new(start, lines::line_at(cx.text, start).end);
    let Some(matter) = cx.facts.markdown.front_matter else {
        if cx.text[first_line].trim_end() == "---" {
            cx.report(first_line, "the front matter is never closed; end it with a `---` line");
            return;
        }
        let header = format!("---\nname: {}\ndescription: ''\n---\n\n", yaml_text(folder));
        let edit = Edit::insert(start, header.replace('\n', lines::ending(cx.text)));
        cx.report(
            first_line,
            "a skill must start with front matter that has `name` and `description`",
        )
        .edit("Add front matter", edit, false);
        return;
    };
    if cx.text[matter.span.end..].trim().is_empty() {
        cx.report(first_line, "the skill has no instructions after its front matter");
    }
    let Some(root) = cx.facts.parsed_root() else { return };
    for key in ["name", "description"] {
        match root.entry(key) {
            Some(entry) if entry.value.text().is_some_and(|it| !it.trim().is_empty()) => {}
            Some(entry) => {
                _ = cx.report(entry.key.span, format!("`{key}` must be text that is not empty"))
            }

            None => missing(cx, root, key, first_line, matter.body.start),
        }
    }
    if let Some(entry) = root.entry("description")
        && let length = entry.value.text().map_or(0, |it| it.chars().count())
        && length > MAX_DESCRIPTION
    {
        let message =
            format!("the description has {length} characters; the limit is {MAX_DESCRIPTION}");
        cx.report(entry.key.span, message);
    }
    if let Some(value) = root.get("name") {
        check_name(cx, value, folder);
    }
}

fn missing(cx: &mut Check, root: &Node, key: &str, first_line: Span, body: usize) {
    if let Some(typo) = root.entries().iter().find(|it| super::is_typo(it.name(), key)) {
        cx.report_misspelt(typo.key.content(cx.text), &format!("the skill has no `{key}`"), [key]);
        return;
    }
    let folder = cx.document.folder().file_name().unwrap_or_default();
    let line = format!("name: {}{}", yaml_text(folder), lines::ending(cx.text));

    let report = cx.report(first_line, format!("the front matter has no `{key}`"));
    if key == "name" {
        report.edit("Name the skill after its folder", Edit::insert(body, line), false);
    }
}

fn check_name(cx: &mut Check, value: &Node, folder: &str) {
    let Some(name) = value.text().filter(|name| !name.trim().is_empty()) else { return };
    // A repository is checked out under any name.
    let is_checkout = cx.snapshot.entry(&cx.document.folder().join(".git")).is_some();
    // `bmad-x-workspace` or `bmad-x.old`, where no tool looks, is a working copy.
    let is_copy = !cx.context().scope.in_tool
        && cx.context().scope.module.is_none()
        && folder.strip_prefix(name).is_some_and(|it| it.starts_with(['-', '.', '_', ' ']));

    let span = value.content(cx.text);
    if name != folder {
        let edit = Edit::replace(value.span, yaml_text(folder));
        cx.report(span, format!("the skill is named `{name}`, but its folder is `{folder}`"))
            .guess_if(is_checkout || is_copy)
            .edit(format!("Change to `{folder}`"), edit, false);
    } else if let Some(fault) = skill_name_fault(name) {
        // The installer names a skill after an official module's workflow, spaces and all.
        let module = name.strip_prefix("bmad-").and_then(|it| it.split('-').next());
        let is_generated = name.contains(' ') && module.is_some_and(shipped::is_module);
        cx.report(span, fault).guess_if(is_generated || is_checkout);
    }
}

fn yaml_text(name: &str) -> String {
    match skill_name_fault(name) {
        None => name.to_owned(),
        Some(_) => format!("'{}'", name.replace('\'', "''")),
    }
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::check::testing::{assert_finds, fixed};

    #[test]
    fn each_lack_is_one_finding() {
        let long = format!("---\nname: bmad-a\ndescription: {}\n---\nGo", "é".repeat(1025));
        for (text, at, words) in [
            ("# A", "# A", "must start with front matter"),
            ("---\nname: bmad-a\n", "---", "never closed"),
            ("---\nname: bmad-a\ndescription: d\n---\n", "---", "no instructions"),
            (
                "---\nname: bmad-a\ndescripton: d\n---\nGo",
                "descripton",
                "did you mean `description`",
            ),
            ("---\nname: bmad-a\ndescription: [d]\n---\nGo", "description", "must be text"),
            (
                "---\r\nname: bmad-b\r\ndescription: d\r\n---\r\nGo",
                "bmad-b",
                "error: the skill is named",
            ),
            (&long, "description", "1025 characters"),
        ] {
            assert_finds(&RULE, &format!("=== bmad-a/SKILL.md\n{text}"), &[(at, words)]);
        }
    }

    #[test]
    fn a_missing_name_is_added() {
        let text = "SKILL.md\n---\ndescription: d\n---\nGo";
        let (_, text_after) = fixed(&RULE, &format!("=== bmad-a/{text}"), "Name the skill");
        assert_eq!(text_after, "---\nname: bmad-a\ndescription: d\n---\nGo");
    }
}
