//! Whether a team writes `02` or `2`, which a number such as `12` does not show.

use std::collections::BTreeMap;

use crate::syntax::Span;

/// How often each width is seen, for each kind of place.
#[derive(Default)]
pub struct Padding(BTreeMap<Place, BTreeMap<usize, usize>>);

/// `epic-02`, `Epic 2` and `E-02.1` may all stand in one project.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Place {
    is_joined_to_a_word: bool,
    prefix: String,
    /// Which of the id's numbers it is.
    index: usize,
}

fn numbers(id: &str) -> impl Iterator<Item = &str> {
    id.split(|c: char| !c.is_ascii_digit()).filter(|it| !it.is_empty())
}

impl Place {
    fn of(text: &str, id: Span, index: usize) -> Self {
        let prefix = text[id].split(char::is_numeric).next().unwrap_or_default().to_lowercase();
        Self { is_joined_to_a_word: text[..id.start].ends_with(['-', '_']), prefix, index }
    }
}

fn shows_padding(number: &str) -> bool {
    number.len() == 1 || number.starts_with('0')
}

impl Padding {
    pub fn learn(&mut self, text: &str, id: Span) {
        for (index, number) in numbers(&text[id]).enumerate().filter(|(_, it)| shows_padding(it)) {
            let widths = self.0.entry(Place::of(text, id, index)).or_default();
            *widths.entry(number.len()).or_default() += 1;
        }
    }

    /// `new`, which replaces the id at `old`, with the usual width where the old one showed none.
    pub fn apply(&self, text: &str, old: Span, new: &str) -> String {
        let (mut padded, mut end) = (String::new(), 0);
        for (index, (before, number)) in numbers(&text[old]).zip(numbers(new)).enumerate() {
            let widths =
                if shows_padding(before) { None } else { self.0.get(&Place::of(text, old, index)) };
            let possible =
                widths.into_iter().flatten().filter(|(width, _)| **width <= before.len());
            let usual = possible.max_by_key(|(_, count)| **count);
            if let Some((&width, _)) = usual
                && let Ok(value) = number.parse::<u32>()
            {
                let span = Span::of(new, number);
                padded += &format!("{}{value:0width$}", &new[end..span.start]);
                end = span.end;
            }
        }
        padded + &new[end..]
    }
}
