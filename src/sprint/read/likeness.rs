//! Whether two titles or slugs name the same story. Keys shorten, reword and translate their
//! titles, so only the two extremes are evidence. It words findings and picks what a context
//! quotes, and joins nothing in the model.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::titles;
use crate::language::Id;
use crate::sprint::model::StoryText;

/// Enough of a word to tell it from others, and too little for its ending.
const STEM: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Likeness {
    Different,
    Unsure,
    Same,
}

/// Padded with NUL.
type Stem = [char; STEM];

fn stem(mut letters: impl Iterator<Item = char>) -> Stem {
    std::array::from_fn(|_| letters.next().unwrap_or_default())
}

/// In order, each once.
fn stems(title: &str) -> Vec<Stem> {
    let mut plain = title.to_lowercase();
    if !plain.is_ascii() {
        plain = plain.nfd().filter(|&c| !is_combining_mark(c)).collect();
    }
    let mut stems = Vec::with_capacity(16);
    for word in plain.split(|c: char| !c.is_alphanumeric()) {
        // Chinese and Japanese have no spaces, so each character stands for a word.
        let characters = word.chars().filter(|c| ('\u{3040}'..'\u{a000}').contains(c));
        stems.extend(characters.map(|it| stem([it].into_iter())));
        let is_filler = word.len() < 2
            || matches!(word, "and" | "the" | "of" | "to" | "in" | "with" | "for" | "story");
        if !is_filler && word.starts_with(|c: char| c.is_alphabetic() && c < '\u{3040}') {
            stems.push(stem(word.trim_end_matches('s').chars()));
        }
    }
    stems.sort_unstable();
    stems.dedup();
    stems
}

pub fn of(a: &str, b: &str) -> Likeness {
    let (a, b) = (stems(a), stems(b));
    let (shared, fewer) =
        (a.iter().filter(|it| b.binary_search(it).is_ok()).count(), a.len().min(b.len()));
    let is_latin = |stems: &[Stem]| stems.as_flattened().iter().all(char::is_ascii);
    if shared * 2 > fewer {
        Likeness::Same
    } else if shared == 0 && fewer > 1 && is_latin(&a) == is_latin(&b) {
        Likeness::Different
    } else {
        Likeness::Unsure
    }
}

fn share_a_word(a: &str, b: &str) -> bool {
    let theirs = stems(b);
    stems(a).iter().any(|it| theirs.contains(it))
}

/// How like `title`, or a slug, a story's own title or name is.
pub fn of_file(file: &StoryText, id: Id, title: &str) -> Likeness {
    let (by_title, slug) = (of(file.title(), title), titles::slug(file.stem(), id));
    // A slug of one word is too short to differ by itself, and must not outvote the title.
    if !slug.contains(char::is_alphabetic)
        || by_title == Likeness::Different && !share_a_word(slug, title)
    {
        return by_title;
    }
    // A title in another script says nothing either way.
    if share_a_word(file.title(), title) { by_title.max(of(slug, title)) } else { of(slug, title) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_titles_with_nothing_in_common_differ() {
        for (a, b, likeness) in [
            ("list-jars", "List the jars of a shelf", Likeness::Same),
            ("busqueda", "Búsqueda", Likeness::Same),
            ("label-jars", "Sort jars", Likeness::Unsure),
            ("yong-hu-deng-lu", "用户登录", Likeness::Unsure),
            (".story", "Sort jars", Likeness::Unsure),
            ("export-addresses", "Print paper labels", Likeness::Different),
        ] {
            assert_eq!(of(a, b), likeness, "{a}");
        }
    }
}
