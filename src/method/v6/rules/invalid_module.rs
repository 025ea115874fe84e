use super::is_typo;
use crate::check::{Check, Evidence, Rule};
use crate::method::v6::{V6File, keys};
use crate::project::paths;
use crate::syntax::data::Node;
use crate::syntax::lines;

pub static RULE: Rule = Rule {
    name: "invalid-module",
    evidence: Evidence::Broken,
    summary: "A `module.yaml` is not what the installer expects",
    explanation: "A module needs a `code`, which names its folder, and a `name`. Each of its `agents` needs a `code` of its
own, and the default of a `single-select` must be one of its values. The installer ignores a key that
it does not know, so a misspelt one is reported.",
    check,
};

fn check(cx: &mut Check) {
    // A builder's skeleton of a module has blanks to fill in.
    let below = paths::relative(&cx.document.path, &cx.document.place.project);
    let is_skeleton = below.split_once("/assets/").is_some_and(|(_, it)| it.contains("template/"));
    if cx.v6_kind() != Some(V6File::Module) || is_skeleton {
        return;
    }
    let Some(root) = cx.facts.parsed_root() else { return };
    // The installer reads a module's source, and no file that a team keeps among the installed ones.
    if cx.context().scope.in_install && root.entry("code").is_none() {
        return;
    }
    for (key, evidence) in [("code", Evidence::Broken), ("name", Evidence::Contradiction)] {
        if root.text_at(&[key]).is_none_or(str::is_empty) {
            let span = root.entry(key).map_or(lines::line_at(cx.text, 0), |it| it.key.span);
            cx.report(span, format!("a module needs a `{key}`")).evidence(evidence);
        }
    }
    if let Some(code) = root.get("code")
        && code
            .text()
            .is_some_and(|it| it.contains(|c: char| !c.is_alphanumeric() && !"-_.".contains(c)))
    {
        let message = "the `code` names a folder and a table; use letters, digits and hyphens";
        cx.report(code.span, message).evidence(Evidence::Contradiction);
    }
    check_spelling(cx, root);
    for question in root.entries() {
        let has = |keys: &[&str]| {
            question
                .value
                .entries()
                .iter()
                .any(|it| keys.iter().any(|key| it.name() == *key || is_typo(it.name(), key)))
        };
        if has(&["default", "single-select", "multi-select"]) && !has(&["prompt", "result"]) {
            let message = format!(
                "the installer never sets `{}`; give it a `prompt`, or a fixed `result`",
                question.name()
            );
            cx.report(question.key.span, message).evidence(Evidence::Contradiction);
        }
    }
    let mut codes = rustc_hash::FxHashSet::default();
    for agent in root.items_at(&["agents"]).iter().filter(|it| it.is_map()) {
        match agent.get("code") {
            None => {
                _ = cx.report(
                    agent.entries().first().map_or(agent.span, |it| it.key.span),
                    "this agent needs a `code`",
                )
            }
            Some(code) if !codes.insert(code.text()) => {
                _ = cx.report(code.span, "an earlier agent has this `code`")
            }
            Some(_) => {}
        }
    }
    for question in root.entries().iter().map(|entry| &entry.value) {
        let options = question.items_at(&["single-select"]).iter();
        let values: Vec<&str> =
            options.filter_map(|it| it.text_at(&["value"]).or(it.text())).collect();
        if let Some(default) = question.get("default")
            && default
                .text()
                .is_some_and(|it| !values.is_empty() && !it.is_empty() && !values.contains(&it))
        {
            let problem = format!("the default is none of {}", values.join(", "));
            cx.report_misspelt(default.content(cx.text), &problem, values)
                .evidence(Evidence::Contradiction);
        }
    }
}

fn check_spelling(cx: &mut Check, root: &Node) {
    root.walk(&mut |path, map| {
        // At the top, a table under any name is a question.
        for entry in map.entries().iter().filter(|it| !path.is_empty() || !it.value.is_map()) {
            let (written, known) = (entry.name(), keys::at(V6File::Module, path));
            let mut unused = known.iter().map(|key| key.0).filter(|key| map.entry(key).is_none());
            if let Some(meant) = unused.find(|key| is_typo(written, key))
                && known.iter().all(|key| key.0 != written)
            {
                let message = format!("the installer ignores `{written}`; did you mean `{meant}`?");
                cx.report(entry.key.content(cx.text), message)
                    .evidence(Evidence::Contradiction)
                    .replacement(meant, false);
            }
        }
    });
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_code_is_one_word_and_a_question_is_asked() {
        let files =
            "=== m/module.yaml\ncode: M m\nname: M\nlevel: {default: a}\nfixed: {result: a}";
        let expected = [("M m", "names a folder"), ("level", "`prompt`")];
        crate::check::testing::assert_finds(&super::RULE, files, &expected);
    }

    #[test]
    fn beside_an_install_a_lone_file_of_known_keys_is_a_module() {
        let files = "=== _bmad/config.toml\n=== a/module.yaml\nname: A\n=== b/module.yaml\nname: B\nbuild: x";
        crate::check::testing::assert_finds(&super::RULE, files, &[("name: A", "`code`")]);
    }

    #[test]
    fn a_misspelt_key_is_found_but_not_a_question_or_a_key_of_ones_own() {
        let files = "
            === m/module.yaml
            code: m
            name: M
            default-selected: true
            homepage: x
            headers: {promt: p, single_select: [a]}
            agents: [{code: a, titel: T}]";
        let expected = [
            ("default-selected", "`default_selected`"),
            ("promt", "`prompt`"),
            ("single_select", "`single-select`"),
            ("titel", "`title`"),
        ];
        crate::check::testing::assert_finds(&super::RULE, files, &expected);
    }

    #[test]
    fn name_agents_and_defaults() {
        let files = "
            === m/module.yaml
            code: m
            agents: [{code: a}, {code: a}, {name: B}]
            level: {prompt: p, default: hihg, single-select: [{value: low}, {value: high}]}";
        let expected = [
            ("code: m", "`name`"),
            ("a", "earlier"),
            ("name", "needs a `code`"),
            ("hihg", "`high`"),
        ];
        crate::check::testing::assert_finds(&super::RULE, files, &expected);
    }
}
