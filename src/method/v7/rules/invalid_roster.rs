use super::header;
use crate::check::{Check, Evidence, Rule};
use crate::method::bmod;
use crate::method::v7::V7File;
use crate::method::v7::references::RosterMember;
use crate::syntax::data::Node;

pub static RULE: Rule = Rule {
    name: "invalid-roster",
    evidence: Evidence::Contradiction,
    summary: "A member or a group of a `roster.toml` is left out of Party Mode",
    explanation: "A member needs a `code` and a group an `id`. Rosters are read in the order of their modules' codes, and
the first of a code or an id stays. A group's member answers to its code, its short handle or its name.",
    check,
};

fn check(cx: &mut Check) {
    let (Some(V7File::Roster), Some(root)) = (cx.document.place.of_kind(), cx.facts.parsed_root())
    else {
        return;
    };
    let cast = bmod::cast::beside(cx.snapshot, cx.document.folder());
    let members = cast.members.iter().map(|it| (Some(it.code.as_str()), &it.location.path));
    let groups = cast.groups.iter().map(|it| (it.table.text_at(&["id"]), &it.path));
    let (members, groups): (Vec<_>, Vec<_>) = (members.collect(), groups.collect());
    for (list, noun, key, seated) in
        [("members", "member", "code", members), ("groups", "group", "id", groups)]
    {
        if let Some(entry) = root.entry(list).filter(|it| !it.value.is_list()) {
            cx.report(entry.key.span, format!("write `[[{list}]]`, once for each {noun}"));
        }
        let tables = root.items_at(&[list]);
        for (at, table) in tables.iter().enumerate() {
            let Some(name) =
                table.get(key).filter(|it| it.string().is_some_and(|it| !it.is_empty()))
            else {
                cx.report(
                    header(cx, table),
                    format!("this {noun} has no `{key}`, so it is left out"),
                );
                continue;
            };
            let elsewhere = seated
                .iter()
                .find(|(seated, path)| *seated == name.text() && **path != cx.document.path);
            let holder = match elsewhere {
                Some((_, path)) => path.parent().and_then(|it| it.file_name()).unwrap_or_default(),
                None if tables[..at]
                    .iter()
                    .any(|it| it.get(key).and_then(Node::text) == name.text()) =>
                {
                    "this roster"
                }
                None => continue,
            };
            let span = name.content(cx.text);
            cx.report(
                span,
                format!(
                    "{holder} already has the {noun} `{}`, so this one is left out",
                    &cx.text[span]
                ),
            );
        }
    }
    // Another module, or the user's own overrides, may supply the member.
    let is_installed = bmod::is_installed(cx.document.folder());
    for broken in cx.broken(|it| it.is::<RosterMember>()) {
        cx.report_broken(broken, &format!("no member of a roster answers to `{}`", broken.written))
            .guess_if(is_installed);
    }
}
