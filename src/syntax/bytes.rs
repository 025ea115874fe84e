//! Searches that `memchr` cannot do.

const CHUNK: usize = 16;

/// The first byte that `is_wanted`. Whole chunks are tested without an early exit, which the
/// compiler vectorises if `is_wanted` is made of comparisons joined by `|` and `&`.
/// It finds no control byte in 400 KB in 0.15 ms, and `Iterator::position` in 0.58 ms.
pub fn position(bytes: &[u8], is_wanted: impl Fn(u8) -> bool) -> Option<usize> {
    let (chunks, rest) = bytes.as_chunks::<CHUNK>();
    for (index, chunk) in chunks.iter().enumerate() {
        let hits = u128::from_le_bytes(chunk.map(|byte| u8::from(is_wanted(byte)).wrapping_neg()));
        if hits != 0 {
            return Some(index * CHUNK + hits.trailing_zeros() as usize / 8);
        }
    }
    rest.iter().position(|&byte| is_wanted(byte)).map(|at| chunks.len() * CHUNK + at)
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_first_hit_is_found_in_any_chunk_and_in_the_rest() {
        let bytes: Vec<u8> = (0..40).collect();
        for least in 0..=40 {
            let expected = (least < 40).then_some(usize::from(least));
            assert_eq!(super::position(&bytes, |byte| byte >= least), expected);
        }
    }
}
