use super::{shard_names, sharded};
use crate::support::Project;

fn configured(folder: &str) -> Project {
    let config = format!("prd:\n  prdFile: docs/prd.md\n  prdShardedLocation: {folder}\n");
    let prd = "# P\n\n## Goals\n\n[brief](brief.md)\n";
    Project::new(&[("app/.bmad-core/core-config.yaml", &config), ("app/docs/prd.md", prd)])
}

#[test]
fn a_plain_document_gives_the_files_of_md_tree() {
    let project = sharded("# T\n\n## Epic 1: CI/CD (v1.2) a_b\n\n### Scope\n\n## End\n");
    assert_eq!(
        project.read("doc/epic-1-cicd-v12-ab.md"),
        "# Epic 1: CI/CD (v1.2) a_b\n\n## Scope\n"
    );
    let expected = indoc::indoc! {"
        # T

        ## Table of Contents

        - [T](#table-of-contents)
          - [Epic 1: CI/CD (v1.2) a_b](./epic-1-cicd-v12-ab.md)
            - [Scope](./epic-1-cicd-v12-ab.md#scope)
          - [End](./end.md)

        <!-- callsheet-shards 1 "};
    assert!(project.read("doc/index.md").starts_with(expected));
}

#[test]
fn the_configuration_chooses_the_folder() {
    let project = configured("parts/prd");
    let said = project.succeed(&["shard-doc", "app/docs/prd.md"]);
    assert_eq!(said, "Split docs/prd.md into 1 shard in parts/prd\n");
    assert!(project.read("app/parts/prd/goals.md").contains("(../../docs/brief.md)"));
    assert_eq!(project.succeed(&["assemble", "app/parts/prd"]), project.read("app/docs/prd.md"));
    assert!(project.succeed(&["shard", "app/docs/prd.md"]).contains("up to date"));
}

#[test]
fn a_configured_folder_cannot_leave_the_project_but_a_named_one_can() {
    let project = configured("../out");
    assert!(
        project.refuse(&["shard", "app/docs/prd.md", "--force"]).contains("outside the project")
    );
    assert!(!project.path("out").exists());
    project.succeed(&["shard", "app/docs/prd.md", "out"]);
    assert!(project.path("out/goals.md").exists());
}

#[test]
fn names_are_legal_everywhere() {
    let project =
        sharded(format!("## ../../x\n## CON\n## lpt1\n## a:b\\c?\n## {}\n", "y".repeat(400)));
    assert_eq!(shard_names(&project), ["abc", "con-2", "lpt1-2", "x", &"y".repeat(200)]);
}

#[test]
fn a_shard_never_takes_the_place_of_its_source() {
    let project = Project::new(&[("a.md", "## A\n"), ("x/index.md", "## B\n")]);
    project.succeed(&["shard", "a.md", ".", "--force"]);
    assert_eq!([project.read("a.md"), project.read("a-2.md")], ["## A\n", "# A\n"]);
    assert!(project.refuse(&["shard", "x/index.md", "x", "--force"]).contains("take the place"));
}

#[test]
fn utf16_stays_utf16_and_other_encodings_are_refused() {
    let utf16 = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    let project = sharded(utf16("\u{feff}# T\r\n\r\n## É\r\n"));
    assert_eq!(project.contents()["doc/é.md"], utf16("\u{feff}# É\r\n"));
    project.write("latin.md", b"## Caf\xe9\n");
    assert!(project.refuse(&["shard", "latin.md"]).contains("not UTF-8"));
}

#[test]
fn a_dry_run_and_a_refusal_write_nothing() {
    let project = Project::new(&[
        ("a.md", "## One\n"),
        ("flat.md", "# T\n"),
        ("b.md", "## One\n"),
        ("b/one.md", "mine"),
    ]);
    let before = project.contents();
    assert!(project.succeed(&["shard", "a.md", "--dry-run"]).contains("create a/one.md"));
    assert!(project.refuse(&["shard", "flat.md"]).contains("no level-2 heading"));
    assert!(project.refuse(&["shard", "absent.md"]).contains("no such file"));
    assert!(project.refuse(&["shard", "b.md"]).contains("one.md"));
    assert_eq!(project.contents(), before);
}

#[test]
fn line_ends_that_git_changed_are_no_edit() {
    let project = sharded("# T\n\n## A\n\n[r]\n\n## B\n\n[r]: x.md\n");
    for (path, _) in project.contents() {
        project.write(&path, project.read(&path).replace('\n', "\r\n"));
    }
    assert_eq!(project.succeed(&["assemble", "doc"]), project.read("doc.md"));
    project.replace("doc.md", "[r]\r\n", "new [r]\r\n");
    project.succeed(&["shard", "doc.md"]);
    assert!(project.read("doc/a.md").contains("new [r]"));
}

#[test]
fn the_starters_architecture_gives_the_files_that_are_always_loaded() {
    let config = include_str!("../../../bmad-core/core-config.yaml");
    let project = Project::new(&[(".bmad-core/core-config.yaml", config)]);
    project.succeed(&["create-doc", "architecture"]);
    project.succeed(&["shard", "docs/architecture.md"]);
    let config: serde_yaml::Value = serde_yaml::from_str(config).unwrap();
    let paths = config["devLoadAlwaysFiles"].as_sequence().unwrap();
    assert_eq!(paths.len(), 3);
    for path in paths {
        assert!(project.read(path.as_str().unwrap()).starts_with("# "));
    }
}

#[test]
fn the_index_is_replaced_after_the_shards_that_it_vouches_for() {
    let project = sharded("## A\n\n## Z\n");
    project.write("doc.md", "## A\n\nnew\n\n## Z\n\nnew\n");
    let order = project.succeed(&["shard", "doc.md", "--dry-run"]);
    assert!(order.lines().last().unwrap().contains("index.md"), "{order}");
    project.write("doc/a.md", "# A\n\nnew\n");
    project.succeed(&["shard", "doc.md"]);
}
