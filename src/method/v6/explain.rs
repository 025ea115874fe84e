//! Hovers and inlay hints: what a key or a variable comes to, and which layer says so.

use camino::Utf8Path;

use super::config::Setting;
use super::context::Context;
use super::layers::Stack;
use super::merge::Step;
use super::merge::{Merged, Shape};
use super::{V6File, kind_of};
use crate::project::paths;

const MAX_PREVIEW_CHARACTERS: usize = 60;
const MAX_ITEMS: usize = 30;

impl Context<'_> {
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

    /// A setting's value, and a sentence on where it is set.
    pub fn configured(&self, setting: &Setting) -> Valued {
        let origin = format!("From the {} layer, {}", setting.role, self.shown(&setting.path));
        Valued { value: self.config().expand(&setting.value), origin }
    }

    pub fn shown(&self, path: &Utf8Path) -> String {
        code(&paths::relative(path, &self.document.place.project))
    }
}

pub struct Valued {
    pub value: String,
    pub origin: String,
}

impl Valued {
    pub fn hover(&self, name: &str) -> String {
        format!("{} = {}\n\n{}", code(name), code(&self.value), self.origin)
    }

    pub fn hint(&self) -> String {
        shortened(self.value.trim_start_matches("{project-root}/"))
    }
}

pub fn explain_key(stack: &Stack, path: &[Step]) -> Option<String> {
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
    let mut parts = if rows.is_empty() {
        vec![
            format!("{name} = {}", code(&value.to_json().to_string())),
            format!("From the {} layer, {}", role(value), code(&stack.origin(value))),
        ]
    } else {
        let writers = stack.layers.iter().filter(|it| it.own.follow(path).is_some());
        let files: Vec<_> = writers.map(|it| code(&stack.origin(&it.own))).collect();
        let more = if rows.len() > MAX_ITEMS { "\n- …" } else { "" };
        let rows = rows[..rows.len().min(MAX_ITEMS)].join("\n") + more;
        vec![name, rows, format!("Merged from {}", files.join(", "))]
    };
    let base = stack.layers.first()?;
    let shipped = base.own.follow(path);
    if let Some(shipped) = shipped.filter(|it| it.text().is_some() && value.layer > 0) {
        parts.push(format!("It replaces {}", code(&preview(shipped))));
    }
    if base.role == "default" {
        parts.extend(shipped.map(|it| base.comment_above(it.span.start)));
    }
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
pub fn code(text: &str) -> String {
    let longest = text.split(|it| it != '`').map(str::len).max().unwrap_or(0);
    let (fence, pad) =
        ("`".repeat(longest + 1), if longest > 0 || text.is_empty() { " " } else { "" });
    format!("{fence}{pad}{}{pad}{fence}", text.replace(['\r', '\n'], " "))
}
