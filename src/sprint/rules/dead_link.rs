use camino::Utf8Path;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::check::{Broken, Check, Evidence, Rule, closest};
use crate::language::{self, examples};
use crate::links::method_path::MethodPath;
use crate::links::moved::{self, NewPlace};
use crate::links::{Citation, Link};
use crate::project::spelling::{self, Style};
use crate::project::{Document, Need, Resolution, paths};
use crate::sprint::facts::Artifact;
use crate::syntax::lines;

pub static RULE: Rule = Rule {
    name: "dead-link",
    evidence: Evidence::Contradiction,
    summary: "A link or a citation leads to no file",
    explanation: "An agent that cannot open a source goes on without it. A citation is tried from the project, `docs`,
the planning and output folders and its own file, and may name a document that now exists only as
shards. A link is tried from its file; one that works only from the project's root gets a hint and a
fix.

Only Markdown files and gates are demanded. A dead link to another kind of file is a hint, and cited
code may be yet to be written. In finished work and archives a dead link is a hint. Pages that MkDocs
generates, links marked as yet to be written, text that a story dictates for another page, and what git ignores are left alone. In
`CLAUDE.md`, `AGENTS.md` and `GEMINI.md` only paths to BMad's files and documents are checked.

Where exactly one file of the project has the missing name, the safe fix leads the link there.",
    check,
};

/// A document that lacks this many files of one folder is an index that is out of date.
const MANY: usize = 5;
/// So is a list with this many dead items in a row.
const SHORTEST_LIST: usize = 3;

fn check(cx: &mut Check) {
    let mut all = cx.broken(|it| it.is::<Link>() || it.is::<Citation>() || it.is::<MethodPath>());
    let announced: FxHashSet<_> =
        all.iter().filter(|it| is_announced(cx, it)).filter_map(|it| it.expected).collect();
    all.retain(|&it| !is_excused(cx, it));
    let mut lacking = FxHashMap::<_, FxHashSet<_>>::default();
    for (folder, name) in all.iter().filter_map(|it| paths::split(it.expected?)) {
        lacking.entry(folder).or_default().insert(name);
    }
    let stale_folder = |broken: &Broken| {
        let (folder, names) = lacking.get_key_value(broken.expected?.parent()?)?;
        (names.len() >= MANY).then_some(*folder)
    };
    let mut lost = Vec::new();
    for broken in all {
        match broken.expected.and_then(|it| moved::new_place(cx.lookup, broken.written, it)) {
            // A template's links start from where its copies go.
            Some(_) if broken.reference.is::<Link>() && is_template(cx.document) => {}
            Some(place) => report_moved(cx, broken, place),
            None if broken.expected.is_some_and(|it| announced.contains(it)) => {}
            None => lost.push(broken),
        }
    }
    let document = cx.document;
    for list in lost.chunk_by(|a, b| are_next_in_a_list(document, a, b)) {
        let stale_list = (list.len() >= SHORTEST_LIST)
            .then(|| format!("{} {}", document.path, list[0].reference.span.start));
        for broken in list {
            report_lost(
                cx,
                *broken,
                stale_folder(broken).map(Utf8Path::as_str).or(stale_list.as_deref()),
            );
        }
    }
    for (reference, resolution) in cx.resolved(|it| it.is::<Link>() && it.need > Need::Optional) {
        if let Resolution::Found(found) = resolution
            && found.spelling.as_ref().is_some_and(|it| it.style != Style::FromFile)
        {
            let way = spelling::for_link(
                &paths::relative(&found.location.path, cx.document.folder()),
                "",
            );
            cx.report(
                reference.span,
                format!("this link works only from the project's root; from here it is `{way}`"),
            )
            .evidence(Evidence::Guess)
            .replacement(&way, false);
        }
    }
}

fn is_announced(cx: &Check, broken: &Broken) -> bool {
    language::occurs_in(|it| it.to_come, lines::after(cx.text, broken.reference.span.end))
}

fn is_excused(cx: &Check, broken: Broken) -> bool {
    let Broken { reference, written, expected } = broken;
    if is_announced(cx, &broken) || examples::is_in_example_column(cx.text, reference.span) {
        return true;
    }
    // A bare name may live outside the project, unless it is nearly the name of a file here.
    if reference.of_kind() == Some(&Citation::OfSource) && reference.need == Need::Likely {
        let candidates = reference.kind.similar(cx.lookup, reference);
        return closest(written, candidates.iter().map(String::as_str)).is_none();
    }
    reference.is::<Link>()
        && (expected.is_some_and(|it| crate::links::missing::is_generated_page(cx.lookup, it))
            || crate::links::missing::is_in_packed_page(cx.lookup, reference.span.start)
            || cx.document.is(Artifact::Story)
                && crate::links::missing::is_for_another_page(
                    cx.lookup,
                    written,
                    reference.span.start,
                ))
}

fn is_template(document: &Document) -> bool {
    document.is(Artifact::Note)
        && document.path.file_stem().is_some_and(|it| it.to_lowercase().ends_with("template"))
}

fn are_next_in_a_list(document: &Document, first: &Broken, second: &Broken) -> bool {
    let [first, second] = [first, second].map(|it| it.reference.span.start);
    let is_item = |at| lines::before(document.text(), at).trim_start().starts_with(['-', '*', '|']);
    let index = document.source.lines();
    is_item(first) && is_item(second) && index.line_of(first) + 1 == index.line_of(second)
}

fn report_lost(cx: &mut Check, broken: Broken, stale_index: Option<&str>) {
    let cause = match stale_index {
        Some(index) => Some(index),
        None if broken.reference.of_kind() == Some(&Citation::OfGate) => Some("gates"),
        // A document that is nowhere has one cause, from whichever folder it is linked.
        None => broken.expected.and_then(|it| it.file_name()).filter(|it| moved::is_telling(it)),
    };
    if let (Some(report), Some(cause)) = (cx.report_missing_file(broken), cause) {
        report.also_caused_by(cause);
    }
}

fn report_moved(cx: &mut Check, broken: Broken, place: NewPlace) {
    let (Broken { reference, written, expected }, NewPlace { path, is_certain }) = (broken, place);
    let shown = paths::relative(&path, &cx.document.place.project);
    let way = if reference.is::<Link>() {
        spelling::for_link(&paths::relative(&path, cx.document.folder()), written)
    } else {
        shown.clone()
    };
    let is_whole =
        !reference.is::<Citation>() || !way.contains([' ', '#', ']', ',', ';', '(', ')']);
    let is_gate = reference.of_kind() == Some(&Citation::OfGate);
    let sought = expected
        .and_then(Utf8Path::parent)
        .map(|it| paths::relative(it, &cx.document.place.project));
    cx.report(reference.span, format!("there is no file `{written}`; it is at `{shown}`"))
        .evidence(Evidence::of_need(reference.need))
        .caused_by(if is_gate { "moved gates" } else { path.as_str() })
        .or_by_many(format!("`{}/` lacks many linked documents", sought.unwrap_or_default()))
        .replacement(&way, is_certain && is_whole && reference.need > Need::Likely);
}
