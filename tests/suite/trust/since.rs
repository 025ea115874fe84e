//! `check --since` on real repositories, and what git is never made to do.
#![cfg(unix)] // Needs git and `sh`, which Wine lacks.

use std::path::Path;

use serde_json::json;

use super::{brief, report};
use crate::support::{Client, Project, files_below};

const PRD: &str = "_bmad-output/planning-artifacts/prd.md";
const OLD: &str = "# PRD\n\nJars.\n\nLids.\n\nShelves.\n\n[Costs](costs.md)\n";
const NONE: [&str; 0] = [];

/// A repository whose PRD has one old fault, committed after `script`.
fn committed(script: &str) -> Project {
    let project = Project::new(&[(PRD, OLD), ("_bmad/config.toml", "[core]\n")]);
    project.script(&format!("git init -qb main; {script}; commit"));
    project
}

/// What each new error and warning marks.
fn new_since(project: &Project, revision: &str, paths: &[&str]) -> Vec<String> {
    let found = project.check(&[&["--since", revision], paths].concat());
    let marked = |it: crate::support::Finding| {
        let text = project.read(&it.path);
        let line = text.lines().nth(it.line - 1).unwrap();
        line[it.column - 1..].trim_end_matches(')').to_owned()
    };
    found.into_iter().filter(|it| it.is_fault()).map(marked).collect()
}

fn add_fault(project: &Project, path: &str) {
    project.write(path, project.read(path) + "\n[New](new.md)\n");
}

#[test]
fn a_branch_answers_only_for_what_it_did() {
    let project = committed("true");
    project.script(&format!("git branch work; echo '# PRD' >{PRD}; commit; git checkout -q work"));
    add_fault(&project, PRD);
    project.script("commit");
    assert_eq!(new_since(&project, "main", &[]), ["new.md"]);
    assert_eq!(new_since(&project, "main...HEAD", &[]), ["new.md"]);
}

#[test]
fn a_shallow_clone_is_compared_with_the_revision_itself() {
    let project = committed("true");
    project.script("git checkout -qb work");
    add_fault(&project, PRD);
    let clone = "commit; git clone -q --depth 1 --no-single-branch file://$PWD clone";
    project.script(clone);
    assert_eq!(new_since(&project, "origin/main", &["clone"]), ["new.md"]);
}

#[test]
fn a_fault_in_a_file_that_git_cannot_compare_is_never_known() {
    for hide in [
        "echo _bmad-output >.gitignore",
        "echo prd.md >.git/info/exclude",
        "echo _bmad-output >.gitignore; (cd _bmad-output; git init -q; commit)",
        "echo '*.md filter=rot' >.gitattributes; git config filter.rot.clean 'tr a-z n-za-m'",
    ] {
        let project = committed(hide);
        add_fault(&project, PRD);
        assert_eq!(new_since(&project, "HEAD", &[]), ["costs.md", "new.md"], "{hide}");
        assert_eq!(report(&project, &["--since", "HEAD"])["summary"]["uncompared"], 1);
        let output = project.run(&["check", "--strict", "--since", "HEAD"]);
        assert!(output.status == 1 && output.stdout.contains("no old text of 1 file"));
    }
}

#[test]
fn what_an_ignored_document_causes_in_a_committed_one_is_not_known() {
    let project = committed("echo prd.md >.gitignore");
    let story = "_bmad-output/implementation-artifacts/1-1-jars.md";
    project.write(PRD, "# PRD\n\n- FR1: Jars close.\n- FR2: Lids fit.\n");
    project.write(story, "# Story 1.1: Jars\n\nStatus: in-progress\n\nIt covers FR1\n");
    project.script("commit");
    assert_eq!(new_since(&project, "HEAD", &[]), NONE);
    project.replace(PRD, "FR1", "FR3");
    assert_eq!(new_since(&project, "HEAD", &[]), ["FR1"]);
}

#[test]
fn old_faults_stay_known_and_new_ones_show_however_the_documents_are_kept() {
    let submodule = "mv _bmad-output .git/plans; (cd .git/plans; git init -q; commit); \
        git submodule -q add $PWD/.git/plans _bmad-output";
    for (before, after) in [
        ("echo _bmad/ >.gitignore", "true"),
        ("mv _bmad-output kept; ln -s kept _bmad-output", "true"),
        (&format!("mv {PRD} prd.txt; ln -s ../../prd.txt {PRD}"), "true"),
        (submodule, "true"),
        (submodule, "cd _bmad-output; commit"),
        ("true", &format!("git update-index --assume-unchanged {PRD}")),
        ("true", &format!("git update-index --skip-worktree {PRD}")),
        ("true", &format!("mv {PRD} _bmad-output/planning-artifacts/prd-jars.md")),
    ] {
        let project = committed(before);
        assert_eq!(new_since(&project, "HEAD", &[]), NONE, "{before}");
        add_fault(&project, PRD);
        project.script(after);
        assert_eq!(new_since(&project, "HEAD", &[]), ["new.md"], "{before}; {after}");
    }
}

#[test]
fn a_removed_link_is_the_cause_of_what_it_breaks() {
    let project = committed("mkdir notes; echo '# Jars' >notes/jars.md; ln -s notes old");
    project.write(PRD, format!("{OLD}\n[Jars](../../old/jars.md)\n"));
    project.script("commit; rm old");
    assert_eq!(new_since(&project, "HEAD", &[]), ["../../old/jars.md"]);
}

#[test]
fn a_project_in_a_subfolder_is_compared_through_a_link_and_in_a_worktrees_hook() {
    let project = committed("mkdir -p apps/a; mv _bmad* apps/a");
    project.script("git worktree add -q .git/tree; ln -s .git/tree/apps/a link");
    add_fault(&project, &format!("link/{PRD}"));
    assert_eq!(new_since(&project, "HEAD", &["link"]), ["new.md"]);
    let hook = "cd .git/tree; GIT_DIR=$(git rev-parse --absolute-git-dir) \
        \"$0\" check apps/a --since HEAD";
    assert!(project.script(hook).contains("1 warning. 1 finding known before."));
}

#[test]
fn no_program_of_the_configuration_runs_and_the_repository_stays_as_it_is() {
    let project = committed(
        "echo '*.md filter=f diff=d' >.gitattributes; echo '*.toml filter=p' >>.gitattributes; \
         mkdir docs; cd docs; git init -q; cp ../.gitattributes .; echo '# A' >a.md; commit; cd ..",
    );
    let configure = r#"
        printf '#!/bin/sh\necho "$*" >>%s/ran\n' "$PWD" >.git/spy; chmod +x .git/spy; spy=$PWD/.git/spy
        cp .git/spy .git/hooks/post-index-change; touch -t 200101010000 _bmad/config.toml docs/a.md
        for folder in . docs; do
            for key in core.fsmonitor core.pager filter.f.clean filter.f.smudge filter.p.process \
                diff.d.textconv diff.d.command diff.external gpg.program
            do git -C $folder config $key "$spy"; done
            git -C $folder config filter.f.required true
        done"#;
    project.script(configure);
    add_fault(&project, PRD);
    let before = project.contents();
    assert!(brief(&project, &["--since", "HEAD"]).contains(&format!("dead-link {PRD}")));
    assert!(project.contents() == before, "{:?}", std::fs::read_to_string(project.path("ran")));
    project.script("git status || true; test -e ran");
}

#[test]
fn a_partial_clone_is_refused_and_nothing_is_fetched() {
    let project = committed("git config uploadpack.allowFilter true");
    add_fault(&project, PRD);
    project.script("commit; git clone -q --filter=blob:none file://$PWD clone");
    let before = project.contents();
    assert!(project.refuse(&["check", "clone", "--since", "HEAD^"]).contains("partial clone"));
    assert!(project.contents() == before);
}

#[test]
fn the_server_reads_history_without_checking_signatures_and_only_where_trusted() {
    const FILE: &str = ".claude/skills/s/customize.toml";
    // The hash is that of the file's first text.
    let manifest = "path,hash\nm/s/SKILL.md,0\nm/s/customize.toml,6ed51963f8523053f4eb5d2069de36c65dd4b944d23f2ef4bd9f279c79904a43\n";
    let project = Project::new(&[
        ("_bmad/_config/files-manifest.csv", manifest),
        (".claude/skills/s/SKILL.md", ""),
        (FILE, "[agent]\nicon = 'x'\n"),
    ]);
    let sign = r#"git init -q; commit
        signed=$(git cat-file commit HEAD | awk '{ print } /^committer/ { print "gpgsig -----BEGIN PGP SIGNATURE-----" }' |
            git hash-object -t commit -w --stdin)
        git update-ref HEAD $signed; git config log.showSignature true; git config gpg.program $PWD/bin/gpg
        mkdir bin; printf '#!/bin/sh\ntouch %s/gpg-ran\n' "$PWD" >bin/gpg
        printf '#!/bin/sh\ntouch %s/git-ran\nexec %s "$@"\n' "$PWD" "$(which git)" >bin/git; chmod +x bin/*"#;
    project.script(sign);
    project.replace(FILE, "'x'", "'y'");
    for trusted in [false, true] {
        let mut command = project.command(&["lsp"]);
        command.env("PATH", format!("{}/bin:{}", project.root.display(), env!("PATH")));
        let options = json!({ "initializationOptions": { "trusted": trusted } });
        let mut client = Client::start_from(&project, command, options);
        client.open(FILE);
        let start = json!({ "line": 0, "character": 0 });
        let request = json!({
            "textDocument": { "uri": client.uri(FILE) },
            "range": { "start": start, "end": start },
            "context": { "diagnostics": [] },
        });
        client.request("textDocument/codeAction", request);
        assert_eq!(project.path("git-ran").exists(), trusted);
    }
    assert!(!project.path("gpg-ran").exists());
    project.script("git log; test -e gpg-ran");
}

#[test]
fn only_one_module_starts_programs() {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let starts_one = regex::Regex::new(r"process::(\{[^}]*)?\bCommand\b").unwrap();
    let mut files = files_below(&source);
    files.retain(|file| {
        file.ends_with(".rs")
            && starts_one.is_match(&std::fs::read_to_string(source.join(file)).unwrap())
    });
    assert_eq!(files, ["project/git.rs"]);
}
