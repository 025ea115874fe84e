//! The table in `docs/checking.md`: who owns a file, whether it is in force, and what is new.

use serde_json::json;
use sha2::{Digest, Sha256};

use super::{brief, faults, report};
use crate::support::{Client, Project};

const TEMPLATE: &str = ".bmad-core/templates/prd-tmpl.md";
/// As it shipped: one block is never closed, and one path leads nowhere.
const STOCK: &str = "[[LLM: Greet the keeper.]]\n\n# Jars\n\nRead {root}/data/jars.md.\n\n\
    [[LLM: Count the jars.\n";
const NONE: [&str; 0] = [];

/// An install with enough files for a commit of it to be an installer's.
fn install(has_manifest: bool) -> Project {
    let project = Project::new(&[(TEMPLATE, STOCK), (".bmad-core/core-config.yaml", "a: 1\n")]);
    (0..50).for_each(|number| project.write(&format!("src/{number}.c"), ""));
    if has_manifest {
        let hash: String = Sha256::digest(STOCK).iter().map(|byte| format!("{byte:02x}")).collect();
        let manifest = format!("files:\n- {{path: {TEMPLATE}, hash: '{hash}'}}\n");
        project.write(".bmad-core/install-manifest.yaml", manifest);
    }
    project
}

fn lines(project: &Project, arguments: &[&str]) -> Vec<u64> {
    faults(project, arguments).iter().map(|fault| fault["line"].as_u64().unwrap()).collect()
}

#[test]
#[cfg_attr(windows, ignore = "needs git and `sh`, which Wine lacks")]
fn of_an_edited_file_the_team_hears_what_its_edit_added() {
    for has_manifest in [true, false] {
        let project = install(has_manifest);
        project.script("git init -q; commit");
        assert_eq!(project.succeed(&["check", "--strict"]), "Checked 1 file: no faults.\n");
        assert_eq!(report(&project, &[])["summary"]["unchecked"], 1);
        assert_eq!(lines(&project, &["--stock"]), [5, 7]);
        assert!(project.succeed(&["check", TEMPLATE]).contains("hint[unclosed-markup]"));

        project.replace(TEMPLATE, "keeper.]]", "keeper.");
        assert_eq!(lines(&project, &[]), [1], "{has_manifest}");
        assert_eq!(lines(&project, &["--since", "HEAD"]), [1], "{has_manifest}");
        project.script("commit");
        assert_eq!(lines(&project, &[]), [1], "{has_manifest}");

        // Nothing tells the edit from what shipped, so nothing that is broken is hidden.
        project.script("git clone -q --depth 1 file://$PWD clone");
        let expected: &[u64] = if has_manifest { &[1, 5, 7] } else { &[1, 7] };
        assert_eq!(lines(&project, &["clone"]), expected);
        project.script("rm -rf .git clone");
        assert_eq!(lines(&project, &[]), expected);
    }
}

#[test]
#[cfg_attr(windows, ignore = "needs git and `sh`, which Wine lacks")]
fn a_fault_made_in_a_stock_file_stays_after_it_is_saved_and_closed() {
    for (trusted, expected) in [(true, 1), (false, 3)] {
        let project = install(true);
        project.script("git init -q; commit");
        let options = json!({ "initializationOptions": { "trusted": trusted } });
        let mut client = Client::start_from(&project, project.command(&["lsp"]), options);
        client.open(TEMPLATE);
        client.wait_for_faults(TEMPLATE, &["unknown-reference", "unclosed-markup"]);
        project.replace(TEMPLATE, "keeper.]]", "keeper.");
        let document = json!({ "textDocument": { "uri": client.uri(TEMPLATE) } });
        client.notify("textDocument/didClose", document);
        let all = ["unclosed-markup", "unknown-reference", "unclosed-markup"];
        client.wait_for_faults(TEMPLATE, &all[..expected]);
    }
}

#[test]
#[cfg_attr(windows, ignore = "needs git and `sh`, which Wine lacks")]
fn a_text_that_came_with_a_later_large_commit_shows_only_what_is_broken() {
    let project = install(true);
    project.script("git init -q; git add .bmad-core/core-config.yaml; git commit -qm Start");
    project.replace(TEMPLATE, "# Jars", "#  Jars");
    project.script("commit");
    assert_eq!(lines(&project, &[]), [7]);
}

#[test]
#[cfg_attr(windows, ignore = "needs git and `sh`, which Wine lacks")]
fn a_form_that_was_measured_under_nine_in_ten_falls_a_level_unless_it_is_new() {
    let workflow = "_bmad/seed/workflows/sow/workflow.yaml";
    let project = Project::new(&[("_bmad/seed/config.yaml", ""), (workflow, "name: sow\n")]);
    project.script("git init -q; commit");
    project.write(workflow, "instructions: ./steps.xml\nvalidation: ./checklist.md\n");
    let levels =
        |arguments| Vec::from_iter(project.check(arguments).into_iter().map(|it| it.severity));
    assert_eq!(levels(&[]), ["error", "warning"]);
    assert_eq!(levels(&["--since", "HEAD"]), ["error", "error"]);
}

#[test]
#[cfg_attr(windows, ignore = "needs git and `sh`, which Wine lacks")]
fn a_file_that_the_team_added_under_a_stock_name_is_its_own() {
    let project = install(false);
    project.script("git init -q; commit");
    project.write(".bmad-core/tasks/shard-doc.md", "Read {root}/data/lids.md.\n");
    project.script("commit");
    assert_eq!(brief(&project, &[]), ["unknown-reference .bmad-core/tasks/shard-doc.md"]);
}

fn with_dead_links(paths: &[&str]) -> Project {
    let project = Project::new(&[("_bmad/config.toml", "")]);
    for (number, path) in paths.iter().enumerate() {
        project.write(path, format!("# A\n\n[Gone](gone-{number}.md)\n"));
    }
    project
}

#[test]
fn no_word_in_a_name_changes_a_level() {
    let shards = ["audit-log-guide", "billing-guide", "legacy/iso-2022-summary"];
    let shards = shards.map(|name| format!("docs/architecture/{name}.md"));
    let project = with_dead_links(&shards.each_ref().map(String::as_str));
    assert_eq!(brief(&project, &[]), shards.map(|path| format!("dead-link {path}")));
}

#[test]
fn a_file_that_is_not_in_force_gets_hints_when_it_is_asked_for() {
    let paths = ["docs/guide.md", "docs/archive/prd.md", "docs/first/prd.md"];
    let project = with_dead_links(&paths);
    assert_eq!(brief(&project, &[]), ["dead-link docs/first/prd.md"]);
    project.write("callsheet.toml", "history = ['docs/first']\n");
    assert_eq!(project.succeed(&["check"]).lines().count(), 1);
    assert_eq!(project.check(&[]), []);
    assert_eq!(report(&project, &["--min-severity", "hint"])["summary"]["hints"], 3);
    assert!(project.succeed(&["check", "--strict", paths[0]]).contains("hint[dead-link]"));
}

#[test]
#[cfg_attr(windows, ignore = "needs git and `sh`, which Wine lacks")]
fn what_a_branch_broke_is_reported_though_no_workflow_loads_it() {
    let project = with_dead_links(&["docs/guide.md"]);
    project.script("git init -q; commit");
    assert_eq!(brief(&project, &["--since", "HEAD"]), NONE);
    project.replace("docs/guide.md", "# A\n", "# A\n\n[New](new.md)\n");
    assert_eq!(brief(&project, &[]), NONE);
    assert_eq!(brief(&project, &["--since", "HEAD"]), ["dead-link docs/guide.md"]);
}

#[test]
fn the_terminal_and_the_editor_say_why() {
    let project = with_dead_links(&["docs/prd.md", "docs/guide.md"]);
    assert!(project.succeed(&["check", "--why"]).contains("it is in force. So it is a warning."));
    let why = &report(&project, &["--why", "docs/guide.md"])["diagnostics"][0]["why"];
    assert_eq!(
        [&why["evidence"], &why["owner"], &why["standing"]],
        ["contradiction", "team", "unused"]
    );

    let mut client = Client::start(&project);
    client.open("docs/guide.md");
    let document = json!({ "uri": client.uri("docs/guide.md") });
    let at = json!({ "textDocument": document, "position": { "line": 2, "character": 9 } });
    let hover = client.request("textDocument/hover", at).to_string();
    assert!(hover.contains("no workflow loads it. So it is a hint."), "{hover}");
}
