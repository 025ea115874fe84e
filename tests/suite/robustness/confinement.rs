//! Writes and reads stay in their project, and writes do their whole job.

#[cfg(unix)]
use std::os::unix::fs::symlink;

use serde_json::json;

use super::writers::{EPICS, TRACKER, sprint};
use crate::support::{Client, Project};

const FIXABLE: &str = "[[LLM x y]]\n";
const CORE: (&str, &str) = (".bmad-core/core-config.yaml", "devStoryLocation: docs/stories\n");

#[cfg(unix)]
fn link(project: &Project, path: &str, outside: &Project, target: &str) {
    std::fs::create_dir_all(project.path(path).parent().unwrap()).unwrap();
    symlink(outside.path(target), project.path(path)).unwrap();
}

#[cfg(unix)] // Windows makes symbolic links only with a privilege.
#[test]
fn no_write_follows_a_link_out_of_the_project() {
    let outside =
        Project::new(&[("diary.txt", "Dear diary\n"), ("task.md", FIXABLE), ("out/x", "")]);
    let project =
        Project::new(&[CORE, (".bmad-core/tasks/own.md", FIXABLE), ("docs/a.md", "## A\n")]);
    // Even a folder that may be read is not written to.
    project.write("callsheet.toml", format!("roots = ['{}']\n", outside.root.display()));
    link(&project, ".bmad-core/tasks/linked.md", &outside, "task.md");
    link(&project, "docs/a", &outside, "out");
    let before = outside.contents();
    let said = project.run(&["check", "--fix"]).stderr;
    assert!(said.contains("in 1 file") && said.contains("linked.md leads outside"), "{said}");
    link(&project, "callsheet-baseline.json", &outside, "diary.txt");
    project.refuse(&["check", "--write-baseline"]);
    for command in ["shard docs/a.md", "shard docs/a.md docs/a", "create-doc prd -o docs/a/p.md"] {
        let said = project.refuse(&command.split(' ').collect::<Vec<_>>());
        assert!(said.contains("leads outside"), "{command}: {said}");
    }
    assert_eq!(outside.contents(), before);
    // A place that the user names is theirs to choose.
    project.succeed(&["shard", "docs/a.md", outside.path("out").to_str().unwrap()]);
    assert_eq!(outside.read("out/a.md"), "# A\n");
}

#[cfg(unix)] // Windows makes symbolic links only with a privilege.
#[test]
fn no_command_prints_a_file_that_a_link_leads_out_to() {
    let outside = Project::new(&[
        ("notes.md", "# SECRET\n\n## SECRET\n\n[SECRET](gone.md)\n"),
        ("own.toml", "[core]\nkey = 'SECRET'\n"),
        ("plans/epics.md", "## Epic 1: SECRET\n\n### Story 1.1: SECRET\n"),
    ]);
    let project = sprint(1);
    project.write("_bmad/config.toml", "[core]\n");
    std::fs::remove_dir_all(project.path(EPICS).parent().unwrap()).unwrap();
    link(&project, "_bmad-output/planning-artifacts", &outside, "plans");
    link(&project, "docs/prd.md", &outside, "notes.md");
    link(&project, "_bmad/custom/config.toml", &outside, "own.toml");
    let commands = [
        "check --stock --min-severity hint",
        "check --fix --dry-run",
        "resolve config",
        "sprint status --json",
        "sprint renumber 1 2 --dry-run",
        "context 1.1",
        "shard docs/prd.md --dry-run",
    ];
    for command in commands {
        let output = project.run(&command.split(' ').collect::<Vec<_>>());
        assert!(!format!("{output:?}").to_uppercase().contains("SECRET"), "{command}: {output:#?}");
    }
    let from_elsewhere = outside.run(&["check", project.root.to_str().unwrap()]).stdout;
    assert!(from_elsewhere.contains("`roots`") && !from_elsewhere.contains("SECRET"));
    project.write("callsheet.toml", format!("roots = ['{}']\n", outside.root.display()));
    assert!(project.succeed(&["resolve", "config"]).contains("SECRET"));
}

#[cfg(unix)] // Windows makes symbolic links only with a privilege.
#[test]
fn a_context_holds_ignored_documents_and_no_ignored_secret() {
    let project = Project::new(&[
        (CORE.0, "devLoadAlwaysFiles: [.env, docs/keys.md, docs/rules.md, keys/a.md]\n"),
        (".gitignore", ".env\ndocs\nkeys\n"),
        (".env", "KEY=SECRET\n"),
        ("keys/a.md", "SECRET\n"),
        ("docs/rules.md", "# Trim the wick\n"),
        ("docs/stories/1.1.story.md", "# Story 1.1: Lamp\n\nStatus: Draft\n"),
    ]);
    symlink("../.env", project.path("docs/keys.md")).unwrap();
    let tool = project.call_tool("story_context", json!({ "id": "1.1" })).unwrap();
    for context in [project.succeed(&["context", "1.1"]), tool] {
        assert!(context.contains("Trim the wick") && context.contains(".env"), "{context}");
        assert!(!context.contains("SECRET"), "{context}");
    }
}

#[test]
fn no_write_makes_a_name_that_differs_only_in_case_or_changes_a_frozen_original() {
    let project = Project::new(&[CORE, ("docs/PRD.md", "## A\n"), ("docs/.source/x.md", "old\n")]);
    let before = project.contents();
    for (output, cause) in [
        ("docs/prd.md", "letter case"),
        ("Docs/b.md", "letter case"),
        ("docs/.source/x.md", "frozen"),
    ] {
        // On a disk that ignores case, the other spelling is the very same file.
        if cause == "letter case" && project.path("DOCS").exists() {
            continue;
        }
        let said = project.refuse(&["create-doc", "prd", "-o", output, "--force"]);
        assert!(said.contains(cause), "{said}");
    }
    assert_eq!(project.contents(), before);
}

#[test]
fn a_read_only_file_does_not_stop_the_other_fixes() {
    let [locked, free] = [".bmad-core/tasks/a.md", ".bmad-core/tasks/b.md"];
    let project = Project::new(&[CORE, (locked, FIXABLE), (free, FIXABLE)]);
    let mut permissions = std::fs::metadata(project.path(locked)).unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(project.path(locked), permissions).unwrap();
    let output = project.run(&["check", "--fix"]);
    assert!(output.status < 2 && output.stderr.contains("a.md is read-only"), "{output:#?}");
    assert!(project.read(locked) == FIXABLE && project.read(free) != FIXABLE);
}

#[test]
fn excluded_files_follow_a_rename_a_fix_and_a_sharding() {
    let [skill, copy] = [".agents/skills/s/SKILL.md", ".claude/skills/s/SKILL.md"];
    let text = "---\nname: s\ndescription: Use when BMad fails\n---\nRead `./Steps.md`.\n";
    let project = Project::new(&[("_bmad/config.toml", ""), (skill, text), (copy, text)]);
    [skill, copy].iter().for_each(|path| project.write(&path.replace("SKILL", "steps"), "Trim.\n"));
    for excluded in [".claude", ".agents"] {
        [skill, copy].iter().for_each(|path| project.write(path, text));
        project.write("callsheet.toml", format!("exclude = ['{excluded}']\n"));
        project.run(&["check", "--fix"]);
        assert!(
            project.read(skill) != text && project.read(skill) == project.read(copy),
            "{excluded}"
        );
    }

    let project = Project::new(&[
        CORE,
        ("callsheet.toml", "exclude = ['old.md', 'docs/big*']\n"),
        ("docs/prd.md", "# P\n\n[a](notes.md)\n"),
        ("docs/old.md", "[a](notes.md)\n"),
        ("docs/notes.md", "# Notes\n"),
        ("docs/big.md", "## A\n\n## B\n"),
    ]);
    let mut client = Client::start(&project);
    let moved = json!({ "oldUri": client.uri("docs/notes.md"), "newUri": client.uri("docs/n.md") });
    let edit = client.request("workspace/willRenameFiles", json!({ "files": [moved] }));
    client.save_edit(&edit);
    assert_eq!(project.read("docs/old.md"), "[a](n.md)\n");

    project.succeed(&["shard", "docs/big.md"]);
    project.write("docs/big.md", "## A\n");
    project.succeed(&["shard", "docs/big.md"]);
    assert!(!project.path("docs/big/b.md").exists());
}

#[test]
fn assembling_never_loses_an_edit_of_the_document() {
    let project = Project::new(&[("doc.md", "# T\n\n## A\n\none\n\n## B\n\ntwo\n")]);
    let assemble = ["assemble", "doc", "doc.md", "--force"];
    project.succeed(&["shard", "doc.md"]);
    for (old, new) in [("one", "first"), ("first", "second"), ("second", "one")] {
        project.replace("doc/a.md", old, new);
        project.succeed(&assemble);
        assert!(project.read("doc.md").contains(new));
    }
    project.replace("doc/a.md", "one", "third");
    project.replace("doc.md", "two", "mine");
    let before = project.contents();
    assert!(project.refuse(&assemble).contains("changed since it was sharded"));
    assert_eq!(project.contents(), before);
    project.succeed(&["assemble", "doc", "other.md"]);
}

#[test]
fn a_table_of_contents_is_not_assembled() {
    let contents = "# Documents\n\n## Contents\n\n- [A](./a.md)\n";
    let project = Project::new(&[CORE, ("docs/index.md", contents), ("docs/a.md", "# A\n")]);
    project.write("docs/guides/index.md", contents.replace("a.md", "deep/a.md"));
    project.write("docs/guides/deep/a.md", "# A\n");
    let mut client = Client::start(&project);
    for index in ["docs/index.md", "docs/guides/index.md"] {
        assert!(project.refuse(&["assemble", index, "x.md"]).contains("table of contents"));
        let lenses = client.request("textDocument/codeLens", client.document(index));
        assert!(!lenses.to_string().contains("Assemble"), "{lenses}");
    }
}

#[test]
fn each_write_names_its_project_and_files() {
    let project = sprint(1);
    let root = project.root.to_str().unwrap();
    let said = project.run(&["sprint", "set", "1.1", "done"]).stderr;
    let answer =
        project.call_tool("sprint_set", json!({ "id": "1.1", "status": "review" })).unwrap();
    for text in [said, answer] {
        assert!(text.contains(&format!("In {root}: ")) && text.contains(TRACKER), "{text}");
    }
    let mut client = Client::start(&project);
    let insert = json!({ "id": "1.1", "force": true });
    let command = json!({ "command": "callsheet.sprintInsert", "arguments": [insert] });
    let answer = client.request("workspace/executeCommand", command);
    let uri = answer["project"].as_str().unwrap();
    assert!(uri.ends_with(&root.replace(std::path::MAIN_SEPARATOR, "/")), "{answer}");
    assert!(client.path_of(&answer["moved"][0]["to"]).ends_with("1-2-lamp-t1.md"));
}

#[test]
#[cfg_attr(windows, ignore = "needs git and `sh`, which Wine lacks")]
fn tools_work_in_the_worktree_that_they_are_given() {
    let (project, elsewhere) = (sprint(1), Project::new(&[]));
    let beside = elsewhere.path("tree").display().to_string();
    project.script(&format!(
        "git init -q; git add -A; git commit -qm one
         git worktree add -q .claude/worktrees/x; git worktree add -q '{beside}'"
    ));
    for folder in [project.path(".claude/worktrees/x"), elsewhere.path("tree/_bmad-output")] {
        let set = json!({ "id": "1.1", "status": "done", "folder": folder });
        let answer = project.call_tool("sprint_set", set).unwrap();
        assert!(!answer.contains("other worktrees") && !project.read(TRACKER).contains("done"));
    }
    assert!(project.read(&format!(".claude/worktrees/x/{TRACKER}")).contains("done"));
    assert!(elsewhere.read(&format!("tree/{TRACKER}")).contains("done"));
    let refusal = project.call_tool("check", json!({ "folder": elsewhere.root })).unwrap_err();
    assert!(refusal.contains("outside the project"), "{refusal}");
    let unsaid = project.call_tool("sprint_set", json!({ "id": "1.1", "status": "done" }));
    assert!(unsaid.unwrap().contains("other worktrees"));
}

#[cfg(target_os = "linux")]
#[test]
fn a_write_keeps_extended_attributes_and_runs_under_its_callers_lock() {
    let project = sprint(1);
    // Some file systems have none.
    let has_attribute = xattr::set(project.path(TRACKER), "user.tag", b"red").is_ok();
    project.script("flock . \"$0\" sprint set 1.1 done");
    assert!(project.read(TRACKER).contains("done"));
    let kept = xattr::get(project.path(TRACKER), "user.tag").ok().flatten();
    assert_eq!(kept, has_attribute.then(|| b"red".to_vec()));
}
