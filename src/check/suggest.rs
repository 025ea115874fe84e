//! "Did you mean".

use crate::syntax::letters::{Letters, MAX_TYPOS};
use crate::syntax::paths::stem;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Difference {
    Case,
    Extension,
    Letters(usize),
    /// One name is the other with this much more at its end.
    Tail(usize),
    /// One name is the other with this much more at its start.
    Head(usize),
}

pub struct Suggestion<'a> {
    pub text: &'a str,
    difference: Difference,
}

impl Suggestion<'_> {
    /// Whether it is the same name, so that no other reading is sensible.
    pub fn is_certain(&self) -> bool {
        self.difference <= Difference::Extension
    }

    /// The end of a message.
    pub fn advice(&self) -> String {
        let reason = match self.difference {
            Difference::Case => " Letter case matters.",
            Difference::Extension => " The extension differs.",
            _ => "",
        };
        format!("; did you mean `{}`?{reason}", self.text)
    }
}

pub fn closest<'a>(
    written: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<Suggestion<'a>> {
    let lower = written.to_lowercase();
    let suggestions = candidates.into_iter().filter(|&text| text != written).filter_map(|text| {
        Some(Suggestion { text, difference: difference(&lower, &text.to_lowercase())? })
    });
    suggestions.min_by_key(|suggestion| suggestion.difference)
}

/// The end of a message about `written`; empty if no candidate is near.
pub fn did_you_mean<'a>(written: &str, candidates: impl IntoIterator<Item = &'a str>) -> String {
    closest(written, candidates).map(|suggestion| suggestion.advice()).unwrap_or_default()
}

fn difference(written: &str, candidate: &str) -> Option<Difference> {
    if written == candidate {
        return Some(Difference::Case);
    }
    let is_file = |name: &str| {
        [".md", ".yaml", ".yml", ".toml", ".xml", ".csv", ".txt"]
            .iter()
            .any(|it| name.ends_with(it))
    };
    let [a, b] = if is_file(written) || is_file(candidate) {
        [written, candidate].map(stem)
    } else {
        [written, candidate]
    };
    if a == b {
        return Some(Difference::Extension);
    }
    // Shared folders say nothing about how alike two names are.
    let shared = a.rfind('/').map(|at| at + 1).filter(|&at| b.starts_with(&a[..at])).unwrap_or(0);
    let (a, b) = (&a[shared..], &b[shared..]);
    let (short, long) = if a.len() < b.len() { (a, b) } else { (b, a) };
    let tolerance = (short.chars().count() / 4).clamp(1, MAX_TYPOS);
    let has_the_letters = || {
        let (a, b) = (Letters::of(a), Letters::of(b));
        a.beyond(&b).max(b.beyond(&a)) <= tolerance
    };
    if long.len() - short.len() <= tolerance * 3 && long.len() < 200 && has_the_letters() {
        let distance = strsim::osa_distance(a, b);
        if distance <= tolerance && distance < short.len() {
            return Some(Difference::Letters(distance));
        }
    }
    let extra = long.len() - short.len();
    if short.len() < 3 || short.len() * 3 < long.len() {
        None
    } else if long.starts_with(short) {
        Some(Difference::Tail(extra))
    } else {
        long.strip_suffix(short)?.ends_with(['-', '_', '/']).then_some(Difference::Head(extra))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_nearest_name_wins_and_only_the_same_name_is_certain() {
        let names =
            ["create-doc.md", "create-dog.md", "prd-tmpl.yaml", "game-developer", "dev", "qa"];
        let suggest = |written| closest(written, names).map(|it| (it.text, it.is_certain()));
        assert_eq!(suggest("Create-Doc.md"), Some(("create-doc.md", true)));
        assert_eq!(suggest("prd-tmpl.md"), Some(("prd-tmpl.yaml", true)));
        assert_eq!(suggest("craete-doc.md"), Some(("create-doc.md", false)));
        assert_eq!(suggest("game-dev"), Some(("game-developer", false)));
        assert_eq!(suggest("unrelated.md"), None);
        assert_eq!(suggest("pm"), None);
    }

    #[test]
    fn a_lexicon_leaves_out_most_names_and_none_that_could_be_suggested() {
        let pieces =
            ["plan", "Plan", "lpan", "-", "é", "1", "review", "notes", "x", ".md", ".yaml", "/"];
        let mut random = fastrand::Rng::with_seed(4);
        let mut name = || (0..random.usize(1..7)).filter_map(|_| random.choice(pieces)).collect();
        let names: Vec<String> = (0..200).map(|_| name()).collect();
        let (lexicon, mut kept) = (crate::syntax::letters::Lexicon::new(names.clone()), 0);
        for written in &names {
            let similar: Vec<_> = lexicon.similar(written).collect();
            kept += similar.len();
            for name in names.iter().filter(|it| closest(written, [it.as_str()]).is_some()) {
                assert!(similar.contains(&name.as_str()), "{written} and {name}");
            }
        }
        assert!(kept < 200 * 100, "{kept}");
    }
}
