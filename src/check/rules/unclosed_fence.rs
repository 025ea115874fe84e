use crate::check::{Check, Rule, Severity};
use crate::project::Edit;
use crate::syntax::{Span, lines};

pub static RULE: Rule = Rule {
    name: "unclosed-fence",
    severity: Some(Severity::Error),
    summary: "A code fence is never closed",
    explanation: "Everything up to the next fence reads as code, and every later fence is turned inside out. For an
agent's header this is an error, since the builder then finds no header. Elsewhere it is a warning.
Fences nested at equal length, which models read well, are accepted.

The fix closes the fence before the next heading; check that the code ends there.",
    check,
};

fn check(cx: &mut Check) {
    let Some(fence) = &cx.facts.fences.unclosed else { return };
    let text = cx.text;
    let opener = &text[fence.opener];
    let marker = &opener[..opener.len() - opener.trim_start_matches(['`', '~']).len()];
    let body = &text[fence.body];
    let code = body.find("\n## ").or(body.find("\n### ")).map_or(body, |at| &body[..at]).trim_end();
    let end = if code.is_empty() { fence.opener.end } else { Span::of(text, code).end };
    let indentation = " ".repeat(lines::before(text, fence.opener.start).len());
    let edit = Edit::insert(end, format!("{}{indentation}{marker}", lines::ending(text)));
    let is_header = Some(fence.body) == cx.facts.embedded;
    cx.report(fence.opener, format!("this code fence is never closed; end it with {marker}"))
        .at_most(if is_header { Severity::Error } else { Severity::Warning })
        .edit("Close the fence", edit, false);
}

#[cfg(test)]
mod tests {
    use crate::check::testing::fixed;

    #[test]
    fn the_fence_is_closed_before_the_next_heading() {
        let files = "=== .bmad-core/tasks/a.md\n```sh\nls\n\n## Next\n\n```sh\npwd\n```\n";
        assert_eq!(
            fixed(&super::RULE, files, "Close").1,
            "```sh\nls\n```\n\n## Next\n\n```sh\npwd\n```\n"
        );
    }
}
