//! What must hold for any input. The programs in `fuzz/` call these.

pub mod data;
pub mod dialects;
pub mod jinja;
pub mod markup;
pub mod shard;

use camino::Utf8Path;

use crate::project::Snapshot;
use crate::syntax::Span;

/// A folder that does not exist: its files are all laid over the disk, as an editor's are.
const ROOT: &str = "/callsheet-fuzz";

fn empty_project() -> (Snapshot, &'static Utf8Path) {
    (crate::dialects::snapshot().confined(ROOT.into()), ROOT.into())
}

/// The character boundary at or before `choice`, wrapped to the length of `text`.
fn offset_in(text: &str, choice: [u8; 2]) -> usize {
    text.floor_char_boundary(usize::from(u16::from_le_bytes(choice)) % (text.len() + 1))
}

/// Each span is in order, in bounds and on character boundaries.
#[track_caller]
fn assert_spans(text: &str, spans: impl IntoIterator<Item = Span>) {
    for span in spans {
        assert!(text.get(span.range()).is_some(), "{span:?} does not slice {text:?}");
    }
}
