use crate::check::{Check, Evidence, MAX_PER_RULE, Rule};
use crate::project::Edit;
use crate::syntax::markup::{Fault, Form, Problem, instruction_end};
use crate::syntax::{Format, Span, lines};

pub static RULE: Rule = Rule {
    name: "unclosed-markup",
    evidence: Evidence::Broken,
    summary: "A markup block is never closed",
    explanation: "After an unclosed `[[LLM:` the agent takes the document's own text for instructions and leaves
it out. The same goes for `<<REPEAT: x>>`, `^^CONDITION: x^^`, a bare `@{example}` and `{{`.
`<<REPEAT for each x>>` and `@{example: text}` need no closer.

The fix closes the block where its text or its section ends, and is not offered where that is unsure.
It is safe only where half the closer is there.",
    check,
};

/// How far past an opener the end of its block is sought.
const REACH: usize = 20_000;

fn check(cx: &mut Check) {
    let unclosed = cx.markup_problems().filter_map(|problem| match &problem.fault {
        Fault::Unclosed { closer, half_closer } => Some((problem, closer, *half_closer)),
        _ => None,
    });
    for (index, (problem, closer, half_closer)) in unclosed.enumerate() {
        let stretch = stretch(cx, problem);
        let is_tight = |&at: &usize| match problem.form {
            Form::Placeholder => !cx.text[problem.span.end..at].contains('\n'),
            _ => stretch.touches(at) && lines::after(cx.text, at + 1).trim().is_empty(),
        };
        let half_closer = half_closer.filter(is_tight);
        let edit = match half_closer {
            Some(at) => Some(Edit::insert(at, &closer[..1])),
            // No more than these show, and each search takes long.
            None if index >= MAX_PER_RULE => None,
            None => close(cx, problem, stretch, closer),
        };
        let is_cosmetic = matches!(problem.form, Form::Placeholder | Form::Example);
        let report = cx
            .report(
                problem.span,
                format!("`{}` is never closed; end it with `{closer}`", &cx.text[problem.span]),
            )
            .evidence(if is_cosmetic { Evidence::Contradiction } else { Evidence::Broken });
        if let Some(edit) = edit {
            report.edit(format!("Close with `{closer}`"), edit, half_closer.is_some());
        }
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

fn close(cx: &Check, problem: &Problem, stretch: Span, closer: &str) -> Option<Edit> {
    let (text, rest) = (cx.text, &cx.text[stretch]);
    let length = match problem.form {
        Form::Placeholder => rest.find(|c: char| !c.is_alphanumeric() && !"_-.".contains(c)),
        Form::Instruction => {
            let end = instruction_end(&text[..stretch.end], &cx.facts.fences, problem);
            rest.find("[[LLM:").into_iter().chain([end - stretch.start]).min()
        }
        _ => Some(section_end(cx, stretch)? - stretch.start),
    };
    // Conditions are alternatives as often as they are nested.
    if problem.form == Form::Condition && rest[..length?].contains("^^CONDITION") {
        return None;
    }
    let end = stretch.start + rest[..length.unwrap_or(rest.len())].trim_end().len();
    let follows_a_fence = text[..end].ends_with("```");
    Some(match problem.form {
        Form::Instruction | Form::Placeholder if !follows_a_fence => Edit::insert(end, closer),
        _ => {
            let indentation = lines::indentation(lines::before(text, problem.span.start));
            Edit::insert(end, format!("{}{indentation}{closer}", lines::ending(text)))
        }
    })
}

/// Where a repeated or conditional part ends: with the section that it starts, or else at the
/// next heading. `None` if a closer there would empty it, or cut into another block.
fn section_end(cx: &Check, stretch: Span) -> Option<usize> {
    let (text, markup) = (cx.text, &cx.facts.markup);
    let later = &markup.blocks[markup.blocks.partition_point(|it| it.open.start < stretch.start)..];
    let inner = &later[..later.partition_point(|block| block.open.start < stretch.end)];
    let is_tag = |form| matches!(form, Form::Repeat | Form::Condition | Form::Example);
    let is_opener = |line: Span| {
        let found = markup.problems.binary_search_by_key(&line, |problem| problem.span);
        found.is_ok_and(|at| is_tag(markup.problems[at].form))
            || inner.iter().any(|block| is_tag(block.form) && block.open == line)
    };
    let is_guidance = |line: Span| {
        inner.iter().any(|block| block.form == Form::Instruction && block.span().covers(line))
    };
    let own_fence = cx.facts.fences.at(stretch.start).map(|fence| fence.body);

    // `end` is past the last line that is surely part of the block.
    let (mut own_level, mut end, mut after_opener) = (None, None, false);
    let mut is_ended = stretch.len() + 4 < REACH;
    for written in text[stretch].lines().filter(|line| !line.trim().is_empty()) {
        let line = Span::of(text, written.trim());
        if is_opener(line) {
            after_opener = true;
            continue;
        }
        let level = written.len() - written.trim_start_matches('#').len();
        let is_heading = level > 0
            && cx.facts.fences.at(line.start).map(|fence| fence.body) == own_fence
            && !is_guidance(line);
        match own_level {
            None if is_guidance(line) => {}
            None => own_level = Some(if is_heading { level } else { 0 }),
            // Nothing says whether a block with a heading lies in one that has none, or follows it.
            Some(0) if is_heading && after_opener => return None,
            Some(own) if is_heading && (own == 0 || level <= own) => {
                is_ended = true;
                break;
            }
            Some(_) => {}
        }
        if !(after_opener && is_guidance(line)) {
            (end, after_opener) = (Some(line.end), false);
        }
    }
    let cuts_in = |end| inner.iter().any(|block| block.open.start < end && end < block.span().end);
    end.filter(|&end| is_ended && !cuts_in(end))
}

#[cfg(test)]
mod tests {
    use crate::check::testing::{assert_finds, fixed};

    #[test]
    fn the_block_is_closed_where_it_ends() {
        for (name, before, after) in [
            ("a.md", "[[LLM: a\n\nb\n\n## Next\n", "[[LLM: a\n\nb]]\n\n## Next\n"),
            ("a.md", "[[LLM: a\n\n| b |\n| - |\n", "[[LLM: a]]\n\n| b |\n| - |\n"),
            (
                "a.md",
                "[[LLM: a\n\n<<REPEAT: x>>\n\n## B\n<</REPEAT>>\n",
                "[[LLM: a]]\n\n<<REPEAT: x>>\n\n## B\n<</REPEAT>>\n",
            ),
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
