//! Bytes to text and back, so that an edit keeps the encoding a file was saved in.

use encoding_rs::{UTF_8, UTF_16BE};

pub const BOM: &str = "\u{feff}";

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Encoding {
    #[default]
    Utf8,
    Utf8WithBom,
    /// With a byte-order mark.
    Utf16 {
        big_endian: bool,
    },
    /// Neither UTF-8 nor UTF-16. Bad bytes read as U+FFFD, so the text cannot be written back.
    Invalid {
        first_bad_offset: usize,
    },
}

/// The text, without its byte-order mark.
pub fn decode(bytes: Vec<u8>) -> (String, Encoding) {
    let (text, marked, is_damaged) = UTF_8.decode(&bytes);
    let encoding = if is_damaged {
        let first_bad_offset = text.find(char::REPLACEMENT_CHARACTER).unwrap_or_default();
        Encoding::Invalid { first_bad_offset }
    } else if marked != UTF_8 {
        Encoding::Utf16 { big_endian: marked == UTF_16BE }
    } else if bytes.starts_with(BOM.as_bytes()) {
        Encoding::Utf8WithBom
    } else {
        Encoding::Utf8
    };
    (text.into_owned(), encoding)
}

/// The inverse of `decode`; `None` where decoding lost bytes.
pub fn encode(text: &str, encoding: Encoding) -> Option<Vec<u8>> {
    match encoding {
        Encoding::Utf8 => Some(text.into()),
        Encoding::Utf8WithBom => Some([BOM, text].concat().into()),
        Encoding::Utf16 { big_endian } => {
            let bytes = if big_endian { u16::to_be_bytes } else { u16::to_le_bytes };
            Some(BOM.encode_utf16().chain(text.encode_utf16()).flat_map(bytes).collect())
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
        let utf16 = [false, true].map(|big_endian| Encoding::Utf16 { big_endian });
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
