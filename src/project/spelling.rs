//! How a reference writes the file it names, so that it can be rewritten the same way.

use camino::{Utf8Path, Utf8PathBuf};
use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};

use super::{Move, paths};
use crate::syntax::Span;

const LINK_BREAKERS: &AsciiSet = &CONTROLS.add(b' ').add(b'(').add(b')').add(b'#').add(b'%');

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Spelling {
    /// The text that names `names`.
    pub span: Span,
    /// A file, or a folder such as a skill's.
    pub names: Utf8PathBuf,
    pub style: Style,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Style {
    /// The last part of the path, with or without its extension.
    Name,
    /// A path from the referring file, wherever that file goes.
    FromFile,
    /// A path from this folder.
    From(Utf8PathBuf),
}

impl Spelling {
    /// The new text after `moves`, if it differs. `text` is that of the file at `referrer`.
    pub fn after(&self, moves: &[Move], referrer: &Utf8Path, text: &str) -> Option<String> {
        let written = &text[self.span];
        let target = Move::apply(moves, &self.names);
        let (old_base, new_base) = match &self.style {
            Style::Name => (self.names.parent()?, target.parent()?.to_owned()),
            Style::FromFile => {
                (referrer.parent()?, Move::apply(moves, referrer).parent()?.to_owned())
            }
            Style::From(base) => (base.as_path(), Move::apply(moves, base)),
        };
        if target == self.names && new_base == old_base && !written.contains("..") {
            return None;
        }
        let decoded = paths::percent_decoded(written);
        let path = decoded.trim_end_matches('/');
        let (old, new) =
            (paths::relative(&self.names, old_base), paths::relative(&target, &new_base));
        let mut rewritten = with_written_extension(path, &old, &new);
        // The author's own route, such as `../steps/a.md` from inside `steps/`, is kept where it works.
        let folders = |path: &str| path.rfind('/').map_or(0, |at| at + 1);
        let route = renamed_route(&path[..folders(path)], old_base, moves);
        if Some(&*paths::join(&new_base, &route)) == target.parent() && !new.ends_with('.') {
            rewritten.replace_range(..folders(&rewritten), &route);
        } else if old == new {
            return None;
        } else if written.starts_with("./") || written.starts_with("../") {
            rewritten.insert_str(0, if rewritten.starts_with('.') { "" } else { "./" });
        }
        if rewritten == path {
            return None;
        }
        if written.ends_with('/') {
            rewritten.push('/');
        }
        let in_link =
            text[..self.span.start].ends_with("](") && rewritten.contains([' ', '(', ')']);
        if decoded != written || in_link {
            rewritten = utf8_percent_encode(&rewritten, LINK_BREAKERS).to_string();
        }
        Some(rewritten)
    }
}

/// `route`, which leads from `base` through folders, with each renamed folder under its new name.
fn renamed_route(route: &str, base: &Utf8Path, moves: &[Move]) -> String {
    let mut here = base.to_owned();
    let rename = |step: &str| {
        here = paths::join(&here, step);
        let moved = moves.iter().find(|moved| moved.from == here && !matches!(step, "./" | "../"));
        moved
            .and_then(|moved| moved.to.file_name())
            .map_or_else(|| step.to_owned(), |name| format!("{name}/"))
    };
    route.split_inclusive('/').map(rename).collect()
}

/// `new`, ending as `written` does: `task` for `task.md`, `pm.md` for `pm.agent.yaml`.
fn with_written_extension(written: &str, old: &str, new: &str) -> String {
    let name = |path: &'_ str| path.rsplit('/').next().unwrap_or_default().to_owned();
    let (written, old) = (name(written), name(old));
    if written == old {
        return new.to_owned();
    }
    let stem_len = if old.starts_with(&written) {
        written.len()
    } else {
        written.rfind('.').unwrap_or(written.len())
    };
    let new_stem = old.get(stem_len..).and_then(|extension| new.strip_suffix(extension));
    [new_stem.unwrap_or_else(|| crate::syntax::paths::stem(new)), &written[stem_len..]].concat()
}

/// `way` as a link's destination, starting with `./` if `model` does.
pub fn for_link(way: &str, model: &str) -> String {
    let lead = if model.starts_with("./") && !way.starts_with("../") { "./" } else { "" };
    let escape = |it: char| {
        if " ()#%<>".contains(it) { format!("%{:02X}", u32::from(it)) } else { it.to_string() }
    };
    lead.to_owned() + &way.chars().map(escape).collect::<String>()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn respell(written: &str, names: &str, style: Style, from: &str, to: &str) -> Option<String> {
        let spelling = Spelling { span: Span::at(0, written.len()), names: names.into(), style };
        spelling.after(&[Move { from: from.into(), to: to.into() }], "/p/s/me.md".into(), written)
    }

    #[test]
    fn each_spelling_is_kept() {
        let rename =
            |written, style| respell(written, "/p/t/a.md", style, "/p/t/a.md", "/p/t/b c.md");
        assert_eq!(rename("a", Style::Name).unwrap(), "b c");
        assert_eq!(rename("a.md", Style::Name).unwrap(), "b c.md");
        assert_eq!(rename("t/a", Style::From("/p".into())).unwrap(), "t/b c");
        assert_eq!(rename("./../t/a.md", Style::FromFile).unwrap(), "./../t/b c.md");
        assert_eq!(rename("../t/%61.md", Style::FromFile).unwrap(), "../t/b%20c.md");
        let compiled =
            respell("a.md", "/p/a.agent.yaml", Style::Name, "/p/a.agent.yaml", "/p/b.agent.yaml");
        assert_eq!(compiled.unwrap(), "b.md");
    }

    #[test]
    fn a_path_follows_its_own_file() {
        let moved = |from, to| respell("./a.md", "/p/s/a.md", Style::FromFile, from, to);
        assert_eq!(moved("/p/s/me.md", "/p/me.md").unwrap(), "./s/a.md");
        assert_eq!(moved("/p/s", "/p/other"), None);
        let detour = respell("../s/a.md", "/p/s/a.md", Style::FromFile, "/p/s", "/p/other");
        assert_eq!(detour.unwrap(), "../other/a.md");
    }
}
