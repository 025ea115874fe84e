//! Comments that silence a rule: `callsheet-ignore` for a line, `callsheet-ignore-file` for all.

use rustc_hash::FxHashSet;

use super::{Diagnostic, Rule};
use crate::project::{Document, Edit, Fix, Plan};
use crate::syntax::data::Value;
use crate::syntax::{Format, Span, lines};

const KEYWORD: &str = "callsheet-ignore";

#[derive(Default)]
pub struct Suppressions<'a> {
    /// The rules silenced over each span. No rule named means every rule.
    silenced: Vec<(Span, FxHashSet<&'a str>)>,
}

impl Suppressions<'_> {
    pub fn silence(&self, rule: &Rule, at: Span) -> bool {
        self.silenced.iter().any(|(span, rules)| {
            span.touches(at.start) && (rules.is_empty() || rules.contains(rule.name))
        })
    }
}

pub fn find(document: &Document) -> Suppressions<'_> {
    let text = document.text();
    let mut suppressions = Suppressions::default();
    let mut unbroken = None;
    for start in memchr::memmem::find_iter(text.as_bytes(), KEYWORD) {
        let before = lines::before(text, start).trim_end();
        let Some(lead) = before.strip_suffix("<!--").or(before.strip_suffix('#')) else { continue };
        if lead.matches('`').count() % 2 == 1 {
            continue;
        }
        let rest = lines::after(text, start + KEYWORD.len());
        let names = rest.strip_prefix("-file").unwrap_or(rest);
        let names = names.split("--").next().unwrap_or(names);
        let rules = names.split([':', ',', ' ', '\t']).filter(|name| !name.is_empty()).collect();
        let span = if rest.starts_with("-file") {
            Span::at(0, text.len())
        } else if lead.trim_start_matches('\u{feff}').trim().is_empty() {
            let unbroken = unbroken.get_or_insert_with(|| unbroken_stretches(document));
            next_statement(text, start + KEYWORD.len() + rest.len(), unbroken)
        } else {
            Span::new(start - lines::before(text, start).len(), start)
        };
        suppressions.silenced.push((span, rules));
    }
    suppressions
}

/// The next line that is neither blank nor another suppression, with any string or fence it opens.
fn next_statement(text: &str, offset: usize, unbroken: &[Span]) -> Span {
    let rest = &text[offset..];
    let is_statement =
        |line: &Span| !rest[*line].trim().is_empty() && !rest[*line].contains(KEYWORD);
    let Some(line) = lines::spans(rest).take(20).find(is_statement) else {
        return Span::empty(offset);
    };
    let line = line.shifted(offset as isize);
    Span::new(line.start, Span::find(unbroken, line.end).map_or(line.end, |stretch| stretch.end))
}

/// Strings and fences of several lines, where a comment would become part of the text.
fn unbroken_stretches(document: &Document) -> Vec<Span> {
    let (text, facts) = (document.text(), &document.facts);
    let fences = facts.fences.closed.iter().filter(|fence| Some(fence.body) != facts.embedded);
    let mut stretches: Vec<_> =
        fences.map(|fence| Span::new(fence.opener.start, fence.body.end)).collect();
    facts.root().walk(&mut |_, node| {
        let spans_lines = |span: Span| text[span].contains('\n');
        let is_text = |value: &Value| matches!(value, Value::Scalar(..));
        let values = node.entries().iter().map(|entry| (entry.key.span.start, &entry.value));
        for (start, value) in values.chain(node.items().iter().map(|item| (item.span.start, item)))
        {
            let span = Span::new(start.min(value.span.start), value.span.end);
            stretches.extend(Some(span).filter(|&span| is_text(&value.value) && spans_lines(span)));
        }
    });
    stretches.sort_unstable();
    stretches
}

/// The fixes that silence `diagnostic` on its line and in its file. CSV has no comments.
pub fn fixes(document: &Document, diagnostic: &Diagnostic) -> Vec<Fix> {
    let (text, facts, rule) = (document.text(), &document.facts, diagnostic.rule.name);
    let is_data = |offset: usize| match document.format() {
        Format::Markdown => {
            let front_matter = facts.markdown.front_matter.map(|matter| matter.body);
            facts.embedded.iter().chain(&front_matter).any(|span| span.contains(offset))
        }
        format => format != Format::Xml,
    };
    if matches!(document.format(), Format::Csv | Format::Text) {
        return Vec::new();
    }
    let comment = |suffix: &str, as_data: bool| {
        if as_data {
            format!("# {KEYWORD}{suffix}: {rule}")
        } else {
            format!("<!-- {KEYWORD}{suffix}: {rule} -->")
        }
    };
    let start = diagnostic.span.start;
    let statement = Span::find(&unbroken_stretches(document), start);
    let line = lines::line_at(text, statement.map_or(start, |stretch| stretch.start));
    let newline = lines::ending(text);
    let content = text[line].trim_start();
    // In prose a comment on a line of its own would split a paragraph, a list or a table.
    let on_line = if is_data(start) || content.starts_with(['#', '`', '~']) || content == "---" {
        let indentation = lines::indentation(&text[line]);
        Edit::insert(line.start, format!("{indentation}{}{newline}", comment("", is_data(start))))
    } else {
        Edit::insert(line.start + text[line].trim_end().len(), format!(" {}", comment("", false)))
    };
    let top = facts.markdown.front_matter.map_or(0, |matter| matter.span.end);
    let is_data_file = matches!(document.format(), Format::Yaml | Format::Toml);
    let lead = if top == 0 || text[..top].ends_with('\n') { "" } else { newline };
    let in_file = Edit::insert(top, format!("{lead}{}{newline}", comment("-file", is_data_file)));
    let displaces_front_matter = top > 0 && line.start == 0;
    let choices = [("on this line", on_line), ("in this file", in_file)];
    (choices.into_iter().skip(displaces_front_matter.into()))
        .map(|(scope, edit)| Fix {
            title: format!("Ignore {rule} {scope}"),
            plan: Plan::editing(&document.path, edit),
            safe: false,
        })
        .collect()
}

#[cfg(test)]
mod tests {
    use crate::check::check_file;
    use crate::testing::Fixture;

    #[test]
    fn each_fix_silences_its_finding_wherever_it_is() {
        for (name, text) in [
            ("tasks/a.md", "One\ntasks#gone\n"),
            ("tasks/a.md", "## See tasks#gone\r\n"),
            ("tasks/a.md", "```\ncode\ntasks#gone\n```\n"),
            ("templates/a.yaml", "a: 1\nb: |\n  text\n  tasks#gone\n"),
            ("agents/a.md", "```yaml\nagent: {id: a}\ndependencies:\n  tasks:\n    - gone\n```\n"),
        ] {
            for choice in 0..2 {
                let path = format!(".bmad-core/{name}");
                let mut project = Fixture::new(&format!("=== {path}\n{text}"));
                let gone = |project: &Fixture| {
                    let checked = check_file(&project.snapshot, &project.root.join(&path));
                    checked.diagnostics.iter().find(|it| it.message.contains("gone")).cloned()
                };
                let before = project.document(&path);
                project.apply(&super::fixes(&before, &gone(&project).unwrap())[choice].plan);
                assert!(gone(&project).is_none(), "{}", project.read(&path));
                let after = project.document(&path);
                assert_eq!(after.facts.root().text_at(&["b"]), before.facts.root().text_at(&["b"]));
            }
        }
    }

    #[test]
    fn a_comment_covers_one_line_and_the_rules_it_names() {
        let text =
            "<!-- callsheet-ignore: unknown-reference -- planned -->\ntasks#aa ]]\ntasks#bb\n";
        let project = Fixture::new(&format!("=== .bmad-core/agent-teams/x.md\n{text}"));
        let checked =
            check_file(&project.snapshot, &project.root.join(".bmad-core/agent-teams/x.md"));
        let found: Vec<_> = checked.diagnostics.iter().map(|it| &text[it.span]).collect();
        assert_eq!(found, ["]]", "bb"]);
    }
}
