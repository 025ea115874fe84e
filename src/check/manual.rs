//! The index of rules and the schema of `callsheet.toml`, made from the rules themselves.

use super::{Rule, Severity};

impl Rule {
    pub fn default_level(&self) -> &'static str {
        self.severity().map_or("off", Severity::name)
    }

    /// Markdown, without a heading.
    pub fn documentation(&self) -> String {
        format!(
            "{}. Default: {}.\n\n{}\n",
            self.summary,
            self.default_level(),
            self.explanation.trim()
        )
    }
}

/// What `callsheet.toml` may set a rule to.
pub fn levels() -> impl Iterator<Item = &'static str> {
    std::iter::once("off").chain(Severity::ALL.map(Severity::name))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use crate::check::policy;
    use crate::check::precision::{COUNTS, Count};
    use crate::project::settings::{KEYS, MEANINGS};
    use crate::{check, dialects};

    /// `UPDATE_GENERATED=1 cargo test` rewrites the file.
    fn assert_current(path: &str, expected: &str) {
        let path = format!("{}/{path}", env!("CARGO_MANIFEST_DIR"));
        if std::env::var_os("UPDATE_GENERATED").is_some() {
            std::fs::write(&path, expected).unwrap();
        }
        let is_current = std::fs::read_to_string(&path).is_ok_and(|text| text == expected);
        assert!(is_current, "{path} is stale; run `UPDATE_GENERATED=1 cargo test`");
    }

    #[test]
    fn the_rule_reference_is_current() {
        dialects::snapshot();
        let mut page = "# Rules\n\n\
            `callsheet explain RULE` says why a rule matters, what it leaves alone and how to fix a finding.\n\
            Each level here is the rule's highest; [Levels](checking.md#levels) says when a finding gets a lower one.\n\
            This page is generated from the source.\n"
            .to_owned();
        for check::RuleGroup { title: group, rules } in check::groups() {
            page += &format!("\n## {group}\n\n| Rule | Level | Finds |\n|---|---|---|\n");
            for rule in *rules {
                page +=
                    &format!("| `{}` | {} | {} |\n", rule.name, rule.default_level(), rule.summary);
            }
        }
        assert_current("docs/rules.md", &page);
    }

    #[test]
    fn the_settings_schema_is_current() {
        dialects::snapshot();
        let [exclude, history, roots, levels, statuses] = KEYS.map(|(_, meaning)| meaning);
        let rules: serde_json::Map<_, _> = check::all()
            .map(|rule| {
                let schema = json!({ "description": rule.summary, "allOf": [{ "$ref": "#/definitions/level" }] });
                (rule.name.to_owned(), schema)
            })
            .collect();
        let schema = json!({
            "$schema": "http://json-schema.org/draft-07/schema#",
            "title": "callsheet.toml",
            "type": "object",
            "additionalProperties": false,
            "properties": {
                "exclude": { "description": exclude, "type": "array", "items": { "type": "string" } },
                "history": { "description": history, "type": "array", "items": { "type": "string" } },
                "roots": { "description": roots, "type": "array", "items": { "type": "string" } },
                "rules": { "description": levels, "type": "object", "additionalProperties": false, "properties": rules },
                "statuses": { "description": statuses, "type": "object", "additionalProperties": { "enum": MEANINGS } },
            },
            "definitions": { "level": { "enum": super::levels().collect::<Vec<_>>() } },
        });
        assert_current("docs/callsheet.schema.json", &format!("{schema:#}\n"));
    }

    #[test]
    fn the_measured_figures_are_current() {
        let second = || COUNTS.iter().filter(|count| count.round == "second");
        let row = |name: String, is_in: &dyn Fn(&&Count) -> bool| {
            let sum = |of: fn(&Count) -> usize| second().filter(is_in).map(of).sum::<usize>();
            let (useful, untrue) = (sum(|it| it.useful), sum(|it| it.untrue));
            format!(
                "| {name} | {useful} of {} | {untrue} |\n",
                useful + sum(|it| it.useless) + untrue
            )
        };
        let mut rows = row("**All**".into(), &|_| true);
        for level in ["error", "warning"] {
            rows += &row(format!("**All {level}s**"), &|count| count.level == level);
        }
        for rule in second().map(|count| count.rule).collect::<std::collections::BTreeSet<_>>() {
            rows += &row(format!("`{rule}`"), &|count| count.rule == rule);
        }
        crate::testing::assert_table("docs/checking.md", "| Findings | Useful | False |", &rows);

        let fallen = COUNTS.iter().filter(|count| count.falls_short()).map(|count| {
            let Count { rule, form, useful, useless, untrue, .. } = count;
            format!("| `{rule}` | {form} | {useful} of {} |\n", useful + useless + untrue)
        });
        crate::testing::assert_table(
            "docs/checking.md",
            "| Rule | Form | Useful |",
            &fallen.collect::<String>(),
        );
    }

    #[test]
    fn the_policy_names_only_rules_that_exist() {
        dialects::snapshot();
        let listed = policy::OFF_BY_DEFAULT.iter().chain(policy::ON_RECORDS).copied();
        let mut names = listed.chain(COUNTS.iter().map(|count| count.rule));
        assert_eq!(names.find(|name| check::named(name).is_none()), None);
    }

    #[test]
    fn rule_names_are_unique() {
        dialects::snapshot();
        let names: std::collections::BTreeSet<_> = check::all().map(|rule| rule.name).collect();
        assert_eq!(names.len(), check::all().count());
    }
}
