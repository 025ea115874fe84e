//! Navigation and rename over every corpus.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use serde_json::{Value, json};

use crate::support::{Client, Project, corpus, files_below};

const RENAMES: usize = 12;

/// Every link of the project: where it is, and the file it leads to.
fn links(client: &mut Client, project: &Project) -> Vec<(String, Value, String)> {
    let mut all = Vec::new();
    for path in files_below(&project.root) {
        let links = client.request("textDocument/documentLink", client.document(&path));
        for link in links.as_array().into_iter().flatten() {
            all.push((path.clone(), link["range"].clone(), client.path_of(&link["target"])));
        }
    }
    all
}

fn at(client: &Client, path: &str, range: &Value) -> Value {
    json!({ "textDocument": { "uri": client.uri(path) }, "position": range["end"], "context": { "includeDeclaration": true } })
}

fn assert_references_are_symmetric(client: &mut Client, links: &[(String, Value, String)]) {
    let mut known: HashMap<String, Value> = HashMap::new();
    for (path, range, target) in links {
        let cursor = at(client, path, range);
        let definition = client.request("textDocument/definition", cursor.clone())[0].take();
        assert!(definition.is_object(), "{path} {range} links to {target} but has no definition");
        let references = known
            .entry(definition.to_string())
            .or_insert_with(|| client.request("textDocument/references", cursor));
        let is_this =
            |it: &Value| it["uri"] == client.uri(path) && it["range"]["end"] == range["end"];
        assert!(
            references.as_array().unwrap().iter().any(is_this),
            "{path} {range} is not among the references of {target}"
        );
    }
}

fn findings(project: &Project) -> BTreeMap<String, usize> {
    let mut counts = BTreeMap::new();
    for finding in project.check(&["--stock"]) {
        *counts.entry(format!("{} {}", finding.severity, finding.rule)).or_default() += 1;
    }
    counts
}

fn assert_renames_reverse(
    client: &mut Client,
    project: &Project,
    mut links: Vec<(String, Value, String)>,
) {
    let (original, findings_before) = (project.contents(), findings(project));
    fastrand::Rng::with_seed(4).shuffle(&mut links);
    // Skills and agents are few among the links, and the hardest to rename.
    links.sort_by_key(|(.., target)| !target.ends_with("SKILL.md"));
    let mut per_kind: HashMap<String, BTreeSet<String>> = HashMap::new();
    let mut renamed = 0;
    for (path, range, target) in links {
        let kind = if target.ends_with("SKILL.md") {
            "skill"
        } else {
            target.rsplit('/').nth(1).unwrap_or_default()
        };
        let seen = per_kind.entry(kind.to_owned()).or_default();
        if renamed == RENAMES || seen.len() == 3 || seen.contains(&target) {
            continue;
        }
        let mut cursor = at(client, &path, &range);
        let Ok(subject) = client.try_request("textDocument/prepareRename", cursor.clone()) else {
            continue;
        };
        let old_name = subject["placeholder"].as_str().unwrap();
        cursor["newName"] = old_name.replacen(['-', '_'], "-moved-", 1).into();
        if cursor["newName"] == old_name {
            cursor["newName"] = format!("{old_name}x").into();
        }
        let edit = client.request("textDocument/rename", cursor.clone());
        let changes = edit["documentChanges"].as_array().into_iter().flatten();
        let moves: Vec<_> = changes
            .filter(|it| it["kind"] == "rename")
            .map(|it| ["oldUri", "newUri"].map(|key| client.path_of(&it[key])))
            .collect();
        if moves.is_empty() {
            continue;
        }
        client.save_edit(&edit);
        for (kind, count) in findings(project) {
            assert!(
                findings_before.get(&kind) >= Some(&count),
                "renaming {target} added {kind}: {:#?}",
                project.faults()
            );
        }

        let after = |path: &str| {
            moves
                .iter()
                .find_map(|[from, to]| Some(format!("{to}{}", path.strip_prefix(from)?)))
                .unwrap_or(path.to_owned())
        };
        let relinked = client.request("textDocument/documentLink", client.document(&after(&path)));
        let back = relinked
            .as_array()
            .unwrap()
            .iter()
            .find(|it| client.path_of(&it["target"]) == after(&target));
        let mut cursor = at(
            client,
            &after(&path),
            &back.unwrap_or_else(|| panic!("{path} lost its link to {target}"))["range"],
        );
        cursor["newName"] = old_name.into();
        let edit = client.request("textDocument/rename", cursor);
        client.save_edit(&edit);
        let now = project.contents();
        let differing: Vec<_> = original
            .keys()
            .chain(now.keys())
            .filter(|it| original.get(*it) != now.get(*it))
            .collect();
        assert!(differing.is_empty(), "renaming {target} there and back changed {differing:?}");
        seen.insert(target);
        renamed += 1;
    }
    assert_eq!(renamed, RENAMES);
}

fn check(name: &str) {
    let project = Project::copy_of(&corpus(name));
    let mut client = Client::start(&project);
    let links = links(&mut client, &project);
    assert!(links.len() > 150, "only {} links", links.len());
    assert_references_are_symmetric(&mut client, &links);
    assert_renames_reverse(&mut client, &project, links);
}

macro_rules! on_each_corpus {
    ($($test:ident: $name:literal,)*) => {$(
        #[test]
        #[ignore = "needs the corpus"]
        fn $test() {
            check($name);
        }
    )*};
}

on_each_corpus! {
    v4_26_source: "v4.26-source",
    v4_44_source: "v4.44-source",
    v4_44_installed: "v4.44-installed",
    v6_0_source: "v6.0-source",
    v6_0_installed: "v6.0-installed",
    v6_12_source: "v6.12-source",
    v6_12_installed: "v6.12-installed",
}
