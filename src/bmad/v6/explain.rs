//! Hovers and inlay hints: what a key or a variable comes to, and which layer says so.

use super::config::Setting;
use super::facts::{self, Step, Target};
use super::layers::Stack;
use super::merge::{Merged, Shape};
use super::resolver::Resolver;
use super::{V6File, kind_of};
use crate::project::{Hint, Reference, paths};

const MAX_PREVIEW_CHARACTERS: usize = 60;
const MAX_ITEMS: usize = 30;

impl Resolver<'_> {
    pub fn explain(&self, reference: &Reference) -> Option<String> {
        let written = &self.document.text()[reference.span];
        match facts::target(reference)? {
            Target::Key(path) => explain_key(&*self.stack()?, path),
            Target::Choice(path) => explain_key(&*self.stack()?, path),
            Target::Setting(table) => explain_key(&*self.stack()?, &setting_path(table, written)),
            Target::PartyMember => {
                let roster = self.roster()?;
                let member = roster.member(written)?;
                let [icon, name, title, source] =
                    ["icon", "name", "title", "source"].map(|it| member.field(it));
                let about = ["persona", "description"].map(|it| member.field(it)).join("\n\n");
                Some(format!(
                    "{icon} **{name}**, {title} ({}, {source})\n\n{}",
                    code(&member.code),
                    about.trim()
                ))
            }
            Target::PartyGroup => {
                let path = ["workflow", "party_groups"].map(|key| Step::Key(key.to_owned()));
                explain_key(
                    &*self.stack()?,
                    &[&path[..], &[Step::Item(Some(written.to_owned()))]].concat(),
                )
            }
            target => {
                let (value, origin) = self.value_of(target, written)?;
                Some(format!("{} = {}\n\n{origin}", code(written), code(&value)))
            }
        }
    }

    pub fn hints(&self) -> Vec<Hint> {
        let text = self.document.text();
        let hint = |reference: &Reference| {
            let (written, after) = (&text[reference.span], &text[reference.span.end..]);
            let value = match facts::target(reference)? {
                Target::Setting(table) => {
                    preview(self.stack()?.merged.follow(&setting_path(table, written))?)
                }
                Target::Variable if written.ends_with("-root") || written == "config_source" => {
                    return None;
                }
                target => shortened(
                    self.value_of(target, written)?.0.trim_start_matches("{project-root}/"),
                ),
            };
            let offset = text.len() - after.trim_start_matches('}').len();
            (!value.is_empty()).then(|| Hint { offset, label: format!("= {value}") })
        };
        self.document.facts.references.iter().filter_map(hint).collect()
    }

    /// An agent's persona and menu.
    pub fn outline(&self) -> Option<String> {
        let mut lines = Vec::new();
        match kind_of(self.document)? {
            V6File::Skill => {
                let stack = self.stack()?;
                if let Some(agent) = stack.merged.get("agent") {
                    let field = |of: &'_ Merged, key| {
                        of.get(key).and_then(Merged::text).unwrap_or_default().to_owned()
                    };
                    let [icon, name, title, role] =
                        ["icon", "name", "title", "role"].map(|it| field(agent, it));
                    lines.push(format!("{icon} **{name}**, {title}. {role}\n"));
                    let menu = agent.get("menu").map_or(&[][..], Merged::items).iter();
                    lines.extend(menu.map(|it| {
                        format!("- {} {}", code(&field(it, "code")), field(it, "description"))
                    }));
                }
                let overrides = stack.layers.iter().skip(1);
                lines.extend(
                    overrides.map(|it| format!("\nOverridden in {}", code(&stack.origin(&it.own)))),
                );
            }
            V6File::AgentSource => {
                let agent = self.document.facts.root().get("agent")?;
                lines.extend(agent.text_at(&["persona", "role"]).map(|role| format!("{role}\n")));
                let menu =
                    agent.items_at(&["menu"]).iter().filter_map(|it| it.text_at(&["description"]));
                lines.extend(menu.map(|it| format!("- {it}")));
            }
            V6File::CompiledAgent => {
                let inside = |line: &'_ str, close| {
                    Some(line.trim().strip_suffix(close)?.rsplit_once('>')?.1.to_owned())
                };
                for line in self.document.text().lines() {
                    lines.extend(inside(line, "</role>").map(|role| format!("{role}\n")));
                    lines.extend(inside(line, "</item>").map(|item| format!("- {item}")));
                }
            }
            _ => {}
        }
        (!lines.is_empty()).then(|| lines.join("\n"))
    }

    /// A variable's value, and a sentence on where it is set.
    fn value_of(&self, target: &Target, name: &str) -> Option<(String, String)> {
        let shown =
            |path: &camino::Utf8Path| code(&paths::relative(path, &self.document.place.project));
        let config = self.config();
        let configured = |it: &Setting| {
            let path = paths::relative(&it.path, &self.document.place.project);
            (config.expand(&it.value), format!("From the {} layer, {}", it.role, code(&path)))
        };
        let sourced = |key: &str| {
            Some(configured(&self.sourced_settings()?.iter().find(|it| it.0 == key)?.1))
        };
        let built_in = |value: String| Some((value, "Built in".to_owned()));
        match (target, name) {
            (Target::RenderedKey | Target::RenderedPath, _) if self.is_rendered() => {
                self.rendered_settings(name).first().map(configured)
            }
            (Target::SourcedKey, _) => sourced(name),
            (Target::Variable, "project-root") => {
                built_in(self.scope.install.as_ref()?.parent()?.to_string())
            }
            (Target::Variable, "skill-root") => built_in(self.scope.skill.as_ref()?.to_string()),
            (Target::Variable, "skill-name") => {
                built_in(self.scope.skill.as_ref()?.file_name()?.to_owned())
            }
            (Target::Variable, _) => {
                let Some((definer, variable)) = self.definition(name) else {
                    let (value, mut origin) = config.get(name).map(configured)?;
                    let is_stale = |it: &&Setting| {
                        it.path.ends_with("config.yaml") && config.expand(&it.value) != value
                    };
                    if let Some(copy) = config.0[name].iter().find(is_stale) {
                        origin += &format!(
                            ". A skill that reads {} still gets {}",
                            shown(&copy.path),
                            code(&copy.value)
                        );
                    }
                    return Some((value, origin));
                };
                let document = definer.as_deref().unwrap_or(self.document);
                let value = &document.text()[variable.value];
                let own = || (config.expand(value), format!("Set in {}", shown(&document.path)));
                Some(value.strip_prefix("{config_source}:").and_then(sourced).unwrap_or_else(own))
            }
            _ => None,
        }
    }
}

fn setting_path(table: &str, key: &str) -> Vec<Step> {
    std::iter::once(table).chain(key.split('.')).map(|it| Step::Key(it.to_owned())).collect()
}

fn explain_key(stack: &Stack, path: &[Step]) -> Option<String> {
    let value = stack.merged.follow(path)?;
    let name = code(&path.iter().filter_map(Step::key).collect::<Vec<_>>().join("."));
    let role = |value: &Merged| stack.layers[value.layer].role;
    let rows: Vec<String> = match &value.shape {
        Shape::List(items) => {
            items.iter().map(|it| format!("- {} ({})", code(&preview(it)), role(it))).collect()
        }
        Shape::Table(entries) => entries
            .iter()
            .map(|(key, it)| format!("- {} = {} ({})", code(key), code(&preview(it)), role(it)))
            .collect(),
        Shape::Scalar(..) => Vec::new(),
    };
    let mut parts = match rows.is_empty() {
        true => vec![
            format!("{name} = {}", code(&value.to_json().to_string())),
            format!("From the {} layer, {}", role(value), code(&stack.origin(value))),
        ],
        false => {
            let writers = stack.layers.iter().filter(|it| it.own.follow(path).is_some());
            let files: Vec<_> = writers.map(|it| code(&stack.origin(&it.own))).collect();
            let more = if rows.len() > MAX_ITEMS { "\n- …" } else { "" };
            let rows = rows[..rows.len().min(MAX_ITEMS)].join("\n") + more;
            vec![name, rows, format!("Merged from {}", files.join(", "))]
        }
    };
    let base = stack.layers.first()?;
    let shipped = base.own.follow(path);
    if let Some(shipped) = shipped.filter(|it| it.text().is_some() && value.layer > 0) {
        parts.push(format!("It replaces {}", code(&preview(shipped))));
    }
    parts.extend(
        shipped.filter(|_| base.role == "default").map(|it| base.comment_above(it.span.start)),
    );
    Some(parts.join("\n\n").trim_end().to_owned())
}

/// A value on part of a line.
pub(super) fn preview(value: &Merged) -> String {
    match &value.shape {
        Shape::Scalar(_, text) if text.is_empty() => "\"\"".to_owned(),
        Shape::Scalar(_, text) => shortened(text),
        Shape::List(items) => {
            shortened(&format!("[{}]", items.iter().map(preview).collect::<Vec<_>>().join(", ")))
        }
        Shape::Table(_) => value.identity().unwrap_or("{…}").to_owned(),
    }
}

fn shortened(text: &str) -> String {
    let line = text.trim().lines().next().unwrap_or_default();
    let kept: String = line.chars().take(MAX_PREVIEW_CHARACTERS).collect();
    if kept.len() < text.trim().len() { kept + "…" } else { kept }
}

/// `text` as a Markdown code span, whatever backticks it holds.
fn code(text: &str) -> String {
    let longest = text.split(|it| it != '`').map(str::len).max().unwrap_or(0);
    let (fence, pad) =
        ("`".repeat(longest + 1), if longest > 0 || text.is_empty() { " " } else { "" });
    format!("{fence}{pad}{}{pad}{fence}", text.replace(['\r', '\n'], " "))
}
