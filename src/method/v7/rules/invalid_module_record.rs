use super::header;
use crate::check::{Check, Evidence, Rule};
use crate::method::v7::V7File;
use crate::method::v7::module::keys::QUESTION;
use crate::syntax::data::Node;
use crate::syntax::lines;

pub static RULE: Rule = Rule {
    name: "invalid-module-record",
    evidence: Evidence::Broken,
    summary: "A `bmod.toml` or a `retired.toml` has a shape that BMad's setup refuses",
    explanation: "`[bmod]` needs a `code`, a `version` and an `update_source`. `[skill]` needs `bmod` and `source`, unless
`[bmod]` is in the same file. A source starts with `github:owner/repo`, `https://`, `file:` or
`plugin:`; any other is a warning. Keys that Callsheet does not know are no fault.",
    check,
};

const RESERVED_CODES: [&str; 3] = ["custom", "modules", "scripts"];

fn check(cx: &mut Check) {
    match (cx.document.place.of_kind(), cx.facts.parsed_root()) {
        (Some(V7File::Record), Some(root)) => check_record(cx, root),
        (Some(V7File::Retired), Some(root)) => {
            check_names(cx, root, "removed");
            for rename in tables(cx, root, "renamed") {
                for key in ["from", "to"] {
                    required(cx, rename, key);
                }
            }
            let renames =
                |key| root.items_at(&["renamed"]).iter().filter_map(move |it| it.get(key));
            let removed = root.items_at(&["removed"]);
            for name in
                renames("from").filter(|from| removed.iter().any(|it| it.text() == from.text()))
            {
                cx.report(name.span, "this skill is both renamed and removed")
                    .evidence(Evidence::Contradiction);
            }
            for key in ["from", "to"] {
                let mut seen = std::collections::BTreeSet::new();
                for name in renames(key).filter(|name| !seen.insert(name.text())) {
                    cx.report(name.span, format!("another rename has this `{key}`"))
                        .evidence(Evidence::Contradiction);
                }
            }
        }
        _ => {}
    }
}

fn check_record(cx: &mut Check, root: &Node) {
    let [module, skill] = ["bmod", "skill"].map(|name| root.get(name).filter(|it| it.is_map()));
    if module.is_none() && skill.is_none() {
        cx.report(
            lines::line_at(cx.text, 0),
            "this file needs a `[bmod]` table, a `[skill]` table, or both",
        );
    }
    if let Some(module) = module {
        check_module(cx, module);
    } else if let Some(skill) = skill {
        required(cx, skill, "bmod");
        check_source(cx, skill, "source");
    }
    for script in skill.map_or(&[][..], |it| list(cx, it, "scripts")) {
        if !script.string().is_some_and(|it| it.starts_with("scripts/") && !it.contains("..")) {
            cx.report(script.span, "a script is a path under `scripts/`");
        }
    }
    for table in module.into_iter().chain(skill) {
        for key in ["required_skills", "recommended_skills"] {
            for needed in list(cx, table, key) {
                if needed.is_map() {
                    required(cx, needed, "skill");
                    check_source(cx, needed, "source");
                    check_string(cx, needed, "version");
                } else if !needed.string().is_some_and(is_name) {
                    cx.report(
                        needed.span,
                        format!("`{key}` takes names, or tables with `skill` and `source`"),
                    );
                }
            }
        }
    }
}

fn check_module(cx: &mut Check, module: &Node) {
    if let Some(code) = required(cx, module, "code") {
        let text = code.text().unwrap_or_default();
        if !is_name(text) || RESERVED_CODES.contains(&&*text.to_lowercase()) {
            cx.report(
                code.span,
                "a `code` is letters, digits, `_` and `-`, and is not custom, modules or scripts",
            );
        }
    }
    required(cx, module, "version");
    check_source(cx, module, "update_source");
    check_names(cx, module, "skills");
    for document in tables(cx, module, "knowledge") {
        let leaves = |path: &str| path.starts_with('/') || path.split('/').any(|part| part == "..");
        if let Some(path) =
            required(cx, document, "path").filter(|it| it.text().is_some_and(leaves))
        {
            cx.report(path.span, "a document's `path` stays inside this folder");
        }
        if document.text_at(&["skills"]) != Some("*") {
            check_names(cx, document, "skills");
        }
    }
    check_string(cx, module, "pre_install_message");
    check_string(cx, module, "post_install_message");
    for question in tables(cx, module, "config_questions") {
        required(cx, question, "key");
        required(cx, question, "prompt");
        if question.get("default").and_then(Node::string).is_none() {
            let span = question.get("default").map_or(header(cx, question), |it| it.span);
            cx.report(span, "a question needs a `default` in quotes, which may be empty");
        }
        if let Some(scope) =
            question.get("scope").filter(|it| !matches!(it.string(), Some("team" | "user")))
        {
            cx.report(scope.span, "`scope` is \"team\" or \"user\"")
                .evidence(Evidence::Contradiction);
        }
        for entry in question
            .entries()
            .iter()
            .filter(|it| !QUESTION.iter().any(|(key, _)| *key == it.name()))
        {
            let message = format!(
                "setup refuses a question with `{}`; it takes key, prompt, default and scope",
                entry.name()
            );
            cx.report(entry.key.span, message).evidence(Evidence::Contradiction);
        }
    }
}

fn is_name(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_alphanumeric())
        && text.chars().all(|c| c.is_ascii_alphanumeric() || "_-".contains(c))
}

/// The string at `key`; a finding if there is none.
fn required<'n>(cx: &mut Check, table: &'n Node, key: &str) -> Option<&'n Node> {
    match table.get(key) {
        Some(value) if value.string().is_some_and(|it| !it.trim().is_empty()) => {
            return Some(value);
        }
        Some(value) => cx.report(value.span, format!("`{key}` is a string that is not empty")),
        None => cx.report(header(cx, table), format!("this table needs a `{key}`")),
    };
    None
}

fn check_string(cx: &mut Check, table: &Node, key: &str) {
    if let Some(value) = table.get(key).filter(|value| value.string().is_none()) {
        cx.report(value.span, format!("`{key}` is a string, not {}", value.describe()));
    }
}

fn list<'n>(cx: &mut Check, table: &'n Node, key: &str) -> &'n [Node] {
    if let Some(entry) = table.entry(key).filter(|it| !it.value.is_list()) {
        cx.report(entry.key.span, format!("`{key}` is a list, not {}", entry.value.describe()));
    }
    table.items_at(&[key])
}

fn tables<'n>(cx: &mut Check, table: &'n Node, key: &str) -> Vec<&'n Node> {
    let (tables, others): (Vec<_>, Vec<_>) =
        list(cx, table, key).iter().partition(|it| it.is_map());
    for other in others {
        cx.report(other.span, format!("`{key}` takes tables, not {}", other.describe()));
    }
    tables
}

fn check_names(cx: &mut Check, table: &Node, key: &str) {
    let names = list(cx, table, key);
    for (at, name) in names.iter().enumerate() {
        if !name.string().is_some_and(is_name) {
            cx.report(name.span, format!("`{key}` takes the names of skills' folders"));
        } else if names[..at].iter().any(|it| it.text() == name.text()) {
            cx.report(name.span, format!("`{key}` has {} twice", &cx.text[name.span]));
        }
    }
}

fn check_source(cx: &mut Check, table: &Node, key: &str) {
    let Some(value) = required(cx, table, key) else { return };
    let evidence = match value.text().and_then(|it| it.split_once(':')) {
        Some(("github", path)) if path.contains('/') && !path.split('/').any(str::is_empty) => {
            return;
        }
        Some(("https" | "file" | "plugin", rest)) if !rest.is_empty() => return,
        Some(("github", _)) | None => Evidence::Broken,
        Some(_) => Evidence::Contradiction,
    };
    cx.report(
        value.span,
        "a source starts with `github:owner/repo`, `https://`, `file:` or `plugin:`",
    )
    .evidence(evidence);
}
