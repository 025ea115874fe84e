//! Facts, rules and editor features. Input: one byte that picks a file of `project.txt`, two that
//! place the cursor, then the text that takes the place of that file's.

use super::{assert_spans, empty_project, offset_in};
use crate::check::check_file;
use crate::ide::{completion, highlighting, hover, navigation, symbols};
use crate::project::Edit;

/// A line `=== path` starts a file.
const PROJECT: &str = include_str!("project.txt");

pub fn run(input: &[u8]) {
    let Some((&[choice, low, high], text)) = input.split_first_chunk() else { return };
    let text = &*String::from_utf8_lossy(text);
    let cursor = offset_in(text, [low, high]);

    let (mut snapshot, root) = empty_project();
    let files = PROJECT.split("=== ").filter_map(|file| file.split_once('\n'));
    let files: Vec<_> = files.map(|(name, text)| (root.join(name), text)).collect();
    let path = &files[usize::from(choice) % files.len()].0;
    for (other, usual) in &files {
        snapshot.set_text(other, if other == path { text } else { usual }.to_owned());
    }
    // The text can take its own file out of the project, as a settings file may.
    let Some(document) = snapshot.document(path) else { return };

    assert_spans(text, document.facts.references.iter().map(|it| it.span));
    assert_spans(text, document.facts.symbols.iter().flat_map(|it| [it.span, it.extent]));
    for diagnostic in &check_file(&snapshot, path).diagnostics {
        assert_spans(text, [diagnostic.span]);
        for edits in diagnostic.fixes.iter().filter_map(|fix| fix.plan.edits.get(path)) {
            assert!(Edit::apply(edits, text).is_some(), "{edits:?} do not apply to {text:?}");
        }
    }
    let completions = completion::complete(&snapshot, &document, cursor);
    assert_spans(text, completions.iter().map(|it| it.replace));
    assert_spans(text, hover::hover(&snapshot, &document, cursor).map(|(span, _)| span));
    assert_spans(text, navigation::definition(&snapshot, &document, cursor).map(|(span, _)| span));
    assert_spans(text, highlighting::stretches(&document).into_iter().map(|(span, _)| span));
    let mut outline = symbols::outline(&document);
    while let Some(symbol) = outline.pop() {
        assert_spans(text, [symbol.span, symbol.extent]);
        outline.extend(symbol.children);
    }
}
