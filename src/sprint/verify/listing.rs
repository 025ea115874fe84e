//! Whether a story's lists name a file, in any of the ways that teams write a path.

use camino::Utf8Path;
use globset::{Glob, GlobMatcher};

use super::changes::ChangedFile;
use crate::project::paths;
use crate::sprint::facts::file_list::FileList;
use crate::syntax::markdown::tree::Block;

#[derive(Default)]
pub struct Listing {
    /// Every word of the lists, with a `/` before it.
    words: Vec<String>,
    patterns: Vec<GlobMatcher>,
}

impl Listing {
    pub fn of(text: &str, lists: &[FileList]) -> Self {
        let mut listing = Self::default();
        for list in lists {
            let body = &text[list.body];
            let quoted = body.lines().flat_map(|line| line.split('`').skip(1).step_by(2));
            let words = body.split(|c: char| c.is_whitespace() || "`|（），、；：".contains(c));
            // Brackets may be part of a path, or stand around it.
            let parts = words.clone().flat_map(|word| word.split(['(', ')', '[', ']', ',', ';']));
            let links =
                body.split("](").skip(1).filter_map(|rest| rest.split_once(')')).map(|it| it.0);
            let entries = list.entries.iter().map(|entry| &text[entry.path]);
            quoted
                .chain(words)
                .chain(parts)
                .chain(links)
                .chain(entries)
                .for_each(|it| listing.add(it));

            for (index, entry) in list.entries.iter().enumerate() {
                let path = plain(&text[entry.path]);
                let next = list.entries.get(index + 1);
                let has_children = next.is_some_and(|next| next.line.depth > entry.line.depth);
                let is_folder = !path.rsplit('/').next().unwrap_or_default().contains('.');
                if is_folder && !has_children && entry.line.block != Block::Code {
                    listing.add_pattern(&format!(
                        "{}/**",
                        globset::escape(path.trim_end_matches('/'))
                    ));
                }
            }
        }
        listing
    }

    fn add(&mut self, word: &str) {
        let word = word
            .trim_start_matches("**")
            .trim_end_matches("**")
            .trim_matches(['"', '\'', '~', '<', '>']);
        let word = plain(word);
        if word.contains(['*', '{']) && word.contains(['/', '.']) || word.contains(".../") {
            let word = word.replace(".../", "**/").replace(", ", ",").replace('[', "[[]");
            self.add_pattern(&if word.ends_with('/') { word + "**" } else { word });
        } else if !word.is_empty() {
            self.words.push(format!("/{}", word.trim_start_matches("../")));
        }
    }

    fn add_pattern(&mut self, pattern: &str) {
        self.patterns
            .extend(Glob::new(&format!("**/{pattern}")).ok().map(|it| it.compile_matcher()));
    }

    /// `name` starts at the top of the repository. A listed path may start above or below that.
    pub fn has(&self, name: &str, top: &Top) -> bool {
        let rooted = format!("/{name}");
        let is_nested = name.contains('/');
        let is_above =
            |word: &str| word.strip_suffix(&rooted).is_some_and(|lead| is_nested || top.is(lead));
        self.words.iter().any(|word| rooted.ends_with(word) || is_above(word))
            || self.patterns.iter().any(|pattern| pattern.is_match(name))
    }
}

/// What a story writes for the top of the repository: its name, or its path on the author's machine.
pub struct Top {
    /// Each with a `/` before it.
    leads: Vec<String>,
}

impl Top {
    /// A clone may have another name, so what stands before a changed file's path counts too.
    pub fn of(text: &str, lists: &[FileList], folder: &Utf8Path, changed: &[ChangedFile]) -> Self {
        let mut leads = Vec::from_iter(folder.file_name().map(|name| format!("/{name}")));
        for entry in lists.iter().flat_map(|list| &list.entries) {
            let path = plain(&text[entry.path]);
            let mut nested = changed.iter().filter(|file| file.path.contains('/'));
            let lead = nested.find_map(|file| path.strip_suffix(&file.path)?.strip_suffix('/'));
            leads.extend(lead.map(|lead| format!("/{lead}")));
        }
        leads.retain(|lead| !paths::join(folder, &lead[1..]).exists());
        Self { leads }
    }

    fn is(&self, lead: &str) -> bool {
        self.leads.iter().any(|known| lead.ends_with(known))
    }

    /// The name of a file that lies at the top, if `path` leads there.
    pub fn file<'a>(&self, path: &'a str) -> Option<&'a str> {
        let (folder, name) = path.rsplit_once('/')?;
        self.is(&format!("/{folder}")).then_some(name)
    }
}

/// A path with `/`, and without its root, its lines or the punctuation after it.
pub fn plain(written: &str) -> String {
    let path = paths::percent_decoded(written).replace("\\_", "_").replace('\\', "/");
    let path = path.strip_prefix("{project-root}").unwrap_or(&path);
    let path = path.trim_start_matches("./").trim_start_matches('/');
    let after_drive = path.floor_char_boundary(2);
    let end = path[after_drive..].find([':', '#']).map_or(path.len(), |at| at + after_drive);
    path[..end].trim_end_matches(['.', ',', ';']).to_owned()
}
