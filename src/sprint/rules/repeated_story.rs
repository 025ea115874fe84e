use rustc_hash::FxHashMap;

use crate::check::{Check, Evidence, Rule};
use crate::language::{self, prose};
use crate::project::Edit;
use crate::sprint::facts::outline::Item;
use crate::sprint::facts::outline_of;

pub static RULE: Rule = Rule {
    name: "repeated-story",
    evidence: Evidence::Contradiction,
    summary: "A story or a whole epic stands twice in one plan",
    explanation: "An edit to one copy is lost on whoever reads the other. Two headings with one id and one title are
copies if their text is the same, or if both have acceptance criteria. An overview that lists or sums up the
stories is no copy.

Where the second copy is the first word for word, the safe fix deletes it. Merge any other by hand.",
    check,
};

fn check(cx: &mut Check) {
    let (text, path) = (cx.text, &cx.document.path);
    let outline = outline_of(cx.document);
    // The rule that parts two sections is neither's text.
    let body = |item: &Item| {
        let section =
            text[item.extent].split_once(['\n', '\r']).map_or("", |(_, body)| body).trim();
        section.strip_suffix("---").unwrap_or(section).trim_end()
    };
    let has_criteria = |item: &Item| {
        let mut labels = prose::lines(body(item)).filter_map(prose::labelled);
        labels.any(|(label, _)| language::occurs_in(|it| it.criteria, label))
    };
    let has_stories = |index: usize, epic: &Item| {
        outline.get(index + 1).is_some_and(|it| it.is_heading() && epic.extent.covers(it.span))
    };
    let (mut firsts, mut reported_until) = (FxHashMap::default(), 0);
    let (mut epic, mut astray) = (None::<&Item>, Vec::new());
    for (index, item) in outline.iter().enumerate().filter(|(_, it)| it.is_heading()) {
        epic = if item.is_epic { Some(item) } else { epic };
        if epic.is_some_and(|epic| epic.id.epic() != item.id.epic()) {
            astray.push(item.span);
        }
        let is_empty = body(item).is_empty() || item.is_epic && !has_stories(index, item);
        if is_empty || item.is_shelved() || item.span.start < reported_until {
            continue;
        }
        let key = (item.is_epic, item.id, prose::squashed(&text[item.title]));
        let first: &mut &Item = firsts.entry(key).or_insert(item);
        if first.span == item.span {
            continue;
        }
        let is_same = prose::lines(body(first)).eq(prose::lines(body(item)));
        if !is_same && (item.is_epic || !has_criteria(first) || !has_criteria(item)) {
            // The first was an overview.
            *first = if has_criteria(first) { first } else { item };
            continue;
        }
        let subject = format!("{} {}", if item.is_epic { "epic" } else { "story" }, item.id);
        let (message, cause) = if is_same {
            (format!("{subject} stands twice in this file; delete one copy"), "same")
        } else {
            (
                format!("{subject} stands twice in this file, and the copies differ; merge them"),
                "differ",
            )
        };
        let report = cx.report(item.span, message).caused_by(format!("{path} {cause}"));
        let report = report.related(path, first.span, "the first copy");
        if is_same {
            let heading = |it: &Item| prose::lines(&text[it.extent]).next();
            let is_safe =
                heading(first) == heading(item) && astray.binary_search(&first.span).is_err();
            report.edit("Delete this copy", Edit::delete(item.extent), is_safe);
            reported_until = item.extent.end;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::check::testing::{assert_finds, fixed};

    const EPIC: &str = "## Epic 1: Shelves\n\n";
    const STORY: &str =
        "### Story 1.1: List jars\n\nAs a keeper.\n\n**Acceptance Criteria:**\n\nAll show.\n\n";

    fn epics(parts: &[&str]) -> String {
        format!("=== _bmad-output/planning-artifacts/epics.md\n{}", parts.concat())
    }

    #[test]
    fn the_second_copy_goes_and_what_follows_it_stays() {
        let next = "### Story 1.2: Label jars\n\nEach.\n";
        let whole = [EPIC, STORY, next].concat();
        assert_eq!(fixed(&RULE, &epics(&[EPIC, STORY, STORY, next]), "Delete").1, whole);
        assert_eq!(fixed(&RULE, &epics(&[&whole, &whole]), "Delete").1, whole);
    }

    #[test]
    fn copies_that_differ_are_told_apart_from_an_overview() {
        let edited = STORY.replace("All show", "None shows");
        assert_finds(&RULE, &epics(&[EPIC, STORY, &edited]), &[("1.1", "differ")]);
        for overview in [
            "- Story 1.1: List jars\n\n",
            "### Story 1.1: List jars\n\n",
            "### Story 1.1: List jars\n\nAs a keeper.\n\n",
        ] {
            assert_finds(&RULE, &epics(&[EPIC, overview, EPIC, STORY]), &[]);
            assert_finds(&RULE, &epics(&[EPIC, STORY, EPIC, overview]), &[]);
        }
    }
}
