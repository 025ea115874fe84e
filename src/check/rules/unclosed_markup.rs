use crate::check::{Check, Rule, Severity};
use crate::project::Edit;
use crate::syntax::markup::{Fault, Form, Problem};
use crate::syntax::{Format, Span, lines};

pub static RULE: Rule = Rule {
    name: "unclosed-markup",
    severity: Some(Severity::Error),
    summary: "A markup block is never closed",
    explanation: "After an unclosed `[[LLM:` the agent takes the document's own text for instructions and leaves
it out. The same goes for `<<REPEAT: x>>`, `^^CONDITION: x^^`, a bare `@{example}` and `{{`.
`<<REPEAT for each x>>` and `@{example: text}` need no closer.

The fix closes the block where it most likely ends. It is safe only where half the closer is there.",
    check,
};

/// How far past an opener the end of its block is sought.
const REACH: usize = 20_000;

fn check(cx: &mut Check) {
    let unclosed = cx.markup_problems().filter_map(|problem| match &problem.fault {
        Fault::Unclosed { closer, half_closer } => Some((problem, closer, *half_closer)),
        _ => None,
    });
    for (problem, closer, half_closer) in unclosed {
        let stretch = stretch(cx, problem);
        let is_tight = |&at: &usize| match problem.form {
            Form::Placeholder => !cx.text[problem.span.end..at].contains('\n'),
            _ => stretch.touches(at) && lines::after(cx.text, at + 1).trim().is_empty(),
        };
        let half_closer = half_closer.filter(is_tight);
        let edit = match half_closer {
            Some(at) => Edit::insert(at, &closer[..1]),
            None => close(cx.text, problem, stretch, closer),
        };
        let is_cosmetic = matches!(problem.form, Form::Placeholder | Form::Example);
        cx.report(
            problem.span,
            format!("`{}` is never closed; end it with `{closer}`", &cx.text[problem.span]),
        )
        .at_most(if is_cosmetic { Severity::Warning } else { Severity::Error })
        .edit(format!("Close with `{closer}`"), edit, half_closer.is_some());
    }
}

/// The text that the block may cover: up to the end of its string, fence or enclosing block.
fn stretch(cx: &Check, problem: &Problem) -> Span {
    let start = problem.span.end;
    let mut end = cx.text.floor_char_boundary(start + REACH);
    if let Some(fence) = cx.facts.fences.at(start) {
        end = end.min(fence.body.end);
    }
    let blocks = &cx.facts.markup.blocks;
    let earlier =
        blocks[..blocks.partition_point(|block| block.open.start < start)].iter().rev().take(200);
    let closers = earlier.filter_map(|block| block.close).filter(|close| close.start >= start);
    end = closers.fold(end, |end, close| end.min(close.start));
    if cx.document.format() == Format::Yaml
        || cx.facts.embedded.is_some_and(|it| it.contains(start))
    {
        cx.facts.root().walk(&mut |_, node| {
            if node.text().is_some() && node.span.touches(start) {
                end = end.min(node.content(cx.text).end.max(start));
            }
        });
    }
    Span::new(start, end)
}

fn close(text: &str, problem: &Problem, stretch: Span, closer: &str) -> Edit {
    let rest = &text[stretch];
    let headings = |from: usize| rest.match_indices("\n#").map(|(at, _)| at).find(|&at| at >= from);
    let end = match problem.form {
        Form::Placeholder => rest.find(|c: char| !c.is_alphanumeric() && !"_-.".contains(c)),
        Form::Instruction => [headings(0), rest.find("[[LLM:")].into_iter().flatten().min(),
        // A repeated or conditional part often starts with its own heading.
        _ => headings(rest.len() - rest.trim_start().len()),
    };
    let end = stretch.start + rest[..end.unwrap_or(rest.len())].trim_end().len();
    let follows_a_fence = text[..end].ends_with("```");
    match problem.form {
        Form::Instruction | Form::Placeholder if !follows_a_fence => Edit::insert(end, closer),
        _ => {
            let indentation = lines::indentation(lines::before(text, problem.span.start));
            Edit::insert(end, format!("{}{indentation}{closer}", lines::ending(text)))
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::check::testing::{assert_finds, fixed};

    #[test]
    fn the_block_is_closed_where_it_ends() {
        for (name, before, after) in [
            ("a.md", "[[LLM: a\n\nb\n\n## Next\n", "[[LLM: a\n\nb]]\n\n## Next\n"),
            ("a.md", "[[LLM: a]\n\nb\n", "[[LLM: a]]\n\nb\n"),
            ("a.md", "Dear {{name, hello", "Dear {{name}}, hello"),
            (
                "a.md",
                "<<REPEAT: x>>\r\n\r\n## A\r\nb\r\n\r\n## C",
                "<<REPEAT: x>>\r\n\r\n## A\r\nb\r\n<</REPEAT>>\r\n\r\n## C",
            ),
            ("a.yaml", "a: \"[[LLM: x\"\nb: c\n", "a: \"[[LLM: x]]\"\nb: c\n"),
        ] {
            let files = format!("=== .bmad-core/templates/{name}\n{before}");
            assert_eq!(fixed(&super::RULE, &files, "Close").1, after);
        }
    }

    #[test]
    fn braces_in_a_code_sample_are_ordinary_outside_templates() {
        assert_finds(&super::RULE, "=== .bmad-core/tasks/a.md\n```c\nint a[] = {{\n```\n", &[]);
    }
}
