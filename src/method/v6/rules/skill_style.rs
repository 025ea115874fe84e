use std::sync::LazyLock;

use regex::Regex;

use crate::check::{Check, Evidence, Rule};
use crate::method::v6::V6File;
use crate::method::v6::references::PlainVariable;

pub static RULE: Rule = Rule {
    name: "skill-style",
    evidence: Evidence::Guess,
    summary: "A skill departs from BMad's house style",
    explanation: "What BMad's own `validate_skills.py` asks beyond correctness: a name that starts with `bmad-`, a
description that says \"Use when\" or \"Use if\", no `installed_path`, and no time estimates. Turn it on
to contribute a skill to BMad.",
    check,
};

static ESTIMATE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?i:takes? \d+ ?min|~ ?\d+ ?min|estimated time)|\bETA\b").expect("a valid pattern")
});

fn check(cx: &mut Check) {
    if cx.v6_kind().is_none() || cx.context().scope.skill.is_none() {
        return;
    }
    let root = cx.facts.root();
    if cx.v6_kind() == Some(V6File::Skill) {
        if let Some(name) = root.get("name")
            && name.text().is_some_and(|it| it != "bmad" && !it.starts_with("bmad-"))
        {
            cx.report(name.span, "BMad's skills are named `bmad-...`");
        }
        if let Some(entry) = root.entry("description")
            && let Some(text) = entry.value.text().map(str::to_lowercase)
            && !(text.starts_with("deprecated")
                || text.contains("use when")
                || text.contains("use if"))
        {
            cx.report(entry.key.span, "say when to use the skill, with \"Use when\" or \"Use if\"");
        }
    }
    for reference in cx.facts.references.iter().filter(|it| it.is::<PlainVariable>()) {
        if &cx.text[reference.span] == "installed_path" {
            cx.report(reference.span, "write a relative path instead of `{installed_path}`");
        }
    }
    for estimate in
        ESTIMATE.find_iter(cx.text).filter(|it| cx.facts.fences.at(it.start()).is_none())
    {
        cx.report(estimate.range().into(), "BMad's skills give no time estimates");
    }
}

#[cfg(test)]
mod tests {
    use crate::check::testing::assert_finds;

    #[test]
    fn it_is_off_until_asked_for() {
        let skill =
            "=== a/SKILL.md\n---\nname: a\ndescription: d\n---\n{installed_path} takes ~5 min\n";
        assert_finds(&super::RULE, skill, &[]);
        let asked = format!("{skill}=== callsheet.toml\nrules.skill-style = 'hint'");
        let expected = [
            ("a", "named"),
            ("description", "Use when"),
            ("installed_path", "relative"),
            ("~5 min", "time"),
        ];
        assert_finds(&super::RULE, &asked, &expected);
    }
}
