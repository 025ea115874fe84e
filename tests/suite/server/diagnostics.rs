//! Diagnostics as text and the disk change, and the fixes for them.

use std::fs;

use serde_json::{Value, json};

use crate::support::{Client, KEEPER, Project, example};

const MISSING: &str = "missing-dependency";
const TASK: &str = ".bmad-core/tasks/inspect-lamp.md";

#[test]
fn the_editor_and_the_command_line_agree() {
    let project = example();
    let findings = project.check(&[]);
    let mut client = Client::start(&project);
    client.wait_for("$/progress", |params| params["value"]["kind"] == "end");
    client.wait_until(|published| {
        let count: usize =
            published.values().map(|it| it["diagnostics"].as_array().unwrap().len()).sum();
        count == findings.len()
            && findings.iter().all(|finding| {
                let mut shown = published[&finding.path]["diagnostics"].as_array().unwrap().iter();
                shown.any(|it| {
                    it["message"] == *finding.message
                        && it["range"]["start"]["line"] == finding.line - 1
                })
            })
    });
}

#[test]
fn creating_and_deleting_a_task_updates_its_agent_with_no_word_from_the_editor() {
    let project = example();
    let mut client = Client::start_with(&project, json!({ "rootUri": null }));
    client.open(KEEPER);
    client.wait_for_faults(KEEPER, &[MISSING, MISSING]);
    project.write(".bmad-core/tasks/write-lgo.md", "# Log");
    client.wait_for_faults(KEEPER, &[MISSING]);
    fs::remove_dir_all(project.path(".bmad-core/checklists")).unwrap();
    client.wait_for_faults(KEEPER, &[MISSING, MISSING]);
    project.write(".bmad-core/checklists/night-checklist.md", "# Back");
    client.wait_for_faults(KEEPER, &[MISSING]);
}

#[test]
fn unsaved_text_wins_until_the_file_is_closed() {
    let project = example();
    let mut client = Client::start(&project);
    client.open_with(TASK, "# Clean\n");
    client.wait_for_faults(TASK, &[]);
    project.write(TASK, "]]");
    client.close(TASK);
    client.wait_for_faults(TASK, &["unopened-markup"]);
}

#[test]
fn each_root_of_a_workspace_resolves_by_itself() {
    let agent = "```yaml\nagent: {id: a}\ndependencies: {tasks: [t]}\n```\n";
    let files = [
        ("one/.bmad-core/agents/a.md", agent),
        ("one/.bmad-core/tasks/t.md", "# T"),
        ("two/.bmad-core/agents/a.md", agent),
    ];
    let project = Project::new(&files);
    project.write(".gitignore", ".bmad-core\n");
    let mut client = Client::start(&project);
    client.wait_for_faults(files[2].0, &[MISSING]);
    client.open(files[0].0);
    assert_eq!(client.diagnostics(files[0].0), Vec::<Value>::new());
}

#[test]
fn settings_reload() {
    let project = example();
    let mut client = Client::start(&project);
    client.wait_for_faults(TASK, &["unclosed-markup"]);
    project.write("callsheet.toml", "rule = 1\nexclude = ['tasks']");
    client.wait_for_faults(TASK, &[]);
    client.wait_for_faults("callsheet.toml", &["invalid-settings"]);
    fs::remove_file(project.path("callsheet.toml")).unwrap();
    client.wait_for_faults(TASK, &["unclosed-markup"]);
}

#[test]
fn quick_fixes_edit_create_and_suppress() {
    let project = example();
    let mut client = Client::start(&project);
    client.open(KEEPER);
    client.run_action(KEEPER, "log-tmpl§.md", "Change to `log-tmpl.yaml`");
    client.run_action(KEEPER, "write-§lgo", "Create .bmad-core/tasks/write-lgo.md");
    assert_eq!(project.read(".bmad-core/tasks/write-lgo.md"), "# Write lgo\n");
    client.wait_for_faults(KEEPER, &[]);
    client.wait_for_faults(TASK, &["unclosed-markup"]);
    client.run_action(TASK, "[[LLM§", "Ignore unclosed-markup on this line");
    client.wait_for_faults(TASK, &[]);
}

#[test]
fn columns_are_in_the_encoding_that_was_agreed() {
    let project = Project::new(&[(TASK, "🧭é ]]")]);
    for (offered, chosen, column) in
        [(json!(["utf-16"]), "utf-16", 4), (json!(["utf-32", "utf-8"]), "utf-8", 7)]
    {
        let mut client = Client::start_with(
            &project,
            json!({ "capabilities": { "general": { "positionEncodings": offered } } }),
        );
        assert_eq!(client.capabilities["positionEncoding"], chosen);
        client.open(TASK);
        let at = json!({ "line": 0, "character": column });
        assert!(
            client
                .diagnostics(TASK)
                .iter()
                .any(|it| it["code"] == "unopened-markup" && it["range"]["start"] == at)
        );
        client.change(TASK, json!([{ "range": { "start": at, "end": at }, "text": "[[LLM: x" }]));
        client.wait_for_faults(TASK, &[]);
    }
}

#[test]
fn random_edits_give_the_diagnostics_of_a_fresh_open() {
    let pieces = [
        "[[LLM:",
        "]]",
        "{{",
        "}}",
        "<<REPEAT: a>>",
        "<</REPEAT>>",
        "\n",
        "\r\n",
        "\n## ",
        "```",
        "🧭",
        ": ",
        "  ",
        "- ",
        "\"",
        "tasks#gone",
        "",
        "",
        "é",
        "\t",
        "[",
    ];
    let project = example();
    let (mut edited, mut fresh) = (Client::start(&project), Client::start(&project));
    let mut random = fastrand::Rng::with_seed(2);
    for path in [KEEPER, TASK, ".bmad-core/templates/log-tmpl.yaml"] {
        for _ in 0..25 {
            let mut text = project.read(path);
            edited.open(path);
            for _ in 0..12 {
                let mut boundary = |from: usize, reach: usize| {
                    let at = text.floor_char_boundary(from + random.usize(..=reach));
                    at - usize::from(text[..at].ends_with('\r'))
                };
                let start = boundary(0, text.len());
                let (end, piece) = (boundary(start, 5), random.choice(pieces).unwrap());
                let range = json!({ "start": Client::position(&text, start), "end": Client::position(&text, end) });
                edited.change(path, json!([{ "range": range, "text": piece }]));
                text.replace_range(start..end, piece);
                // Some edits are checked one by one, and the rest in bursts.
                if random.bool() {
                    edited.diagnostics(path);
                }
            }
            fresh.open_with(path, &text);
            let found = edited.diagnostics(path);
            assert_eq!(found, fresh.diagnostics(path), "{text}");
            assert!(found.iter().all(|it| it["code"] != "unreadable-file"), "{text}");
            edited.close(path);
            fresh.close(path);
        }
    }
}

/// After `change`, the server must come to show what a fresh `check` does.
fn assert_settles(project: &Project, change: impl FnOnce()) {
    let mut client = Client::start(project);
    client.wait_for("$/progress", |params| params["value"]["kind"] == "end");
    change();
    let mut expected: Vec<_> =
        project.check(&[]).into_iter().map(|it| (it.path, it.message)).collect();
    expected.sort();
    client.wait_until(|published| {
        let each = published.iter().flat_map(|(path, it)| {
            it["diagnostics"].as_array().unwrap().iter().map(move |it| (path, it))
        });
        let mut shown: Vec<_> = each
            .map(|(path, it)| (path.clone(), it["message"].as_str().unwrap().to_owned()))
            .collect();
        shown.sort();
        shown == expected
    });
}

#[test]
fn a_branch_switch_ends_as_a_fresh_start_does() {
    let project = example();
    let write_all = |numbers: std::ops::Range<usize>, offset: usize| {
        for number in numbers {
            project.write(
                &format!(".bmad-core/tasks/t{number}.md"),
                format!("tasks#t{}", number + offset),
            );
        }
    };
    write_all(0..2000, 1);
    assert_settles(&project, || {
        (0..500).for_each(|number| {
            fs::remove_file(project.path(&format!(".bmad-core/tasks/t{number}.md"))).unwrap()
        });
        write_all(500..2500, 3);
    });
}

#[test]
fn a_reinstall_ends_as_a_fresh_start_does() {
    let (project, other) = (example(), example());
    other.write(".bmad-core/tasks/write-lgo.md", "<<REPEAT: a>>");
    assert_settles(&project, || {
        fs::rename(project.path(".bmad-core"), other.path("old")).unwrap();
        fs::rename(other.path(".bmad-core"), project.path(".bmad-core")).unwrap();
    });
    assert_settles(&project, || {
        fs::remove_dir_all(project.path(".bmad-core")).unwrap();
        project.write(KEEPER, "# No header");
    });
}
