//! The paths in a story's File List.

use super::kinds::ListedFile;
use crate::language;
use crate::project::{Facts, Need, PROBE, Reference};
use crate::syntax::markdown::tree::{Block, Tree};
use crate::syntax::{Span, paths};

pub(super) fn read(text: &str, tree: &Tree, facts: &mut Facts) -> Vec<Span> {
    let mut files = Vec::new();
    for (index, heading) in facts.markdown.headings(text).iter().enumerate() {
        if heading.level > 1 && language::occurs_in(|it| it.file_list, &heading.title) {
            let lines = tree.within(facts.markdown.section(index, text)).iter();
            let lines = lines.filter(|it| {
                !matches!(it.block, Block::Heading(_) | Block::Cell { column: 2.., .. })
            });
            files.extend(lines.filter_map(|it| path(&text[it.span])).map(|it| Span::of(text, it)));
        }
    }
    files.sort();
    files.dedup();
    facts.references.extend(files.iter().map(|&it| Reference::new(it, ListedFile, Need::Optional)));
    files
}

/// The path that leads a line, or follows a word such as `Modified:`. What comes after describes it.
fn path(line: &str) -> Option<&str> {
    let mut words = line.split_whitespace().filter(|it| it.contains(char::is_alphanumeric));
    let bare = |word| {
        let word = str::split(word, "](").next().unwrap_or(word);
        let word = word.trim_start_matches(['*', '`', '[']).trim_end_matches(['*', '`', ',', ':']);
        word.strip_prefix("{project-root}").unwrap_or(word).trim_start_matches('/')
    };
    let is_path = |word: &&str| {
        let is_file = paths::has_extension(word) || word.starts_with('.') || word.ends_with("file");
        (is_file || word.contains('/') || word.contains(PROBE)) && !word.contains("://")
    };
    let first = words.next()?;
    // In backticks a path may hold spaces.
    let quoted = line.trim_start_matches('*').strip_prefix('`').and_then(|it| it.split('`').next());
    let is_label = first.ends_with([':', '*', ']']) || !first.contains(char::is_lowercase);
    let second = if is_label { words.next() } else { None };
    quoted.into_iter().chain([first]).chain(second).map(bare).find(is_path)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_lists_the_path_that_leads_it() {
        for (line, expected) in [
            ("`app/[locale]/my page.tsx` (new, like `b.ts`)", Some("app/[locale]/my page.tsx")),
            ("**Modified:** src/a.rs, to use b.rs", Some("src/a.rs")),
            ("M src/a.rs", Some("src/a.rs")),
            ("[a/b.ts](../../a/b.ts)", Some("a/b.ts")),
            ("Dockerfile", Some("Dockerfile")),
            ("No changes to src/a.rs", None),
        ] {
            assert_eq!(path(line), expected, "{line}");
        }
    }
}
