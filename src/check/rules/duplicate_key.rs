use crate::check::{Check, Evidence, Rule};

pub static RULE: Rule = Rule {
    name: "duplicate-key",
    evidence: Evidence::Broken,
    summary: "A YAML mapping has the same key twice",
    explanation: "Some parsers refuse the file, and the others drop the first value without a word. Merge the two entries. In front matter that only a model reads, it is a warning.",
    check,
};

fn check(cx: &mut Check) {
    let path = &cx.document.path;
    for &(repeat, first) in cx.facts.data.iter().flat_map(|tree| &tree.duplicate_keys) {
        let message = format!("`{}` is set twice in this mapping; merge the two", &cx.text[repeat]);
        let is_read_by_a_model =
            cx.facts.markdown.front_matter.is_some_and(|it| it.span.covers(repeat))
                && cx.document.file_name() != "SKILL.md";
        cx.report(repeat, message)
            .evidence(if is_read_by_a_model { Evidence::Contradiction } else { Evidence::Broken })
            .caused_by(path.as_str())
            .related(path, first, "first set here");
    }
}

#[cfg(test)]
mod tests {
    use crate::check::testing::assert_finds;

    #[test]
    fn only_siblings_clash() {
        let files = "=== .bmad-core/workflows/a.yaml\na: {b: 1}\nb: 2\na: 3\n";
        assert_finds(&super::RULE, files, &[("a", "set twice")]);
    }
}
