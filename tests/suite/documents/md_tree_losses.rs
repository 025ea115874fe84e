//! One test for each kind of input that md-tree loses or corrupts.

use super::{shard_names, sharded};

#[test]
fn text_before_the_first_section_is_in_the_index() {
    let preamble = "<!-- note -->\n# T\n\nIntro\n\n### Early\n\n";
    let project = sharded(format!("{preamble}## A\n"));
    assert!(project.read("doc/index.md").starts_with(preamble));
}

#[test]
fn front_matter_stays_front_matter() {
    let project = sharded("---\ntitle: x\n---\n# T\n\n## A\n");
    let index = project.read("doc/index.md");
    assert!(index.starts_with("---\ntitle: x\n---\n") && !index.contains("[title"), "{index}");
    assert_eq!(shard_names(&project), ["a"]);
}

#[test]
fn a_second_level_one_heading_is_a_shard() {
    let project = sharded("# T\n\n## A\n\n# B\n\nannex\n\n### C\n\n## B\n");
    assert_eq!(project.read("doc/b-2.md"), "# B\n\nannex\n\n### C\n");
    assert_eq!(project.read("doc/b.md"), "# B\n");
}

#[test]
fn headings_with_one_slug_get_a_file_each() {
    let project = sharded("## C++\n\n## C#\n\n## C 2\n\n## c\n");
    assert_eq!(shard_names(&project), ["c", "c-2", "c-3", "c-4"]);
    assert_eq!(project.read("doc/c-2.md"), "# C 2\n");
}

#[test]
fn emoji_and_other_scripts_get_names() {
    let project = sharded("## 🚀\n## ✔️\n## Обзор\n## ОБЗОР\n## Эпик 1\n## 🚀 Launch\n## Café\n");
    let expected = ["caf", "launch", "section", "section-2", "обзор", "обзор-2", "эпик-1"];
    assert_eq!(shard_names(&project), expected);
}

#[test]
fn chinese_stays_in_the_name() {
    assert_eq!(shard_names(&sharded("# T\n\n## 技术 栈\n")), ["技术-栈"]);
}

#[test]
fn a_section_called_index_keeps_its_text() {
    assert_eq!(sharded("# T\n\n## Index\n\nwords\n").read("doc/index-2.md"), "# Index\n\nwords\n");
}

#[test]
fn headings_with_markup_are_linked_by_file() {
    let project = sharded("## `a`\n## *b*\n## [c](#a)\n## d &amp; e\n## f ##\n## g \n");
    let index = project.read("doc/index.md");
    assert_eq!(shard_names(&project), ["a", "b", "ca", "d-amp-e", "f", "g"]);
    assert!(shard_names(&project).iter().all(|it| index.contains(&format!("](./{it}.md)\n"))));
}

#[test]
fn a_heading_with_brackets_is_listed_without_them() {
    let index = sharded("## Epic [draft]\n").read("doc/index.md");
    assert!(index.contains("  - [Epic &#91;draft&#93;](./epic-draft.md)\n"), "{index}");
}

#[test]
fn hashes_in_a_fence_are_untouched() {
    let fence = "```sh\n## one\n### two\n```\n";
    assert_eq!(sharded(format!("## A\n{fence}")).read("doc/a.md"), format!("# A\n{fence}"));
}

#[test]
fn nested_and_mixed_fences_are_whole() {
    let project = sharded("## A\n````\n```\n## no\n```\n````\n## B\n~~~\n```\n~~~\n## C\n");
    assert_eq!(shard_names(&project), ["a", "b", "c"]);
}

#[test]
fn a_comment_is_not_split() {
    assert_eq!(shard_names(&sharded("## A\n\n<!--\n## no\n-->\n")), ["a"]);
}

#[test]
fn underlined_and_indented_headings_split() {
    let project = sharded("T\n=\n\nOne\n---\n\ntext\n\n  ## Two\n");
    assert_eq!(project.read("doc/one.md"), "One\n===\n\ntext\n");
    assert_eq!(project.read("doc/two.md"), "  # Two\n");
}

#[test]
fn crlf_is_kept() {
    let project = sharded("# T\r\n\r\n## A\r\n\r\n### B\r\n\r\n## C\r\n");
    assert_eq!(project.read("doc/a.md"), "# A\r\n\r\n## B\r\n");
    assert!(!project.read("doc/index.md").replace("\r\n", "").contains('\n'));
}

#[test]
fn a_byte_order_mark_is_kept() {
    assert_eq!(sharded("\u{feff}## A\n").read("doc/a.md"), "\u{feff}# A\n");
    assert!(sharded("\u{feff}# T\n## A\n").read("doc/index.md").starts_with("\u{feff}# T\n"));
}

#[test]
fn a_title_is_neither_invented_nor_stripped() {
    assert!(sharded("## A\n").read("doc/index.md").starts_with("## Table of Contents\n"));
    assert!(sharded("# *Big* `T`\n## A\n").read("doc/index.md").starts_with("# *Big* `T`\n"));
}

#[test]
fn links_work_in_the_shards() {
    let project = sharded(indoc::indoc! {r#"
        # T

        ## A

        ### Notes

        ![i](img/a.png) <img src="b.png"> [web](https://example.com/x) `[code](x.md)`
        [own](#notes) [other](#notes-1) [top](#t) [spec] note[^1]

        ## B

        ### Notes

        [own](#notes-1)

        [spec]: spec.md
        [^1]: See [B](#b).
    "#});
    let a = project.read("doc/a.md");
    for expected in [
        r#"![i](../img/a.png) <img src="../b.png"> [web](https://example.com/x) `[code](x.md)`"#,
        "[own](#notes) [other](./b.md#notes) [top](./index.md#t)",
        "\n[spec]: ../spec.md\n",
        "\n[^1]: See [B](./b.md#b).\n",
    ] {
        assert!(a.contains(expected), "{expected} in {a}");
    }
    assert!(project.read("doc/b.md").contains("[own](#notes)"));
}

#[test]
fn tables_markers_and_trailing_spaces_are_untouched() {
    let body = "\n|a|b|\n|-|:-|\n\n* one  \n+ two\t\n3) three";
    assert_eq!(sharded(format!("## A\n{body}")).read("doc/a.md"), format!("# A\n{body}"));
}

#[test]
fn a_used_folder_loses_stale_shards_but_no_edits() {
    let project = sharded("## A\n\n## B\n\n## C\n");
    project.write("doc/c.md", "# C\n\nmine\n");
    project.write("doc.md", "## A\n\nnew\n");
    assert!(project.succeed(&["shard", "doc.md"]).contains("no longer listed: c.md"));
    assert_eq!(shard_names(&project), ["a", "c"]);

    project.write("doc/a.md", "# A\n\nmine\n");
    let before = project.contents();
    let error = project.refuse(&["shard", "doc.md"]);
    assert!(error.contains("a.md") && error.contains("--force"), "{error}");
    assert_eq!(project.contents(), before);
    project.succeed(&["shard", "doc.md", "--force"]);
    assert_eq!(project.read("doc/a.md"), "# A\n\nnew\n");
}

#[test]
fn a_missing_shard_is_named() {
    let project = sharded("## A\n\n## B\n");
    std::fs::remove_file(project.path("doc/b.md")).unwrap();
    assert!(project.refuse(&["assemble", "doc", "out.md"]).contains("b.md"));
    assert!(!project.path("out.md").exists());
}
