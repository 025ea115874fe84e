//! The keys and references of `customize.toml`, its overrides and the central configuration.

use super::Finder;
use super::fields::{is_binding_key, is_output_key};
use super::finder::leading_name;
use crate::method::v6::V6File;
use crate::method::v6::merge::Step;
use crate::method::v6::references::{Choice, LayerKey, PartyGroup, PartyMember, SkillName};
use crate::project::Need;
use crate::syntax::Span;
use crate::syntax::data::Node;

pub fn extract(finder: &mut Finder) {
    visit(finder, finder.facts.root(), &mut Vec::new());
}

fn visit(finder: &mut Finder, node: &Node, path: &mut Vec<Step>) {
    if let Some(value) = finder.written(node) {
        string(finder, value, path);
    }
    for item in node.items() {
        let identity = item.text_at(&["code"]).or(item.text_at(&["id"]));
        path.push(Step::Item(identity.map(str::to_owned)));
        visit(finder, item, path);
        path.pop();
    }
    for entry in node.entries() {
        path.push(Step::Key(entry.name().to_owned()));
        let name = entry.key.content(finder.text);
        if matches!(finder.kind, V6File::Defaults | V6File::Override | V6File::Config) {
            let need =
                if finder.kind == V6File::Defaults { Need::Declaration } else { Need::Optional };
            let is_agent = matches!(&path[..], [Step::Key(table), _] if table == "agents");
            if is_agent {
                finder.add(&finder.text[name], SkillName::Field, need);
            } else {
                finder.add(&finder.text[name], LayerKey(path.clone()), need);
            }
            if finder.kind != V6File::Override && !is_agent {
                finder.define(
                    "key",
                    name,
                    Span::new(name.start, entry.value.span.end.max(name.end)),
                );
            }
        }
        visit(finder, &entry.value, path);
        path.pop();
    }
}

fn string<'a>(finder: &mut Finder<'a>, value: &'a str, path: &[Step]) {
    let keys: Vec<&str> = path.iter().filter_map(Step::key).collect();
    let key = keys.last().copied().unwrap_or_default();
    let is_override = matches!(finder.kind, V6File::Override | V6File::Rules);
    let mut ceiling = Need::Expected;
    match (finder.kind, &keys[..]) {
        _ if value.is_empty() => return,
        (V6File::Rules, ["rules", _]) => return,
        (V6File::Config | V6File::Material, _) => ceiling = Need::Optional,
        (_, ["agent", "menu", "skill"]) => {
            let name = value.split_whitespace().next().unwrap_or(value);
            return finder.add(name, SkillName::Field, Need::Required);
        }
        (_, ["workflow", "party_groups", "members"]) => {
            return finder.add(value, PartyMember, Need::Expected);
        }
        (_, ["workflow", "default_party"]) => {
            return finder.add(value, PartyGroup, Need::Expected);
        }
        _ if finder.skill_entry(value, Need::Expected) => return,
        _ if value.starts_with("file:") => {
            let path = value["file:".len()..].trim();
            // A shipped default may name a file that the user is free to write.
            let is_users = path.starts_with("{project-root}/") && !path.contains("/_bmad/");
            let is_demanded = is_override || !is_users;
            finder.bound_path(path, if is_demanded { Need::Expected } else { Need::Optional });
            ceiling = Need::Optional;
        }
        _ if is_output_key(key) => ceiling = Need::Optional,
        _ if is_binding_key(key) || (is_override && key.ends_with("_file")) => {
            finder.bound_path(value, Need::Required);
        }
        _ => {}
    }
    let is_word = leading_name(value) == value;
    if is_override && is_word && !value.starts_with("bmad-") {
        return finder.add(value, Choice(path.to_vec()), Need::Optional);
    }
    finder.scan(value, ceiling);
}
