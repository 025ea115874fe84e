//! Git sees a move only once the new name is staged.

use std::collections::BTreeMap;

use camino::{Utf8Path, Utf8PathBuf};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::project::{Move, Snapshot};
use crate::syntax::Format;

/// Pairs each file below `top` that is gone with a new one that has most of its lines, unless
/// either is in `known`. `old_texts` has `None` for a new file.
pub fn unstaged(
    top: &Utf8Path,
    old_texts: &BTreeMap<Utf8PathBuf, Option<Vec<u8>>>,
    known: &[Move],
) -> Vec<Move> {
    let mut paired: FxHashSet<_> = known.iter().flat_map(|it| [&it.from, &it.to]).collect();
    let (mut gone, mut added) = (Vec::new(), Vec::new());
    for (path, old_text) in old_texts {
        if path.starts_with(top) && Format::of(path.as_str()).is_some() && !paired.contains(path) {
            match old_text {
                Some(bytes) if !path.exists() => gone.push((path, lines(bytes))),
                Some(_) => {}
                None => added.push(path),
            }
        }
    }
    if gone.is_empty() {
        return Vec::new();
    }
    let mut holders = FxHashMap::<u64, Vec<usize>>::default();
    for (index, (_, lines)) in gone.iter().enumerate() {
        lines.iter().for_each(|line| holders.entry(*line).or_default().push(index));
    }
    let (disk, mut candidates) = (Snapshot::default(), Vec::new());
    for to in added {
        let Ok(source) = disk.source(to) else { continue };
        let (new_lines, mut shared) = (lines(source.text.as_bytes()), vec![0; gone.len()]);
        new_lines.iter().filter_map(|it| holders.get(it)).flatten().for_each(|&at| shared[at] += 1);
        for ((from, old_lines), shared) in gone.iter().zip(shared) {
            let percent = 100 * shared / old_lines.len().max(new_lines.len()).max(1);
            // The same bar as git's.
            if percent >= 50 {
                candidates.push((percent, from.file_name() == to.file_name(), *from, to));
            }
        }
    }
    candidates.sort_unstable();
    let mut moves = Vec::new();
    for (_, _, from, to) in candidates.into_iter().rev() {
        if !paired.contains(from) && !paired.contains(to) {
            paired.extend([from, to]);
            moves.push(Move { from: from.clone(), to: to.clone() });
        }
    }
    moves
}

/// The digests of the lines that are not blank.
fn lines(text: &[u8]) -> FxHashSet<u64> {
    let lines = text.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii);
    lines.filter(|line| !line.is_empty()).map(xxhash_rust::xxh3::xxh3_64).collect()
}
