//! Markdown for places that show text as it is, such as a list of completions.

use pulldown_cmark::{Event, Parser, Tag, TagEnd};

use crate::project::Document;

pub fn of(markdown: &str) -> String {
    let mut text = String::new();
    for event in Parser::new(markdown) {
        match event {
            Event::Text(words) | Event::Code(words) | Event::InlineHtml(words) => text += &words,
            Event::Start(Tag::Item) => text += "- ",
            Event::SoftBreak | Event::HardBreak | Event::End(TagEnd::Item) => text.push('\n'),
            Event::End(TagEnd::Paragraph | TagEnd::Heading(_) | TagEnd::List(_)) => text += "\n\n",
            _ => {}
        }
    }
    text.trim_end().to_owned()
}

/// What a document is for, or its title where it opens with something else than a description.
pub fn summary(document: &Document) -> String {
    let opening = of(&document.facts.summary);
    let title = || document.headings().iter().find(|it| it.level == 1).map(|it| it.title.clone());
    if describes(&opening) { opening } else { title().unwrap_or(opening) }
}

/// Settings, shouted warnings and the lead-in of a list do not.
fn describes(opening: &str) -> bool {
    let first_word = opening.split(' ').next().unwrap_or_default();
    let is_setting = first_word.starts_with(char::is_lowercase) && first_word.ends_with(':');
    let is_shouted = opening.contains(char::is_uppercase) && !opening.contains(char::is_lowercase);
    !(opening.is_empty() || opening.ends_with(':') || is_setting || is_shouted)
}

#[cfg(test)]
mod tests {
    use crate::testing::Fixture;

    #[test]
    fn a_summary_is_plain_prose_or_else_the_title() {
        for (opening, summary) in [
            (
                "Weigh **each** jar with [the scale](s.md) and `log` it.",
                "Weigh each jar with the scale and log it.",
            ),
            ("outputFile: docs/jars.md\ntemplate: 'a.yaml'", "Weigh Jars"),
            ("**READ ALL OF THIS**", "Weigh Jars"),
            ("Do the following:", "Weigh Jars"),
        ] {
            let path = ".bmad-core/tasks/a.md";
            let project = Fixture::new(&format!("=== {path}\n# Weigh Jars\n\n{opening}\n"));
            assert_eq!(super::summary(&project.document(path)), summary);
        }
    }
}
