//! Ignored folders, nested checkouts and links.

use crate::support::{Client, Project, example};

const FAULTY: &str = ".bmad-core/tasks/a.md";

fn paths(project: &Project, arguments: &[&str]) -> Vec<String> {
    project.check(arguments).into_iter().filter(|it| it.is_fault()).map(|it| it.path).collect()
}

#[test]
fn ignored_dependencies_and_worktrees_are_not_part_of_the_project() {
    let project = example();
    let before = project.check(&[]);
    project.write(".gitignore", "venv/\n/ios/Pods\n.bmad-core\n.claude\n.tox\n");
    project.write(".claude/commands/a.md", "");
    for folder in ["venv/a", "ios/Pods", ".tox/a", ".claude/worktrees/x", "trees/bmad-fix"] {
        project.write(&format!("{folder}/{FAULTY}"), "[[LLM x y]]");
    }
    for folder in [".claude/worktrees/x", "trees/bmad-fix"] {
        project.write(&format!("{folder}/.git"), "gitdir: elsewhere");
    }
    assert_eq!(project.check(&[]), before);
    assert!(!project.run(&["check", "--fix", "--dry-run"]).stdout.contains("tasks/a.md"));
    assert_eq!(paths(&project, &["trees/bmad-fix"]), [format!("trees/bmad-fix/{FAULTY}")]);
}

#[test]
fn ignored_homes_and_a_folder_of_repositories_are_searched() {
    let project = Project::new(&[
        ("a/.git/HEAD", ""),
        ("a/.gitignore", "*"),
        ("a/_bmad/bmm/config.yaml", "planning_artifacts: '{project-root}/private/plans'"),
        ("a/docs/.git", "gitdir: elsewhere"),
    ]);
    let homes = ["a/_bmad-output/x/prd.md", "a/docs/prd.md", "a/private/plans/prd.md"];
    homes.iter().for_each(|path| project.write(path, b"# Caf\xe9\n"));
    assert_eq!(paths(&project, &[]), homes);
}

#[test]
fn the_server_follows_changes_to_what_is_ignored() {
    let project = example();
    let faulty = format!("extra/{FAULTY}");
    project.write(&faulty, "[[LLM: x");
    let mut client = Client::start(&project);
    client.wait_for_faults(&faulty, &["unclosed-markup"]);
    project.write(".gitignore", "extra");
    client.wait_for_faults(&faulty, &[]);
    project.write(".gitignore", "");
    client.wait_for_faults(&faulty, &["unclosed-markup"]);
}

#[cfg(unix)] // Windows makes symbolic links only with a privilege.
#[test]
fn linked_files_and_folders_are_seen_once_and_stay_fresh() {
    use std::os::unix::fs::symlink;
    let (project, elsewhere) = (example(), Project::new(&[("task.md", "[[LLM: x")]));
    let mut expected = paths(&project, &[]);
    std::fs::rename(project.path(".bmad-core"), project.path("method")).unwrap();
    symlink("method", project.path(".bmad-core")).unwrap();
    assert_eq!(paths(&project, &[]), expected);
    symlink(elsewhere.path("task.md"), project.path(FAULTY)).unwrap();
    expected.push(FAULTY.to_owned());
    expected.sort();
    assert_eq!(paths(&project, &[]), expected);

    let mut client = Client::start(&project);
    client.wait_for_faults(FAULTY, &["unclosed-markup"]);
    elsewhere.write("task.md", "# Sound");
    client.wait_for_faults(FAULTY, &[]);
    project.write("method/tasks/write-lgo.md", "# Log");
    client.wait_for_faults(crate::support::KEEPER, &["missing-dependency"]);
}

#[cfg(unix)] // Windows makes symbolic links only with a privilege.
#[test]
fn a_link_to_a_document_of_the_project_adds_no_finding() {
    let project = example();
    project.write(FAULTY, "[[LLM: x");
    let before = paths(&project, &[]);
    std::os::unix::fs::symlink("a.md", project.path(".bmad-core/tasks/b.md")).unwrap();
    assert_eq!(paths(&project, &[]), before);
}
