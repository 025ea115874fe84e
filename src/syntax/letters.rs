//! How often each letter stands in a name. Comparing the counts takes a few instructions, and
//! rules out most of the names that a search would otherwise compare letter by letter.

use super::paths::stem;

/// The most typos that a name may hold and still be suggested.
pub const MAX_TYPOS: usize = 3;

/// The counts of `a` to `z`, of the digits, and of all else in twelve groups.
#[derive(Clone, Copy)]
pub struct Letters([u8; 48]);

impl Letters {
    pub fn of(lower_case: &str) -> Self {
        let mut counts = [0_u8; 48];
        for letter in lower_case.chars().map(|it| it as usize) {
            let group = match letter {
                0x61..=0x7a => letter - 0x61,
                0x30..=0x39 => letter - 0x30 + 26,
                _ => letter % 12 + 36,
            };
            counts[group] = counts[group].saturating_add(1);
        }
        Self(counts)
    }

    /// How many of its letters `other` lacks. With any, `other` cannot contain it.
    pub fn beyond(&self, other: &Self) -> usize {
        let lacking = self.0.iter().zip(&other.0).map(|(a, b)| u16::from(a.saturating_sub(*b)));
        lacking.sum::<u16>().into()
    }

    fn may_resemble(&self, other: &Self) -> bool {
        let (more, fewer) = (self.beyond(other), other.beyond(self));
        more.min(fewer) == 0 || more.max(fewer) <= MAX_TYPOS
    }
}

/// Names among which many misspelt ones are looked for.
pub struct Lexicon {
    names: Vec<String>,
    letters: Vec<[Letters; 2]>,
}

fn whole_and_stem(name: &str) -> [Letters; 2] {
    let lower = name.to_lowercase();
    [Letters::of(&lower), Letters::of(stem(&lower))]
}

impl Lexicon {
    pub fn new(names: Vec<String>) -> Self {
        Self { letters: names.iter().map(|it| whole_and_stem(it)).collect(), names }
    }

    /// In order, every name that could be suggested for `written`, and a few more.
    pub fn similar(&self, written: &str) -> impl Iterator<Item = &str> + use<'_> {
        let [whole, stem] = whole_and_stem(written);
        let all = self.names.iter().zip(&self.letters);
        all.filter(move |(_, it)| it[0].may_resemble(&whole) || it[1].may_resemble(&stem))
            .map(|(name, _)| name.as_str())
    }
}
