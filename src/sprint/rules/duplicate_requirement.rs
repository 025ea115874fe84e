use rustc_hash::{FxHashMap, FxHashSet};

use crate::check::{Check, Evidence, Rule};
use crate::language::{self, prose, requirement_ids};
use crate::project::Edit;
use crate::sprint::facts::requirements::Requirement;
use crate::sprint::facts::{Artifact, details};
use crate::syntax::{Span, lines};

pub static RULE: Rule = Rule {
    name: "duplicate-requirement",
    evidence: Evidence::Contradiction,
    summary: "A PRD gives one id to two requirements",
    explanation: "A story that covers one of them seems to cover both. The two must be written alike, in one list or in
two lists of requirements. A summary that only repeats ids defines none, nor does an id that is struck out or
has a remark in brackets.

The fix gives the second the next free number. It is not safe, since stories may cite either. A line that
stands twice word for word is a hint, and the safe fix deletes the second.",
    check,
};

/// Bounds the work on an id that leads thousands of lines.
const MOST_COMPARED: usize = 8;

/// A definition, with what makes it an item of a list.
struct Item<'a> {
    requirement: &'a Requirement,
    line: Span,
    /// What leads its line, without digits: `- **`, `| ` or `### `.
    form: String,
    /// The index of the heading that it stands under.
    section: Option<usize>,
}

fn check(cx: &mut Check) {
    let Some(details) = details(cx.document).filter(|_| cx.document.is(Artifact::Prd)) else {
        return;
    };
    let (all, mut keys) = (&details.requirements, FxHashSet::default());
    if all.iter().all(|it| keys.insert(&it.key)) {
        return;
    }
    let (text, path, parents) = (cx.text, &cx.document.path, parents(cx));
    let items: Vec<_> = all.iter().filter_map(|it| item(cx, it, &parents)).collect();
    let mut by_id = FxHashMap::<_, Vec<&Item>>::default();
    for item in &items {
        by_id.entry((&item.requirement.key, &item.form)).or_default().push(item);
    }
    // A list with no id of its own repeats or sums up another.
    let defining: FxHashSet<_> =
        by_id.values().filter(|it| it.len() == 1).map(|it| (it[0].section, &it[0].form)).collect();
    let headings = cx.document.headings();
    let is_defining = |item: &Item| defining.contains(&(item.section, &item.form));
    // The title of a whole PRD says "requirements" too.
    let is_shard = cx.snapshot.is_file(&path.with_file_name("index.md"))
        && !cx.document.file_name().to_lowercase().contains("prd");
    let is_among_requirements = |item: &Item| {
        std::iter::successors(item.section, |&index| parents[index])
            .filter(|&index| headings[index].level > 1 || is_shard)
            .any(|index| language::occurs_in(|it| it.requirements, &headings[index].title))
    };
    let starts: FxHashSet<_> = items.iter().map(|item| item.line.start).collect();
    let next_text = |item: &Item| text.len() - text[item.line.end..].trim_start().len();
    let is_whole = |item: &Item| {
        let next = next_text(item);
        next == text.len() || starts.contains(&next) || text[next..].starts_with("## ")
    };
    let mut highest = FxHashMap::<&str, u64>::default();
    for Requirement { key, .. } in all {
        let (family, number) = key.split_at(requirement_ids::family(key).len());
        let most = highest.entry(family).or_default();
        *most = number.parse::<u32>().map_or(*most, |number| (*most).max(number.into()));
    }
    for item in &items {
        let Requirement { key, span, statement, .. } = item.requirement;
        let earlier = by_id[&(key, &item.form)].iter().take_while(|it| it.line < item.line);
        let is_rival = |first: &&&Item| {
            next_text(first) == item.line.start && !item.form.contains('|')
                || is_defining(first)
                    && is_defining(item)
                    && (first.section == item.section
                        || is_among_requirements(first) && is_among_requirements(item))
        };
        let Some(first) = earlier.take(MOST_COMPARED).find(is_rival) else { continue };
        let (id, other) = (&text[*span], first.requirement.span);
        let [said, said_first] =
            [*statement, first.requirement.statement].map(|it| prose::squashed(&text[it]));
        if !said.starts_with(&said_first) && !said_first.starts_with(&said) {
            let message = format!("`{id}` is already another requirement; give this one a new id");
            let report = cx.report(*span, message).caused_by(path.as_str());
            let report = report.related(path, other, "the other requirement");
            let family = requirement_ids::family(id);
            if let Some(most) = highest.get_mut(requirement_ids::family(key))
                && id[family.len()..].parse::<u32>().is_ok()
            {
                *most += 1;
                report.replacement(
                    &format!("{family}{most:0width$}", width = id.len() - family.len()),
                    false,
                );
            }
        } else if text[first.line] == text[item.line]
            && first.section == item.section
            && is_whole(item)
        {
            cx.report(*span, format!("`{id}` stands twice in this list; delete one"))
                .evidence(Evidence::Guess)
                .related(path, other, "the first")
                .edit("Delete this line", Edit::delete(lines::with_ending(text, item.line)), true);
        }
    }
}

/// For each heading, the index of the one that it stands under.
fn parents(cx: &Check) -> Vec<Option<usize>> {
    let (headings, mut open) = (cx.document.headings(), Vec::<usize>::new());
    let parent = |index: usize| {
        open.retain(|&above| headings[above].level < headings[index].level);
        let parent = open.last().copied();
        open.push(index);
        parent
    };
    (0..headings.len()).map(parent).collect()
}

fn item<'a>(
    cx: &Check,
    requirement: &'a Requirement,
    parents: &[Option<usize>],
) -> Option<Item<'a>> {
    let (text, span) = (cx.text, requirement.span);
    let (lead, rest) = (lines::before(text, span.start), lines::after(text, span.end));
    // `FR2-b` and `FR2 (mobile)` are parts of a requirement, and `FR2-FR4` is several.
    let is_part =
        rest.strip_prefix(['-', '_']).is_some_and(|it| it.starts_with(char::is_alphanumeric))
            || rest.trim_start_matches([' ', '*']).starts_with(['(', '[', '`', '（'])
            || requirement_ids::rest_of_range(text, span).1 > span.end;
    if is_part || lead.contains("~~") || rest.contains("~~") || requirement.statement.is_empty() {
        return None;
    }
    let section = prose::heading_above(text, cx.facts, span.start).and_then(|(index, heading)| {
        if heading.span.covers(span) { parents[index] } else { Some(index) }
    });
    let index = cx.document.source.lines();
    let line = index.line(text, index.line_of(span.start));
    let form = lead.replace(|c: char| c.is_ascii_digit(), "");
    Some(Item { requirement, line, form, section })
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::check::testing::{assert_finds, fixed};

    fn prd(text: &str) -> String {
        format!(
            "=== _bmad-output/planning-artifacts/prd.md\n# PRD\n\n## Functional Requirements\n\n{text}"
        )
    }

    #[test]
    fn one_id_in_two_groups_gets_the_next_number() {
        let text = "### Jars\n- FR-01: List.\n- FR-02: Label.\n### Loans\n- FR-02: Lend.\n- FR-03: Return.\n";
        let (_, renumbered) = fixed(&RULE, &prd(text), "FR-04");
        assert!(renumbered.ends_with(&text.replace("FR-02: Lend", "FR-04: Lend")));
        let headings = "### FR1: List\nAll.\n### FR2: Label\nEach.\n### FR2: Lend\nOne.\n";
        assert_finds(&RULE, &prd(headings), &[("FR2", "another requirement")]);
    }

    #[test]
    fn a_copied_line_is_deleted_unless_it_goes_on() {
        let text = "- FR1: List.\n- FR2: Label.\n";
        assert!(
            fixed(&RULE, &prd(&format!("{text}- FR2: Label.\n")), "Delete")
                .1
                .ends_with(&format!("\n\n{text}"))
        );
        assert_finds(&RULE, &prd(&format!("{text}- FR2: Label.\n  By hand.\n")), &[]);
    }

    #[test]
    fn repeating_an_id_does_not_define_it() {
        let list = "- FR1: A keeper lists jars.\n- FR2: A keeper labels a jar.\n- FR3: Lend.\n";
        for rest in [
            "### First release\n- FR1: Listing\n- FR2: Labels\n",
            "\n| Id | Rank |\n|-|-|\n| FR1 | Must |\n| FR4 | May |\n",
            "- FR2 (mobile): Scan.\n- FR2-b: Print.\n- ~~FR3: Give.~~\n- FR2.1: Year.\n",
            "## Risks\n- FR2: Ink fades.\n- FR9: Unknown.\n",
            "=== _bmad-output/planning-artifacts/epics.md\n## Requirements\n- FR1: Listing\n- FR4: More\n",
        ] {
            assert_finds(&RULE, &prd(&format!("{list}{rest}")), &[]);
        }
    }
}
