//! The forms that a path takes, and whether it must exist.

use super::{Finder, is_step_file};
use crate::language::cues;
use crate::method::v6::references::{Base, FilePath};
use crate::project::Need;
use crate::syntax::{Span, lines, paths};

/// The formats that skills and workflows are made of.
const OWN_FORMATS: [&str; 6] = [".md", ".yaml", ".yml", ".xml", ".csv", ".toml"];
const INSTALL_NAMES: [&str; 3] = ["_bmad/", "bmad/", ".bmad/"];

impl<'a> Finder<'a> {
    /// A path that is the whole value of a key that something loads.
    pub fn bound_path(&mut self, written: &'a str, need: Need) {
        let is_plain = !written.contains(char::is_whitespace) || written.starts_with(['{', '.']);
        if !is_plain {
            return;
        }
        let Some((base, path)) = self.split(written) else { return };
        let is_file = paths::has_extension(path);
        let base = match base {
            Base::Bare | Base::Name if !is_file => return,
            Base::Bare if INSTALL_NAMES.iter().any(|it| path.starts_with(it)) => Base::Project,
            Base::Bare | Base::Name => Base::Near,
            _ if !is_file && path.contains(' ') => return,
            other => other,
        };
        self.add_path(path, base, true, need);
    }

    /// A path in a sentence. It is demanded no more than `ceiling`.
    pub fn prose_path(&mut self, written: &'a str, ceiling: Need) {
        let Some((mut base, path)) = self.split(written) else { return };
        let whole = self.span(written);
        let is_file = paths::has_extension(path);
        let is_quoted = paths::quote_before(self.text, whole.start).is_some();
        if matches!(base, Base::Bare | Base::Name) && !is_file && !is_quoted {
            return;
        }
        let is_own_format = OWN_FORMATS.iter().any(|it| path.ends_with(it));
        let is_installed = INSTALL_NAMES.iter().any(|it| path.starts_with(it));
        let need = match base {
            _ if !is_file || ceiling <= Need::Optional => Need::Optional,
            Base::Name if !is_step_file(path) => Need::Optional,
            Base::Project if !is_installed => Need::Optional,
            // A command in a fence is run as it stands.
            _ if self.is_in_fence_or_comment(whole.start) => {
                let runs = base == Base::Skill || path.starts_with("_bmad/scripts/");
                let fence = self.facts.fences.at(whole.start);
                let in_shell = fence.is_some_and(|fence| {
                    matches!(&self.text[fence.language], "bash" | "sh" | "shell" | "zsh")
                });
                let is_command =
                    lines::before(self.text, whole.start).trim_start().starts_with("uv run");
                if runs && (in_shell || is_command) { Need::Expected } else { Need::Optional }
            }
            _ if self.is_printed(whole) || cues::is_excused(self.text, whole) => Need::Optional,
            Base::Name => Need::Expected,
            _ if is_commanded(self.text, whole.start) => Need::Required,
            Base::Bare if self.speaks_of_skills => Need::Likely,
            _ => Need::Expected,
        };
        let is_conventional =
            ["references/", "steps/", "assets/"].iter().any(|it| path.starts_with(it));
        match base {
            Base::Near if !is_own_format => base = Base::Bare,
            Base::Bare if is_conventional && is_own_format && need == Need::Required => {
                base = Base::Near;
            }
            _ => {}
        }

        // Only a field declares a file. A sentence may not mean it.
        self.add_path(path, base, false, need.min(Need::Expected).min(ceiling));
    }

    pub fn link(&mut self, destination: Span) {
        let Some(span) = paths::link_path(self.text, destination) else { return };
        let Some((base, path)) = self.split(&self.text[span]) else { return };
        // `[text](url)` and `[x](link)` show the form of a link.
        let is_filler = base == Base::Name && !path.contains('.');
        let is_loose = is_filler || base == Base::Project && !path.starts_with("_bmad/");
        let is_example = self.is_printed(span) || cues::is_example(self.text, span);
        let need = if is_loose || is_example { Need::Optional } else { Need::Expected };
        let base = if matches!(base, Base::Bare | Base::Name) { Base::Near } else { base };
        self.add_path(path, base, false, need);
    }

    fn add_path(&mut self, path: &'a str, base: Base, bound: bool, need: Need) {
        if !paths::is_pattern(path) {
            let need = if paths::is_stand_in(path) { Need::Optional } else { need };
            return self.add(path, FilePath { base, bound }, need);
        }
        // The folders before the first slot are still a path.
        let fixed = path.split_inclusive('/').take_while(|part| !paths::is_pattern(part));
        let folder = &path[..fixed.map(str::len).sum()];
        if folder.contains(char::is_alphanumeric) {
            self.add(folder, FilePath { base, bound: false }, Need::Optional);
        }
    }

    /// Whether `span` is in text that an agent prints or writes out: an output, a template or JSON.
    fn is_printed(&self, span: Span) -> bool {
        const REACH: usize = 250;
        let (text, line) = (self.text, lines::before(self.text, span.start).trim_start());
        let near = &text[text.ceil_char_boundary(span.start.saturating_sub(REACH))
            ..text.floor_char_boundary(span.end + REACH)];
        let is_in_template = line.contains("](") && (near.contains("{{#") || near.contains("{{/"));
        let is_json = line.starts_with('"') && line.contains("\": \"");
        is_in_template || is_json || Span::find(&self.outputs, span.start).is_some()
    }

    /// Where `written` starts, and the rest of it.
    fn split(&self, written: &'a str) -> Option<(Base, &'a str)> {
        let (base, path) = match written.strip_prefix('{') {
            Some(opened) => {
                let (name, rest) = opened.split_once("}/")?;
                match name {
                    "project-root" | "project_root" if rest.starts_with('{') => {
                        return self.split(rest).filter(|(base, _)| *base == Base::Install);
                    }
                    "project-root" | "project_root" => (Base::Project, rest),
                    "bmad_folder" | "_bmad" => (Base::Install, rest),
                    "skill-root" => (Base::Skill, rest),
                    _ if name.contains(['{', '}', ' ']) => return None,
                    _ => (Base::Variable(self.span(name)), rest),
                }
            }
            None if written.starts_with("./") || written.starts_with("../") => {
                (Base::Near, written)
            }
            None if written.starts_with("_bmad/") => (Base::Project, written),
            None if written.starts_with(['/', '~', '-', '$', '%']) => return None,
            None if written.contains('/') => (Base::Bare, written),
            None => (Base::Name, written),
        };
        (!path.is_empty() && !path.contains([':', '\n', '\\'])).then_some((base, path))
    }
}

/// Whether the words just before `offset` tell an agent to open what follows.
fn is_commanded(text: &str, offset: usize) -> bool {
    const VERBS: [&str; 6] = ["load", "read", "follow", "execute", "run", "open"];
    let line = lines::before(text, offset);
    let stop =
        memchr::memrchr_iter(b'.', line.as_bytes()).find(|at| line[at + 1..].starts_with(' '));
    let sentence = &line[stop.unwrap_or(0)..];
    let words = sentence.rsplit(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty());
    words.take(5).any(|word| VERBS.iter().any(|verb| word.eq_ignore_ascii_case(verb)))
}
