use crate::check::{Check, Evidence, Rule};
use crate::method::bmod;
use crate::method::v6::V6File;
use crate::syntax::lines;

pub static RULE: Rule = Rule {
    name: "unread-setting",
    evidence: Evidence::Guess,
    summary: "A v7 setting may move documents or configuration, and Callsheet does not follow it",
    explanation: "What `core.standalone` and `core.artifact_destinations` do, and how a workspace's `_bmad` is merged with a
repository's, is not confirmed. Callsheet reads the nearest `_bmad` alone, and looks for documents in
`output_folder`, so its answers may differ from BMad's.",
    check,
};

fn check(cx: &mut Check) {
    if !cx.document.is(V6File::Config) {
        return;
    }
    let core = cx.facts.root().get("core");
    for entry in ["standalone", "artifact_destinations"].iter().filter_map(|key| core?.entry(key)) {
        cx.report(entry.key.span, format!("Callsheet does not follow `core.{}`", entry.name()));
    }
    let (snapshot, project) = (cx.snapshot, &cx.document.place.project);
    if cx.document.path == project.join("_bmad/config.toml")
        && bmod::is_v7(snapshot, cx.document.folder())
        && project.parent().is_some_and(|above| snapshot.is_file(&above.join("_bmad/config.toml")))
    {
        let message = "Callsheet does not merge the workspace's `../_bmad` with this configuration";
        cx.report(lines::line_at(cx.text, 0), message);
    }
}
