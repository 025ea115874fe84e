//! The rule reference and the schema of `callsheet.toml`, made from the rules themselves.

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
        let mut page = "# Rules\n\nGenerated from the source. `callsheet explain RULE` prints the same text.\n\
            The default is the highest level that a rule has; [the policy](checking.md#levels) gives a weaker finding a lower one.\n"
            .to_owned();
        for check::RuleGroup { title: group, rules } in check::groups() {
            page += &format!("\n## {group}\n");
            for rule in *rules {
                page += &format!("\n### {}\n\n{}", rule.name, rule.documentation());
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
    fn rule_names_are_unique() {
        dialects::snapshot();
        let names: std::collections::BTreeSet<_> = check::all().map(|rule| rule.name).collect();
        assert_eq!(names.len(), check::all().count());
    }
}
