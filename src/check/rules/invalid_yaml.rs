use crate::check::{Check, Evidence, Rule};
use crate::project::{Edit, MarkupUse};
use crate::syntax::{Format, lines};

pub static RULE: Rule = Rule {
    name: "invalid-yaml",
    evidence: Evidence::Broken,
    summary: "YAML does not parse",
    explanation: "Installers, builders and scripts stop at invalid YAML, or skip the file. Only the first error is
reported, at its cause. References after it are not demanded until it is fixed. Front matter that only a model reads is a warning in a step or a template, and a hint in a team's document.

Where a value only lacks quotes, a fix adds them.",
    check,
};

fn check(cx: &mut Check) {
    let error = cx.facts.data.as_ref().and_then(|tree| tree.error.as_ref());
    let Some(error) = error else { return };
    if cx.document.format() == Format::Toml {
        return;
    }
    // An unclosed fence runs on into prose, and has its own finding.
    if cx.facts.fences.unclosed.as_ref().is_some_and(|fence| Some(fence.body) == cx.facts.embedded)
    {
        return;
    }
    let in_front_matter =
        cx.facts.markdown.front_matter.is_some_and(|it| it.span.covers(error.span));
    let evidence = match cx.document.file_name() {
        name if !in_front_matter || name == "SKILL.md" => Evidence::Broken,
        _ if cx.document.kind().markup_use() != MarkupUse::None => Evidence::Contradiction,
        _ => Evidence::Guess,
    };

    // A template's front matter becomes YAML only once its slots are filled.
    let is_slot = cx.text[lines::line_at(cx.text, error.span.start)].contains('{')
        && cx.document.file_name().contains("template");
    if in_front_matter && is_slot {
        return;
    }
    let quoted = error
        .quotable
        .map(|span| Edit::replace(span, format!("'{}'", cx.text[span].replace('\'', "''"))));
    let report = cx.report(error.span, format!("invalid YAML: {}", error.message));
    let report = report.evidence(evidence);

    if let Some(edit) = quoted {
        report.edit("Put the value in quotes", edit, false);
    }
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::check::testing::{assert_finds, fixed};

    #[test]
    fn an_error_in_a_header_is_placed_in_the_markdown_file() {
        let files = "=== .bmad-core/agents/a.md\n# 🧭\n\n```yaml\nagent:\n  id a\n  name: A\n```\n";
        assert_finds(&RULE, files, &[("id", "needs a colon")]);
    }

    #[test]
    fn early_command_lines_and_other_fences_are_no_fault() {
        let files = "
            === .bmad-core/agents/a.md
            ```yml
            commands:
              - \"*map\" - Draw the map
            ```
            === .bmad-core/tasks/b.md
            ```yaml
            a: b: c
            ```";
        assert_finds(&RULE, files, &[]);
    }

    #[test]
    fn a_value_is_quoted() {
        let (_, text) = fixed(&RULE, "=== .bmad-core/templates/a.yaml\ntitle: {{x}}'s\n", "quotes");
        assert_eq!(text, "title: '{{x}}''s'\n");
    }
}
