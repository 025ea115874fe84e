//! Markup snippets, the closer of the open block, and the file's own placeholders.

use std::collections::BTreeSet;

use super::{Completion, CompletionKind};
use crate::project::{Document, MarkupUse};
use crate::syntax::markup::{Fault, Form};
use crate::syntax::{Format, Span, lines};

/// Each form as plain text, as a snippet, and in words.
const SNIPPETS: [(&str, &str, &str); 5] = [
    ("[[LLM: ]]", "[[LLM: $1]]$0", "An instruction for the model"),
    ("{{name}}", "{{${1:name}}}$0", "A placeholder"),
    (
        "<<REPEAT: name>>\n\n<</REPEAT>>",
        "<<REPEAT: ${1:name}>>\n$0\n<</REPEAT>>",
        "A repeated part",
    ),
    (
        "^^CONDITION: name^^\n\n^^/CONDITION: name^^",
        "^^CONDITION: ${1:name}^^\n$0\n^^/CONDITION: ${1:name}^^",
        "A conditional part",
    ),
    ("@{example}\n\n@{/example}", "@{example}\n$0\n@{/example}", "An example for the model"),
];

pub fn complete(document: &Document, cursor: usize) -> Vec<Completion> {
    let (text, markup) = (document.text(), &document.facts.markup);
    if document.kind().markup_use() < MarkupUse::OutsideCode
        || document.facts.embedded.is_some_and(|it| it.touches(cursor))
    {
        return Vec::new();
    }
    let item = |written: &str, snippet, detail: &str| Completion {
        label: written.lines().next().unwrap_or_default().to_owned(),
        kind: CompletionKind::Markup,
        detail: detail.to_owned(),
        replace: already_typed(text, cursor, written),
        text: written.to_owned(),
        snippet,
    };
    let mut completions = Vec::new();
    let open = markup.problems.iter().rev().find_map(|problem| match &problem.fault {
        Fault::Unclosed { closer, .. } if problem.span.end < cursor => Some((problem.span, closer)),
        _ => None,
    });
    completions.extend(
        open.map(|(opener, closer)| item(closer, None, &format!("Closes {}", &text[opener]))),
    );
    if document.format() == Format::Markdown {
        completions
            .extend(SNIPPETS.map(|(plain, snippet, detail)| item(plain, Some(snippet), detail)));
    }
    let placeholders = markup
        .blocks
        .iter()
        .filter(|it| it.form == Form::Placeholder && !it.span().touches(cursor));
    let names: BTreeSet<&str> =
        placeholders.map(|it| &text[it.span()]).filter(|it| !it.contains([' ', '\n'])).collect();
    let known = names.into_iter().map(|name| item(name, None, "Used in this file"));
    completions.extend(known.filter(|it| it.replace.start + 2 <= cursor));
    // Once a form is begun, the others are noise.
    if completions.iter().any(|it| it.replace.start + 2 <= cursor) {
        completions.retain(|it| it.replace.start + 2 <= cursor);
    }
    completions
}

/// The start of `written` before the cursor, and the brackets that an editor closed after it.
fn already_typed(text: &str, cursor: usize, written: &str) -> Span {
    let before = lines::before(text, cursor);
    let is_typed = |&len: &usize| written.get(..len).is_some_and(|start| before.ends_with(start));
    let typed = (1..written.len()).rev().find(is_typed).unwrap_or(0);
    let opened = written[..typed].matches(['[', '{', '<']).count();
    let closed = lines::after(text, cursor)
        .bytes()
        .take(opened)
        .take_while(|it| b"]}>".contains(it))
        .count();
    Span::new(cursor - typed, cursor + closed)
}
