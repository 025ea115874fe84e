use super::language::{Angle, Language, Role, Rules, Word, lists};

pub static ENGLISH: Language = Language {
    words,
    filler: "a an the this that these those i me my we us our you your it its they them their he she \
        someone anyone everyone people is are am was were be been being do does did doing done have \
        has had having can could should would will shall may might must what which who whom whose when \
        where why there here of in on at by for from into onto about around over under through \
        across within among as if so but also just really very quite too much many more most some any \
        all such other kind kinds sort thing things stuff something anything everything lot bit \
        please tell know want wants wanted like need needs wondering wonder curious interested \
        understand explain find look looking out up get getting give show help think thinking try \
        trying going make makes making use using used take takes face faces facing faced main major \
        biggest key common typical current currently now nowadays today days right actually \
        basically generally general maybe perhaps hi hello hey thanks info information details \
        apply applies exist exists involved regarding related between whether worth good well \
        i'm i'd i've we're we'd it's what's there's who's let's don't doesn't isn't aren't can't",
    and: "and to with than against &",
    or: "or",
    angles: [
        Rules {
            nouns: "challenge challenges difficulty difficulties problem problems issue issues risk \
                risks pitfall pitfalls obstacle obstacles barrier barriers drawbacks downsides \
                limitations bottlenecks mistakes",
            cues: "hard hardest difficult tricky struggle struggles struggling fail fails failing wrong",
            patterns: "{} common problems and causes|{} failure case studies|{} lessons learned|\
                {} solutions and workarounds",
        },
        Rules {
            nouns: "market markets industry demand competitors competition outlook trend trends \
                size share growth landscape opportunity opportunities prospects",
            cues: "big profitable growing",
            patterns: "{} market size and growth forecast|{} leading companies market share|\
                {} customer demand survey|{} industry report",
        },
        Rules {
            nouns: "comparison difference differences alternative alternatives pros cons tradeoffs trade-offs",
            cues: "vs versus compare compared compares comparing differ better worse faster cheaper \
                best choose pick",
            patterns: "{} comparison|{} alternatives|{} pros and cons|{} independent reviews",
        },
        Rules {
            nouns: "regulation regulations law laws legislation compliance rules licence license \
                licences licenses permit permits requirements",
            cues: "legal legally illegal allowed regulated regulatory comply compliant require requires",
            patterns: "{} legal requirements|{} regulator official guidance|{} compliance checklist|\
                {} enforcement cases and penalties",
        },
        Rules {
            nouns: "method methods approach approaches technique techniques steps practices strategy \
                strategies",
            cues: "how way ways tips",
            patterns: "{} step-by-step guide|{} best practices|{} case study|{} tools and techniques",
        },
    ],
    general: "{} overview|{} latest research|{} statistics|{} benefits and limitations",
    versus: "{}|{} pros and cons|{} case study",
    one_side: "{} limitations",
};

fn words(question: &str) -> Vec<Word<'_>> {
    let is_shouted = !question.contains(char::is_lowercase);
    let mut words = Vec::new();
    for (index, part) in question.split(['"', '“', '”']).enumerate() {
        if index % 2 == 1 && part.contains(char::is_alphanumeric) {
            words.push(Word { text: part.trim(), role: Role::Term });
            continue;
        }
        for piece in part.split_inclusive([' ', '\t', '\n', ',', ';', '?', '!', '(', ')', '—']) {
            let text = bare(piece);
            if !text.is_empty() {
                words.push(Word { text, role: role(text, is_shouted) });
            }
            match piece.trim_end().chars().next_back() {
                Some(',') => words.push(Word { text: ",", role: Role::Filler }),
                Some(';' | ':' | '?' | '!' | '.') => {
                    words.push(Word { text: ".", role: Role::Filler })
                }
                _ => {}
            }
        }
    }
    for index in 0..words.len() {
        if let Some(role) = role_in_context(&words, index) {
            words[index].role = role;
        }
    }
    words
}

/// The role of a word whose neighbours change its meaning.
fn role_in_context(words: &[Word], index: usize) -> Option<Role> {
    let (word, next) = (words[index].text.to_lowercase(), words.get(index + 1));
    let is_before = |list| next.is_some_and(|next| lists(list, &next.text.to_lowercase()));
    let is_term =
        |at: Option<usize>| at.and_then(|at| words.get(at)).is_some_and(|it| it.role == Role::Term);
    let is_comparing = || words.iter().any(|it| it.role == Role::Cue(Angle::Comparison));
    let asks_how = || words[..index].iter().any(|it| it.text.eq_ignore_ascii_case("how"));
    match word.as_str() {
        "how" if !is_before("to do can could should would") => Some(Role::Filler),
        "best" if is_before("way ways practices approach") => Some(Role::Filler),
        "work" | "works" if asks_how() && next.is_none_or(|it| it.text == ".") => {
            Some(Role::Filler)
        }
        // "Monolith to microservices" has a direction.
        "to" if is_term(index.checked_sub(1)) && is_term(Some(index + 1)) && !is_comparing() => {
            Some(Role::Term)
        }
        _ => None,
    }
}

/// Without the punctuation around it, but whole if it is `C++`, `C#`, `.NET` or `$5`.
fn bare(piece: &str) -> &str {
    let piece = piece.trim_end_matches(|it: char| !it.is_alphanumeric() && !"+#%&".contains(it));
    piece.trim_start_matches(|it: char| !it.is_alphanumeric() && !".$€£&".contains(it))
}

fn role(word: &str, is_shouted: bool) -> Role {
    // "US" and "IT" are not "us" and "it".
    let is_acronym =
        !is_shouted && word.len() > 1 && word != "VS" && !word.contains(char::is_lowercase);
    let listed = ENGLISH.role(&word.to_lowercase().replace('’', "'"));
    if is_acronym { Role::Term } else { listed.unwrap_or(Role::Term) }
}
