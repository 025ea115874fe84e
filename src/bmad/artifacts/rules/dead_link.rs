use crate::bmad::artifacts::links::{Citation, Link};
use crate::check::{Check, Rule, Severity, closest};
use crate::project::spelling::Style;
use crate::project::{Need, Resolution, paths};

pub static RULE: Rule = Rule {
    name: "dead-link",
    severity: Some(Severity::Warning),
    summary: "A link or a citation leads to no file",
    explanation: "An agent that cannot open a source goes on without it. A citation is tried from the project, `docs`,
the planning and output folders and its own file, and may name a document that now exists only as
shards. A link is tried from its file; one that works only from the project's root gets a hint and a
fix.

Only Markdown files and gates are demanded. A dead link to another kind of file is a hint, and cited
code may be yet to be written. Change proposals are history, and are not checked.",
    check,
};

fn check(cx: &mut Check) {
    for broken in cx.broken(|it| it.is::<Link>() || it.is::<Citation>()) {
        // A bare name may live outside the project, unless it is nearly the name of a file here.
        if broken.reference.of_kind() == Some(&Citation::OfSource)
            && broken.reference.need == Need::Likely
        {
            let candidates = cx.lookup.candidates(broken.reference);
            if closest(broken.written, candidates.iter().map(|it| &*it.text)).is_none() {
                continue;
            }
        }
        cx.report_broken(broken, &format!("there is no file `{}`", broken.written));
    }
    for (reference, resolution) in cx.resolved() {
        if let Resolution::Found(found) = resolution
            && reference.is::<Link>()
            && reference.need > Need::Optional
            && found.spelling.as_ref().is_some_and(|it| it.style != Style::FromFile)
        {
            let way =
                paths::relative(&found.location.path, cx.document.folder()).replace(' ', "%20");
            cx.report(
                reference.span,
                format!("this link works only from the project's root; from here it is `{way}`"),
            )
            .at_most(Severity::Hint)
            .replacement(&way, false);
        }
    }
}
