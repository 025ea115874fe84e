//! The requirements that a document defines and cites.

use super::Artifact;
use super::kinds::RequirementId;
use crate::language::requirement_ids::{is_usual, key, rest_of_range};
use crate::language::{self, Status, mentions, prose};
use crate::project::{Facts, Need, Reference, Symbol};
use crate::syntax::markdown::tree::{Block, Tree};
use crate::syntax::{Span, lines};

#[derive(Debug)]
pub struct Requirement {
    /// As `key` gives it.
    pub key: String,
    pub span: Span,
    /// What it says, as far as its line goes.
    pub statement: Span,
    /// Otherwise it is a decision, a risk or the like, which nothing need cover.
    pub is_requirement: bool,
}

/// `ids` are those that `find` gives.
pub(super) fn read(
    kind: Artifact,
    text: &str,
    tree: &Tree,
    ids: &[Span],
    facts: &mut Facts,
) -> Vec<Requirement> {
    let mut defined = Vec::new();
    for &span in ids {
        if facts.fences.at(span.start).is_some() {
            continue;
        }
        let is_checked = is_usual(&text[span]);
        let may_define = match kind {
            Artifact::Prd | Artifact::Epics => true,
            Artifact::Architecture => !is_checked,
            _ => false,
        };
        let need = match may_define.then(|| statement(text, tree, span, facts)).flatten() {
            Some(statement) => {
                let (name, extent) = (text[span].to_owned(), Span::new(span.start, statement.end));
                let keys = [key(&name)].into_iter().chain(rest_of_range(text, span).0);
                let is_requirement = is_checked
                    || kind != Artifact::Architecture && is_among_requirements(text, facts, span);
                defined.extend(keys.map(|key| Requirement {
                    key,
                    span,
                    statement,
                    is_requirement,
                }));
                facts.symbols.push(Symbol { name, kind: "requirement", span, extent });
                Need::Declaration
            }
            None if kind != Artifact::Note && !text[..span.start].ends_with("~~") => {
                // A story that spells the requirement out misleads nobody.
                let is_spelt_out = kind == Artifact::Story
                    && statement(text, tree, span, facts).is_some_and(|it| !it.is_empty());
                if is_spelt_out { Need::Likely } else { Need::Expected }
            }
            None => Need::Optional,
        };
        facts.references.push(Reference::new(span, RequirementId, need));
    }
    let typed = prose::typed_word(text, "-")
        .filter(|&it| text[it].starts_with("FR") || text[it].starts_with("NFR"));
    facts.references.extend(typed.map(|span| Reference::new(span, RequirementId, Need::Optional)));
    defined
}

/// Whether this is a document of v7, whose `check_ids.py` takes any prefix that it defines.
pub fn has_checked_ids(text: &str, facts: &Facts) -> bool {
    let matter = facts.markdown.front_matter.map_or("", |it| &text[it.body]);
    let mut fields = prose::lines(matter).filter_map(|line| line.split_once(':'));
    // Earlier releases give the path of a template, and v7 its kind.
    fields.any(|(key, value)| key == "template" && !value.contains(['/', '.']))
}

/// Whether a heading above `id`, at any level, says "requirements".
fn is_among_requirements(text: &str, facts: &Facts, id: Span) -> bool {
    let Some((index, _)) = prose::heading_above(text, facts, id.start) else { return false };
    let mut level = u8::MAX;
    let above = facts.markdown.headings(text)[..=index].iter().rev();
    let mut around = above.filter(|it| {
        it.level > 1 && it.level < level && {
            level = it.level;
            true
        }
    });
    around.any(|heading| language::occurs_in(|it| it.requirements, &heading.title))
}

/// Whether the sentence around an id says "removed" or "deferred", and not of "cancelled orders".
pub fn is_said_to_be_gone(text: &str, id: Span) -> bool {
    const FOLLOWERS: &str = "and as by for from in on per to until with";
    let before = lines::before(text, id.start).rsplit(". ").next().unwrap_or_default();
    let after = lines::after(text, id.end).split(". ").next().unwrap_or_default();
    let is_gap = |c: char| !c.is_alphabetic();
    [before, after].into_iter().any(|part| {
        part.split(is_gap).any(|word| {
            let next = part[Span::of(part, word).end..].trim_start().split(is_gap).next();
            let is_gone = |it| Status::meant_by(it).is_some_and(Status::is_shelved);
            // Romance languages put the word in the plural.
            let singular = word
                .strip_suffix(['s', 'S'])
                .filter(|it| !it.is_ascii() || it.ends_with(['o', 'O']));

            (is_gone(word) || singular.is_some_and(is_gone))
                && next
                    .is_none_or(|it| it.is_empty() || FOLLOWERS.split(' ').any(|known| known == it))
        })
    })
}

/// What follows an id that leads its line, unless the line only maps it to an epic.
fn statement(text: &str, tree: &Tree, id: Span, facts: &Facts) -> Option<Span> {
    let line = tree.line_at(id.start)?;
    let lead = text[line.span.start..id.start].trim_end();
    let bare = ["new", "新增"].iter().find_map(|it| prose::strip_suffix(lead, it)).unwrap_or(lead);
    // `[v2] FR12:` has a tag before its id.
    let untagged =
        bare.split_once('[').and_then(|(before, rest)| Some((before, rest.split_once(']')?.1)));
    let (before, after) = untagged.unwrap_or((bare, ""));
    if !prose::is_decoration(before) || !prose::is_decoration(after) {
        return None;
    }
    let end = rest_of_range(text, id).1;
    let rest = lines::after(text, end);
    // `NFR-3 `MVP` :` has a tag after its id.
    let tagged = rest.trim_start().strip_prefix('`').and_then(|it| it.split_once('`'));
    let rest = tagged
        .filter(|(tag, _)| !tag.contains([':', ' ']) && rest.starts_with(' '))
        .map_or(rest, |(_, after)| after);
    let is_cell = matches!(line.block, Block::Cell { .. });
    let is_marked = line.is_heading()
        || line.strong.is_some()
        || (is_cell && prose::is_decoration(lines::before(text, id.start)))
        || rest
            .trim_start_matches([' ', '*', '_', '`', ']'])
            .starts_with([':', '：', '-', '–', '—', '.', '(', '[']);
    let said = rest.trim_start_matches(|c: char| c.is_whitespace() || "*_:：-–—.|]`~".contains(c));
    let is_listed =
        rest.trim_start_matches('*').starts_with([',', '/']) || (end > id.end && said.is_empty());
    let opening = &said[..said.floor_char_boundary(24)];
    let is_mapped = mentions::find(opening).first().is_some_and(|it| it.keyword == Some(0));
    let is_covered = || {
        let heading = prose::heading_above(text, facts, id.start);
        // "Traceability & Security" is a group of requirements, and maps nothing.
        heading.is_some_and(|(_, it)| {
            language::occurs_in(|it| it.coverage, &it.title)
                && !(names_a_pair(&it.title) && mentions::find(said).is_empty())
        })
    };
    let is_definition =
        is_marked && !is_listed && !is_mapped && (line.is_heading() || !is_covered());
    is_definition.then(|| Span::of(text, said.trim_end_matches([' ', '|', '*'])))
}

fn names_a_pair(title: &str) -> bool {
    title.split(' ').any(|word| word == "&" || language::is(|it| it.and, word))
        && !title.to_lowercase().contains("requirement")
}
