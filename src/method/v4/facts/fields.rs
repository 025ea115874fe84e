//! The references in the fields of teams, workflows and YAML templates.

use crate::method::v4::references::{Named, OwnName, PlainPath, RootedPath};
use crate::method::v4::{Folder, V4File};
use crate::project::{Facts, Need, Reference, ReferenceKind};
use crate::syntax::data::Node;
use crate::syntax::{Span, paths};

/// Values of `agent` that stand for no agent file.
const ANYONE: [&str; 12] = [
    "various", "any", "all", "user", "human", "none", "multiple", "team", "system", "manual",
    "tbd", "n/a",
];

pub fn extract(kind: V4File, text: &str, facts: &mut Facts) {
    let root = facts.root();
    let mut found = Found { text, references: Vec::new() };
    match kind {
        V4File::In(Folder::Teams) => found.team(root),
        V4File::In(Folder::Workflows) => found.workflow(root),
        V4File::In(Folder::Templates) => found.template(root),
        V4File::CoreConfig => found.config(root),
        _ => {}
    }
    facts.references = found.references;
}

struct Found<'a> {
    text: &'a str,
    references: Vec<Reference>,
}

impl<'a> Found<'a> {
    fn add(&mut self, name: &str, target: impl ReferenceKind, need: Need) {
        self.references.push(Reference::new(Span::of(self.text, name), target, need));
    }

    /// The strings of a value that is one string or a list of them, as written.
    fn names(&self, node: Option<&Node>) -> Vec<&'a str> {
        let items = node.map_or(&[][..], Node::one_or_many).iter();
        let strings = items.filter(|item| item.string().is_some_and(|name| !name.is_empty()));
        strings.map(|item| &self.text[item.content(self.text)]).collect()
    }

    fn team(&mut self, root: &Node) {
        for (key, folder) in [("agents", Folder::Agents), ("workflows", Folder::Workflows)] {
            for name in self.names(root.get(key)).into_iter().filter(|&name| name != "*") {
                self.add(name, Named::In(folder), Need::Required);
            }
        }
    }

    fn workflow(&mut self, root: &Node) {
        for id in self.names(root.at(&["workflow", "id"])) {
            self.add(id, OwnName, Need::Declaration);
        }
        for agents in self.names(root.get("agents")) {
            self.agents(agents);
        }
        root.walk(&mut |_, step| {
            if step.get("agent").is_none() {
                return;
            }
            for agents in self.names(step.get("agent")) {
                self.agents(agents);
            }
            for (key, target) in [("uses", Named::Used), ("task", Named::In(Folder::Tasks))] {
                for name in self.names(step.get(key)).into_iter().filter(|name| is_name(name)) {
                    match name.split_once('/') {
                        None => self.add(name, target, Need::Required),
                        Some((folder, _)) if Folder::named(folder).is_some() => {
                            self.add(name, RootedPath::Own, Need::Required);
                        }
                        Some(_) => {}
                    }
                }
            }
        });
    }

    fn agents(&mut self, alternatives: &str) {
        let is_anyone = |name: &str| ANYONE.contains(&name.to_lowercase().as_str());
        if !is_name(alternatives) {
            return;
        }
        for name in alternatives.split('/').filter(|name| !name.is_empty()) {
            let optional = is_anyone(name) || is_anyone(alternatives);
            let need = if optional { Need::Optional } else { Need::Required };
            self.add(name, Named::In(Folder::Agents), need);
        }
    }

    /// None of these exists in a fresh install, so they are followed but never demanded.
    fn config(&mut self, root: &Node) {
        root.walk(&mut |keys, node| {
            let is_path = |key: &&str| {
                ["File", "Files", "Location", "Documents"].iter().any(|it| key.ends_with(it))
            };
            if keys.last().is_some_and(is_path) && !node.is_list() {
                for path in self.names(Some(node)).into_iter().filter(|it| !paths::is_pattern(it)) {
                    self.add(path, PlainPath::FromProject, Need::Optional);
                }
            }
        });
    }

    fn template(&mut self, root: &Node) {
        let tasks = self.names(root.at(&["workflow", "elicitation"]));
        for name in tasks.into_iter().filter(|name| is_name(name)) {
            // A plain word is a setting, such as `none` or `optional`.
            let need = if name.contains(['-', '.']) { Need::Expected } else { Need::Optional };
            self.add(name, Named::In(Folder::Tasks), need);
        }
    }
}

fn is_name(value: &str) -> bool {
    !value.contains(char::is_whitespace) && !value.contains(['#', ',']) && !paths::is_pattern(value)
}
