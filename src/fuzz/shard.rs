//! Sharding, then assembling, gives the document back. Input: the document.

use super::empty_project;
use crate::documents::shard;
use crate::syntax::markdown;

pub fn run(input: &[u8]) {
    let text = String::from_utf8_lossy(input);
    // A byte-order mark belongs to the encoding, not to the text.
    let text = text.trim_start_matches('\u{feff}');
    // A NUL, or a stray byte-order mark where a shard starts, is rightly refused.
    if text.contains(['\0', '\u{feff}']) || !shard::can_shard(&markdown::headings(text)) {
        return;
    }
    let (mut snapshot, root) = empty_project();
    let (file, folder) = (root.join("docs/prd.md"), root.join("docs/prd"));
    snapshot.set_text(&file, text.to_owned());
    // A refusal loses nothing, but it means that `split` and `join` disagree.
    let plan = match shard::plan(&snapshot, &file, Some(&folder), false) {
        Ok(outcome) => outcome.plan,
        Err(error) => panic!("{error:#}: {text:?}"),
    };
    for shard in plan.creates {
        assert!(shard.path.parent() == Some(&folder), "{} is outside the folder", shard.path);
        snapshot.set_text(&shard.path, shard.text);
    }
    let assembled = shard::assemble(&snapshot, &folder);
    assert_eq!(assembled.unwrap_or_else(|error| panic!("{error:#}: {text:?}")).text, text);
}
