//! File names for shards: md-tree's where those are sound, since configurations name them.

use rustc_hash::{FxHashMap, FxHashSet};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// Leaves room below the usual limit of 255 for a number, the extension and a temporary name.
const MAX_BYTES: usize = 200;

pub struct Title<'a> {
    pub written: &'a str,
    pub plain: &'a str,
    /// md-tree writes no file for a level-1 heading, so that gives way to a level-2 namesake.
    pub is_level_two: bool,
}

/// A distinct name for each title, none of which has a stem in `reserved`.
pub fn assign(titles: &[Title], reserved: &[&str]) -> Vec<String> {
    let mut taken: FxHashSet<String> = reserved.iter().map(|stem| folded(stem)).collect();
    let mut order: Vec<usize> = (0..titles.len()).collect();
    order.sort_by_key(|&at| !titles[at].is_level_two);
    let mut stems: Vec<String> = titles.iter().map(stem).collect();
    // Every title gets its own name before any gets a numbered one.
    order.retain(|&at| is_device(&stems[at]) || !taken.insert(folded(&stems[at])));
    let mut last_number = FxHashMap::default();
    for at in order {
        let number = last_number.entry(folded(&stems[at])).or_insert(1);
        stems[at] = loop {
            *number += 1;
            let numbered = format!("{}-{number}", stems[at]);
            if taken.insert(folded(&numbered)) {
                break numbered;
            }
        };
    }
    stems.into_iter().map(|stem| stem + ".md").collect()
}

pub fn md_tree_slug(title: &str) -> String {
    slug(title, |character| {
        matches!(character, 'a'..='z' | '0'..='9' | '\u{4e00}'..='\u{9fff}')
            || matches!(character, '\u{3040}'..='\u{30ff}' | '\u{ac00}'..='\u{d7af}')
    })
}

fn stem(title: &Title) -> String {
    let letters = |text: &str| text.chars().filter(|it| it.is_alphabetic()).count();
    let mut stem = md_tree_slug(title.written);
    // md-tree drops the letters of most scripts: it calls `Эпик 1` just `1`.
    if stem.is_empty() || 2 * letters(&stem) < letters(title.plain) {
        let is_letter = |character: char| {
            let is_emoji_mark = matches!(character, '\u{fe00}'..='\u{fe0f}' | '\u{20e3}');
            character.is_alphanumeric() || (is_combining_mark(character) && !is_emoji_mark)
        };
        stem = slug(&title.plain.nfc().collect::<String>(), is_letter);
    }
    match stem[..stem.floor_char_boundary(MAX_BYTES)].trim_end_matches('-') {
        "" => "section".to_owned(),
        stem => stem.to_owned(),
    }
}

fn slug(title: &str, keeps: impl Fn(char) -> bool) -> String {
    let lower = title.to_lowercase();
    let words = lower.split(|character: char| character.is_whitespace() || character == '-');
    let words = words.map(|word| word.chars().filter(|&it| keeps(it)).collect::<String>());
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-")
}

/// What a disk that ignores case and Unicode normal forms compares.
fn folded(stem: &str) -> String {
    stem.to_uppercase().to_lowercase().nfc().collect()
}

/// Windows opens a device for these names, whatever the extension.
fn is_device(stem: &str) -> bool {
    let port = stem.strip_prefix("com").or_else(|| stem.strip_prefix("lpt"));
    matches!(stem, "con" | "prn" | "aux" | "nul")
        || port.is_some_and(|it| it.chars().count() == 1 && it.chars().all(char::is_numeric))
}
