use camino::Utf8Path;
use rustc_hash::FxHashSet;

use crate::check::{Broken, Check, Evidence, Rule, closest};
use crate::language::{self, cues};
use crate::links::method_path::MethodPath;
use crate::links::moved::{self, NewPlace};
use crate::links::{Citation, Link};
use crate::project::spelling::{self, Style};
use crate::project::{Need, Resolution, paths};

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
code may be yet to be written. Examples, links marked as yet to be written, and what git ignores are left alone. In
`CLAUDE.md`, `AGENTS.md` and `GEMINI.md` only paths to BMad's files and documents are checked.

Where exactly one file of the project has the missing name, the safe fix leads the link there.",
    check,
};

fn check(cx: &mut Check) {
    let all = cx.broken(|it| it.is::<Link>() || it.is::<Citation>() || it.is::<MethodPath>());
    let announced: FxHashSet<_> =
        all.iter().filter(|it| is_announced(cx, it)).filter_map(|it| it.expected).collect();
    for broken in all {
        if is_announced(cx, &broken)
            || cues::is_example(cx.text, broken.reference.span)
            || may_be_elsewhere(cx, broken)
        {
            continue;
        }
        match broken.expected.and_then(|it| moved::new_place(cx.lookup, broken.written, it)) {
            Some(place) => report_moved(cx, broken, place),
            None if broken.expected.is_some_and(|it| announced.contains(it)) => {}
            None => report_lost(cx, broken),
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

/// A bare cited name may live outside the project, unless it is nearly the name of a file here.
fn may_be_elsewhere(cx: &Check, Broken { reference, written, .. }: Broken) -> bool {
    let similar = || reference.kind.similar(cx.lookup, reference);
    reference.of_kind() == Some(&Citation::OfSource)
        && reference.need == Need::Likely
        && closest(written, similar().iter().map(String::as_str)).is_none()
}

fn report_lost(cx: &mut Check, broken: Broken) {
    // A document that is nowhere has one cause, from whichever folder it is linked.
    let has_folder = |path: &&Utf8Path| path.parent().is_some_and(|it| cx.snapshot.is_folder(it));
    let name = broken.expected.filter(has_folder).and_then(Utf8Path::file_name);
    let name = name.filter(|name| moved::is_telling(name));
    if let (Some(report), Some(name)) = (cx.report_missing_file(broken), name) {
        report.caused_by(name);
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
    // Documents mostly move together, and one `--fix` mends them all.
    let old_folder = expected.and_then(Utf8Path::parent).unwrap_or(&path);
    let advice =
        if is_certain { format!("it is at `{shown}`") } else { format!("did you mean `{shown}`?") };
    cx.report(reference.span, format!("there is no file `{written}`; {advice}"))
        .evidence(Evidence::of_need(reference.need))
        .caused_by(format!("moved from {old_folder}"))
        .replacement(&way, is_certain && is_whole && reference.need > Need::Likely);
}
