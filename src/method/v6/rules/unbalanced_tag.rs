use crate::check::{Check, Evidence, Rule};
use crate::method::v6::details::details;
use crate::project::Edit;
use crate::syntax::lines;
use crate::syntax::tags::{Problem, is_block};

pub static RULE: Rule = Rule {
    name: "unbalanced-tag",
    evidence: Evidence::Contradiction,
    summary: "A workflow tag is never closed, or never opened",
    explanation: "An open `<check>` or `<step>` puts the instructions after it under its condition. Only the known tags
are judged, and not where prose or code names them. For `<action>`, `<ask>`, `<output>` and
`<critical>`, which decide less, it is a hint.",
    check,
};

fn check(cx: &mut Check) {
    let problems = details(cx.facts).map_or(&[][..], |it| &it.tag_problems);
    if problems.is_empty() || cx.facts.fences.unclosed.is_some() {
        return;
    }
    let (text, path) = (cx.text, &cx.document.path);
    for &problem in problems.iter() {
        let (Problem::Unclosed { tag, name, .. } | Problem::Unopened { tag, name }) = problem;
        let name = &text[name];
        let report =
            match problem {
                Problem::Unopened { .. } => cx
                    .report(tag, format!("`</{name}>` closes nothing"))
                    .edit("Remove it", Edit::delete(tag), false),
                Problem::Unclosed { until: None, .. } => {
                    cx.report(tag, format!("`<{name}>` is never closed"))
                }
                Problem::Unclosed { until: Some(until), .. } => {
                    let indentation = lines::before(text, until.start);
                    let gap = if indentation.trim().is_empty() {
                        [lines::ending(text), indentation].concat()
                    } else {
                        String::new()
                    };
                    let edit = Edit::insert(until.start, format!("</{name}>{gap}"));
                    cx.report(tag, format!("`<{name}>` is still open at `{}`", &text[until]))
                        .related(path, until, "its parent closes here")
                        .edit(format!("Close it before `{}`", &text[until]), edit, false)
                }
            };
        report.guess_if(!is_block(name));
    }
}

#[cfg(test)]
mod tests {
    use crate::check::testing::fixed;

    #[test]
    fn the_open_tag_is_closed_before_its_parent() {
        let text = "<step n=\"1\">\n<check if=\"a\">\nNot `</check>`.\n</step>\n";
        let (_, closed) = fixed(&super::RULE, &format!("=== bmad-a/SKILL.md\n{text}"), "Close");
        assert_eq!(closed, text.replace("</step>", "</check>\n</step>"));
    }
}
