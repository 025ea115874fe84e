//! YAML templates: a tree of sections, each with a heading and a body of some type.

use anyhow::{Result, ensure};

use super::renderer::{Renderer, comment, is_list_marker, one_line};
use super::yaml_text;
use crate::syntax::data::Node;

pub fn writes_yaml(root: &Node) -> bool {
    root.text_at(&["template", "output", "format"]) == Some("yaml")
}

pub fn render(text: &str, root: &Node, renderer: &mut Renderer) -> Result<String> {
    if writes_yaml(root) {
        let is_direction =
            |key: &str| ["template", "workflow"].contains(&key) || key.ends_with("examples");
        return Ok(yaml_text::fill(&yaml_text::without_keys(text, is_direction), &renderer.values));
    }
    let sections = root.items_at(&["sections"]);
    ensure!(!sections.is_empty(), "it has no list of `sections`, so it is not a document template");
    let mut blocks = Vec::new();
    let title = root.text_at(&["template", "output", "title"]);
    if let Some(title) = title.or_else(|| root.text_at(&["template", "name"])) {
        blocks.push(renderer.text(&format!("# {}", one_line(title)))?);
    }
    for section in sections {
        Section(section).write(2, renderer, &mut blocks)?;
    }
    let blocks = blocks.iter().map(|block| block.trim_end().trim_start_matches('\n'));
    Ok(blocks.filter(|block| !block.is_empty()).collect::<Vec<_>>().join("\n\n"))
}

#[derive(Clone, Copy)]
struct Section<'a>(&'a Node);

impl<'a> Section<'a> {
    fn text(self, key: &str) -> Option<&'a str> {
        self.0.text_at(&[key]).filter(|text| !text.trim().is_empty())
    }

    fn id(self) -> &'a str {
        self.text("id").or_else(|| self.text("title")).unwrap_or("item")
    }

    fn list(self, key: &str) -> &'a [Node] {
        self.0.get(key).map_or(&[], Node::one_or_many)
    }

    fn write(self, level: usize, renderer: &mut Renderer, blocks: &mut Vec<String>) -> Result<()> {
        if let Some(condition) = self.text("condition") {
            let values = &renderer.values;
            if values.holds(condition).or_else(|| values.holds(self.id())) == Some(false) {
                return Ok(());
            }
        }
        let is_repeatable = self.0.get("repeatable").and_then(Node::boolean) == Some(true);
        let size = self.0.span.len();
        if !is_repeatable {
            return self.write_once(level, 0, renderer, blocks);
        }
        renderer.repeat(self.id(), size, |renderer, copy| {
            self.write_once(level, copy, renderer, blocks)
        })
    }

    fn write_once(
        self,
        level: usize,
        copy: usize,
        renderer: &mut Renderer,
        blocks: &mut Vec<String>,
    ) -> Result<()> {
        let title = self.text("title");
        // Copies share a heading that has nothing to tell them apart.
        let restarts = copy == 0 || title.is_some_and(|title| title.contains("{{"));
        if restarts {
            if let Some(title) = title {
                blocks.push(renderer.text(&format!(
                    "{} {}",
                    "#".repeat(level.min(6)),
                    one_line(title)
                ))?);
            }
            if renderer.guidance && copy == 0 {
                blocks.extend(self.guidance());
            }
            if let Some(content) = self.text("content")
                && !self.has_typed_content()
            {
                blocks.push(renderer.text(content)?);
            }
        }
        let body = self.body(if restarts { 1 } else { copy + 1 }, renderer);
        blocks.push(renderer.text(&body)?);
        let below = level + usize::from(title.is_some());
        self.list("sections").iter().try_for_each(|it| Section(it).write(below, renderer, blocks))
    }

    fn guidance(self) -> Option<String> {
        let mut notes = Vec::new();
        notes.extend(self.text("condition").map(|it| format!("Only if: {}", it.trim())));
        notes.extend(self.text("instruction").map(|it| it.trim().to_owned()));
        for choice in self.0.get("choices").map_or(&[][..], Node::entries) {
            notes.push(format!(
                "{}: {}",
                choice.name(),
                texts(choice.value.one_or_many()).join(" | ")
            ));
        }
        (!notes.is_empty()).then(|| comment(&notes.join("\n"), false))
    }

    /// Whether `content` is the code itself, and not a paragraph before it.
    fn has_typed_content(self) -> bool {
        matches!(self.text("type"), Some("code" | "code-block" | "mermaid"))
            && self.text("template").is_none()
    }

    /// Markdown that may still hold markup. `number` is that of the first list item.
    fn body(self, number: usize, renderer: &Renderer) -> String {
        let template = self.text("template").or_else(|| self.text("placeholder"));
        let code = template.or_else(|| self.text("content"));
        match self.text("type").unwrap_or_default() {
            kind @ ("bullet-list" | "numbered-list" | "checklist") => self.items(kind, number),
            "code" | "code-block" => {
                fenced(self.text("language").unwrap_or("text"), code.unwrap_or(""))
            }
            "mermaid" => fenced("mermaid", code.unwrap_or_else(|| self.diagram_header())),
            "choice" | "choice-selector" if template.is_none() => {
                let choices = texts(self.0.items_at(&["choices"]));
                let is_open = renderer.values.get(self.id()).is_none() && !choices.is_empty();
                if is_open { slot(&choices.join(" | ")) } else { slot(self.id()) }
            }
            _ if !self.list("columns").is_empty() => self.table(template),
            _ if !self.list("items").is_empty() || self.text("item_template").is_some() => {
                format!(
                    "{}\n\n{}",
                    template.unwrap_or_default().trim_end(),
                    self.items("bullet-list", 1)
                )
            }
            _ => template.unwrap_or_default().to_owned(),
        }
    }

    fn items(self, kind: &str, first: usize) -> String {
        let mut items = texts(self.list("items"));
        if items.is_empty() {
            match self.text("item_template").or_else(|| self.text("template")) {
                Some(template) => items.push(template.to_owned()),
                None if self.text("content").is_some() || !self.list("sections").is_empty() => {}
                None => items.push(slot(&self.id().replace('-', "_"))),
            }
        }
        let item = |(number, text): (usize, &String)| {
            let text = text.trim_end();
            let starts_item = |line: &str| line.split(' ').next().is_some_and(is_list_marker);
            let marker = match (kind, self.text("prefix")) {
                ("checklist", _)
                    if starts_item(text) && !text.contains("[ ]") && !text.contains("[x]") =>
                {
                    return text.replace("\n- ", "\n- [ ] ").replacen(
                        "- ",
                        "- [ ] ",
                        usize::from(text.starts_with("- ")),
                    );
                }
                _ if starts_item(text) => return text.to_owned(),
                // A label with a list under it is laid out already.
                ("bullet-list" | "checklist", _) if text.lines().any(starts_item) => {
                    return text.to_owned();
                }
                ("checklist", _) => "- [ ] ".to_owned(),
                (_, Some(prefix)) if !text.starts_with(prefix) => format!("- {prefix}{number}: "),
                ("numbered-list", None) => format!("{number}. "),
                _ => "- ".to_owned(),
            };
            let hang = " ".repeat(marker.find(' ').map_or(0, |at| at + 1));
            let lines = text
                .lines()
                .map(|it| if it.is_empty() { String::new() } else { format!("{hang}{it}") });
            marker + lines.collect::<Vec<_>>().join("\n").trim_start()
        };
        (first..).zip(&items).map(item).collect::<Vec<_>>().join("\n")
    }

    fn table(self, template: Option<&str>) -> String {
        let columns = texts(self.list("columns"));
        let row = |mut cells: Vec<String>| {
            cells.resize(cells.len().max(columns.len()), String::new());
            let cells =
                cells.iter().map(|cell| one_line(cell).replace("\\|", "|").replace('|', "\\|"));
            format!("| {} |\n", cells.collect::<Vec<_>>().join(" | "))
        };
        let mut table = row(columns.clone()) + &row(vec!["---".to_owned(); columns.len()]);
        for cells in self.list("rows") {
            table += &row(if cells.is_map() {
                cells.entries().iter().map(|entry| text_of(&entry.value)).collect()
            } else {
                texts(cells.one_or_many())
            });
        }
        match template {
            Some(whole) if whole.starts_with('|') && whole.contains("---") => whole.to_owned(),
            Some(rows) if rows.starts_with('|') => table + rows,
            Some(prose) => format!("{table}\n{prose}"),
            None => table,
        }
    }

    fn diagram_header(self) -> &'a str {
        match self.text("mermaid_type").unwrap_or("graph") {
            "graph" => "graph TD",
            "flowchart" => "flowchart TD",
            "sequence" => "sequenceDiagram",
            "class" => "classDiagram",
            "state" => "stateDiagram-v2",
            "er" => "erDiagram",
            other => other,
        }
    }
}

fn slot(name: &str) -> String {
    ["{{", name, "}}"].concat()
}

/// `code` in a fence that it cannot close, unless it brings its own.
fn fenced(language: &str, code: &str) -> String {
    if code.trim_start().starts_with("```") {
        return code.to_owned();
    }
    let longest = code.split(|character| character != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    format!("{fence}{}\n{}\n{fence}", one_line(language), code.trim_end())
}

fn texts(nodes: &[Node]) -> Vec<String> {
    nodes.iter().map(text_of).collect()
}

/// An item as its author meant it: YAML reads a line with `: ` in it as a map.
fn text_of(node: &Node) -> String {
    let named = ["template", "content", "title"].iter().find_map(|key| node.text_at(&[key]));
    if let Some(text) = node.text().or(named) {
        return text.to_owned();
    }
    let entries = node.entries().iter().map(|entry| match entry.key.entries() {
        // An unquoted `{{name}}` is a map whose key is a map.
        [inner] => slot(inner.name()),
        _ => format!("{}: {}", entry.name(), text_of(&entry.value)).trim_end().to_owned(),
    });
    entries.chain(node.items().iter().map(text_of)).collect::<Vec<_>>().join(", ")
}
