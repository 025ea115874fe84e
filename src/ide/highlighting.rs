//! What each stretch of markup is, for editors that colour by meaning.

use crate::project::Document;
use crate::syntax::Span;
use crate::syntax::markup::Form;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Delimiter,
    Tag,
    Placeholder,
    Instruction,
    Reference,
}

/// In order and without overlaps: an inner stretch interrupts the one around it.
pub fn stretches(document: &Document) -> Vec<(Span, Role)> {
    let mut nested = Vec::new();
    for block in &document.facts.markup.blocks {
        let ends = [Some(block.open), block.close].into_iter().flatten();
        match block.form {
            Form::Instruction => {
                nested.push((block.span(), Role::Instruction));
                nested.extend(ends.map(|end| (end, Role::Delimiter)));
            }
            Form::Label => nested.push((block.span(), Role::Delimiter)),
            Form::Placeholder => nested.push((block.span(), Role::Placeholder)),
            Form::Repeat | Form::Condition | Form::Example => {
                nested.extend(ends.map(|end| (end, Role::Tag)))
            }
        }
    }
    let text = document.text();
    let hashed =
        document.facts.references.iter().filter(|it| text[..it.span.start].ends_with("s#"));
    nested.extend(hashed.map(|reference| (reference.span, Role::Reference)));
    nested.sort_by_key(|(span, _)| (span.start, std::cmp::Reverse(span.end)));

    let (mut flat, mut open, mut done) = (Vec::new(), Vec::<(Span, Role)>::new(), 0);
    for (span, role) in nested.into_iter().chain([(Span::empty(text.len()), Role::Tag)]) {
        while let Some(&(outer, outer_role)) = open.last() {
            let end = outer.end.min(span.start);
            if done < end {
                flat.push((Span::new(done, end), outer_role));
                done = end;
            }
            if outer.end > span.start {
                break;
            }
            open.pop();
        }
        done = done.max(span.start);
        open.push((span, role));
    }
    flat
}

#[cfg(test)]
mod tests {
    use super::Role::*;
    use crate::testing::Fixture;

    #[test]
    fn a_placeholder_interrupts_an_instruction() {
        let project = Fixture::new("=== .bmad-core/tasks/a.md\nx [[LLM: ask {{who}} now]] y");
        let document = project.document(".bmad-core/tasks/a.md");
        let found: Vec<_> = super::stretches(&document)
            .into_iter()
            .map(|(span, role)| (&document.text()[span], role))
            .collect();
        let expected = [
            ("[[LLM:", Delimiter),
            (" ask ", Instruction),
            ("{{who}}", Placeholder),
            (" now", Instruction),
            ("]]", Delimiter),
        ];
        assert_eq!(found, expected);
    }
}
