use crate::bmad::v6::V6File;
use crate::check::{Check, Rule, Severity};
use crate::syntax::lines;

pub static RULE: Rule = Rule {
    name: "invalid-module",
    severity: Some(Severity::Error),
    summary: "A `module.yaml` is not what the installer expects",
    explanation: "A module needs a `code`, which names its folder, and a `name`. Each of its `agents` needs a `code` of its
own, and the default of a `single-select` must be one of its values.",
    check,
};

fn check(cx: &mut Check) {
    let Some(root) = cx.facts.sound_root().filter(|_| cx.v6_kind() == Some(V6File::Module)) else {
        return;
    };
    for (key, level) in [("code", Severity::Error), ("name", Severity::Warning)] {
        if root.text_at(&[key]).is_none_or(str::is_empty) {
            let span = root.entry(key).map_or(lines::line_at(cx.text, 0), |it| it.key.span);
            cx.report(span, format!("a module needs a `{key}`")).at_most(level);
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
                .at_most(Severity::Warning);
        }
    }
}

#[cfg(test)]
mod tests {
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
