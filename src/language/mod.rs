//! The words that teams write their artifacts with. A human language is one table.

mod chinese;
pub mod cues;
mod english;

mod french;
mod german;
mod id;
mod italian;
mod japanese;
mod korean;
pub mod mentions;
mod portuguese;
pub mod prose;
pub mod requirement_ids;
mod russian;
mod spanish;
mod status;
mod vocabulary;

pub use self::id::{Id, WrittenId};
pub use self::status::Status;
use self::vocabulary::Vocabulary;

static ALL: &[Language] = &[
    english::WORDS,
    spanish::WORDS,
    portuguese::WORDS,
    french::WORDS,
    italian::WORDS,
    german::WORDS,
    russian::WORDS,
    chinese::WORDS,
    japanese::WORDS,
    korean::WORDS,
];

/// Words and phrases in lower case, separated by `, `.
type Words = &'static str;

/// Picks one entry of every table: `|it| it.source`.
pub type Topic = fn(&Language) -> Words;

pub struct Language {
    pub story: Words,
    pub stories: Words,
    pub epic: Words,
    pub epics: Words,
    /// Between the last two ids of a list.
    pub and: Words,
    /// Between the ends of a range.
    pub through: Words,
    /// The label of prerequisites, or the heading of a table column of them.
    pub depends_on: Words,
    /// The label of a story's status.
    pub status: Words,
    /// In the order of `Status::ALL`.
    statuses: [Words; Status::ALL.len()],
    /// In the title of the acceptance criteria.
    pub criteria: Words,
    /// In the title of the task list.
    pub tasks: Words,
    /// In the title of a section that records the work on a story.
    pub record: Words,
    /// In the title of a part of that record which the next story needs.
    pub handover: Words,
    /// In the title of the list of the files that a story changed.
    pub file_list: Words,
    /// In the title of a list of changed files that a review or a build adds.
    pub changed_files: Words,
    /// In a note on a listed file, or in the label of its group.
    pub added: Words,
    pub modified: Words,
    /// Also that it was moved.
    pub removed: Words,
    /// The verb of a task that makes a file.
    pub create: Words,
    /// In the title of a section that defines requirements.
    pub requirements: Words,
    /// In the title of a section that maps requirements to epics.
    pub coverage: Words,
    /// What starts a citation: `[Source: prd.md]`.
    pub source: Words,
    /// What marks the text near it as an example.
    pub example: Words,
    /// After a link: its target is yet to be written.
    pub to_come: Words,
    /// Near a path in instructions: the file may be absent.
    pub fallback: Words,
}

/// The words for `topic` in every language.
pub fn words(topic: Topic) -> impl Iterator<Item = &'static str> {
    Vocabulary::of(topic).words.iter().copied()
}

/// Whether `text` is a word for `topic`, whatever its case, spaces and punctuation.
pub fn is(topic: Topic, text: &str) -> bool {
    const LONGEST: usize = 48;
    text.len() <= LONGEST && with_folded(text, |it| Vocabulary::of(topic).folded.contains(it))
}

/// Whether `text` holds a word for `topic`, in any case, also as part of a longer word.
pub fn occurs_in(topic: Topic, text: &str) -> bool {
    let lower = text.to_lowercase();
    words(topic).any(|word| lower.contains(word))
}

/// The letters and digits of `text` in lower case, which is how words are compared.
pub fn folded(text: &str) -> impl Iterator<Item = char> {
    text.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase)
}

/// Adds `folded(text)` to `out`. Most text is ASCII, which needs no table.
pub fn fold_into(text: &str, out: &mut String) {
    for letter in text.chars() {
        if letter.is_ascii_alphanumeric() {
            out.push(letter.to_ascii_lowercase());
        } else if !letter.is_ascii() && letter.is_alphanumeric() {
            out.extend(letter.to_lowercase());
        }
    }
}

/// Every word of a comment may be looked up, so none gets a string of its own.
fn with_folded<T>(text: &str, look_up: impl FnOnce(&str) -> T) -> T {
    thread_local! {
        static BUFFER: std::cell::RefCell<String> = const { std::cell::RefCell::new(String::new()) };
    }
    BUFFER.with_borrow_mut(|buffer| {
        buffer.clear();
        fold_into(text, buffer);
        look_up(buffer)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_language_has_lower_case_words_for_everything() {
        for it in ALL {
            let ids = [it.story, it.stories, it.epic, it.epics, it.and, it.through, it.depends_on];
            let labels = [
                it.status,
                it.criteria,
                it.tasks,
                it.record,
                it.handover,
                it.file_list,
                it.changed_files,
                it.added,
                it.modified,
                it.removed,
                it.create,
                it.coverage,
                it.source,
                it.example,
                it.to_come,
                it.fallback,
            ];
            for word in ids.iter().chain(&labels).chain(&it.statuses).flat_map(|it| it.split(", "))
            {
                assert!(!word.is_empty() && word == word.trim().to_lowercase(), "{word:?}");
            }
        }
    }

    #[test]
    fn a_status_word_has_one_meaning() {
        for language in ALL {
            for (status, words) in Status::ALL.into_iter().zip(language.statuses) {
                for word in words.split(", ") {
                    assert_eq!(Status::meant_by(word), Some(status), "{word}");
                }
            }
        }
    }
}
