use crate::check::{Check, Evidence, Rule};
use crate::method::bmod;
use crate::method::v6::merge::Merged;
use crate::method::v6::skill_rules::{TABLES, globs};
use crate::method::v6::{Stack, V6File};
use crate::syntax::Span;

pub static RULE: Rule = Rule {
    name: "invalid-skill-rule",
    evidence: Evidence::Contradiction,
    summary: "Part of v7's `rules.toml` applies to no skill",
    explanation: "Each `[[rules]]` has a `match` of globs, an `id` that is unique in its file, and `[rules.agent]` or
`[rules.workflow]` with keys of the skills' `customize.toml`. A hint marks what Callsheet leaves out of
the merge, since BMad's reading of it is not confirmed: `surface`, and a key that a matching skill lacks.",
    check,
};

fn check(cx: &mut Check) {
    let (Some(V6File::Rules), Some(root)) = (cx.v6_kind(), cx.facts.parsed_root()) else { return };
    let (file, context) = (Merged::new(root, Span::default(), 0, cx.text), cx.context());
    let install = context.scope.install.as_deref();
    let is_read = install.is_some_and(|install| bmod::is_v7(cx.snapshot, install))
        || context.skills().any(|(_, skill)| bmod::is_packaged(cx.snapshot, skill));
    for (key, value) in file.entries() {
        if !is_read {
            cx.report(value.span, "this file is never read: only BMad v7 has rules");
            return;
        } else if TABLES.contains(&&**key) || key == "rules" && value.is_table() {
            cx.report(
                value.span,
                format!("`{key}` does nothing here; start a rule with `[[rules]]`"),
            );
        }
    }
    let rules = file.get("rules").map_or(&[][..], Merged::items);
    let mut ids = std::collections::BTreeSet::new();
    for rule in rules {
        if let Some(id) = rule.get("id").filter(|id| !ids.insert(id.text())) {
            cx.report(id.span, "another rule of this file has this `id`");
        }
        if let Some(surface) = rule.get("surface") {
            let message =
                "Callsheet does not read `surface`, and applies this rule by `match` alone";
            cx.report(surface.span, message).evidence(Evidence::Guess);
        }
        let Some(globs) = globs(rule) else {
            cx.report(
                rule.get("match").unwrap_or(rule).span,
                "`match` is a glob or a list of globs",
            );
            continue;
        };
        let matching = context.skills().filter(|(id, _)| globs.is_match(id));
        let stacks: Vec<_> = matching
            .map(|(id, skill)| (id, Stack::of_skill(cx.snapshot, skill, install)))
            .collect();
        for (name, table) in TABLES.into_iter().filter_map(|name| Some((name, rule.get(name)?))) {
            for (key, value) in table.entries() {
                let lacks_key = |stack: &Stack| {
                    stack.has_base
                        && stack.layers[0].own.get(name).is_some_and(|it| it.get(key).is_none())
                };
                if let Some((id, _)) = stacks.iter().find(|(_, stack)| lacks_key(stack)) {
                    let message = format!(
                        "Callsheet leaves `{key}` out of the skills that lack it, such as `{id}`"
                    );
                    cx.report(value.span, message).evidence(Evidence::Guess);
                }
            }
        }
    }
}
