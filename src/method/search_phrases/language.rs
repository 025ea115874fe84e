//! What the phrase generator needs to know of a language. Word lists are separated by spaces.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Angle {
    Difficulties,
    Market,
    Comparison,
    Regulation,
    Method,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Term,
    Filler,
    /// It names an angle, and is worth searching for: "challenges".
    Noun(Angle),
    /// It only hints at one: "hard".
    Cue(Angle),
    /// It joins the sides of a comparison, if one is asked for.
    And,
    /// It joins alternatives, which is a comparison unless something else is asked.
    Or,
}

pub struct Word<'a> {
    pub text: &'a str,
    pub role: Role,
}

pub struct Rules {
    pub nouns: &'static str,
    pub cues: &'static str,
    /// Separated by bars, with `{}` for the subject.
    pub patterns: &'static str,
}

pub struct Language {
    pub words: fn(&str) -> Vec<Word<'_>>,
    pub filler: &'static str,
    pub and: &'static str,
    pub or: &'static str,
    /// In the order of `Angle`.
    pub angles: [Rules; 5],
    /// Patterns for a question with no angle, for a comparison, and for each of its sides.
    pub general: &'static str,
    pub versus: &'static str,
    pub one_side: &'static str,
}

const ANGLES: [Angle; 5] =
    [Angle::Difficulties, Angle::Market, Angle::Comparison, Angle::Regulation, Angle::Method];

impl Language {
    pub fn rules(&self, angle: Angle) -> &Rules {
        &self.angles[angle as usize]
    }

    /// The role of a word in lower case, if any list has it.
    pub fn role(&self, word: &str) -> Option<Role> {
        let of_angles = ANGLES.into_iter().flat_map(|angle| {
            let rules = self.rules(angle);
            [(rules.nouns, Role::Noun(angle)), (rules.cues, Role::Cue(angle))]
        });
        let others = [(self.and, Role::And), (self.or, Role::Or), (self.filler, Role::Filler)];
        of_angles.chain(others).find(|(list, _)| lists(list, word)).map(|(_, role)| role)
    }
}

pub fn lists(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}

pub fn is_han(character: char) -> bool {
    matches!(character, '\u{3400}'..='\u{9fff}' | '\u{20000}'..='\u{2ffff}')
}
