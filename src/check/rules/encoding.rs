use crate::check::{Check, Evidence, Rule};
use crate::syntax::encoding::Encoding;
use crate::syntax::{Span, bytes};

pub static RULE: Rule = Rule {
    name: "encoding",
    evidence: Evidence::Contradiction,
    summary: "A file holds bytes that are not text",
    explanation:
        "Bytes that are not UTF-8 reach an agent garbled, and Callsheet will not edit such a file.
A NUL or another control character makes tools skip the file as binary. Save it as UTF-8 and
retype the damaged characters. Only the first place in a file is reported.",
    check,
};

fn check(cx: &mut Check) {
    if let Encoding::Invalid { first_bad_offset } = cx.document.source.encoding {
        let message =
            "this is not UTF-8; the file may be in Latin-1 or Windows-1252. Save it as UTF-8";
        cx.report(Span::at(first_bad_offset, char::REPLACEMENT_CHARACTER.len_utf8()), message);
        return;
    }
    // All but tab, the line ends, form feed and escape.
    let is_control = |byte: u8| {
        (byte < 0x20)
            & !matches!(byte, b'\t'..=b'\n')
            & !matches!(byte, 0x0C..=b'\r')
            & (byte != 0x1B)
    };
    if let Some(at) = bytes::position(cx.text.as_bytes(), is_control) {
        let byte = cx.text.as_bytes()[at];
        let message = format!(
            "control character U+{byte:04X} in the text; tools may treat the file as binary"
        );
        cx.report(Span::at(at, 1), message);
    }
}

#[cfg(test)]
mod tests {
    use crate::check::testing::assert_finds;

    #[test]
    fn a_run_of_control_characters_is_one_finding() {
        let files = "=== .bmad-core/data/a.md\n\tok\r\n\0\u{1c}\n\0";
        assert_finds(&super::RULE, files, &[("\0", "U+0000")]);
    }
}
