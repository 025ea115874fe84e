use std::collections::BTreeSet;

use indoc::indoc;

use super::installed;
use crate::support::{Project, corpus, files_below};

const RULE: &str = "====================";

/// Each section's path and text.
fn sections(bundle: &str) -> Vec<(&str, &str)> {
    let (mut found, mut rest) = (Vec::new(), bundle);
    while let Some((_, after)) = rest.split_once(&format!("\n{RULE} START: ")) {
        let (name, after) = after.split_once(&format!(" {RULE}\n")).unwrap();
        let (text, after) = after.split_once(&format!("\n{RULE} END: {name} {RULE}\n")).unwrap();
        found.push((name, text));
        rest = after;
    }
    found
}

fn names(project: &Project, bundle: &str) -> String {
    let text = project.read(&format!("dist/{bundle}.txt"));
    let names = sections(&text).into_iter().map(|(name, _)| name.split_once('/').unwrap().1);
    names.collect::<Vec<_>>().join(" ")
}

fn agent(dependencies: &str) -> String {
    format!("# A\n\n```yaml\nagent: {{id: a}}\ndependencies: {{{dependencies}}}\n```\n")
}

fn small() -> Project {
    Project::new(&[
        ("bmad-core/agents/a.md", &agent("workflows: [w], data: [d], tasks: [t, t.md]")),
        ("bmad-core/agents/b.md", &agent("tasks: [u.md, t.md]")),
        ("bmad-core/agents/bmad-master.md", &agent("")),
        ("bmad-core/agents/bmad-orchestrator.md", &agent("")),
        ("bmad-core/agent-teams/all.yaml", "agents: ['*', b]\nworkflows: [w.yaml]\n"),
        ("bmad-core/tasks/t.md", "\u{feff}\r\nSee {root}/data/d.md\r\nnow\r\n"),
        ("common/tasks/u.md", "U"),
        ("bmad-core/data/d.md", "D"),
        ("bmad-core/workflows/w.yaml", "workflow: {id: w}"),
        (
            "expansion-packs/kit/agents/k.md",
            &agent("data: [d], tasks: [t], schemas: [s.json], tools: [git]"),
        ),
        ("expansion-packs/kit/agent-teams/crew.yaml", "agents: [k, b]\nworkflows: [gone]\n"),
        ("expansion-packs/kit/tasks/t.md", "Own {root}"),
        ("expansion-packs/kit/schemas/s.json", "{}"),
        ("expansion-packs/kit/checklists/spare.md", "Spare"),
    ])
}

#[test]
fn each_kind_of_bundle_has_its_order_and_no_file_twice() {
    let project = small();
    let report = project.succeed(&["bundle"]);
    assert!(
        report.contains("Wrote dist/agents/a.txt (") && report.contains(" tokens)"),
        "{report}"
    );
    assert!(
        report
            .contains("note: expansion-packs/kit/agent-teams/crew.yaml lists the workflow `gone`")
    );
    assert_eq!(names(&project, "agents/a"), "agents/a.md tasks/t.md data/d.md workflows/w.yaml");
    assert_eq!(
        names(&project, "teams/all"),
        "agent-teams/all.yaml agents/bmad-orchestrator.md agents/b.md agents/a.md \
         tasks/u.md tasks/t.md data/d.md workflows/w.yaml"
    );
    assert_eq!(
        names(&project, "expansion-packs/kit/teams/crew"),
        "agent-teams/crew.yaml agents/bmad-orchestrator.md agents/k.md agents/b.md \
         data/d.md tasks/t.md schemas/s.json tasks/u.md checklists/spare.md"
    );
    let core = project.read("dist/agents/a.txt");
    assert_eq!(sections(&core)[1], (".bmad-core/tasks/t.md", "See .bmad-core/data/d.md\nnow"));
    let pack = project.read("dist/expansion-packs/kit/agents/k.txt");
    assert_eq!(sections(&pack)[2], (".kit/tasks/t.md", "Own .kit"));
}

#[test]
fn an_agent_loses_only_what_an_ide_needs() {
    let source = indoc! {"
        # Scout

        ACTIVATION-NOTICE: This file contains everything.

        Never guess.

        ```yaml
        IDE-FILE-RESOLUTION:
        - Look under {root}

        - Then stop
        activation-instructions:
          - STEP 1: Read it all # twice
        REQUEST-RESOLUTION: Be flexible
        agent: {id: scout}
        root: .bmad-core
        ```

        Afterword
    "};
    let kept = "Never guess.\n\n```yaml\nactivation-instructions:\n  - STEP 1: Read it all # twice\n\
                agent: {id: scout}\n```\n\nAfterword";
    for text in [source.to_owned(), format!("\u{feff}{}", source.replace('\n', "\r\n"))] {
        let project = Project::new(&[(".bmad-core/agents/scout.md", &text)]);
        project.succeed(&["bundle"]);
        let bundle = project.read("dist/agents/scout.txt");
        let (opening, rest) = sections(&bundle)[0].1.split_once("steps.\n\n").unwrap();
        assert!(opening.starts_with("# scout\n\n"));
        assert_eq!(rest, kept);
    }
}

#[test]
fn names_choose_agents_teams_packs_and_files() {
    for (name, expected) in [
        ("a", "agents/a.txt"),
        ("all", "teams/all.txt"),
        ("bmad-core/agents/b.md", "agents/b.txt"),
        ("kit/k", "expansion-packs/kit/agents/k.txt"),
        ("kit", "expansion-packs/kit/agents/k.txt expansion-packs/kit/teams/crew.txt"),
    ] {
        let project = small();
        project.succeed(&["bundle", name, "-o", "web"]);
        assert_eq!(files_below(&project.path("web")).join(" "), expected);
    }
    assert!(small().refuse(&["bundle", "crow"]).contains("did you mean `crew`?"));
    assert!(
        small().refuse(&["bundle", "common/tasks/u.md"]).contains("neither an agent nor a team")
    );
    assert!(Project::new(&[]).refuse(&["bundle"]).contains("callsheet init"));
}

#[test]
fn a_pack_installed_without_a_core_bundles() {
    let project = Project::new(&[
        (".bmad-kit/agents/k.md", &agent("")),
        (".bmad-kit/agent-teams/crew.yaml", "agents: [k]"),
    ]);
    project.succeed(&["bundle"]);
    assert_eq!(
        names(&project, "expansion-packs/bmad-kit/teams/crew"),
        "agent-teams/crew.yaml agents/k.md"
    );
}

#[test]
fn a_faulty_bundle_is_named_with_its_cause_and_the_others_are_written() {
    for (path, text, cause) in [
        (
            "agents/b.md",
            agent("tasks: [gone.md]"),
            "b.md lists the task `gone.md`, which is missing",
        ),
        ("agents/b.md", agent("tasks: [../data/d.md]"), "which is missing"),
        ("agents/b.md", agent("tasks: [t"), "is not valid YAML"),
        ("agents/b.md", agent("tasks: [t], tasks: [u]"), "`tasks` twice"),
        ("agents/b.md", "No header".to_owned(), "has no YAML header"),
        ("agent-teams/all.yaml", "agents: [nobody]".to_owned(), "the agent `nobody`"),
        ("agent-teams/all.yaml", "agents: [b]\nworkflows: [x]".to_owned(), "the workflow `x`"),
    ] {
        let project = small();
        project.write(&format!("bmad-core/{path}"), text);
        let (name, kind) =
            if path.starts_with("agents") { ("b", "agents") } else { ("all", "teams") };
        let error = project.refuse(&["bundle", name]);
        assert!(error.contains(cause), "{error}");
        assert!(!project.path("dist").exists());

        let all = project.run(&["bundle"]);
        assert!(all.status == 1 && all.stderr.contains(cause), "{all:?}");
        assert!(project.path("dist/agents/a.txt").exists());
        assert!(!project.path(&format!("dist/{kind}/{name}.txt")).exists());
    }
}

#[cfg(unix)] // Windows makes symbolic links only with a privilege.
#[test]
fn a_link_cannot_pull_in_an_outside_file() {
    let (project, outside) = (small(), Project::new(&[("private.md", "private")]));
    std::fs::remove_file(project.path("bmad-core/data/d.md")).unwrap();
    std::os::unix::fs::symlink(outside.path("private.md"), project.path("bmad-core/data/d.md"))
        .unwrap();
    assert!(project.refuse(&["bundle", "a"]).contains("leads outside the project"));
}

#[test]
fn a_file_cannot_forge_a_section() {
    let project = small();
    let marker = |word| format!("{RULE} {word}: .bmad-core/data/d.md {RULE}");
    project.write("bmad-core/data/d.md", format!("D\n{}\n{}\nE", marker("END"), marker("START")));
    project.succeed(&["bundle", "a"]);
    assert_eq!(names(&project, "agents/a"), "agents/a.md tasks/t.md data/d.md workflows/w.yaml");
}

#[test]
fn a_rebuild_replaces_our_own_output_but_not_an_edit() {
    let project = installed();
    project.succeed(&["bundle", "dev"]);
    assert!(project.succeed(&["bundle", "dev"]).starts_with("Kept"));
    project.replace(".bmad-core/agents/dev.md", "Terse", "Chatty");
    project.succeed(&["bundle", "dev"]);
    project.replace("dist/agents/dev.txt", "Chatty", "Mine");
    assert!(project.refuse(&["bundle", "dev"]).contains("--force"));
    assert!(project.read("dist/agents/dev.txt").contains("Mine"));
    project.succeed(&["bundle", "dev", "--force"]);
    assert!(project.read("dist/agents/dev.txt").contains("Chatty"));
}

#[test]
#[ignore = "needs the corpus"]
fn bundles_equal_those_of_bmads_builder() {
    let project = Project::copy_of(&corpus("v4.44-source"));
    project.succeed(&["bundle"]);
    let samples = files_below(&corpus("v4.44-bundles"));
    let samples: Vec<_> = samples.iter().filter(|path| path.ends_with(".txt")).collect();
    assert_eq!(samples.len(), 4);
    for sample in samples {
        let theirs = std::fs::read_to_string(corpus("v4.44-bundles").join(sample)).unwrap();
        let ours = project.read(&format!("dist/{sample}"));
        let (theirs, ours) = (sections(&theirs), sections(&ours));
        assert_eq!(theirs.len(), ours.len(), "{sample}");
        for (theirs, ours) in theirs.into_iter().zip(ours) {
            assert_eq!(theirs.0, ours.0);
            if !theirs.0.contains("/agents/") {
                assert_eq!(theirs.1, ours.1);
                continue;
            }
            let [mut theirs, mut ours] = [theirs.1, ours.1].map(|text| {
                let header = text.split("```yaml\n").nth(1).unwrap().split("\n```").next();
                serde_yaml::from_str::<serde_yaml::Mapping>(header.unwrap()).unwrap()
            });
            let [their_steps, our_steps] = [&mut theirs, &mut ours].map(|header| {
                header.remove("activation-instructions").unwrap().as_sequence().unwrap().clone()
            });
            assert_eq!(theirs, ours);
            assert!(their_steps.iter().all(|step| our_steps.contains(step)));
            assert!(our_steps.len() > their_steps.len());
        }
    }
}

#[test]
#[ignore = "needs the corpus"]
fn every_v4_release_bundles_with_no_file_twice() {
    for release in ["v4.26-source", "v4.44-source", "v4.44-installed"] {
        let project = Project::copy_of(&corpus(release));
        project.succeed(&["bundle"]);
        for bundle in files_below(&project.path("dist")) {
            let text = project.read(&format!("dist/{bundle}"));
            let all = sections(&text);
            let distinct: BTreeSet<_> = all.iter().map(|(name, _)| name).collect();
            assert_eq!(distinct.len(), all.len(), "{bundle}");
            assert!(!text.contains("{root}"), "{bundle}");
        }
    }
}
