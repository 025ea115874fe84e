//! A text in which many phrases are looked for, most of which are not there.

const RUN: usize = 8;

pub struct Wording {
    text: String,
    /// A Bloom filter of every run of `RUN` bytes, so that a miss takes no pass over the text.
    runs: Vec<u8>,
}

/// The byte and the bit of each run of `text`, in a filter of `size` bytes.
fn marks(text: &str, size: usize) -> impl Iterator<Item = (usize, u8)> {
    text.as_bytes().array_windows::<RUN>().map(move |run| {
        let hash = u64::from_le_bytes(*run).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32;
        (((hash * size as u64) >> 32) as usize, 1 << (hash & 7))
    })
}

impl Wording {
    pub fn new(text: String) -> Self {
        let mut runs = vec![0; text.len() / 2 + 1];
        marks(&text, runs.len()).for_each(|(at, bit)| runs[at] |= bit);
        Self { text, runs }
    }

    pub fn contains(&self, phrase: &str) -> bool {
        marks(phrase, self.runs.len()).all(|(at, bit)| self.runs[at] & bit != 0)
            && memchr::memmem::find(self.text.as_bytes(), phrase.as_bytes()).is_some()
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn it_has_each_part_of_its_text_and_nothing_else() {
        let text = "thelampistrimmedatduskandlitatnight";
        let wording = super::Wording::new(text.to_owned());
        for start in 0..text.len() {
            assert!((start..=text.len()).all(|end| wording.contains(&text[start..end])));
        }
        assert!(!wording.contains("dawn") && !wording.contains("trimmedatdawn"));
    }
}
