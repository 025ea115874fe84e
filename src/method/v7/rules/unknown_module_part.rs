use crate::check::{Check, Evidence, Rule};
use crate::method::bmod::Retired;
use crate::method::bmod::{self, RECORD_FILE};
use crate::method::v6;
use crate::method::v7::V7File;
use crate::method::v7::references::{ModuleFile, SkillId};
use crate::project::Need;

pub static RULE: Rule = Rule {
    name: "unknown-module-part",
    evidence: Evidence::Broken,
    summary: "A module's files name a script, a document or a skill that it does not have",
    explanation: "Setup stops at a script or a help document that is not there. In a module's sources, its record and its
skills must also name each other and one source, and none may be retired, which is a warning. Where it is installed, a user may have only some
of its skills, so there only a renamed one is reported, with its new name.",
    check,
};

fn check(cx: &mut Check) {
    if !matches!(
        cx.document.place.of_kind(),
        Some(V7File::Record | V7File::Roster | V7File::Retired)
    ) {
        return;
    }
    for broken in cx.broken(|it| it.is::<ModuleFile>()) {
        cx.report_missing_file(broken);
    }
    let is_source = !bmod::is_installed(cx.document.folder());
    if is_source && cx.document.is(V7File::Record) {
        check_membership(cx);
        check_members(cx);
    }
    let broken = cx.broken(|it| it.is::<SkillId>());
    if broken.is_empty() {
        return;
    }
    let in_sight = v6::skills(cx.snapshot, cx.document.folder());
    let folders = in_sight.iter().filter_map(|(_, file)| file.parent());
    let retired = bmod::retired(cx.snapshot, folders.chain([cx.document.folder()]));
    for broken in broken {
        let (id, span) = (broken.written, broken.reference.span);
        if let Some(Retired::Renamed(successor)) = retired.get(id) {
            cx.report(span, format!("the skill `{id}` is now `{successor}`"))
                .evidence(Evidence::Contradiction)
                .replacement(successor, false);
        } else if is_source && broken.reference.need >= Need::Expected {
            // A skill on its own, or a record whose skills are kept elsewhere, misses nothing.
            let has_company = cx
                .resolved(|it| it.is::<SkillId>() && it.need >= Need::Expected)
                .any(|(_, it)| it.found().is_some());
            let report =
                cx.report_broken(broken, &format!("there is no skill `{id}` in these sources"));
            report.evidence(Evidence::Contradiction).guess_if(!has_company);
        }
    }
}

/// A skill that names a record is in that record's `skills`.
fn check_membership(cx: &mut Check) {
    let Some(named) = cx.facts.root().at(&["skill", "bmod"]) else { return };
    let span = named.content(cx.text);
    let found = cx.resolved(|it| it.span == span).next().and_then(|(_, it)| it.found());
    let Some(record) =
        found.map(|it| bmod::read(cx.snapshot, &it.location.path.with_file_name(RECORD_FILE)))
    else {
        return;
    };
    let own = cx.document.folder().file_name().unwrap_or_default();
    if record
        .at(&["bmod", "skills"])
        .is_some_and(|skills| !skills.items().iter().any(|it| it.text() == Some(own)))
    {
        cx.report(span, format!("the `skills` of `{}` do not list `{own}`", &cx.text[span]))
            .evidence(Evidence::Contradiction);
    }
    if let Some(source) = cx.facts.root().at(&["skill", "source"])
        && let Some(expected) = record.text_at(&["bmod", "update_source"])
        && source.text() != Some(expected)
    {
        cx.report(source.span, format!("its module is updated from `{expected}`"))
            .evidence(Evidence::Contradiction);
    }
}

/// Each skill of a record names that record, and is not retired.
fn check_members(cx: &mut Check) {
    let (snapshot, folder) = (cx.snapshot, cx.document.folder());
    let retired = bmod::retired(snapshot, [folder]);
    for listed in cx.facts.root().items_at(&["bmod", "skills"]) {
        let span = listed.content(cx.text);
        let found = cx.resolved(|it| it.span == span).next().and_then(|(_, it)| it.found());
        let Some(skill) = found.and_then(|it| it.location.path.parent()) else { continue };
        let membership = bmod::read(snapshot, &skill.join(RECORD_FILE));
        let problem = match membership.text_at(&["skill", "bmod"]) {
            _ if retired.contains_key(&cx.text[span]) => {
                "is shipped, but retired.toml retires it".to_owned()
            }
            _ if !bmod::is_packaged(snapshot, skill) => format!("has no {RECORD_FILE}"),
            Some(other) if folder.file_name() != Some(other) => {
                format!("says that it belongs to `{other}`")
            }
            _ => continue,
        };
        cx.report(span, format!("`{}` {problem}", &cx.text[span]))
            .evidence(Evidence::Contradiction);
    }
}
