//! The references in YAML files and front matter.

use super::Finder;
use super::finder::leading_name;
use crate::method::v6::V6File;
use crate::method::v6::references::{Local, OwnName, SkillName, TeamAgent};
use crate::project::Need;
use crate::syntax::data::Node;

pub fn extract(finder: &mut Finder) {
    let root = finder.facts.root();
    match finder.kind {
        V6File::Skill => {
            if let Some(name) = root.get("name").and_then(|it| finder.written(it)) {
                finder.add(name, OwnName, Need::Declaration);
            }
        }
        V6File::AgentSource => prompts(finder, root.items_at(&["agent", "prompts"])),
        V6File::AgentOverride => prompts(finder, root.items_at(&["prompts"])),
        _ => {}
    }
    if matches!(finder.kind, V6File::Instructions | V6File::Module) {
        let is_label = |name| matches!(name, "name" | "description");
        for entry in root.entries().iter().filter(|it| it.key.string().is_some()) {
            if !is_label(entry.name()) {
                let [name, value] = [&entry.key, &entry.value].map(|it| it.content(finder.text));
                finder.define_variable(name, value);
            }
        }
    }
    // An alias repeats the spans of its anchor.
    let mut read_to = 0;
    root.walk(&mut |keys, node| {
        if node.span.start < read_to {
            return;
        }
        let Some(value) = finder.written(node) else {
            return;
        };
        read_to = node.span.end;
        field(finder, keys, value);
    });
}

fn prompts(finder: &mut Finder, prompts: &[Node]) {
    for prompt in prompts {
        if let Some(id) = prompt.get("id").and_then(|it| finder.written(it)) {
            finder.define_local("prompt", finder.span(id), prompt.span);
        }
    }
}

fn field<'a>(finder: &mut Finder<'a>, keys: &[&str], value: &'a str) {
    let key = keys.last().copied().unwrap_or_default();
    let mut ceiling = Need::Expected;
    match (finder.kind, keys) {
        (V6File::Skill, ["name"]) => return,
        // An agent's `id` looks like a path but is a label.
        (V6File::AgentSource, ["agent", "metadata", ..]) => return,
        (V6File::AgentSource | V6File::AgentOverride, _) if keys.contains(&"menu") => {
            finder.menu_field(key, value);
            if key == "workflow-install" {
                ceiling = Need::Optional;
            }
        }
        (V6File::Team, ["agents"]) if value != "*" => finder.add(value, TeamAgent, Need::Expected),
        (V6File::Team, ["party"]) => finder.bound_path(value, Need::Required),
        (V6File::Module, ["agents", "code"]) => finder.add(value, SkillName::Field, Need::Likely),
        (V6File::Module, _) => ceiling = Need::Optional,
        _ if keys.iter().any(|key| is_output_key(key)) => ceiling = Need::Optional,
        (V6File::Instructions | V6File::Skill, [_]) if is_binding_key(key) => {
            finder.path_or_skill(value);
        }
        _ => {}
    }
    finder.scan(value, ceiling);
}

impl<'a> Finder<'a> {
    /// A field of a menu item, in an agent's source or in its compiled form.
    pub fn menu_field(&mut self, key: &str, value: &'a str) {
        match (key, value.strip_prefix('#')) {
            ("action", Some(id)) if leading_name(id) == id => {
                self.add(id, Local("prompt"), Need::Required);
            }
            (
                "workflow" | "validate-workflow" | "exec" | "tmpl" | "data" | "route" | "checklist",
                _,
            ) => {
                self.path_or_skill(value);
            }
            _ => {}
        }
    }

    pub fn path_or_skill(&mut self, value: &'a str) {
        if !self.skill_entry(value, Need::Required) {
            self.bound_path(value, Need::Required);
        }
    }

    /// Reads `skill:NAME arguments`, and tells whether `value` has that form.
    pub fn skill_entry(&mut self, value: &'a str, need: Need) -> bool {
        let Some(rest) = value.strip_prefix("skill:") else { return false };
        if let Some(name) = rest.split_whitespace().next() {
            self.add(name, SkillName::Field, need);
        }
        true
    }
}

/// Whether the key's value is a file that the workflow writes, or looks for in the user's project.
pub fn is_output_key(key: &str) -> bool {
    let key = key.to_ascii_lowercase();
    !key.ends_with("template")
        && ["output", "filename", "pattern", "input"].iter().any(|it| key.contains(it))
}

pub fn is_binding_key(key: &str) -> bool {
    const KEYS: [&str; 8] = [
        "instructions",
        "validation",
        "checklist",
        "template",
        "config_source",
        "installed_path",
        "workflowFile",
        "pack",
    ];
    KEYS.contains(&key)
        || ["StepFile", "nextStep", "_template", "Template"].iter().any(|it| key.ends_with(it))
}
