use camino::{Utf8Path, Utf8PathBuf};
use globset::{Glob, GlobSet};

use crate::check::{Check, Evidence, Rule};
use crate::method::v4::V4File;
use crate::project::paths;
use crate::syntax::data::Node;

pub static RULE: Rule = Rule {
    name: "misplaced-documents",
    evidence: Evidence::Contradiction,
    summary: "`core-config.yaml` looks for documents where the project does not keep them",
    explanation: "Agents look only where this file says. It is reported when the configured place has nothing and the
documents plainly lie elsewhere: epic files that `epicFilePattern` does not match, or shards or stories in
another folder. A place that is only not written yet is fine.",
    check,
};

fn check(cx: &mut Check) {
    if !cx.document.is(V4File::CoreConfig) {
        return;
    }
    let Some(root) = cx.facts.parsed_root() else { return };
    check_folder(cx, root.get("devStoryLocation"), "stories");
    for subject in ["prd", "architecture"] {
        let Some(section) = root.get(subject) else { continue };
        if section.get(&format!("{subject}Sharded")).and_then(Node::boolean) == Some(true) {
            check_folder(cx, section.get(&format!("{subject}ShardedLocation")), subject);
            check_epics(cx, section);
        }
    }
}

fn documents(cx: &Check, folder: &Utf8Path) -> Vec<String> {
    let listing = cx.snapshot.listing(folder);
    listing.files().filter(|it| it.ends_with(".md")).map(str::to_owned).collect()
}

fn located(cx: &Check, value: &Node) -> Option<Utf8PathBuf> {
    let folder = paths::join(&cx.document.place.project, value.string()?);
    folder.starts_with(&cx.document.place.project).then_some(folder)
}

/// `usual` is the folder under `docs/` that BMad's defaults name.
fn check_folder(cx: &mut Check, value: Option<&Node>, usual: &str) {
    let Some((value, folder)) = value.and_then(|it| Some((it, located(cx, it)?))) else { return };
    let other = format!("docs/{usual}");
    if !cx.snapshot.is_folder(&folder)
        && !documents(cx, &cx.document.place.project.join(&other)).is_empty()
    {
        let span = value.content(cx.text);
        let message =
            format!("there is no folder `{}`; these documents are in `{other}`", &cx.text[span]);
        cx.report(span, message).replacement(&other, false);
    }
}

fn check_epics(cx: &mut Check, prd: &Node) -> Option<()> {
    let (pattern, folder) =
        (prd.get("epicFilePattern")?, located(cx, prd.get("prdShardedLocation")?)?);
    let written = pattern.string().filter(|it| !it.contains('/'))?;
    let glob = Glob::new(&written.to_lowercase().replace("{n}", "[0-9]*")).ok()?;
    // Unlike `compile_matcher`, a set does not panic at a pattern that is too large.
    let matcher = GlobSet::new([glob]).ok()?;
    let names = documents(cx, &folder);
    let is_epic = |name: &&String| {
        let lower = name.to_lowercase();
        lower.split_once("epic").is_some_and(|(_, rest)| {
            rest.trim_start_matches(['-', '_']).starts_with(|it: char| it.is_ascii_digit())
        })
    };
    let epic = names.iter().find(is_epic)?;
    if !names.iter().any(|name| matcher.is_match(name.to_lowercase())) {
        let message = format!(
            "`{written}` matches none of the epics, such as `{epic}`; change the pattern or their names"
        );
        cx.report(pattern.content(cx.text), message);
    }
    Some(())
}

#[cfg(test)]
mod tests {
    use crate::check::testing::assert_finds;

    #[test]
    fn a_folder_is_missed_only_when_its_documents_lie_elsewhere() {
        let config = "=== .bmad-core/core-config.yaml\ndevStoryLocation: work\n";
        assert_finds(&super::RULE, config, &[]);
        let files = format!("{config}=== docs/stories/1.1.story.md\n");
        assert_finds(&super::RULE, &files, &[("work", "are in `docs/stories`")]);
    }
}
