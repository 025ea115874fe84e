use super::*;
use crate::syntax::Parsers;
use crate::syntax::fences::Fences;

fn read(parsers: &mut Parsers, text: &str) -> Markup {
    parsers.markup(text, &Fences::find(text).bodies())
}

/// Each problem as `line fault text`.
#[track_caller]
fn check(text: &str, expected: &[&str]) {
    let problems = read(&mut Parsers::default(), text).problems;
    let found: Vec<String> = (problems.iter().filter(|problem| !problem.in_code))
        .map(|problem| {
            let line = text[..problem.span.start].matches('\n').count() + 1;
            match &problem.fault {
                Fault::Unclosed { closer, .. } => format!("{line} unclosed {closer}"),
                Fault::Unopened => format!("{line} unopened {}", &text[problem.span]),
                Fault::Mismatched { expected, .. } => format!("{line} mismatched {expected}"),
                Fault::Crossed { .. } => format!("{line} crossed {}", &text[problem.span]),
                Fault::Malformed { corrected } => format!("{line} malformed {corrected}"),
            }
        })
        .collect();
    assert_eq!(found, expected, "{text}");
}

#[test]
fn odd_but_legal_markup_passes() {
    for text in [
        "[[LLM: outer [[LLM: inner]] and [[UI ONLY]]\n\n## Heading\n\ntick [x]]]",
        "[[LLM: a stray ` backtick]]\n[[LLM: and ` another]]",
        "[[LLM: read a[b[0]] and [[1, 2], 3]\n\n```sh\n[[ -f x ]] ]]\n```\n]]",
        "{{a list\n\n- {{b}}}} {{{c}}} @{{agent}} {\"a\": {\"b\": 1}}",
        "`[[LLM:` and `<</REPEAT>>` are quoted",
        "Use <<REPEAT>>, ^^CONDITION^^, ^^CONDITIONS^^, @{examples} or [[LLM instructions]].",
        "<<REPEAT: a>>\n<<REPEAT for each b>>\n<</REPEAT>>\n<<REPEAT for more>>",
        "@{example: one {{x}}}\n@{example-2: two}\n@{example: over\ntwo lines}",
        "^^CONDITION: kind == \"big\"^^ x ^^/CONDITION: kind^^",
        "[LLM: a survey](x.md), cat <<EOF, out << repeat, <<REPORT>>, [[LLMs]], List[Set[x]]",
    ] {
        check(text, &[]);
    }
}

#[test]
fn the_opener_is_reported_once() {
    check("[[LLM: a\n\n[[LLM: b]]\n\n[[LLM: c]]", &["1 unclosed ]]"]);
    check("[[LLM: a]\n```\nx[y[0]]\n```", &["1 unclosed ]]"]);
    check("{{a}\n\n{{b}}\n\n{{c", &["1 unclosed }}", "5 unclosed }}"]);
    check("<<REPEAT: a>>\n<<REPEAT: b>>\n<</REPEAT>>", &["1 unclosed <</REPEAT>>"]);
    check("<<REPEAT: a>>\n  <<REPEAT: b>>\n<</REPEAT>>", &["2 unclosed <</REPEAT>>"]);
    check(
        "<<REPEAT: a>>\n## A\n<<REPEAT: b>>\n- b\n### C\n<</REPEAT>>",
        &["3 unclosed <</REPEAT>>"],
    );
    check("@{example}\ntext", &["1 unclosed @{/example}"]);
    check(
        "^^CONDITION: a^^\n^^CONDITION: b^^\n^^/CONDITION: a^^",
        &["2 unclosed ^^/CONDITION: b^^"],
    );
}

#[test]
fn stray_and_mismatched_closers() {
    check("text]]\nname}}", &["1 unopened ]]", "2 unopened }}"]);
    check("<</REPEAT>>\n@{/example}", &["1 unopened <</REPEAT>>", "2 unopened @{/example}"]);
    check("^^CONDITION: a^^\n^^/CONDITION: b^^", &["2 mismatched ^^/CONDITION: a^^"]);
    check(
        "^^CONDITION: a^^\n^^/CONDITION: b^^\n^^/CONDITION: a^^",
        &["2 unopened ^^/CONDITION: b^^"],
    );
    check(
        "<<REPEAT: r>>\n^^CONDITION: a^^\n<</REPEAT>>\n^^/CONDITION: a^^",
        &["3 crossed <</REPEAT>>"],
    );
}

#[test]
fn a_near_miss_is_one_fault() {
    for opener in ["[[LLM", "[LLM:", "[[llm:", "[[ LLM:", "[[LLM :", "[[LMM:", "[[LLM;"] {
        check(&format!("{opener} text\n\nmore]]"), &["1 malformed [[LLM:"]);
    }
    check("<<REPEAT: x>\n<</REPEAT>>", &["1 malformed <<REPEAT: x>>"]);
    check("<REPEAT: x>>\n<</REPEAT>>", &["1 malformed <<REPEAT: x>>"]);
    for closer in ["<</REPEET>>", "<</repeat>>", "<</REPEAT>", "<<END REPEAT>>"] {
        check(&format!("<<REPEAT: x>>\n{closer}"), &["2 malformed <</REPEAT>>"]);
    }
    check("^^CONDITION a^^\n^^/CONDITION: a^^", &["1 malformed ^^CONDITION: a^^"]);
    check("^^CONDITION: a^^\n^^/CONDITON: a^", &["2 malformed ^^/CONDITION: a^^"]);
    check("@{example: open\n\n@{/example}", &["1 malformed @{example: open}"]);
    check("a {name}} b", &["1 malformed {{name}}"]);
}

#[test]
fn random_edits_parse_as_a_fresh_text_does() {
    let pieces = [
        "[[LLM:",
        "]]",
        "]",
        "[",
        "{{",
        "}}",
        "}",
        "<<REPEAT: a>>",
        "<</REPEAT>>",
        "<<",
        "^^",
        "^^CONDITION: c^^",
        "^^/CONDITION: c^^",
        "@{example",
        "@{/example}",
        "\n",
        "\n## ",
        "`",
        "\n```\n",
        "é🧭",
        " x ",
        "\0",
        "\r\n",
        "END",
        "REPEAT",
    ];
    let mut random = fastrand::Rng::with_seed(1);
    let (mut parsers, mut text) = (Parsers::default(), String::new());
    for _ in 0..2000 {
        let start = text.floor_char_boundary(random.usize(..=text.len()));
        let end = text.floor_char_boundary(start + random.usize(..=text.len() / 30));
        text.replace_range(start..end, random.choice(pieces).unwrap());
        assert_eq!(read(&mut parsers, &text), read(&mut Parsers::default(), &text), "{text:?}");
    }
}
