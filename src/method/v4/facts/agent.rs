//! An agent's header: the first fence tagged `yaml` or `yml`.

use std::borrow::Cow;

use crate::method::v4::Folder;
use crate::method::v4::references::{Named, OwnName, RootedPath};
use crate::project::{Facts, Need, Reference, Symbol};
use crate::syntax::data::{self, Entry, Node};
use crate::syntax::{Parsers, Span, lines};

pub fn extract(text: &str, parsers: &mut Parsers, facts: &mut Facts) {
    let fences = facts.fences.closed.iter().chain(&facts.fences.unclosed);
    let headers = fences.filter(|fence| matches!(&text[fence.language], "yaml" | "yml"));
    let Some(header) = headers.map(|fence| fence.body).min() else { return };
    let tree = parsers.embedded_yaml(&without_command_prose(&text[header]), header.start);
    let root = &tree.root;

    if let Some(id) = root.at(&["agent", "id"]).filter(|id| id.text().is_some()) {
        facts.references.push(Reference::new(id.content(text), OwnName, Need::Declaration));
    }
    for list in root.get("dependencies").map_or(&[][..], Node::entries) {
        for name in list.value.items().iter().filter(|item| item.text().is_some()) {
            let span = name.content(text);
            facts.references.push(match Folder::named(list.name()) {
                Some(folder) => Reference::new(span, Named::Dependency(folder), Need::Required),
                None => Reference::new(span, RootedPath::CustomDependency, Need::Required),
            });
        }
    }
    if let Some(commands) = root.get("commands") {
        facts.symbols = self::commands(text, commands);
    }
    let role = root.text_at(&["agent", "title"]).or(root.text_at(&["persona", "role"]));
    let parts: Vec<_> = role.into_iter().chain(root.text_at(&["agent", "whenToUse"])).collect();
    facts.summarize(&parts.join(": "));
    (facts.data, facts.embedded) = (Some(tree), Some(header));
}

/// Early releases write `- "*map" - text`, which BMad cuts at the quote before parsing.
fn without_command_prose(header: &str) -> Cow<'_, str> {
    let mut copy = Cow::Borrowed(header);
    let mut in_commands = false;
    for line in lines::spans(header) {
        let written = &header[line];
        if written.starts_with(char::is_alphabetic) {
            in_commands = written.starts_with("commands:");
        }
        if in_commands
            && let Some(quoted) = written.trim_start().strip_prefix("- \"")
            && let Some((name, rest)) = quoted.split_once('"')
            && !name.ends_with('\\')
            && rest.trim_start().starts_with('-')
        {
            data::blank(copy.to_mut(), Span::of(header, rest));
        }
    }
    copy
}

/// Commands come as a map, a list of one-key maps, or a list of `*name - text` strings.
fn commands(text: &str, commands: &Node) -> Vec<Symbol> {
    let symbol = |name: &Node, extent: Span| {
        let written = text[name.content(text)].trim_start_matches('*');
        let word = written.split([' ', '"', ':']).next().filter(|word| !word.is_empty())?;
        Some(Symbol {
            name: format!("*{word}"),
            kind: "command",
            span: Span::of(text, word),
            extent,
        })
    };
    let of_entry = |entry: &Entry| {
        let end = entry.value.span.end.max(entry.key.span.end);
        symbol(&entry.key, Span::new(entry.key.span.start, end))
    };
    let listed = commands.items().iter().filter_map(|item| match item.entries() {
        [entry, ..] => of_entry(entry),
        [] => symbol(item, item.span),
    });
    commands.entries().iter().filter_map(of_entry).chain(listed).collect()
}
