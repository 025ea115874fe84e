//! Turns a research question into search phrases, by rule and offline.

mod chinese;
mod english;
mod language;

use std::collections::BTreeSet;

use anyhow::{Result, ensure};

use self::language::{Angle, Language, Role, Word, is_han, lists};

const MAX_PHRASES: usize = 5;
const MAX_QUESTION_CHARACTERS: usize = 1000;
/// A search engine finds little for more words than this.
const MAX_TERMS: usize = 12;

/// Common in Spanish, French, German, Portuguese, Italian or Dutch, and not in English.
const FOREIGN: &str = "el la los las le les des du de del der die das und ist sind wie welche para \
    que qué cómo como une est quels quelles um uma não il di che sono het een hoe van für von en";

/// `None` for a language that has no word lists here.
fn language_of(question: &str) -> Option<&'static Language> {
    let lower = question.to_lowercase();
    let count = |list: &str| {
        let words = lower.split(|it: char| !it.is_alphabetic());
        words.filter(|word| !word.is_empty() && lists(list, word)).count()
    };
    let (english, han) = (count(english::ENGLISH.filler), lower.matches(is_han).count());
    let other =
        lower.matches(|it: char| it.is_alphabetic() && it > '\u{24f}' && !is_han(it)).count();
    // An English question may quote a name in another script.
    if count(FOREIGN) > english || (other > 1 && english < 2) {
        None
    } else if han > 0 && (english < 2 || han > 2 * english) {
        Some(&chinese::CHINESE)
    } else {
        Some(&english::ENGLISH)
    }
}

/// Three to five distinct phrases.
pub fn generate(question: &str) -> Result<Vec<String>> {
    ensure!(
        question.chars().count() <= MAX_QUESTION_CHARACTERS,
        "`query` is longer than {MAX_QUESTION_CHARACTERS} characters; ask one question"
    );
    ensure!(question.contains(char::is_alphanumeric), "`query` has no words; ask a question");
    let mut phrases = match language_of(question) {
        Some(language) => Question::read(language, question)?.phrases(),
        None => in_any_language(question),
    };
    // The same words in another order are the same search.
    let mut seen = BTreeSet::new();
    phrases.retain(|it| seen.insert(it.split(' ').map(str::to_lowercase).collect::<BTreeSet<_>>()));
    phrases.truncate(MAX_PHRASES);
    Ok(phrases)
}

/// Without word lists, only operators and dates can vary a search and keep its language.
fn in_any_language(question: &str) -> Vec<String> {
    let words = question.split(|it: char| it.is_whitespace() || "¿?？¡!！。、,\"".contains(it));
    let plain = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ");
    let year = jiff::ZonedDateTime::now().year();
    let endings = [String::new(), format!(" {year}"), " filetype:pdf".into(), " site:.org".into()];
    endings.into_iter().map(|ending| format!("{plain}{ending}")).collect()
}

struct Question<'a> {
    language: &'static Language,
    words: Vec<Word<'a>>,
    /// In the order in which they were asked.
    angles: Vec<Angle>,
}

impl<'a> Question<'a> {
    fn read(language: &'static Language, question: &'a str) -> Result<Self> {
        let mut words = (language.words)(question);
        // In "risk management" the cue is part of the subject.
        for index in (1..words.len()).rev() {
            if let Role::Noun(angle) = words[index - 1].role
                && matches!(words[index].role, Role::Term | Role::Noun(_))
                && words[index].role != Role::Noun(angle)
            {
                words[index - 1].role = Role::Term;
            }
        }
        let extra = words.iter_mut().filter(|word| word.role == Role::Term).skip(MAX_TERMS);
        extra.for_each(|word| word.role = Role::Filler);
        ensure!(
            words.iter().any(|word| word.role == Role::Term),
            "`query` names no subject; say what the question is about"
        );
        let mut angles = Vec::new();
        for word in &words {
            if let Role::Noun(angle) | Role::Cue(angle) = word.role
                && !angles.contains(&angle)
            {
                angles.push(angle);
            }
        }
        if angles.is_empty() && words.iter().any(|word| word.role == Role::Or) {
            angles.push(Angle::Comparison);
        }
        // "How" opens many questions that are about something more particular.
        angles.sort_by_key(|&angle| angle == Angle::Method);
        Ok(Self { language, words, angles })
    }

    fn phrases(&self) -> Vec<String> {
        let is_term = |role| role == Role::Term;
        let subject = self.runs(is_term).join(" ");
        let as_asked = self.runs(|role| matches!(role, Role::Term | Role::Noun(_))).join(" ");
        let fill = |patterns: &str, subject: &str| -> Vec<String> {
            patterns.split('|').map(|pattern| pattern.replace("{}", subject)).collect()
        };
        let of_angle = |&angle: &Angle| match self.sides() {
            Some((sides, context)) if angle == Angle::Comparison => {
                let with_context = |text: &str| format!("{text} {context}").trim().to_owned();
                let mut phrases = fill(self.language.versus, &with_context(&sides.join(" vs ")));
                let each =
                    sides.iter().flat_map(|it| fill(self.language.one_side, &with_context(it)));
                phrases.splice(2..2, each);
                phrases
            }
            _ => fill(self.language.rules(angle).patterns, &subject),
        };
        let lists: Vec<_> = self.angles.iter().map(of_angle).collect();
        let in_turn =
            (0..MAX_PHRASES).flat_map(|turn| lists.iter().filter_map(move |it| it.get(turn)));
        let is_comparing = self.angles.contains(&Angle::Comparison) && self.sides().is_some();
        let opening =
            (!is_comparing && (as_asked != subject || lists.is_empty())).then_some(as_asked);
        let is_short = lists.iter().map(Vec::len).sum::<usize>() < MAX_PHRASES;
        let general = if is_short { fill(self.language.general, &subject) } else { Vec::new() };
        opening.into_iter().chain(in_turn.cloned()).chain(general).collect()
    }

    /// Each stretch of neighbouring words that `keeps` accepts.
    fn runs(&self, keeps: impl Fn(Role) -> bool) -> Vec<String> {
        let runs = self.words.split(|word| !keeps(word.role));
        runs.filter(|run| !run.is_empty()).map(joined).collect()
    }

    /// The things compared, and the rest of the subject.
    fn sides(&self) -> Option<(Vec<String>, String)> {
        let (mut sides, mut context) = (Vec::<String>::new(), Vec::new());
        let (mut is_joined, mut is_over) = (false, false);
        for run in self.words.chunk_by(|a, b| (a.role == Role::Term) == (b.role == Role::Term)) {
            if run[0].role != Role::Term {
                is_joined = run.iter().any(|it| matches!(it.role, Role::And | Role::Or))
                    || run
                        .iter()
                        .any(|it| it.text.to_lowercase().starts_with("vs") || it.text == "versus");
                continue;
            }
            if is_joined && !is_over && !(sides.is_empty() && context.is_empty()) {
                if sides.is_empty() {
                    sides.extend(context.pop());
                }
                sides.push(joined(run));
            } else {
                is_over = !sides.is_empty();
                context.push(joined(run));
            }
        }
        (!sides.is_empty()).then(|| (sides, context.join(" ")))
    }
}

/// Chinese words close up again, so that a compound which the segmenter cut is whole.
fn joined(words: &[Word]) -> String {
    let mut text = String::new();
    for word in words {
        let closes_up = text.ends_with(is_han) && word.text.starts_with(is_han);
        if !text.is_empty() && !closes_up {
            text.push(' ');
        }
        text.push_str(word.text);
    }
    text
}

#[cfg(test)]
mod tests;
