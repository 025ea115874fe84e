use super::{Check, Rule, Severity};
use crate::syntax::Span;
use crate::syntax::encoding::Encoding;

pub static RULE: Rule = Rule {
    name: "encoding",
    severity: Some(Severity::Warning),
    summary: "A file holds bytes that are not text",
    explanation:
        "Bytes that are not UTF-8 reach an agent garbled, and Callsheet will not edit such a file.
A NUL or another control character makes tools skip the file as binary. Save it as UTF-8 and
retype the damaged characters. Only the first place in a file is reported.",
    check,
};

const CHUNK: usize = 512;

fn check(cx: &mut Check) {
    if let Encoding::Invalid { first_bad_offset } = cx.document.source.encoding {
        let message =
            "this is not UTF-8; the file may be in Latin-1 or Windows-1252. Save it as UTF-8";
        cx.report(Span::at(first_bad_offset, char::REPLACEMENT_CHARACTER.len_utf8()), message);
        return;
    }
    let is_control =
        |byte: &u8| *byte < 0x20 && !matches!(byte, b'\t' | b'\n' | b'\r' | 0x0C | 0x1B);
    // Whole chunks are tested without an early exit, which the compiler can vectorise.
    let mut chunks = cx.text.as_bytes().chunks(CHUNK);
    let damaged =
        chunks.position(|chunk| chunk.iter().fold(false, |any, byte| any | is_control(byte)));
    let found = damaged.and_then(|chunk| {
        cx.text.as_bytes()[chunk * CHUNK..].iter().position(is_control).map(|at| chunk * CHUNK + at)
    });
    if let Some(at) = found {
        let byte = cx.text.as_bytes()[at];
        let message = format!(
            "control character U+{byte:04X} in the text; tools may treat the file as binary"
        );
        cx.report(Span::at(at, 1), message);
    }
}

#[cfg(test)]
mod tests {
    use crate::rules::testing::assert_finds;

    #[test]
    fn a_run_of_control_characters_is_one_finding() {
        let files = "=== .bmad-core/data/a.md\n\tok\r\n\0\u{1c}\n\0";
        assert_finds(&super::RULE, files, &[("\0", "U+0000")]);
    }
}
