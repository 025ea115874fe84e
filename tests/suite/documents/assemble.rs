use super::sharded;
use crate::support::Project;

#[test]
fn edits_to_shards_reach_the_document() {
    let project = sharded("# T\n\n## A\n\none\n\n## B\ntwo\n## C\n\n[x](x.md)\n");
    project.write("doc/a.md", "# A\n\n## New\n\nSub\n---\n\n[b](b.md) [pic](p.png) [up](../y.md)");
    project.replace("doc/b.md", "two", "<div>");
    project.replace("doc/index.md", "# T\n", "# Title\n");
    let expected = "# Title\n\n## A\n\n### New\n\n### Sub\n\n[b](#b) [pic](doc/p.png) [up](y.md)\n\n\
                    ## B\n<div>\n\n## C\n\n[x](x.md)\n";
    assert_eq!(project.succeed(&["assemble", "doc"]), expected);
}

#[test]
fn a_renamed_source_keeps_its_own_edits() {
    let project = sharded("## A\n\none\n\n## B\n\ntwo\n");
    std::fs::rename(project.path("doc.md"), project.path("new.md")).unwrap();
    project.replace("doc/a.md", "one", "first");
    project.succeed(&["assemble", "doc", "new.md", "--force"]);
    project.replace("new.md", "two", "mine");
    assert!(
        project.refuse(&["assemble", "doc", "new.md", "--force"]).contains("has changed since")
    );
    assert_eq!(project.read("new.md"), "## A\n\nfirst\n\n## B\n\nmine\n");
}

#[test]
fn with_no_source_an_export_can_be_renewed() {
    let project = sharded("## A\n\none\n\n## B\n\ntwo\n");
    std::fs::remove_file(project.path("doc.md")).unwrap();
    for (old, new) in [("one", "first"), ("first", "best")] {
        project.replace("doc/a.md", old, new);
        project.succeed(&["assemble", "doc", "export.md", "--force"]);
        assert!(project.read("export.md").contains(new));
    }
}

#[test]
fn an_emptied_shard_does_not_empty_the_source() {
    let project = sharded("## A\n\none\n\n## B\n\ntwo\n");
    project.write("doc/a.md", "\n");
    assert!(project.refuse(&["assemble", "doc", "doc.md", "--force"]).contains("a.md is empty"));
    assert!(project.read("doc.md").contains("one"));
}

#[test]
fn the_index_decides_which_shards_and_in_what_order() {
    let project = sharded("## A\n\n## B\n");
    project.write("doc/new.md", "# New\n");
    let output = project.run(&["assemble", "doc/index.md"]);
    assert_eq!(output.stdout, "## A\n\n## B\n");
    assert!(output.stderr.contains("new.md"), "{output:?}");
    let [a, b] = ["  - [A](./a.md)\n", "  - [B](./b.md)\n"];
    project.replace(
        "doc/index.md",
        &format!("{a}{b}"),
        &format!("{b}  - [N](new.md)\n{a}\nRemark\n"),
    );
    assert_eq!(project.succeed(&["assemble", "doc"]), "Remark\n\n## B\n\n## New\n\n## A\n");
}

#[test]
fn text_after_copied_definitions_and_edits_to_them_are_kept() {
    let project = sharded("## A\n\n[r]\n\n## B\n\n[r]: x.md\n");
    project.write("doc/a.md", project.read("doc/a.md") + "\nmore\n");
    assert_eq!(project.succeed(&["assemble", "doc"]), "## A\n\n[r]\n\nmore\n\n## B\n\n[r]: x.md\n");
    project.replace("doc/a.md", "../x.md", "../y.md");
    assert!(
        project.succeed(&["assemble", "doc"]).starts_with("## A\n\n[r]\n\n[r]: y.md\n\nmore\n")
    );
}

#[test]
fn a_folder_from_md_tree_assembles_with_the_sections_that_it_would_drop() {
    let index = "# T\n\n## Table of Contents\n\n- [T](#table-of-contents)\n  - [Goals](./goals.md)\n    \
                 - [Scope](./goals.md#scope)\n  - [The ](#the)\n  - [Epic [draft]](./epic-draft.md)\n";
    let project = Project::new(&[
        ("doc/index.md", index),
        ("doc/goals.md", "# Goals\n\n## Scope\n\n[x](x.md)\n"),
        ("doc/the-api.md", "# The `api`\n"),
        ("doc/epic-draft.md", "# Epic [draft]\n"),
    ]);
    let expected = "# T\n\n## Goals\n\n### Scope\n\n[x](x.md)\n\n## The `api`\n\n## Epic [draft]\n";
    assert_eq!(project.succeed(&["assemble", "doc"]), expected);
}

#[test]
fn a_folder_that_md_tree_made_from_crlf_assembles() {
    let index =
        "# T\n\n## Table of Contents\n\n- [T](#table-of-contents)\n  - [A](#a)\n  - [C](#c)\n";
    let project = Project::new(&[
        ("d/index.md", index),
        ("d/a.md", "# A\r\n\r\n### B\r\n\r"),
        ("d/c.md", "# C\r\n"),
    ]);
    assert_eq!(project.succeed(&["assemble", "d"]), "# T\r\n\r\n## A\r\n\r\n### B\r\n\r\n## C\r\n");
}

#[test]
fn a_flat_index_written_by_an_agent_assembles() {
    let index = "# T\n\nIntro\n\n## Sections\n\n- [A](./a.md)\n- [B c](<b c.md>)\n";
    let project =
        Project::new(&[("d/index.md", index), ("d/a.md", "# A\n"), ("d/b c.md", "# B c\n")]);
    assert_eq!(project.succeed(&["assemble", "d"]), "# T\n\nIntro\n\n## A\n\n## B c\n");
}

/// These bytes are what release 0.1 wrote. They must assemble for good.
#[test]
fn format_one_opens() {
    let index = "# T\n\n## Table of Contents\n\n- [T](#table-of-contents)\n  - [A](./a.md)\n  - [B](./b.md)\n\n\
                 <!-- callsheet-shards 1 {\"source\":\"../doc.md\",\"tight\":[\"a.md\"],\"unraised\":[\"b.md\"],\
                 \"borrowing\":[\"a.md\"],\"sums\":{\
                 \"a.md\":\"e97bcc0d\",\"b.md\":\"d56c0fa6\",\"index.md\":\"21ca015f\"}} -->\n";
    let a = "# A\n\n[r] [b](./b.md#b)\n\n<!-- definitions copied from other shards b0c9f317 -->\n\n\
             [r]: ./../x.md\n\n<!-- end of copied definitions -->\n";
    let project = Project::new(&[
        ("doc/index.md", index),
        ("doc/a.md", a),
        ("doc/b.md", "# B\n\n[r]: ./../x.md\n"),
    ]);
    project.succeed(&["assemble", "doc", "doc.md"]);
    assert_eq!(project.read("doc.md"), "# T\n\n## A\n\n[r] [b](#b)\n# B\n\n[r]: ./x.md\n");
    project.replace("doc.md", "## A\n", "## A\n\nnew\n");
    project.succeed(&["shard", "doc.md"]);
}

#[test]
fn a_newer_or_damaged_manifest_is_refused() {
    let project = sharded("## A\n");
    project.replace("doc/index.md", "shards 1 {", "shards 2 {");
    assert!(project.refuse(&["assemble", "doc"]).contains("format 2"));
    project.replace("doc/index.md", "shards 2 {", "shards 1 ");
    assert!(project.refuse(&["assemble", "doc"]).contains("damaged"));
}

#[test]
fn a_document_is_overwritten_only_when_asked() {
    let project = sharded("## A\n");
    assert!(project.succeed(&["assemble", "doc", "doc.md"]).contains("already matches"));
    project.write("doc/a.md", "# A\n\nnew\n");
    assert!(project.refuse(&["assemble", "doc", "doc.md"]).contains("--force"));
    project.succeed(&["assemble", "doc", "doc.md", "--force", "--dry-run"]);
    assert_eq!(project.read("doc.md"), "## A\n");
    project.succeed(&["assemble", "doc", "doc.md", "--force"]);
    assert_eq!(project.read("doc.md"), "## A\n\nnew\n");
    project.succeed(&["shard", "doc.md"]);
}

#[test]
fn an_index_cannot_have_a_file_outside_the_project_read() {
    let project =
        Project::new(&[("private.md", "# Private\n"), ("app/.bmad-core/core-config.yaml", "")]);
    project.write("app/doc/index.md", "");
    #[cfg(unix)] // Windows makes symbolic links only with a privilege.
    std::os::unix::fs::symlink("../../private.md", project.path("app/doc/link.md")).unwrap();
    let symbolic = cfg!(unix).then_some("./link.md");
    for link in ["../../private.md", "./%2E%2E/%2E%2E/private.md"].into_iter().chain(symbolic) {
        project.write("app/doc/index.md", format!("## Sections\n\n- [A]({link})\n"));
        assert!(project.refuse(&["assemble", "app/doc"]).contains("outside the project"), "{link}");
    }
}

#[test]
fn a_table_lists_the_shards_only_where_no_list_does() {
    let table = "| Part | About |\n| --- | --- |\n| [B](./b.md) | Bees |\n";
    let project = Project::new(&[("d/a.md", "# A\n"), ("d/b.md", "# B\n")]);
    project.write("d/index.md", format!("# T\n\n{table}"));
    assert_eq!(project.succeed(&["assemble", "d"]), "# T\n\n## B\n");
    project.write("d/index.md", format!("# T\n\n{table}\n- [A](./a.md)\n"));
    assert_eq!(project.succeed(&["assemble", "d"]), format!("# T\n\n{table}\n## A\n"));
}

#[test]
fn the_shards_of_v7_follow_their_map_and_its_pages() {
    let shard = |body: &str| format!("---\npart_of: ./prd.md\ntitle: T\n---\n\n{body}");
    let main = "---\ntemplate: prd\n---\n# Seeds\n\n## Map\n\n- [Start](./start.md)\n- [More](./map-more.md)\n\
        - [Lookup](./identifier-lookup.md)\n";
    let files = [
        ("prd/prd.md", main.to_owned()),
        ("prd/start.md", shard("# Seeds\n\n## Scope\n\nOne line,\n")),
        (
            "prd/map-more.md",
            "# More\n\n- [Rest](./rest.md)\n- [End](./end.md)\n- [Up](./prd.md)\n".to_owned(),
        ),
        ("prd/rest.md", shard("and the next.\n")),
        ("prd/end.md", shard("### End\n\nSee [scope](#scope).\n")),
        ("prd/identifier-lookup.md", "| FR-1 | [start](./start.md) |\n".to_owned()),
        ("prd/stray.md", shard("## Stray\n")),
        ("prd/.source/prd.md", "# Frozen\n".to_owned()),
    ];
    let whole = "---\ntemplate: prd\n---\n# Seeds\n\n## Scope\n\nOne line,\nand the next.\n\n### End\n\nSee [scope](#scope).\n";
    for ending in ["\n", "\r\n"] {
        let project = Project::new(&[("_bmad/config.toml", "")]);
        files.iter().for_each(|(path, text)| project.write(path, text.replace('\n', ending)));
        let message = project.succeed(&["assemble", "prd/prd.md", "whole.md"]);
        assert!(message.contains("prd.md has no link to them: stray.md\n"), "{message}");
        assert_eq!(project.read("whole.md"), whole.replace('\n', ending));
        assert!(project.refuse(&["shard", "prd/prd.md"]).contains("sharded already"));
        std::fs::remove_file(project.path("prd/end.md")).unwrap();
        assert!(project.refuse(&["assemble", "prd"]).contains("cannot read prd/end.md"));
    }
}
