//! Links, and citations such as `[Source: architecture/storage.md#Caching]`.

use super::method_path::MethodPath;
use super::{Anchor, Citation, Link};
use crate::language::{self, WrittenId, prose};
use crate::project::{Facts, Need, PROBE, Reference};
use crate::syntax::{Span, lines, paths};

const LONGEST_LABEL: usize = 24;

/// `method_paths` are those that `MethodPath::find` gives.
pub fn read(text: &str, method_paths: Vec<Span>, facts: &mut Facts) {
    // Fences that are nested at equal length hold a sample page, where CommonMark sees links.
    for &link in facts.markdown.links.iter().filter(|it| facts.fences.at(it.start).is_none()) {
        read_link(text, link, &mut facts.references);
    }
    facts.references.extend(
        method_paths.into_iter().map(|span| Reference::new(span, MethodPath, Need::Optional)),
    );
    for start in memchr::memchr_iter(b'[', text.as_bytes()) {
        let rest = &text[start + 1..];
        let near = &rest[..rest.floor_char_boundary(LONGEST_LABEL)];
        let Some((label, after)) = near.split_once([':', '：']) else { continue };
        if !language::is(|it| it.source, label.trim_end()) {
            continue;
        }
        let rest = &text[Span::of(text, after).start..];
        let line = lines::after(text, Span::of(text, rest).start);
        let Some((inside, after)) = line.split_once(']') else { continue };
        // Where it is a link's label, the link says where it leads.
        if !after.starts_with('(') && facts.fences.at(start).is_none() {
            read_citation(text, inside, &mut facts.references);
        }
    }
}

fn is_markdown(path: &str) -> bool {
    prose::strip_suffix(path, ".md").is_some()
}

fn read_link(text: &str, link: Span, references: &mut Vec<Reference>) {
    let file = paths::link_path(text, link);
    if let Some(file) = file {
        let path = &text[file];
        let need = match path {
            _ if paths::is_pattern(path) => return,
            // A site generator gives these their meaning.
            _ if path.starts_with(['/', '@', '~']) || path.ends_with(".html") => Need::Optional,
            _ if paths::is_stand_in(path) => Need::Optional,
            _ if is_markdown(path) => Need::Expected,
            _ if paths::has_extension(path) => Need::Likely,
            _ => Need::Optional,
        };
        references.push(Reference::new(file, Link, need));
    }
    if let Some((lead, anchor)) = text[link].split_once('#')
        && (file.is_some() || lead.is_empty())
    {
        let kind = Anchor { file: file.unwrap_or_default(), cited: false };
        references.push(Reference::new(Span::of(text, anchor), kind, Need::Optional));
    }
}

/// `stories/2.1-2.5.story.md` stands for five files.
fn names_a_range(path: &str) -> bool {
    let name = path.rsplit('/').next().unwrap_or(path);
    let first = WrittenId::at(name, 0, ".").filter(|it| it.id.can_be_a_story());
    first.is_some_and(|first| {
        name[first.span.end..].starts_with('-')
            && WrittenId::at(name, first.span.end + 1, ".")
                .is_some_and(|last| last.id.shares_epic_with(first.id) && last.id > first.id)
    })
}

fn is_start_of_path(words: &str) -> bool {
    words.split(' ').next().is_some_and(|it| it.contains('/'))
        && !words.contains([',', ';', ':', '(', '`'])
        && !words.ends_with(" and ")
        && !words.contains("/ ")
}

fn read_citation(text: &str, inside: &str, references: &mut Vec<Reference>) {
    let is_break = |c: char| c.is_whitespace() || "`\"'(),;#§，；、（）".contains(c);
    let mut files: Vec<Span> = Vec::new();
    for word in inside.split(is_break).filter(|word| !word.contains("://")) {
        let word = word.strip_prefix("{project-root}/").unwrap_or(word);
        let path = word.split(':').next().unwrap_or(word).trim_end_matches('.');
        let mut span = Span::of(text, path);
        let lead = &inside[..Span::of(inside, path).start];
        // A path may hold spaces, in backticks or as the first thing cited.
        let start = if lead.matches('`').count() % 2 == 1 {
            lead.rsplit('`').next()
        } else {
            Some(lead.trim_start()).filter(|it| is_start_of_path(it) && path.contains('/'))
        };
        if let Some(start) = start
            && start.contains('/')
            && !start.contains(['#', '.', '{'])
        {
            span.start -= start.len();
        }
        let is_first = !lead.contains(char::is_alphanumeric);
        let is_file =
            paths::has_extension(path) && (is_first || is_markdown(path) || path.contains('/'));
        if (is_file || (is_first && path.contains(PROBE))) && !lead.ends_with('#') {
            files.push(span);
        }
    }
    let end = Span::of(text, inside).end;
    for (index, &file) in files.iter().enumerate().filter(|(_, it)| !paths::is_pattern(&text[**it]))
    {
        let path = &text[file];
        // After words, a path is talked about rather than cited.
        let lead = text[Span::of(text, inside).start..file.start].trim_end_matches([' ', '`']);
        let is_cited =
            index == 0 || lead.ends_with([',', ';', '，', '；', '、']) || lead.ends_with(" and");
        let is_portable = !path.starts_with(['/', '~']) && !path.contains('\\');
        let is_one_file = !names_a_range(path) && !paths::is_stand_in(path);
        let need = if !is_markdown(path) || !is_cited || !is_portable || !is_one_file {
            Need::Optional
        } else if path.contains('/') {
            Need::Expected
        } else {
            Need::Likely
        };
        references.push(if MethodPath::fits(path) {
            Reference::new(file, MethodPath, need)
        } else {
            Reference::new(file, Citation::OfSource, need)
        });
        let rest =
            &text[file.end..files.get(index + 1).map_or(end, |next| next.start).max(file.end)];
        let Some(anchor) = rest.trim_start_matches(['`', ' ']).strip_prefix(['#', '§']) else {
            continue;
        };
        let anchor =
            anchor.split(['`', ';', '；']).next().unwrap_or(anchor).trim_matches([' ', ',', '，']);
        let anchor = anchor.strip_suffix(" and").unwrap_or(anchor);
        if is_markdown(path) && !anchor.is_empty() {
            references.push(Reference::new(
                Span::of(text, anchor),
                Anchor { file, cited: true },
                Need::Likely,
            ));
        }
    }
}
