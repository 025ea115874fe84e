use std::sync::LazyLock;

use regex::Regex;
use rustc_hash::FxHashMap;

use crate::check::{Check, Evidence, Rule};
use crate::project::Edit;
use crate::syntax::{Format, Span, inline_code, lines};

pub static RULE: Rule = Rule {
    name: "leaked-tool-call",
    evidence: Evidence::Broken,
    summary: "The closing tags of an agent's tool call were written into a file",
    explanation: "An agent sometimes writes the end of its own call, such as `</content>` and `</invoke>`, after the
last line. The next agent reads them as the end of the document, and a YAML file no longer parses, which is an error. Tags that
close something in the file, or that stand in code, a comment or a sentence, are left alone.

The safe fix deletes the tags, and the file's own path if that follows as a `<parameter>`.",
    check,
};

/// The elements of a call that hold the file's text. Any other tag counts only next to one.
const ENVELOPE: [&str; 3] = ["content", "parameter", "invoke"];

static TAG_OR_COMMENT: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"<!--(?s:.*?)-->|<(/?)([A-Za-z][A-Za-z0-9_:-]*)(?:\s[^<>]*)?>").unwrap()
});

/// Tags that close nothing, with only white space between them.
struct Tail {
    span: Span,
    /// The first of them that is of the envelope.
    telling: Option<Span>,
    /// Whether an argument follows that may be the team's text.
    has_argument: bool,
}

fn check(cx: &mut Check) {
    let text = cx.text;
    let mut closers = memchr::memmem::find_iter(text.as_bytes(), "</");
    let name = |at: usize| lines::after(text, at + 2).split('>').next().unwrap_or_default();
    if !closers.any(|at| is_envelope(name(at))) {
        return;
    }
    let is_markdown = cx.document.format() == Format::Markdown;
    let breaks_data = !is_markdown && cx.facts.data.as_ref().is_some_and(|it| it.error.is_some());
    for Tail { span, telling, has_argument } in tails(cx) {
        let before = lines::before(text, span.start);
        let ends_file = text[span.end..].trim_start().is_empty();
        let ends_line = lines::after(text, span.end).trim().is_empty();
        let is_glued = !before.is_empty() && !before.ends_with([' ', '\t', '\\']);
        let is_placed = before.is_empty() && (ends_file || is_markdown)
            || is_glued && (ends_file || is_markdown && text[span].contains('\n'));
        let Some(tag) = telling.filter(|_| is_placed && (ends_line || has_argument)) else {
            continue;
        };
        let line =
            lines::with_ending(text, Span::new(span.start, lines::line_at(text, span.end).end));
        let gone = if before.is_empty() && ends_line { line } else { span };
        let message =
            format!("`{}` is the end of an agent's tool call; delete the tags", &text[tag]);
        // A parser may notice only at the end of the file.
        let evidence = if breaks_data { Evidence::Broken } else { Evidence::Contradiction };
        let stretch = if breaks_data { Span::new(line.start, text.len()) } else { line };
        let report = cx.report(tag, message).evidence(evidence).explaining(stretch);
        report.edit("Delete the tags", Edit::delete(gone), !has_argument);
    }
}

fn is_envelope(name: &str) -> bool {
    ENVELOPE.contains(&name.rsplit(':').next().unwrap_or(name))
}

fn tails(cx: &Check) -> Vec<Tail> {
    let (text, code) = (cx.text, inline_code::find(cx.text));
    let (mut tails, mut open) = (Vec::<Tail>::new(), FxHashMap::<&str, usize>::default());
    for tag in TAG_OR_COMMENT.captures_iter(text) {
        let (mut span, Some(name)) = (Span::of(text, tag.get_match().as_str()), tag.get(2)) else {
            continue;
        };
        if cx.facts.fences.at(span.start).is_some() || Span::find(&code, span.start).is_some() {
            continue;
        }
        let (name, is_closer) = (name.as_str(), !tag[1].is_empty());
        let is_next = |tail: &&mut Tail| {
            text.get(tail.span.end..span.start).is_some_and(|gap| gap.trim_start().is_empty())
        };
        let (last, depth) = (tails.last_mut().filter(is_next), open.entry(name).or_default());
        match (last, is_closer) {
            (Some(tail), false) if is_envelope(name) && text[span].contains(" name=") => {
                let value = lines::after(text, span.end).split('<').next().unwrap_or_default();
                let is_path = value.trim_end().ends_with(cx.document.file_name())
                    && (value.starts_with('/') || value.contains(":\\") || !value.contains(' '));
                span.end += if is_path { value.len() } else { 0 };
                (tail.span.end, tail.has_argument) = (span.end, tail.has_argument || !is_path);
            }
            (_, false) => *depth += usize::from(!text[span].ends_with("/>")),
            (_, true) if *depth > 0 => *depth -= 1,
            (Some(tail), true) if tail.telling.is_some() => tail.span.end = span.end,
            // `</new_string>` ends an argument. Any other tag before the call's may be the team's.
            (Some(tail), true) if text[tail.span].contains('_') && name.ends_with("invoke") => {
                (tail.span.end, tail.telling) = (span.end, Some(span));
            }
            (_, true) => {
                let telling = is_envelope(name).then_some(span);
                tails.push(Tail { span, telling, has_argument: false });
            }
        }
    }
    tails
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::check::testing::{assert_finds, fixed};

    fn prd(text: &str) -> String {
        format!("=== _bmad-output/planning-artifacts/prd.md\n{text}")
    }

    #[test]
    fn only_the_call_is_deleted() {
        for (text, left) in [
            ("End.\n</content>\n</invoke>\n", "End.\n"),
            ("End.\r\n</content>\r\n</invoke>\r\n\r\n## Review\r\n", "End.\r\n\r\n## Review\r\n"),
            ("End.</content>\n<parameter name=\"filePath\">c:\\my docs\\prd.md", "End."),
            ("End.\n</new_string>\n</invoke>", "End.\n"),
            ("End.\n</our_part>\n</content>\n", "End.\n</our_part>\n"),
            ("End.\n</details>\n</content>\n", "End.\n</details>\n"),
            ("<a>\n`<content>`\n</a>\n</content>\n</write_to_file>\n", "<a>\n`<content>`\n</a>\n"),
            ("End.\n</parameter>\n<parameter name=\"more\">Our words\n", "End.\nOur words\n"),
        ] {
            assert_eq!(fixed(&RULE, &prd(text), "Delete").1, left);
        }
    }

    #[test]
    fn tags_that_are_paired_or_quoted_are_no_leak() {
        for text in [
            "<content type=\"a\">\nText\n</content>\n",
            "```xml\n</content>\n</invoke>\n```\n",
            "It ends in `</invoke>`\n\n    </content>\n",
            "<content\n  type=\"a\">\nText\n</content>\n",
            "It ends in </invoke>",
            "</content> ends it.\n",
            "<!--\n</content>\n-->\n</div>\n",
        ] {
            assert_finds(&RULE, &prd(text), &[]);
        }
    }
}
