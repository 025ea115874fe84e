use rustc_hash::FxHashSet;

use crate::check::{Check, Evidence, Rule};
use crate::project::Edit;
use crate::syntax::mojibake::{self, Garbled, Odds};
use crate::syntax::{Format, Span, inline_code, lines};

pub static RULE: Rule = Rule {
    name: "double-encoding",
    evidence: Evidence::Contradiction,
    summary: "Text was read as Windows-1252 and saved as UTF-8",
    explanation: "Each dash, arrow or accent has become two to four wrong characters, as in `cafÃ©`, and agents copy
them into code and other documents. It is reported once in a file. A sample in code, in quotation marks or
beside its right form is left alone.

The safe fix decodes the text again. It changes code only if nothing in the file escaped the damage.",
    check,
};

const QUOTES: [char; 2] = ['"', '\''];

fn check(cx: &mut Check) {
    let (text, fences) = (cx.text, &cx.facts.fences);
    let mut all = mojibake::find(text);
    if !all.iter().any(|it| it.odds == Odds::Sure) {
        return;
    }
    let code = inline_code::find(text);
    let is_in_word = |c: char| !c.is_whitespace() && !QUOTES.contains(&c);
    // There quotes are only syntax.
    let is_data = |span| {
        let matter = cx.facts.markdown.front_matter.map(|it| it.span);
        cx.document.format() != Format::Markdown
            || matter.or(cx.facts.embedded).is_some_and(|it| it.covers(span))
    };
    let is_quoted = |it: &Garbled| {
        let (before, after) = (lines::before(text, it.span.start), lines::after(text, it.span.end));
        fences.at(it.span.start).is_some_and(|fence| Some(fence.body) != cx.facts.embedded)
            || Span::find(&code, it.span.start).is_some()
            || !is_data(it.span)
                && before.trim_end_matches(is_in_word).ends_with(QUOTES)
                && after.trim_start_matches(is_in_word).starts_with(QUOTES)
            || !it.meant.is_empty() && [before, after].iter().any(|side| side.contains(&it.meant))
    };
    let is_all_garbled = is_ascii_apart_from(text, Span::at(0, text.len()), &all);
    let proofs: Vec<_> =
        all.iter().filter(|it| it.odds == Odds::Sure && !is_quoted(it)).map(|it| it.span).collect();
    let Some(&first) = proofs.first() else { return };
    if is_all_garbled {
        // A `CAFÉ…` that was typed after the damage starts as nothing else does.
        let lead = |it: &Garbled| text[it.span].chars().next();
        let leads: FxHashSet<_> =
            all.iter().filter(|it| it.odds != Odds::Unlikely).map(lead).collect();
        all.retain(|it| leads.contains(&lead(it)));
    } else {
        all.retain(|it| it.odds != Odds::Unlikely);
        let index = cx.document.source.lines();
        let on_one_line =
            |a: &Garbled, b: &Garbled| index.line_of(a.span.start) == index.line_of(b.span.start);
        let mut kept = Vec::new();
        for places in all.chunk_by(on_one_line) {
            let is_proof = |it: &Garbled| proofs.binary_search(&it.span).is_ok();
            let is_line_garbled = places.iter().any(is_proof)
                && is_ascii_apart_from(text, lines::line_at(text, places[0].span.start), places);
            let is_wrong = |it: &&Garbled| is_proof(it) || is_line_garbled && !is_quoted(it);
            kept.extend(places.iter().filter(is_wrong).map(|it| it.span));
        }
        all.retain(|it| kept.binary_search(&it.span).is_ok());
    }
    let stretch = Span::new(all[0].span.start, all[all.len() - 1].span.end);
    let (mut decoded, mut done) = (String::new(), stretch.start);
    for Garbled { span, meant, .. } in &all {
        decoded.extend([&text[done..span.start], meant]);
        done = span.end;
    }
    let places = match all.len() {
        1 => String::new(),
        count => format!(", in {count} places"),
    };
    let message =
        format!("this text was read as Windows-1252 and saved as UTF-8{places}; decode it again");
    cx.report(first, message).edit("Decode it again", Edit::replace(stretch, decoded), true);
}

fn is_ascii_apart_from(text: &str, stretch: Span, places: &[Garbled]) -> bool {
    let garbled: usize = places.iter().map(|it| it.span.len()).sum();
    text[stretch].bytes().filter(|byte| !byte.is_ascii()).count() == garbled
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::check::testing::{assert_finds, fixed};

    fn prd(text: &str) -> String {
        format!("=== _bmad-output/planning-artifacts/prd.md\n{text}")
    }

    #[test]
    fn a_file_that_was_encoded_twice_comes_back_whole() {
        let text = "# Grüße — “été”\r\n\r\nя и ты → `é` 中 ⚠️\r\n\r\n```\r\n├── a\r\n```\r\n";
        let garbled = encoding_rs::WINDOWS_1252.decode(text.as_bytes()).0;
        assert_eq!(fixed(&RULE, &prd(&garbled), "Decode").1, text);
    }

    #[test]
    fn real_text_and_samples_beside_the_damage_stay() {
        let rest = "\n„groß“, CAFÉ…, Úžasný and `Ã©`\n";
        let (_, text) = fixed(&RULE, &prd(&format!("a â€” b, CAFÉ…{rest}")), "Decode");
        assert_eq!(text, format!("a — b, CAFÉ…{rest}"));
        assert_eq!(fixed(&RULE, &prd("â€” CAFÉ… VÃ\u{ad}deo Ã©"), "Decode").1, "— CAFÉ… Vídeo é");
    }

    #[test]
    fn a_quoted_value_is_no_sample() {
        let text = prd("---\ntitle: 'MenÃ¼'\n---\n");
        assert_eq!(fixed(&RULE, &text, "Decode").1, "---\ntitle: 'Menü'\n---\n");
    }

    #[test]
    fn samples_are_no_damage() {
        let text =
            "Not `cafÃ©`, nor \"â€”\" or \"MÃ¼ller\".\nIt shows Ã¼ for ü.\n\n```\nâ†’\n```\n";
        assert_finds(&RULE, &prd(text), &[]);
    }
}
