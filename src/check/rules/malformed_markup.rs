use crate::check::{Check, Evidence, Rule};
use crate::syntax::markup::{Fault, Form};

pub static RULE: Rule = Rule {
    name: "malformed-markup",
    evidence: Evidence::Broken,
    summary: "Markup is mistyped",
    explanation: "`[[LLM text]]`, `[LLM: text]]`, `<<REPEAT: x>` and `<</REPEET>>` are not markup, so they may
reach the output. Prose that only names a form, and anything in backticks, is left alone.

The fix respells the tag. It is safe unless the text might be ordinary brackets or braces.",
    check,
};

fn check(cx: &mut Check) {
    for problem in cx.markup_problems() {
        let Fault::Malformed { corrected } = &problem.fault else { continue };
        let written = &cx.text[problem.span];
        let is_cosmetic = matches!(problem.form, Form::Placeholder | Form::Example);
        let message = if written.len() > 60 && corrected.starts_with(written) {
            format!("this tag lacks its closing `{}`", &corrected[written.len()..])
        } else {
            format!("`{written}` is not markup; write `{corrected}`")
        };
        let is_paired = cx
            .facts
            .markup
            .blocks
            .binary_search_by_key(&problem.span.start, |it| it.open.start)
            .is_ok();
        let safe = !is_cosmetic && (is_paired || problem.form != Form::Instruction);
        cx.report(problem.span, message)
            .evidence(if is_cosmetic { Evidence::Contradiction } else { Evidence::Broken })
            .replacement(corrected, safe);
    }
}

#[cfg(test)]
mod tests {
    use crate::check::testing::fixed;

    #[test]
    fn the_tag_is_respelt() {
        let files = "=== .bmad-core/templates/a.md\n[[LLM ask first]]";
        assert_eq!(fixed(&super::RULE, files, "Change").1, "[[LLM: ask first]]");
    }
}
