use crate::check::{Check, Evidence, Rule};
use crate::syntax::{Span, lines};

pub static RULE: Rule = Rule {
    name: "merge-conflict",
    evidence: Evidence::Broken,
    summary: "The markers of a merge conflict were left in a file",
    explanation: "An agent reads both sides as one text, and scripts cannot parse the file. Keep one side and delete
the markers. Until then nothing else is reported between them, or anywhere in a YAML or TOML file. A
conflict that a Markdown file quotes in a code fence is left alone.",
    check,
};

fn check(cx: &mut Check) {
    let (text, facts, path) = (cx.text, cx.facts, cx.document.path.as_str());
    let is_marker = |&at: &usize| {
        let is_quoted = facts.fences.at(at).is_some_and(|it| Some(it.body) != facts.embedded);
        lines::before(text, at).is_empty() && !is_quoted
    };
    let markers = |marker| memchr::memmem::find_iter(text.as_bytes(), marker).filter(is_marker);
    let mut closers = markers(">>>>>>> ").map(|at| lines::line_at(text, at)).peekable();
    let mut conflicts = Vec::new();
    for opener in markers("<<<<<<< ").map(|at| lines::line_at(text, at)) {
        conflicts.extend(
            std::iter::from_fn(|| closers.next_if(|it| it.start < opener.start)).map(|it| (it, it)),
        );
        conflicts.push((opener, closers.next().unwrap_or(opener)));
    }
    conflicts.extend(closers.map(|it| (it, it)));
    for (first, last) in conflicts {
        let is_data = facts.data.is_some() && facts.embedded.is_none_or(|it| it.meets(first));
        let stretch =
            if is_data { Span::at(0, text.len()) } else { Span::new(first.start, last.end) };
        cx.report(first, "a merge conflict was left here; keep one side and delete the markers")
            .explaining(stretch)
            .caused_by(path);
    }
}

#[cfg(test)]
mod tests {
    use crate::check::testing::assert_finds;

    #[test]
    fn a_lone_marker_is_found_and_a_quoted_conflict_is_not() {
        let files = "=== .bmad-core/tasks/a.md\n```diff\n<<<<<<< HEAD\n>>>>>>> b\n```\nSow.\n>>>>>>> beds\n";
        assert_finds(&super::RULE, files, &[(">>>>>>> beds", "error: a merge conflict")]);
    }
}
