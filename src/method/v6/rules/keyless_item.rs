use super::overrides::{each_field, head};
use crate::check::{Check, Evidence, Rule};
use crate::method::v6::merge::{IDENTIFIERS, identifier};

pub static RULE: Rule = Rule {
    name: "keyless-item",
    evidence: Evidence::Contradiction,
    summary: "An item without its `code` or `id` turns a keyed merge into appends",
    explanation: "Arrays merge by identifier only if every item has the same one. One item without it makes BMad append
all of them, so an item meant to replace a shipped one appears twice. Of two items with one identifier
only the last is kept.",
    check,
};

fn check(cx: &mut Check) {
    each_field(cx, |cx, field| {
        let Some(key) = field.default().and_then(|it| identifier(it.items().iter())) else {
            return;
        };
        let items = field.value.items();
        let mut seen = rustc_hash::FxHashMap::default();
        for item in items.iter().filter(|item| item.is_table()) {
            if let Some(own) = item.get(key) {
                if let Some(earlier) = own.string().and_then(|it| seen.insert(it, own.span)) {
                    cx.report(
                        earlier,
                        format!("a later item has the same `{key}`, so this one is dropped"),
                    );
                }
                continue;
            }
            let harm = format!("so all of `{}` is appended instead of merged", field.key);
            let is_meant = |name: &str| IDENTIFIERS.contains(&name) || super::is_typo(name, key);
            match item.entries().iter().find(|(name, _)| is_meant(name)) {
                Some((name, value)) => {
                    cx.report(value.span, format!("this item has `{name}` for `{key}`, {harm}"))
                        .replacement(key, false);
                }
                None => _ = cx.report(head(cx, item), format!("this item has no `{key}`, {harm}")),
            }
        }
    });
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_missing_a_wrong_and_a_repeated_identifier() {
        let files = super::super::install(
            "
            === _bmad/custom/bmad-agent-pm.toml
            [[agent.menu]]
            code = 'A'
            [[agent.menu]]
            prompt = 'p'
            [[agent.menu]]
            id = 'B'
            [[agent.menu]]
            code = 'A'",
        );
        let expected =
            [("code", "dropped"), ("[[agent.menu]]", "no `code`"), ("id", "`id` for `code`")];
        crate::check::testing::assert_finds(&super::RULE, &files, &expected);
    }
}
