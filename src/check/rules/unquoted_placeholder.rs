use crate::check::{Check, Evidence, Rule};
use crate::project::Edit;
use crate::syntax::Format;

pub static RULE: Rule = Rule {
    name: "unquoted-placeholder",
    evidence: Evidence::Contradiction,
    summary: "A YAML value is a bare `{{placeholder}}`",
    explanation: "YAML reads `title: {{name}}` as a mapping whose key is a mapping, and a formatter then rewrites
it as `{ { name } }`, which is no placeholder. The safe fix quotes it. In a Markdown template's
front matter only the damaged form is reported.",
    check,
};

fn check(cx: &mut Check) {
    let (text, is_yaml) = (cx.text, cx.document.format() == Format::Yaml);
    let mut found = Vec::new();
    cx.facts.root().walk(&mut |_, node| {
        if let [entry] = node.entries()
            && let [inner] = entry.key.entries()
            && entry.value.is_null()
            && inner.value.is_null()
            && !inner.name().is_empty()
            && (is_yaml || !text[node.span].starts_with("{{"))
        {
            found.push((node.span, inner.name().replace('\'', "''")));
        }
    });
    for (span, name) in found {
        let message =
            format!("YAML reads this as a mapping, not as a placeholder; write `'{{{{{name}}}}}'`");
        let edit = Edit::replace(span, format!("'{{{{{name}}}}}'"));
        cx.report(span, message).edit("Put the placeholder in quotes", edit, true);
    }
}

#[cfg(test)]
mod tests {
    use crate::check::testing::fixed;

    #[test]
    fn bare_and_split_placeholders_are_quoted() {
        for written in ["{{name}}", "{ { name } }"] {
            let files = format!("=== .bmad-core/templates/a.yaml\ntitle: {written} # why\n");
            assert_eq!(fixed(&super::RULE, &files, "quotes").1, "title: '{{name}}' # why\n");
        }
    }
}
