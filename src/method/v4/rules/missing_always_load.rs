use crate::check::{Check, Evidence, Rule, closest};
use crate::method::v4::V4File;
use crate::project::paths;
use crate::syntax::paths::stem;

pub static RULE: Rule = Rule {
    name: "missing-always-load",
    evidence: Evidence::Contradiction,
    summary: "An always-load file does not exist, though the architecture is sharded",
    explanation: "The developer agent reads `devLoadAlwaysFiles` before every story, and goes on without one that is
missing. Shards are named after headings, so `## 3. Tech Stack` gives `3-tech-stack.md` where the
configuration expects `tech-stack.md`. Nothing is reported until the file's folder holds documents.",
    check,
};

fn check(cx: &mut Check) {
    if !cx.document.is(V4File::CoreConfig) {
        return;
    }
    let Some(root) = cx.facts.parsed_root() else { return };
    for item in root.items_at(&["devLoadAlwaysFiles"]) {
        let Some(written) = item.text() else { continue };
        let path = paths::join(&cx.document.place.project, written);
        let Some((folder, name)) = path.parent().zip(path.file_name()) else { continue };
        let listing = cx.snapshot.listing(folder);
        let shards = || listing.files().filter(|it| it.ends_with(".md"));
        if cx.snapshot.entry(&path).is_some() || shards().next().is_none() {
            continue;
        }
        let near = shards()
            .find(|it| it.contains(stem(name)))
            .or(closest(name, shards()).map(|it| it.text));
        let near = near.zip(written.strip_suffix(name)).map(|(near, lead)| format!("{lead}{near}"));
        let advice = near.as_ref().map_or("write it, or take it off the list".to_owned(), |it| {
            format!("did you mean `{it}`?")
        });
        let report = cx.report(
            item.content(cx.text),
            format!("there is no file `{written}` for the developer to load; {advice}"),
        );
        match near {
            Some(near) => report.replacement(&near, false),
            None => report.caused_by(folder.as_str()),
        };
    }
}
