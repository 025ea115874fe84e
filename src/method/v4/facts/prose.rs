//! The references in running text: `tasks#name`, `{root}/...`, links and bare names.

use crate::language::cues;
use crate::method::v4::references::{Mention, Named, PlainPath, RootedPath};
use crate::method::v4::{Folder, V4File};
use crate::project::{Facts, Need, Reference};
use crate::syntax::markup::Form;
use crate::syntax::{Span, inline_code, lines, paths};

/// Header keys whose file names are illustrations.
const ILLUSTRATIVE_KEYS: [&str; 2] = ["FILE-RESOLUTION", "REQUEST-RESOLUTION"];

struct Scanner<'a> {
    text: &'a str,
    facts: &'a Facts,
    quoted: Vec<Span>,
    illustrations: Vec<Span>,
    commands: Option<Span>,
}

pub fn extract(kind: V4File, text: &str, facts: &mut Facts) {
    let link_need = if kind == V4File::Other { Need::Likely } else { Need::Optional };
    for path in facts.markdown.links.iter().filter_map(|&link| paths::link_path(text, link)) {
        if !paths::is_pattern(&text[path]) && !text[path].starts_with(".bmad-core/") {
            facts.references.push(Reference::new(path, PlainPath::Link, link_need));
        }
    }
    let mut taken: Vec<Span> = facts.references.iter().map(|it| it.span).collect();
    taken.extend(facts.symbols.iter().map(|symbol| symbol.span));
    taken.sort_unstable();

    let scanner = Scanner::new(text, facts);
    let mut found = Vec::new();
    let mut offset = 0;
    while let Some(word) = next_word(text, offset) {
        offset = word.end;
        if Span::find(&taken, word.start).is_none()
            && let Some(reference) = scanner.read(word)
        {
            offset = offset.max(reference.span.end);
            found.push(Reference {
                need: scanner.soften(reference.span, reference.need),
                ..reference
            });
        }
    }
    facts.references.append(&mut found);
}

fn is_name_character(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '-' | '_' | '.')
}

fn next_word(text: &str, offset: usize) -> Option<Span> {
    let start = offset + text[offset..].find(char::is_alphanumeric)?;
    Some(word_from(text, start))
}

fn word_from(text: &str, start: usize) -> Span {
    let rest = &text[start..];
    let word = &rest[..rest.find(|c| !is_name_character(c)).unwrap_or(rest.len())];
    Span::of(text, word.trim_end_matches(['.', '_']))
}

impl<'a> Scanner<'a> {
    fn new(text: &'a str, facts: &'a Facts) -> Self {
        let is_illustrative = |key: &str| ILLUSTRATIVE_KEYS.iter().any(|it| key.ends_with(it));
        let keyed = facts.root().entries().iter().filter(|entry| is_illustrative(entry.name()));
        let examples = facts.markup.blocks.iter().filter(|block| block.form == Form::Example);
        let mut illustrations: Vec<Span> =
            keyed.map(|entry| entry.value.span).chain(examples.map(|it| it.span())).collect();
        facts.root().walk(&mut |keys, node| {
            if keys.last() == Some(&"examples") && node.is_list() {
                illustrations.push(node.span);
            }
        });
        illustrations.sort_unstable();
        let commands = facts.embedded.and(facts.root().get("commands")).map(|node| node.span);
        Self { text, facts, quoted: inline_code::find(text), illustrations, commands }
    }

    fn read(&self, word: Span) -> Option<Reference> {
        let (before, written, after) =
            (&self.text[..word.start], &self.text[word], &self.text[word.end..]);
        if written == "root" && before.ends_with('{') && after.starts_with("}/") {
            return self.path(word.start - 1, word.end + 2, RootedPath::Own, Need::Expected);
        }
        if written == "bmad-core" && after.starts_with('/') {
            let lead = before.strip_suffix('.').unwrap_or(before);
            let in_url = lead.ends_with('/') && !lead.ends_with(" ./") && !lead.ends_with("`./");
            let need = if in_url { Need::Optional } else { Need::Expected };
            return self.path(lead.len(), word.end + 1, RootedPath::Core, need);
        }
        let next_folder = after
            .strip_prefix('/')
            .and_then(|_| lines::after(self.text, word.end + 1).split_once('/'));
        if before.ends_with('.')
            && next_folder.is_some_and(|(name, _)| Folder::named(name).is_some())
        {
            return self.path(word.start - 1, word.end + 1, RootedPath::Pack, Need::Expected);
        }
        if before.ends_with(['/', '-', '.', '#', '\\']) {
            return None;
        }
        match Folder::named(written) {
            Some(folder) if after.starts_with('#') => self.hash_name(folder, word.end + 1),
            Some(_) if after.starts_with('/') => {
                let path = self.path(word.start, word.start, RootedPath::Own, Need::Optional)?;
                let is_ours = [".md", ".yaml"].iter().any(|it| self.text[path.span].ends_with(it));
                let is_ours = is_ours && is_resource_name(&self.text[path.span]);
                Some(Reference {
                    need: if is_ours { Need::Likely } else { Need::Optional },
                    ..path
                })
            }
            _ => self.mention(word),
        }
    }

    fn path(&self, lead: usize, start: usize, target: RootedPath, need: Need) -> Option<Reference> {
        let span = paths::path_from(self.text, start, paths::quote_before(self.text, lead));
        let written = &self.text[span];
        if written.is_empty() || paths::is_pattern(written) {
            return None;
        }
        let names_a_file =
            paths::has_extension(written) || written.trim_end_matches('/').contains('/');
        let need = if !names_a_file || written.ends_with('/') {
            Need::Optional
        } else if cues::is_excused(self.text, Span::new(lead, span.end)) {
            need.min(Need::Likely)
        } else {
            need
        };
        Some(Reference::new(span, target, need))
    }

    fn hash_name(&self, folder: Folder, start: usize) -> Option<Reference> {
        let name = word_from(self.text, start);
        let written = &self.text[name];
        if !written.starts_with(char::is_alphanumeric)
            || self.text[name.end..].starts_with(['{', '*'])
        {
            return None;
        }
        // `tasks#Y` and `tasks#task-name` show the syntax.
        let is_filler = written.len() == 1 || written == "name" || written.ends_with("-name");
        let in_quoted_markup = Span::find(&self.quoted, start)
            .is_some_and(|code| code.len() < 400 && self.text[code].contains("[["));
        let need = if is_filler || in_quoted_markup { Need::Optional } else { Need::Required };
        Some(Reference::new(name, Named::In(folder), need))
    }

    fn mention(&self, word: Span) -> Option<Reference> {
        let (before, written, after) =
            (&self.text[..word.start], &self.text[word], &self.text[word.end..]);
        if before.ends_with('@') {
            return Some(Reference::new(word, Named::In(Folder::Agents), Need::Optional));
        }
        let nouns = ["task", "template", "checklist"];
        let is_named = written.contains(['-', '.'])
            || nouns.iter().any(|noun| {
                before.strip_suffix(' ').is_some_and(|before| before.ends_with(noun))
                    || after.strip_prefix(' ').is_some_and(|after| after.starts_with(noun))
            });
        // `*name` is a command, and an id is the file's own affair.
        let is_command = before.ends_with('*') && !before.ends_with("**");
        let is_id = before.ends_with("id: ") || before.ends_with("{{");
        if !is_named || is_command || is_id || after.starts_with('/') {
            return None;
        }
        let need = if !is_resource_name(written) || cues::is_excused(self.text, word) {
            Need::Optional
        } else if self.commands.is_some_and(|commands| commands.covers(word)) {
            Need::Expected
        } else {
            Need::Likely
        };
        Some(Reference::new(word, Mention, need))
    }

    fn soften(&self, span: Span, need: Need) -> Need {
        let in_header = self.facts.embedded.is_some_and(|header| header.covers(span));
        if need == Need::Optional {
            need
        } else if Span::find(&self.illustrations, span.start).is_some()
            || (self.facts.data.is_some() && lines::before(self.text, span.start).contains("# "))
        {
            Need::Optional
        } else if self.facts.fences.at(span.start).is_some() && !in_header && need < Need::Required
        {
            if need == Need::Expected { Need::Likely } else { Need::Optional }
        } else {
            need
        }
    }
}

/// Only a template is named `-tmpl`, so such a word is no project document.
fn is_resource_name(name: &str) -> bool {
    paths::stem(name).ends_with("-tmpl")
}
