use crate::check::{Check, Evidence, Rule};
use crate::project::Edit;
use crate::syntax::fences::Fence;
use crate::syntax::{Span, lines};

pub static RULE: Rule = Rule {
    name: "unclosed-fence",
    evidence: Evidence::Broken,
    summary: "A code fence is never closed",
    explanation: "Everything up to the next fence reads as code, and every later fence is turned inside out. For an
agent's header this is an error, since the builder then finds no header. Elsewhere it is a warning,
and a hint in a note where it hides no section. Fences nested at equal length, which models read well, are accepted. Code
that holds the heading of the next numbered step is reported even if a later fence closes it.

The fix closes the fence before the next heading; check that the code ends there.",
    check,
};

fn check(cx: &mut Check) {
    let (text, fences) = (cx.text, &cx.facts.fences);
    let swallowing = || fences.closed.iter().find(|it| swallows_a_section(cx, it));
    let Some(fence) = fences.unclosed.as_ref().or_else(swallowing) else { return };
    let opener = &text[fence.opener];
    let marker = &opener[..opener.len() - opener.trim_start_matches(['`', '~']).len()];
    let body = &text[fence.body];
    let code = body.find("\n## ").or(body.find("\n### ")).map_or(body, |at| &body[..at]).trim_end();
    let end = if code.is_empty() { fence.opener.end } else { Span::of(text, code).end };
    let indentation = " ".repeat(lines::before(text, fence.opener.start).len());
    let edit = Edit::insert(end, format!("{}{indentation}{marker}", lines::ending(text)));
    let is_header = Some(fence.body) == cx.facts.embedded;
    let fault =
        if fences.unclosed.is_some() { "is never closed" } else { "runs on into the next section" };
    // In a note or a guide it matters only if it hides a section.
    let hides_a_section =
        code.len() < body.trim_end().len() && !cx.document.file_name().starts_with("README");
    let is_harmless = !cx.document.kind().instructs() && !hides_a_section;
    let evidence = if is_header {
        Evidence::Broken
    } else if is_harmless {
        Evidence::Guess
    } else {
        Evidence::Contradiction
    };
    let or_else = if fence.language.is_empty() && fences.unclosed.is_some() {
        ", or remove it if it is a stray closer"
    } else {
        ""
    };
    cx.report(fence.opener, format!("this code fence {fault}; end it with {marker}{or_else}"))
        .evidence(evidence)
        .edit("Close the fence", edit, false);
}

/// Whether code holds what is plainly the next step of the text around it. That happens when a
/// fence loses its closer and a stray one further down keeps the count even.
fn swallows_a_section(cx: &Check, fence: &Fence) -> bool {
    let (text, body) = (cx.text, &cx.text[fence.body]);
    let is_prose = matches!(
        &text[fence.language],
        "" | "markdown" | "md" | "text" | "txt" | "plaintext" | "mdx"
    );
    let Some(at) = ["\n\n##", "\n\r\n##"].iter().find_map(|it| body.find(it)) else { return false };
    let is_quoted = ["<<", "\"\"\"", "`", ": |"].iter().any(|it| body[..at].contains(it));
    let numbered = |line: &str| {
        let digits = line.find(|it: char| it.is_ascii_digit())?;
        let number = line[digits..].split(|it: char| !it.is_ascii_digit()).next()?;
        Some((line[..digits].to_owned(), number.parse::<u32>().ok()?))
    };
    let Some((lead, number)) =
        numbered(lines::after(body, body.len() - body[at..].trim_start().len()))
    else {
        return false;
    };
    let previous = text[..fence.opener.start].lines().rev().find(|line| line.starts_with(&lead));
    !is_prose && !is_quoted && previous.and_then(numbered) == Some((lead, number.wrapping_sub(1)))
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
