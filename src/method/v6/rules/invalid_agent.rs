use rustc_hash::FxHashSet;

use crate::check::{Check, Evidence, Rule};
use crate::method::v6::{V6File, keys};
use crate::syntax::data::Node;
use crate::syntax::{Span, lines};

pub static RULE: Rule = Rule {
    name: "invalid-agent",
    evidence: Evidence::Broken,
    summary: "An `*.agent.yaml` or a `*.customize.yaml` is not what the agent compiler expects",
    explanation: "An agent needs `metadata`, `persona` and a `menu` whose items each have a trigger of their own, a
description and something to do. A misspelt key is ignored by the compiler. In a `*.customize.yaml` a
`persona` replaces the whole section, so fields left empty are lost.",
    check,
};

const ACTIONS: [&str; 6] = ["workflow", "validate-workflow", "exec", "action", "tmpl", "data"];
const PERSONA: [&str; 4] = ["role", "identity", "communication_style", "principles"];

fn check(cx: &mut Check) {
    let (Some(kind @ (V6File::AgentSource | V6File::AgentOverride)), Some(root)) =
        (cx.v6_kind(), cx.facts.parsed_root())
    else {
        return;
    };
    if kind == V6File::AgentSource
        && !root.entries().is_empty()
        && !["agent", "menu"].iter().any(|key| has(root, key))
    {
        let message = "this agent is in another format than BMad's, so its compiler cannot build it; put `metadata`, `persona` and `menu` under `agent`";
        cx.report(root.entries()[0].key.span, message)
            .evidence(Evidence::Contradiction)
            .caused_by("another format");
        return;
    }
    root.walk(&mut |path, map| {
        let names = keys::at(kind, path).iter().map(|&(name, _)| name);
        if names.len() == 0 {
            return;
        }
        for entry in map.entries() {
            let (key, span) = (entry.name(), entry.key.content(cx.text));
            if !names.clone().any(|name| name == key) {
                // Releases differ in their keys, but an override's have always been these.
                let is_sure = kind == V6File::AgentOverride && path.is_empty()
                    || names.clone().any(|it| super::is_typo(key, it));
                cx.report_misspelt(span, &format!("an agent has no `{key}` here"), names.clone())
                    .evidence(Evidence::Contradiction)
                    .guess_if(!is_sure);
            } else if matches!(key, "menu" | "prompts" | "critical_actions" | "memories")
                && !entry.value.is_list()
                && !entry.value.is_null()
            {
                cx.report(span, format!("`{key}` must be a list, not {}", entry.value.describe()));
            }
        }
    });
    if kind == V6File::AgentOverride {
        check_persona_override(cx, root);
        return check_menu(cx, root.items_at(&["menu"]));
    }
    require(cx, root, lines::line_at(cx.text, 0), &["agent"]);
    let Some(agent) = root.entry("agent") else { return };
    require(cx, &agent.value, agent.key.span, &["metadata", "persona", "menu"]);
    for (section, fields) in [("metadata", &["name", "title", "icon"][..]), ("persona", &PERSONA)] {
        if let Some(entry) = agent.value.entry(section).filter(|it| it.value.is_map()) {
            require(cx, &entry.value, entry.key.span, fields);
        }
    }
    check_menu(cx, agent.value.items_at(&["menu"]));
}

fn is_filled(node: &Node) -> bool {
    node.text().is_some_and(|it| !it.trim().is_empty())
        || !node.items().is_empty()
        || !node.entries().is_empty()
}

/// Whether `map` has `key`, or a typo for it that is reported already.
fn has(map: &Node, key: &str) -> bool {
    map.entries().iter().any(|it| it.name() == key || super::is_typo(it.name(), key))
}

fn require(cx: &mut Check, map: &Node, at: Span, keys: &[&str]) {
    for key in keys {
        let (span, message) = match map.entry(key) {
            Some(entry) if !is_filled(&entry.value) => {
                (entry.key.span, format!("`{key}` must not be empty"))
            }
            None if !has(map, key) => (at, format!("`{key}` is missing here")),
            _ => continue,
        };
        // A module's agents are written from one pattern, and share its faults.
        cx.report(span, message.clone()).caused_by(message);
    }
}

fn check_menu(cx: &mut Check, items: &[Node]) {
    let mut seen = FxHashSet::default();
    for item in
        items.iter().filter(|item| item.get("multi").is_none() && item.get("triggers").is_none())
    {
        let at = item.entries().first().map_or(item.span, |it| it.key.span);
        require(cx, item, at, &["trigger", "description"]);
        if !ACTIONS.iter().any(|key| has(item, key)) {
            cx.report(
                at,
                format!("this menu item does nothing; give it one of {}", ACTIONS.join(", ")),
            )
            .caused_by("no action");
        }
        let Some((trigger, written)) = item.get("trigger").and_then(|it| Some((it, it.text()?)))
        else {
            continue;
        };
        let (code, name) = written.split_once(" or fuzzy match on ").unwrap_or(("", written));
        let only = ["ide-only", "web-only"].map(|key| item.get(key).is_some());
        if let Some(taken) =
            [code, name].into_iter().find(|it| !it.is_empty() && !seen.insert((*it, only)))
        {
            cx.report(trigger.span, format!("an earlier menu item has the trigger `{taken}`"))
                .evidence(Evidence::Contradiction);
        } else if let Some(description) = item.get("description")
            && !code.is_empty()
            && description.text().is_some_and(|it| !it.starts_with(&format!("[{code}]")))
        {
            cx.report(
                description.span,
                format!("the description must start with `[{code}]`, its trigger"),
            )
            .evidence(Evidence::Contradiction);
        }
    }
}

fn check_persona_override(cx: &mut Check, root: &Node) {
    let Some(persona) = root.entry("persona") else { return };
    let is_lost = |key: &&str| !persona.value.get(key).is_some_and(is_filled);
    let lost: Vec<&str> = PERSONA.into_iter().filter(is_lost).collect();
    if (1..PERSONA.len()).contains(&lost.len()) {
        let message =
            format!("this replaces the whole persona, and so drops its {}", lost.join(", "));
        cx.report(persona.key.span, message).evidence(Evidence::Contradiction);
    }
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::check::testing::assert_finds;

    #[test]
    fn an_agents_source() {
        let files = "
            === m/module.yaml
            === m/agents/a.agent.yaml
            agent:
              metadata: {name: A, titel: T}
              persona: {role: r, identity: i, communication_style: '', principles: [p]}
              menu:
                - {trigger: GO or fuzzy match on go, description: Go, workflow: todo}
                - {trigger: go, description: Again}";
        let expected = [
            ("metadata", "`icon` is missing"),
            ("titel", "`title`"),
            ("communication_style", "empty"),
            ("Go", "`[GO]`"),
            ("trigger", "does nothing"),
            ("go", "earlier"),
        ];
        assert_finds(&RULE, files, &expected);
    }

    #[test]
    fn an_agents_override() {
        let files = "=== _bmad/_config/agents/m-a.customize.yaml\npersona: {role: r, identity: ''}\nmemory: []\nmenu: []";
        assert_finds(&RULE, files, &[("persona", "drops its identity"), ("memory", "warning")]);
    }
}
