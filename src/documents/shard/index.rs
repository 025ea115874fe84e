//! `index.md`: the text before the first section, and a list of the shards.
//! We write md-tree's list, and also read the flat list or the table that an agent writes.

use anyhow::Result;
use pulldown_cmark::Event;
use rustc_hash::FxHashSet;

use super::anchors::Anchors;
pub use super::manifest::INDEX;
use super::manifest::Manifest;
use super::names::md_tree_slug;
use super::part::{self, Part};
use super::{definitions, links};
use crate::project::paths;
use crate::syntax::{Span, encoding, lines, markdown};

const CONTENTS: &str = "Table of Contents";

pub struct Index {
    /// Everything but the list, its heading and the manifest.
    pub preamble: String,
    pub entries: Vec<Entry>,
    /// Listed links that leave the folder. They are text, not shards.
    pub outside: Vec<String>,
    pub manifest: Option<Manifest>,
    pub eol: &'static str,
}

pub enum Entry {
    File(String),
    /// md-tree links to a bare anchor where it fails to match a heading with its file.
    Anchor(String),
    /// The file that such an anchor meant.
    Adopted(String),
}

impl Index {
    pub fn parse(text: &str) -> Result<Self> {
        let mut text = text[encoding::content_start(text)..].to_owned();
        let (mut manifest, mut eol) = (None, lines::ending(&text));
        if let Some(line) = Manifest::find(&text) {
            let found = Manifest::parse(&text[line])?;
            if text[line].ends_with('\n') {
                eol = lines::ending(&text[line]);
            }
            text.replace_range(line.range(), "");
            if found.borrowing.contains(INDEX) {
                text = definitions::without_block(&text);
            }
            manifest = Some(found);
        }
        let heading = contents_heading(&text);
        let preamble = text[..heading.start].to_owned();
        let mut index = Self { preamble, entries: Vec::new(), outside: Vec::new(), manifest, eol };
        // md-tree's title for a document that has none.
        if index.manifest.is_none() && index.preamble.trim() == format!("# {CONTENTS}") {
            index.preamble.clear();
        }
        let mut prose = index.read_list(&text[heading.end..], listed_link);
        // Beside a list, a table of links is the index's own text.
        if index.entries.is_empty() && index.manifest.is_none() {
            prose = index.read_list(&prose, tabled_link);
        }
        if !prose.trim().is_empty() {
            index.preamble += &[prose.trim_matches(['\r', '\n']), eol, eol].concat();
        }
        Ok(index)
    }

    /// Takes the entries from `text`, and gives back the other lines.
    fn read_list(&mut self, text: &str, link_of: fn(&str) -> Option<&str>) -> String {
        let (mut prose, mut seen) = (String::new(), FxHashSet::default());
        for line in lines::spans(text) {
            let link = link_of(&text[line]);
            let (file, anchor) = link.map_or(("", ""), |it| it.split_once('#').unwrap_or((it, "")));
            let name = paths::percent_decoded(file.strip_prefix("./").unwrap_or(file));
            let leaves = name.starts_with('/') || name.split(['/', '\\']).any(|it| it == "..");
            if leaves {
                self.outside.push(name.to_string());
            }
            if link.is_some() && file.is_empty() {
                if lines::indentation(&text[line]) == "  " {
                    self.entries.push(Entry::Anchor(anchor.to_owned()));
                }
            } else if leaves || !links::is_relative(file) || !name.ends_with(".md") {
                prose += &text[lines::with_ending(text, line)];
            } else if name != INDEX && seen.insert(name.to_string()) {
                self.entries.push(Entry::File(name.into_owned()));
                if is_table_row(&text[line]) {
                    drop_table_head(&mut prose);
                }
            }
        }
        prose
    }

    /// Finds the file of each `Entry::Anchor` among `files`, and gives those that stay unlisted.
    pub fn adopt(
        &mut self,
        mut files: Vec<String>,
        read: impl Fn(&str) -> Result<String>,
    ) -> Vec<String> {
        let listed = self.entries.iter().filter_map(|entry| match entry {
            Entry::File(name) => Some(name),
            _ => None,
        });
        let listed: FxHashSet<_> = listed.collect();
        files.retain(|name| !listed.contains(name));
        if !self.entries.iter().any(|entry| matches!(entry, Entry::Anchor(_))) {
            return files;
        }
        let anchor_of = |name: &str| md_tree_anchor(&read(name).ok()?);
        let mut files: Vec<_> = files.into_iter().map(|name| (anchor_of(&name), name)).collect();
        for entry in &mut self.entries {
            if let Entry::Anchor(anchor) = entry
                && let Some(at) = files.iter().position(|(own, _)| own.as_ref() == Some(anchor))
            {
                *entry = Entry::Adopted(files.remove(at).1);
            }
        }
        files.into_iter().map(|(_, name)| name).collect()
    }
}

/// The anchor that md-tree gives a shard's heading. It leaves code and HTML out.
fn md_tree_anchor(shard: &str) -> Option<String> {
    let heading = markdown::headings(shard).first()?.span;
    let words = part::parser(&shard[heading]).filter_map(|event| match event {
        Event::Text(text) => Some(text.into_string()),
        _ => None,
    });
    Some(md_tree_slug(&words.collect::<String>()))
}

/// Whether `text` looks like an index that we, md-tree or an agent wrote.
pub fn lists_shards(text: &str) -> bool {
    let is_heading = |line: &str| line.strip_prefix("## ").is_some_and(is_contents_title);
    let is_shard = |link: &str| link.starts_with("./") && link.ends_with(".md");
    let list = text.lines().skip_while(|line| !is_heading(line));
    let mut links = list.filter_map(|line| listed_link(line).or_else(|| tabled_link(line)));
    Manifest::find(text).is_some() || links.any(is_shard)
}

/// The heading and the list. `parts` begin with the index's own text.
pub fn contents(parts: &[Part], anchors: &Anchors, eol: &str) -> String {
    let title = parts[0].own_headings().find(|heading| heading.level == 1);
    let title = label(title.map_or("Document", |heading| &heading.title));
    let mut list = format!("## {CONTENTS}{eol}{eol}- [{title}](#table-of-contents){eol}");
    for (part, anchors) in parts.iter().zip(&anchors.local).skip(1) {
        let mut open_levels = Vec::new();
        for (heading, anchor) in part.headings.iter().zip(anchors).filter(|it| it.0.top_level) {
            while open_levels.pop_if(|level| *level >= heading.level).is_some() {}
            let anchor = if open_levels.is_empty() { "" } else { &format!("#{anchor}") };
            open_levels.push(heading.level);
            let (indent, title) = ("  ".repeat(open_levels.len()), label(&heading.title));
            list += &format!("{indent}- [{title}](./{}{anchor}){eol}", part.name);
        }
    }
    list
}

/// Brackets become entities, since md-tree drops an entry that has them even escaped.
pub fn label(title: &str) -> String {
    let mut label = String::new();
    for (at, character) in title.char_indices() {
        let next = title[at..].chars().nth(1);
        match character {
            '[' | ']' | '\n' | '\r' => label += &format!("&#{};", character as u32),
            '_' if at > 0 && label.ends_with(char::is_alphanumeric) => label.push('_'),
            '&' if next.is_none_or(char::is_whitespace) => label.push('&'),
            '\\' | '`' | '*' | '_' | '<' | '&' => label.extend(['\\', character]),
            other => label.push(other),
        }
    }
    if label.is_empty() { "Untitled".to_owned() } else { label }
}

fn is_contents_title(title: &str) -> bool {
    [CONTENTS, "Sections", "Contents"].iter().any(|it| title.trim().eq_ignore_ascii_case(it))
}

/// The line that heads the list; where there is none, the start of the text.
fn contents_heading(text: &str) -> Span {
    let headings = markdown::headings(text);
    let heading =
        headings.iter().rfind(|it| it.top_level && it.level > 1 && is_contents_title(&it.title));
    heading.map_or(Span::empty(0), |it| {
        Span::new(lines::line_at(text, it.span.start).start, it.span.end)
    })
}

/// The destination of the link that a list item starts with.
pub fn listed_link(line: &str) -> Option<&str> {
    let is_marker = |character: char| character.is_ascii_digit() || "-*+.)".contains(character);
    let (marker, item) = line.trim_start().split_once(' ')?;
    let link = item.trim_start_matches([' ', '*']).strip_prefix('[')?;
    if marker.chars().all(is_marker) { destination(link) } else { None }
}

/// The destination of the first link in a row of a table, if it leads to a Markdown file.
fn tabled_link(line: &str) -> Option<&str> {
    if is_table_row(line) { destination(line).filter(|it| it.contains(".md")) } else { None }
}

fn is_table_row(line: &str) -> bool {
    line.trim_start().starts_with('|') || line.contains(" | ")
}

/// The two rows that head a table mean nothing without the rows below them.
fn drop_table_head(prose: &mut String) {
    let mut rows = prose.split_inclusive('\n').rev();
    if let (Some(rule), Some(head)) = (rows.next(), rows.next())
        && rule.contains('|')
        && rule.chars().all(|it| it.is_whitespace() || "|-:".contains(it))
    {
        prose.truncate(prose.len() - rule.len() - head.len());
    }
}

fn destination(link: &str) -> Option<&str> {
    let (_, destination) = link.split_once("](")?;
    match destination.strip_prefix('<') {
        Some(bracketed) => bracketed.split('>').next(),
        None => destination.split([')', ' ']).next(),
    }
}
