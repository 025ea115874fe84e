//! What a hover says about an agent, a team or a template.

use std::fmt::Write;

use super::Folder;
use crate::project::Document;
use crate::syntax::data::Node;

pub fn of(document: &Document, folder: Folder) -> Option<String> {
    let (facts, root) = (&document.facts, document.facts.root());
    let mut outline = String::new();
    let mut line = |label: &str, value: Option<&str>| {
        if let Some(value) = value.filter(|value| !value.is_empty()) {
            let _ = write!(outline, "**{label}:** {value}\n\n");
        }
    };
    let code =
        |words: Vec<&str>| words.iter().map(|it| format!("`{it}`")).collect::<Vec<_>>().join(", ");
    match folder {
        Folder::Agents => {
            line("Role", root.text_at(&["persona", "role"]));
            line("Commands", Some(&code(facts.symbols.iter().map(|it| &*it.name).collect())));
        }
        Folder::Teams => {
            line(
                "Agents",
                Some(&code(root.items_at(&["agents"]).iter().filter_map(Node::text).collect())),
            );
        }
        Folder::Templates => {
            let output = crate::documents::template::output_path(document.text(), facts);
            line("Writes", Some(&code(output.as_deref().into_iter().collect())));
            let sections =
                root.items_at(&["sections"]).iter().filter_map(|it| it.text_at(&["title"]));
            let headings = document.headings().iter().filter(|heading| heading.level == 2);
            for title in sections.chain(headings.map(|heading| &*heading.title)).take(40) {
                let _ = writeln!(outline, "- {title}");
            }
        }
        _ => {}
    }
    (!outline.is_empty()).then_some(outline)
}
