//! Odd things on the disk, and writes that fail.

use std::fs;
use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};

use serde_json::json;

use crate::support::{Client, KEEPER, Output, Project, example};

/// Runs the program so that permissions apply to it, even if the tests run as root.
fn run_unprivileged(project: &Project, arguments: &str) -> Output {
    let is_root = project.root.metadata().unwrap().uid() == 0;
    let wrapper =
        if is_root { "setpriv --bounding-set=-dac_override,-dac_read_search" } else { "" };
    Project::output_of(project.shell(&format!("exec {wrapper} \"$0\" {arguments}")))
}

fn set_mode(project: &Project, path: &str, mode: u32) {
    fs::set_permissions(project.path(path), fs::Permissions::from_mode(mode)).unwrap();
}

fn long_document() -> String {
    (0..300)
        .map(|number| format!("## Part {number}\n\n{}\n\n", "text ".repeat(number * 3)))
        .collect()
}

#[test]
fn link_loops_and_pipes_neither_hang_nor_repeat() {
    let project = example();
    let before = project.check(&[]);
    symlink("..", project.path(".bmad-core/tasks/up")).unwrap();
    symlink("../.bmad-core", project.path(".bmad-core/.bmad-core")).unwrap();
    symlink("self.md", project.path(".bmad-core/tasks/self.md")).unwrap();
    assert_eq!(project.check(&[]), before);

    assert!(project.shell("mkfifo .bmad-core/tasks/x.md").status().unwrap().success());
    let pipe: Vec<_> =
        project.faults().into_iter().filter(|it| it.path.ends_with("/x.md")).collect();
    assert!(pipe.len() == 1 && pipe[0].message.contains("not a regular file"), "{pipe:?}");
    assert!(project.refuse(&["shard", ".bmad-core/tasks/x.md"]).contains("not a regular file"));
    Client::start(&project).wait_for_faults(".bmad-core/tasks/x.md", &["unreadable-file"]);
}

#[test]
fn unreadable_files_and_folders_are_named_and_the_rest_is_checked() {
    let project = example();
    set_mode(&project, ".bmad-core/tasks/write-log.md", 0o000);
    set_mode(&project, ".bmad-core/agent-teams", 0o000);
    let output = run_unprivileged(&project, "check --format github");
    set_mode(&project, ".bmad-core/agent-teams", 0o755);
    assert_eq!(output.stdout.matches("Permission denied").count(), 2, "{output:#?}");
    assert!(output.stdout.contains("write-lgo.md"));
}

#[test]
fn a_read_only_folder_stops_the_whole_fix() {
    let project = example();
    project.write(".bmad-core/tasks/z.md", "[[LLM x y]]");
    let before = project.contents();
    set_mode(&project, ".bmad-core/tasks", 0o555);
    let output = run_unprivileged(&project, "check --fix");
    set_mode(&project, ".bmad-core/tasks", 0o755);
    assert!(output.status == 2 && output.stderr.contains("z.md: Permission denied"), "{output:#?}");
    assert_eq!(project.contents(), before);
}

#[test]
fn a_kill_in_the_middle_of_a_write_leaves_every_file_whole() {
    let project = Project::new(&[("doc.md", &long_document())]);
    project.succeed(&["shard", "doc.md"]);
    project.write("doc.md", long_document().replace("text", "word"));
    let before = project.contents();
    // The system kills a process whose file outgrows this limit.
    let status = project
        .shell("ulimit -c 0; ulimit -f 4; exec \"$0\" shard doc.md --force")
        .status()
        .unwrap();
    assert_eq!(status.code(), None);
    project.run(&["check"]);
    assert_eq!(project.contents(), before);
}

#[test]
#[ignore = "needs user namespaces"]
fn a_full_disk_changes_nothing() {
    let project = Project::new(&[("doc.md", &long_document()), ("small/x", "")]);
    let script = "mount -t tmpfs -o size=64k tmpfs small && echo old > small/index.md && \
        \"$0\" shard doc.md small --force; echo $?; ls -A small; cat small/index.md";
    let output =
        Project::output_of(project.shell(&format!("unshare -Urm sh -c '{script}' \"$0\"")));
    assert_eq!(output.stdout, "2\nindex.md\nold\n", "{output:#?}");
    assert!(output.stderr.contains("No space left"));
}

#[test]
#[ignore = "needs user namespaces"]
fn without_watches_the_server_says_so_and_polls() {
    let project = example();
    // The limit is that of the new namespace alone.
    let script = "exec unshare -Ur sh -c 'echo 2 > /proc/sys/user/max_inotify_watches && exec \"$0\" lsp' \"$0\"";
    let mut client = Client::start_from(&project, project.shell(script), json!({}));
    client.wait_for("window/showMessage", |params| {
        params["message"].as_str().unwrap().contains("out of file watches")
    });
    client.wait_for_faults(KEEPER, &["missing-dependency"; 2]);
    project.write(".bmad-core/tasks/write-lgo.md", "# Log");
    client.wait_for_faults(KEEPER, &["missing-dependency"]);
}

#[test]
fn build_folders_are_neither_walked_nor_watched() {
    let project = example();
    let before = project.check(&[]);
    for number in 0..90 {
        let folder = ["node_modules", "target", ".git"][number % 3];
        project.write(&format!("{folder}/p{number}/.bmad-core/tasks/a.md"), "]]");
    }
    assert_eq!(project.check(&[]), before);
    let mut client = Client::start(&project);
    client.wait_for("$/progress", |params| params["value"]["kind"] == "end");
    let descriptors = fs::read_dir(format!("/proc/{}/fdinfo", client.server.id())).unwrap();
    let details: String =
        descriptors.filter_map(|it| fs::read_to_string(it.ok()?.path()).ok()).collect();
    let is_watched = |path: &str| {
        details.contains(&format!(" ino:{:x} ", project.path(path).metadata().unwrap().ino()))
    };
    assert_eq!(
        [".bmad-core", "node_modules", "target", ".git"].map(is_watched),
        [true, false, false, false]
    );
}
