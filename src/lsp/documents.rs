//! The text of an open document.

use ropey::Rope;
use tower_lsp_server::ls_types::{Position, TextDocumentContentChangeEvent, Uri};

use crate::syntax::lines::Unit;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum OnDisk {
    Present,
    /// A new file, which counts as part of the project before it is saved.
    NotYet,
    /// Editors keep a document open after its file is deleted or moved. It no longer counts.
    Gone,
}

pub struct OpenDocument {
    /// As the client spells it.
    pub uri: Uri,
    pub version: i32,
    pub text: Rope,
    pub on_disk: OnDisk,
}

impl OpenDocument {
    pub fn apply(&mut self, change: &TextDocumentContentChangeEvent, unit: Unit) {
        let Some(range) = change.range else {
            self.text = Rope::from_str(&change.text);
            return;
        };
        let [start, end] =
            [range.start, range.end].map(|position| self.character_at(position, unit));
        self.text.remove(start.min(end)..start.max(end));
        self.text.insert(start.min(end), &change.text);
    }

    fn character_at(&self, position: Position, unit: Unit) -> usize {
        let Some(line) = self.text.get_line(position.line as usize) else {
            return self.text.len_chars();
        };
        let column = unit.bytes_in(line.chars(), position.character as usize);
        self.text.byte_to_char(self.text.line_to_byte(position.line as usize) + column)
    }
}

#[cfg(test)]
mod tests {
    /// Any dependency could turn ropey's Unicode line breaks back on.
    #[test]
    fn only_the_line_endings_of_lsp_end_a_line() {
        assert_eq!(ropey::Rope::from_str("a\nb\r\nc\rd\u{c}\u{85}\u{2028}e").len_lines(), 4);
    }
}
