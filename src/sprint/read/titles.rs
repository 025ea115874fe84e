//! Compares titles, keys and file names exactly, apart from how they are typed.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use crate::language::{Id, WrittenId, prose};

/// The letters and digits of a title in lower case, without accents.
pub fn plain(title: &str) -> String {
    if title.is_ascii() {
        return prose::squashed(title);
    }
    prose::squashed(&title.nfd().filter(|&it| !is_combining_mark(it)).collect::<String>())
}

/// Whether one title is the other, or its start: a key cuts a title short, and a heading adds remarks.
pub fn agree(a: &str, b: &str) -> bool {
    let (a, b) = (plain(a), plain(b));
    !a.is_empty() && !b.is_empty() && (a.starts_with(&b) || b.starts_with(&a))
}

/// What follows `id` in a key or a file's stem; nothing for `2.1.story`.
pub fn slug(name: &str, id: Id) -> &str {
    let written = WrittenId::in_name(name).into_iter().find(|it| it.id == id);
    let rest = written.map_or(name, |it| &name[it.span.end..]);
    [".story", "-story"].iter().find_map(|end| rest.strip_suffix(end)).unwrap_or(rest)
}

/// Whether a file is named after a key, as `2-1-login.md`, `spec-2-1-login.md` and `2.1.login.story.md` are.
pub fn is_named_after(stem: &str, key: &str, id: Id) -> bool {
    let is_alike = |own: String| !own.is_empty() && own == plain(slug(key, id));
    stem.eq_ignore_ascii_case(key) || is_alike(plain(slug(stem, id)))
}
