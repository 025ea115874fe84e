use std::sync::LazyLock;

use regex::Regex;

use crate::check::{Check, Evidence, Rule};
use crate::language::cues;
use crate::project::MarkupUse;
use crate::syntax::{Span, lines, paths};

pub static RULE: Rule = Rule {
    name: "absolute-path",
    evidence: Evidence::Contradiction,
    summary: "Instructions or shared settings name a file by a path on one person's machine",
    explanation: "A path below `/Users/NAME`, `/home/NAME` or `C:\\Users\\NAME` leads nowhere for anyone else, and the
agent goes on without the file. Write it from the project's root. Examples, code fences and personal
settings are left alone.",
    check,
};

static PERSONAL: LazyLock<Regex> = LazyLock::new(|| {
    let home = r"(?:/Users/|/home/|[A-Za-z]:[\\/]+Users[\\/]+)([A-Za-z0-9._-]+)[\\/]";
    Regex::new(&format!(r#"{home}[^ \t\r\n`"'<>()|,;]*"#)).expect("a valid pattern")
});

const NOBODY: [&str; 10] =
    ["user", "username", "name", "you", "me", "yourname", "your-name", "runner", "example", "..."];

fn check(cx: &mut Check) {
    let text = cx.text;
    let has_home = || ["Users", "/home/"].iter().any(|it| text.contains(it));
    let kind = cx.document.kind();
    let is_of_the_method = kind.instructs() && kind.markup_use() != MarkupUse::None;
    if !is_of_the_method || cx.document.file_name().contains(".user.") || !has_home() {
        return;
    }
    for found in PERSONAL.captures_iter(text) {
        let (path, [person]) = found.extract();
        let span = Span::of(text, path.trim_end_matches(['.', ':']));
        let before = lines::before(text, span.start);
        let is_part = before.ends_with(|it: char| it.is_alphanumeric() || "}.~".contains(it));
        let is_quoted =
            cx.facts.fences.at(span.start).is_some_and(|it| Some(it.body) != cx.facts.embedded);
        let is_comment =
            cx.facts.embedded.is_none() && cx.facts.data.is_some() && before.contains('#');
        let is_example = NOBODY.contains(&person.to_lowercase().as_str())
            || paths::is_pattern(path)
            || cues::is_example(text, span);

        if !is_part && !is_quoted && !is_comment && !is_example {
            let message = format!(
                "`{}` exists on one machine only; write it from the project's root",
                &text[span]
            );
            cx.report(span, message).caused_by(person);
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::check::testing::assert_finds;

    #[test]
    fn examples_addresses_and_code_are_left_alone() {
        let files = "=== .bmad-core/tasks/a.md\nA path such as /Users/ada/a.md. See \
            https://seeds.example/home/ada/a.md and /home/user/a.md.\n```\n/home/ada/a.md\n```\nRead /home/ada/b.md.\n";
        assert_finds(&super::RULE, files, &[("/home/ada/b.md", "one machine")]);
    }
}
