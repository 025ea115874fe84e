//! Bytes to text and back, so that an edit keeps the encoding a file was saved in.

pub const BOM: &str = "\u{feff}";

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Encoding {
    #[default]
    Utf8,
    Utf8WithBom,
    Utf16 {
        big_endian: bool,
        bom: bool,
    },
    /// Neither UTF-8 nor UTF-16. Bad bytes read as U+FFFD, so the text cannot be written back.
    Invalid {
        first_bad_offset: usize,
    },
}

/// The text, without its byte-order mark.
pub fn decode(mut bytes: Vec<u8>) -> (String, Encoding) {
    match bytes[..] {
        [0xFF, 0xFE, ..] => return decode_utf16(&bytes[2..], false, true),
        [0xFE, 0xFF, ..] => return decode_utf16(&bytes[2..], true, true),
        [1..=0x7F, 0, 1..=0x7F, 0, ..] => return decode_utf16(&bytes, false, false),
        [0, 1..=0x7F, 0, 1..=0x7F, ..] => return decode_utf16(&bytes, true, false),
        _ => {}
    }
    let mut encoding = Encoding::Utf8;
    if bytes.starts_with(BOM.as_bytes()) {
        bytes.drain(..BOM.len());
        encoding = Encoding::Utf8WithBom;
    }
    match String::from_utf8(bytes) {
        Ok(text) => (text, encoding),
        Err(error) => (
            String::from_utf8_lossy(error.as_bytes()).into_owned(),
            Encoding::Invalid { first_bad_offset: error.utf8_error().valid_up_to() },
        ),
    }
}

fn decode_utf16(bytes: &[u8], big_endian: bool, bom: bool) -> (String, Encoding) {
    let (pairs, odd_byte) = bytes.as_chunks::<2>();
    let unit = if big_endian { u16::from_be_bytes } else { u16::from_le_bytes };
    let mut text = String::with_capacity(pairs.len());
    let mut first_bad = None;
    let decoded = char::decode_utf16(pairs.iter().copied().map(unit)).map(Result::ok);
    for character in decoded.chain(odd_byte.iter().map(|_| None)) {
        if character.is_none() {
            first_bad.get_or_insert(text.len());
        }
        text.push(character.unwrap_or(char::REPLACEMENT_CHARACTER));
    }
    match first_bad {
        Some(first_bad_offset) => (text, Encoding::Invalid { first_bad_offset }),
        None => (text, Encoding::Utf16 { big_endian, bom }),
    }
}

/// The inverse of `decode`; `None` where decoding lost bytes.
pub fn encode(text: &str, encoding: Encoding) -> Option<Vec<u8>> {
    match encoding {
        Encoding::Utf8 => Some(text.into()),
        Encoding::Utf8WithBom => Some([BOM, text].concat().into()),
        Encoding::Utf16 { big_endian, bom } => {
            let bytes = if big_endian { u16::to_be_bytes } else { u16::to_le_bytes };
            let mark = bom.then_some(0xFEFF);
            Some(mark.into_iter().chain(text.encode_utf16()).flat_map(bytes).collect())
        }
        Encoding::Invalid { .. } => None,
    }
}

/// Where content starts: an editor may send the byte-order mark as text.
pub fn content_start(text: &str) -> usize {
    if text.starts_with(BOM) { BOM.len() } else { 0 }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_encoding_round_trips() {
        let text = "# Café 🧭\r\n";
        let utf16 = [(false, false), (false, true), (true, false), (true, true)]
            .map(|(big_endian, bom)| Encoding::Utf16 { big_endian, bom });
        for encoding in [Encoding::Utf8, Encoding::Utf8WithBom].into_iter().chain(utf16) {
            assert_eq!(decode(encode(text, encoding).unwrap()), (text.to_owned(), encoding));
        }
    }

    #[test]
    fn latin1_is_read_but_never_written() {
        let (text, encoding) = decode(b"Caf\xe9".to_vec());
        assert_eq!(encoding, Encoding::Invalid { first_bad_offset: 3 });
        assert_eq!(encode(&text, encoding), None);
    }
}
