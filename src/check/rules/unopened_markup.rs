use crate::check::{Check, Evidence, Rule};
use crate::project::Edit;
use crate::syntax::markup::Fault;
use crate::syntax::{Span, lines};

pub static RULE: Rule = Rule {
    name: "unopened-markup",
    evidence: Evidence::Contradiction,
    summary: "A closer has no open block",
    explanation: "A stray `]]`, `}}`, `<</REPEAT>>`, `^^/CONDITION^^` or `@{/example}` is either left over, or a sign
that an opener was lost and that instructions now read as content. The fix removes it; since the
opener may be what is missing, `check --fix` does not.",
    check,
};

fn check(cx: &mut Check) {
    let strays = cx.markup_problems().filter(|problem| problem.fault == Fault::Unopened);
    for span in strays.map(|problem| problem.span) {
        let (before, after) = (lines::before(cx.text, span.start), lines::after(cx.text, span.end));
        let removed = if before.trim().is_empty() && after.trim().is_empty() {
            lines::with_ending(
                cx.text,
                Span::new(span.start - before.len(), span.end + after.len()),
            )
        } else {
            span
        };
        let closer = &cx.text[span];
        cx.report(span, format!("`{closer}` closes nothing; remove it, or add its opener")).edit(
            format!("Remove `{closer}`"),
            Edit::delete(removed),
            false,
        );
    }
}

#[cfg(test)]
mod tests {
    use crate::check::testing::fixed;

    #[test]
    fn a_closer_alone_on_its_line_takes_the_line_with_it() {
        let fix =
            |text| fixed(&super::RULE, &format!("=== .bmad-core/tasks/a.md\n{text}"), "Remove").1;
        assert_eq!(fix("a\r\n  <</REPEAT>>\r\nb"), "a\r\nb");
        assert_eq!(fix("a]]\nb"), "a\nb");
    }
}
