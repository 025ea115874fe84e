use camino::Utf8PathBuf;

use crate::check::{Check, Evidence, Rule};
use crate::language::prose::{self, squashed};
use crate::project::{Document, Edit, Homes, paths};
use crate::sprint::facts::kind_of;
use crate::syntax::{Format, Span, lines};

pub static RULE: Rule = Rule {
    name: "empty-shard",
    evidence: Evidence::Contradiction,
    summary: "A shard has lost its text",
    explanation: "An agent that reads the shard finds nothing there, and goes on without it. A shard with only its title
is reported if the whole document has text under that title; a blank one, if the index links it.

The safe fix copies the section from the whole document. Where that has links or footnotes to carry along, shard again.",
    check,
};

/// Whether a shard holds no more than its title.
pub(super) fn is_empty(shard: &Document) -> bool {
    let mut written = prose::lines(shard.text()).filter(|line| !line.trim().is_empty());
    written.next().is_none_or(|line| line.starts_with('#')) && written.next().is_none()
}

fn check(cx: &mut Check) {
    let (shard, text) = (cx.document, cx.text);
    if kind_of(shard).is_none() || shard.format() != Format::Markdown || !is_empty(shard) {
        return;
    }
    let index = cx.snapshot.document(&shard.folder().join("index.md"));
    let Some(index) = index.filter(|index| index.path != shard.path) else { return };
    let title = shard.headings().first();
    let name = title.map_or(shard.path.file_stem().unwrap_or_default(), |it| &it.title);
    let whole = whole_of(cx).and_then(|path| cx.snapshot.document(&path));
    let section = whole.as_ref().and_then(|whole| Some((whole, section_called(whole, name)?)));
    let span = title.map_or(Span::default(), |it| it.content);
    let Some((whole, at)) = section else {
        let is_linked = index.facts.markdown.links.iter().any(|&link| {
            let target = index.text()[link].split('#').next().unwrap_or_default();
            paths::join(index.folder(), &*paths::percent_decoded(target)) == shard.path
        });
        if text.trim().is_empty() && is_linked {
            cx.report(span, "this shard is blank, and the index links it; restore its text");
        }
        return;
    };
    let (heading, section) =
        (&whole.headings()[at], whole.facts.markdown.section(at, whole.text()));
    let body = Span::new(heading.span.end, section.end);
    if whole.text()[body].trim_matches(|c: char| c == '-' || c.is_whitespace()).is_empty() {
        return;
    }
    let message = format!(
        "this shard is empty, while `{}` has text under \"{}\"; restore it",
        whole.file_name(),
        heading.title
    );
    let report = cx.report(span, message).related(&whole.path, heading.content, "the text");
    let (copied, place) = match title {
        Some(title) => (body, Span::new(title.span.end, text.len())),
        None => (section, Span::at(0, text.len())),
    };
    if let Some(copy) = raised(whole, copied, title.is_none_or(|it| it.level == 1)) {
        let ending = lines::ending(if title.is_some() { text } else { whole.text() });
        let copy: String = prose::lines(copy.trim_end()).flat_map(|line| [line, ending]).collect();
        report.edit("Copy the section from the whole document", Edit::replace(place, copy), true);
    }
}

fn whole_of(cx: &Check) -> Option<Utf8PathBuf> {
    let (homes, folder) =
        (cx.snapshot.get::<Homes>(&cx.document.place.project), cx.document.folder());
    let configured = homes.sharded.iter().find(|it| it.folder == folder);
    configured
        .map(|it| it.whole.clone())
        .or_else(|| Some(folder.with_file_name(format!("{}.md", folder.file_name()?))))
}

/// The index of the one level-2 heading with that title.
fn section_called(whole: &Document, name: &str) -> Option<usize> {
    let (name, headings) = (squashed(name), whole.headings().iter().enumerate());
    let mut alike =
        headings.filter(|(_, it)| it.level == 2 && it.top_level && squashed(&it.title) == name);
    alike.next().filter(|_| alike.next().is_none()).map(|(index, _)| index)
}

/// `part` of the whole as a shard has it, unless sharding would change more than its headings.
fn raised(whole: &Document, part: Span, is_raised: bool) -> Option<String> {
    let text = whole.text();
    let mut links = whole.facts.markdown.links.iter();
    let needs_more = links.any(|&link| {
        // A definition anywhere may serve this section.
        lines::before(text, link.start).trim_end().ends_with("]:")
            || part.covers(link) && !text[link].contains("://")
    });
    if needs_more || text[part].contains("[^") {
        return None;
    }
    let mut copy = text[part].to_owned();
    for heading in whole.headings().iter().rev().filter(|it| is_raised && part.covers(it.span)) {
        text[heading.span].strip_prefix("##")?;
        copy.remove(heading.span.start - part.start);
    }
    Some(copy)
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::check::testing::{assert_finds, fixed};

    fn sharded(whole: &str, shard: &str) -> String {
        let folder = "=== _bmad-output/planning-artifacts/architecture";
        format!(
            "{folder}.md\n{whole}{folder}/index.md\n[Parts](./parts.md)\n{folder}/parts.md\n{shard}"
        )
    }

    #[test]
    fn the_section_is_copied_with_its_headings_raised() {
        let whole = "# A\n\n## Parts\n\n### Shelf\n\n```sh\n## kept\n```\n\n## Next\n\nMore.\n";
        for shard in ["# Parts\n", ""] {
            let (_, text) = fixed(&RULE, &sharded(whole, shard), "Copy");
            assert_eq!(text, "# Parts\n\n## Shelf\n\n```sh\n## kept\n```\n");
        }
    }

    #[test]
    fn a_section_that_never_had_text_has_lost_none() {
        assert_finds(
            &RULE,
            &sharded("# A\n\n## Parts\n\n---\n\n## Next\n\nMore.\n", "# Parts\n"),
            &[],
        );
        assert_finds(&RULE, &sharded("# A\n", "# Parts\n"), &[]);
        assert_finds(&RULE, &sharded("# A\n", "\n"), &[("", "blank")]);
    }
}
