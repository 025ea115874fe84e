//! The faults of BMad's own releases, so that a team is not blamed for what shipped broken.
//! `method/shipped/generate.py` makes the table.

use std::sync::LazyLock;

use rustc_hash::FxHashSet;

use super::{Diagnostic, baseline};
use crate::project::{Document, stock};

const HASH_DIGITS: usize = 8;

/// Lines of a rule, the start of a file's name, and a hash of the marked letters and digits.
static FAULT_TABLE: LazyLock<FxHashSet<&str>> =
    LazyLock::new(|| include_str!("faults.txt").lines().collect());

pub fn has_fault(document: &Document, diagnostic: &Diagnostic) -> bool {
    let mut marked = baseline::marked_text(document.text(), diagnostic);
    marked.retain(|it| it.is_ascii_alphanumeric());
    let name = document.file_name().split('.').next().unwrap_or_default();
    let hash = &stock::sha256(marked.as_bytes())[..HASH_DIGITS];
    FAULT_TABLE.contains(&*format!("{} {name} {hash}", diagnostic.rule.name))
}
