use camino::Utf8PathBuf;

use crate::check::{Check, Evidence, Rule};
use crate::method::v6::leftovers::{Leftover, Leftovers, Remains};
use crate::method::v6::scope::lead_file;
use crate::method::v6::{SKILL_FILE, Scope};
use crate::project::{Need, Resolution, paths};
use crate::syntax::{Span, lines};

pub static RULE: Rule = Rule {
    name: "leftover-install",
    evidence: Evidence::Contradiction,
    summary: "An earlier install has left files that no longer work",
    explanation: "BMad's installer does not remove all that it replaces. Old commands stay in a tool's menu and fail when
they are chosen, and a tool that was left out of an upgrade goes on with the old skills. Each folder gets
one finding, and nothing is reported inside it. Remove what it names, after keeping any edits of your
own. Old files that still work are a hint.",
    check,
};

const MAX_NAMED: usize = 6;
const MAX_RELATED: usize = 50;

fn check(cx: &mut Check) {
    if cx.v6_kind().is_none() {
        return;
    }
    let Some(leftovers) = Leftovers::around(cx.snapshot, &cx.context().scope) else { return };
    for leftover in leftovers
        .0
        .iter()
        .filter(|it| anchor(cx, it).as_ref() == Some(&cx.document.path))
        .collect::<Vec<_>>()
    {
        let project = &cx.document.place.project;
        let shown = |path: &Utf8PathBuf| format!("`{}`", paths::relative(path, project));
        let (home, count) = (shown(&leftover.home), leftover.paths.len());
        let message = match leftover.remains {
            Remains::Install => {
                format!("{home} is an earlier install, beside the current one; remove it")
            }
            Remains::Layout => {
                let named: Vec<_> = leftover.paths.iter().take(MAX_NAMED).map(shown).collect();
                let more = if count > MAX_NAMED {
                    format!(" and {} more", count - MAX_NAMED)
                } else {
                    String::new()
                };
                format!(
                    "an earlier release left {}{more}, which this one no longer has; remove what is not your own",
                    named.join(", ")
                )
            }
            Remains::Wrappers => format!(
                "{count} commands in {home} start BMad files that are no longer installed; remove them"
            ),
            Remains::Skills => format!(
                "{count} skills in {home} are not those of the installed release; install for this tool again, or remove them"
            ),
        };
        let evidence = if leftover.remains == Remains::Layout && !is_broken(cx, leftover) {
            Evidence::Guess
        } else {
            Evidence::Contradiction
        };
        let is_inside = leftover.paths.iter().any(|it| cx.document.path.starts_with(it));
        let files: Vec<_> =
            leftover.paths.iter().filter_map(|it| first_file(cx, it)).take(MAX_RELATED).collect();
        let whole = Span::at(0, cx.text.len());
        let mut report = cx.report(lines::line_at(cx.text, 0), message).evidence(evidence);
        if is_inside {
            report = report.explaining(whole);
        }
        for file in files {
            report = report.related(&file, Span::default(), "left over");
        }
    }
}

/// A tool's first stale file if that is a document, and else the install's own manifest.
fn anchor(cx: &Check, leftover: &Leftover) -> Option<Utf8PathBuf> {
    let project = &cx.document.place.project;
    let first = leftover.paths.first()?;
    if leftover.remains == Remains::Wrappers && cx.snapshot.place(first).is_some() {
        return Some(first.clone());
    }
    lead_file(cx.snapshot, Scope::of(cx.snapshot, project).install.as_ref()?)
}

fn first_file(cx: &Check, path: &Utf8PathBuf) -> Option<Utf8PathBuf> {
    if cx.snapshot.is_file(path) {
        return Some(path.clone());
    }
    cx.snapshot
        .first_file(path, &[SKILL_FILE])
        .or_else(|| cx.snapshot.files_under(path).paths.first().cloned())
}

/// Whether an old agent has lost a file that it needs.
fn is_broken(cx: &Check, leftover: &Leftover) -> bool {
    let folders = leftover.paths.iter().filter(|it| it.ends_with("agents"));
    let files = folders.flat_map(|folder| cx.snapshot.files_under(folder).paths.clone());
    let files =
        files.chain(leftover.paths.iter().filter(|it| it.extension() == Some("md")).cloned());
    files.filter_map(|path| cx.snapshot.document(&path)).any(|agent| {
        let resolutions = cx.snapshot.resolutions(&agent);
        let mut required = resolutions.of(|it| it.need == Need::Required);
        required.any(|(_, target)| matches!(target, Resolution::Missing { .. }))
    })
}
