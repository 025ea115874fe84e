use crate::check::{Check, Evidence, Rule};
use crate::language::cues;
use crate::project::Edit;
use crate::syntax::{Span, paths};

pub static RULE: Rule = Rule {
    name: "malformed-path",
    evidence: Evidence::Contradiction,
    summary: "A path has lost the slash after `{project-root}` or `{skill-root}`",
    explanation: "`{project-root}_bmad/core` names a folder beside the project, so the file is not found, or output is
written outside. The safe fix adds the slash.",
    check,
};

fn check(cx: &mut Check) {
    if cx.v6_kind().is_none() || !cx.document.kind().instructs() {
        return;
    }
    let (text, file) = (cx.text, cx.document.path.as_str());
    for end in memchr::memmem::find_iter(text.as_bytes(), "-root}").map(|at| at + "-root}".len()) {
        let Some(variable) =
            ["{project-root}", "{skill-root}"].into_iter().find(|it| text[..end].ends_with(it))
        else {
            continue;
        };
        let path = paths::path_from(text, end, None);
        let is_path = text[path]
            .starts_with(|it: char| it.is_ascii_alphabetic() || it == '_' || it == '.')
            && text[path].contains('/');
        let whole = Span::new(end - variable.len(), path.end);
        if is_path && !cues::is_example(text, whole) {
            cx.report(whole, format!("a `/` is missing after `{variable}`")).caused_by(file).edit(
                "Add the slash",
                Edit::insert(end, "/"),
                true,
            );
        }
    }
}
