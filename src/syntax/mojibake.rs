//! UTF-8 that was read as Windows-1252 or Latin-1 and saved again: `Ã©` for `é`.

use encoding_rs::WINDOWS_1252;

use super::Span;

/// The punctuation of Windows-1252 that may touch the last letter of a word.
const AFTER_A_WORD: &str = "\u{a0}\u{ad}…‘’“”«»‹›–—®™°²³";

/// A stretch of non-ASCII characters whose bytes in Windows-1252 are UTF-8.
#[derive(Debug)]
pub struct Garbled {
    pub span: Span,
    pub meant: String,
    pub odds: Odds,
}

/// How likely it is that a stretch is damage, judged by itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Odds {
    /// It reads as the end of a word and its punctuation: `groß“`.
    Unlikely,
    /// A few real words look so: `Úžasný`.
    Even,
    Sure,
}

/// In the order of the text.
pub fn find(text: &str) -> Vec<Garbled> {
    let is_part = |c: char| !c.is_ascii() && byte_of(c).is_some();
    let (mut found, mut next) = (Vec::new(), 0);
    // Each character that stands for a leading byte of UTF-8 starts with this byte itself.
    for start in memchr::memchr_iter(0xC3, text.as_bytes()) {
        if start < next || text.as_bytes().get(start + 2).is_none_or(u8::is_ascii) {
            continue;
        }
        next = text.len() - text[start..].trim_start_matches(is_part).len();
        found.extend(read(text, Span::new(start, next)));
    }
    found
}

fn byte_of(character: char) -> Option<u8> {
    u8::try_from(character).ok().or_else(|| {
        let mut buffer = [0; 4];
        let (bytes, _, is_unmapped) = WINDOWS_1252.encode(character.encode_utf8(&mut buffer));
        (!is_unmapped).then(|| bytes[0])
    })
}

fn read(text: &str, span: Span) -> Option<Garbled> {
    let meant = String::from_utf8(text[span].chars().filter_map(byte_of).collect()).ok()?;
    let mut written = text[span].chars();
    let (lead, tail) = (written.next()?, written.as_str());
    let before = text[..span.start].chars().next_back().unwrap_or(' ');
    let breaks_case = before.is_lowercase() && lead.is_uppercase();
    let closes_inside_a_word = tail.ends_with(['“', '”', '»', '®', '™', '°', '²', '³'])
        && text[span.end..].starts_with(|c: char| c.is_ascii_alphabetic());
    // These lead Latin letters, punctuation, symbols and emoji, and are no words themselves.
    let is_usual_lead = matches!(lead, 'Â' | 'Ã' | 'â' | 'ð');
    let ends_a_word = tail.chars().all(|c| AFTER_A_WORD.contains(c))
        && (before.is_alphabetic() || !is_usual_lead)
        && !breaks_case
        && !closes_inside_a_word;
    let is_mark = meant == super::encoding::BOM;
    let odds = match meant.chars().count() {
        1 if ends_a_word || meant.starts_with(char::is_control) => Odds::Unlikely,
        1 if !is_usual_lead && !breaks_case && !is_mark => Odds::Even,
        // `2×½×¾` would be two Hebrew letters.
        2 if !lead.is_alphabetic() => Odds::Even,
        _ => Odds::Sure,
    };
    let meant = if is_mark && span.start == 0 { String::new() } else { meant };
    Some(Garbled { span, meant, odds })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn real_text_is_never_sure() {
        let real = "„groß“ „süß…“ «\u{a0}café\u{a0}» à\u{a0}«\u{a0}x CAFÉ… “IRMÃ” AMANHÃ—NÃO MAÇÃ® \
            Úžasný blížší VÝŠE 2×½×¾ 3×£5 Ø±1 É\u{a0}: “það…” âge São 中文é — привет";
        assert!(find(real).iter().all(|it| it.odds != Odds::Sure), "{:?}", find(real));
    }

    #[test]
    fn each_script_is_read_back_from_either_code_page() {
        for word in ["café", "a—b", "→", "”", "✅", "🌱", "ÓN", "§1", "naše", "привет", "中文", "à"]
        {
            let latin_1: String = word.bytes().map(char::from).collect();
            for text in [latin_1, WINDOWS_1252.decode(word.as_bytes()).0.into_owned()] {
                let [Garbled { span, meant, odds: Odds::Sure }] = &find(&text)[..] else {
                    panic!("{word}: {:?}", find(&text))
                };
                assert_eq!([&text[..span.start], meant, &text[span.end..]].concat(), word);
            }
        }
    }
}
