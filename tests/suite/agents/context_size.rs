//! A story's context against the whole documents that drafting a story loads, on real projects.

use std::collections::BTreeSet;
use std::path::Path;
use std::process::Command;

use regex::Regex;
use serde_json::Value;

use crate::support::{corpus, files_below};

fn run(project: &Path, arguments: &[&str]) -> String {
    let mut command = Command::new(crate::support::program());
    String::from_utf8(command.current_dir(project).args(arguments).output().unwrap().stdout)
        .unwrap()
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

/// The PRD, architecture, UX and epics: the shards of each where it has some, or else the whole.
fn plans(project: &Path) -> BTreeSet<String> {
    let mut files = files_below(project);
    files.retain(|path| !["valid", "report", "retro"].iter().any(|it| path.contains(it)));
    let named = |subject: &str, ending: &str| -> Vec<String> {
        let folder = "(docs|_bmad-output/planning-artifacts)";
        let name = Regex::new(&format!(r"(?i)^{folder}/[^/]*{subject}[^/]*{ending}\.md$")).unwrap();
        files.iter().filter(|it| name.is_match(it)).cloned().collect()
    };
    let documents = ["prd", "architecture", "ux", "epic"].into_iter().flat_map(|subject| {
        let shards = named(subject, "/[^/]*");
        if shards.is_empty() { named(subject, "") } else { shards }
    });
    documents.collect()
}

#[test]
#[ignore = "needs the corpus"]
fn a_context_is_a_fraction_of_the_plans_and_gives_or_names_every_cited_section() {
    let (mut shares, mut cited, mut given) = (Vec::new(), 0, 0);
    let projects = std::fs::read_dir(corpus("../wild")).unwrap().map(|it| it.unwrap().path());
    for project in projects.filter(|it| it.is_dir()) {
        let status = run(&project, &["sprint", "status", "--format", "json"]);
        let status: Value = serde_json::from_str(&status).unwrap_or_default();
        let stories = items(&status["epics"]).flat_map(|it| items(&it["stories"]));
        let stories: Vec<_> = stories.filter(|it| it["file"].is_string()).collect();
        for story in (1..=3).filter_map(|quarter| stories.get(stories.len() * quarter / 4)) {
            let id = story["id"].as_str().unwrap();
            let context = run(&project, &["context", id]);
            assert!((1..=32 << 10).contains(&context.len()), "{project:?} {id}");
            let uncut = run(&project, &["context", id, "--format=json", "--max-bytes=9999999"]);
            let mut documents = plans(&project);
            for part in items(&serde_json::from_str::<Value>(&uncut).unwrap()["parts"]) {
                let [kind, path, text] =
                    ["kind", "path", "text"].map(|it| part[it].as_str().unwrap());
                if ["story", "always-loaded", "previous-story"].contains(&kind) {
                    documents.insert(path.to_owned());
                } else if kind == "cited-section" {
                    let is_given = context.contains(text);
                    let is_named = context.contains(&format!("({path}:{}", part["line"]));
                    assert!(is_given || is_named, "{project:?} {id} {path}");
                    (cited, given) = (cited + 1, given + usize::from(is_given));
                }
            }
            let whole: u64 =
                documents.iter().map(|it| project.join(it).metadata().unwrap().len()).sum();
            shares.push(context.len() as f64 / whole as f64);
        }
    }
    shares.sort_by(f64::total_cmp);
    let (count, median) = (shares.len(), shares[shares.len() / 2]);
    let (least, most) = (shares[0], shares[count - 1]);
    println!("{count} stories: median {median:.3} of the documents ({least:.3} to {most:.3})");
    println!("{given} of {cited} cited sections given, and the others named");
    assert!(median < 0.15);
}
