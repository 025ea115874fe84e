//! One edit for any number of keystrokes: everything between the first and the last difference.

/// Long enough for one comparison of memory to pay.
const CHUNK: usize = 64;

/// In bytes, which may lie inside a character.
#[derive(Debug, PartialEq, Eq)]
pub struct Difference {
    pub start: usize,
    pub old_end: usize,
    pub new_end: usize,
}

impl Difference {
    pub fn between(old: &str, new: &str) -> Self {
        let (old, new) = (old.as_bytes(), new.as_bytes());
        let mut start = CHUNK * shared(old.chunks_exact(CHUNK), new.chunks_exact(CHUNK));
        start += shared(old[start..].iter(), new[start..].iter());
        let (old, new) = (&old[start..], &new[start..]);
        let tail = CHUNK * shared(old.rchunks_exact(CHUNK), new.rchunks_exact(CHUNK));
        let (old, new) = (&old[..old.len() - tail], &new[..new.len() - tail]);
        let tail = shared(old.iter().rev(), new.iter().rev());
        Self { start, old_end: start + old.len() - tail, new_end: start + new.len() - tail }
    }
}

fn shared<T: PartialEq>(a: impl Iterator<Item = T>, b: impl Iterator<Item = T>) -> usize {
    a.zip(b).take_while(|(a, b)| a == b).count()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_start_and_the_end_never_overlap() {
        let side = "ab".repeat(70);
        let between = |old: &str, new: &str| {
            Difference::between(&format!("{side}{old}{side}"), &format!("{side}{new}{side}"))
        };
        assert_eq!(between("x", "yz"), Difference { start: 140, old_end: 141, new_end: 142 });
        assert_eq!(between("", "ab"), Difference { start: 280, old_end: 280, new_end: 282 });
    }
}
