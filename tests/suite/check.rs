//! `callsheet check`, `explain` and `callsheet.toml`.

use std::process::Stdio;

use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::support::{KEEPER, Project, example};

fn summary(project: &Project, arguments: &[&str]) -> Vec<String> {
    let faults = project.check(arguments).into_iter().filter(|it| it.is_fault());
    faults
        .map(|it| {
            format!(
                "{}:{} {} {}",
                it.path.rsplit('/').next().unwrap(),
                it.line,
                it.severity,
                it.rule
            )
        })
        .collect()
}

#[test]
fn the_example_shows_its_planted_faults() {
    let project = example();
    let expected = [
        "keeper.md:21 error missing-dependency",
        "keeper.md:23 error missing-dependency",
        "inspect-lamp.md:7 error unclosed-markup",
        "nightly-round.yaml:7 error unknown-reference",
    ];
    assert_eq!(summary(&project, &[]), expected);
    let output = project.run(&["check"]);
    assert_eq!(output.status, 1);
    assert!(
        output.stdout.contains("21 |     - write-lgo.md\n   |       ^^^^^^^^^^^^"),
        "{}",
        output.stdout
    );
    assert!(output.stdout.contains("did you mean `write-log.md`?"));
}

#[test]
fn json_counts_characters_from_one_and_paths_from_the_working_directory() {
    let project = Project::new(&[(".bmad-core/guide.md", "🧭 é ]]"), ("docs/x.txt", "")]);
    let output = project
        .command(&["check", "--format", "json"])
        .current_dir(project.path("docs"))
        .output()
        .unwrap();
    let report: Value = serde_json::from_slice(&output.stdout).unwrap();
    let expected = json!([{
        "path": "../.bmad-core/guide.md", "line": 1, "column": 5, "end_line": 1, "end_column": 7,
        "severity": "warning", "rule": "unopened-markup",
        "message": "`]]` closes nothing; remove it, or add its opener", "related": [],
    }]);
    assert_eq!(report["diagnostics"], expected);
    assert_eq!(
        [project.run(&["check"]).status, project.run(&["check", "--strict"]).status],
        [0, 1]
    );
}

#[test]
fn files_outside_bmad_get_nothing_and_a_bad_path_is_named() {
    let project = Project::new(&[
        ("agents/a.md", "[[LLM: x"),
        ("tasks/b.yaml", "a: b: c"),
        ("docs/c.md", "```"),
    ]);
    for path in ["chart/core-config.yaml", "chart/install-manifest.yaml", "chart/templates/a.yaml"]
    {
        project.write(path, "a: {{ .Values.b }} c");
    }
    assert_eq!(project.succeed(&["check"]), "No BMad files found.\n");
    assert!(project.refuse(&["check", "nowhere"]).contains("nowhere"));
}

#[test]
fn stock_findings_are_hidden_until_the_user_is_the_cause() {
    let agent = "```yaml\nagent: {id: a}\ndependencies: {tasks: [shipped, never-there]}\n```\n";
    let hash: String =
        Sha256::digest(agent)[..8].iter().map(|byte| format!("{byte:02x}")).collect();
    let manifest = format!(
        "files:\n- {{path: .bmad-core/agents/a.md, hash: '{hash}'}}\n- {{path: .bmad-core/tasks/shipped.md, hash: '0'}}\n"
    );
    let project = Project::new(&[
        (".bmad-core/install-manifest.yaml", &manifest),
        (".bmad-core/tasks/shipped.md", "# S"),
    ]);
    project.write(".bmad-core/agents/a.md", agent.replace('\n', "\r\n"));
    assert_eq!(project.succeed(&["check"]), "Checked 1 file: no faults.\n");
    assert_eq!(summary(&project, &["--stock"]).len(), 1);

    std::fs::remove_file(project.path(".bmad-core/tasks/shipped.md")).unwrap();
    let findings = project.check(&[]);
    assert!(
        findings.len() == 1 && findings[0].message.contains("`shipped`; it was installed"),
        "{findings:?}"
    );

    project.write(".bmad-core/agents/a.md", format!("{agent}Edited.\n"));
    assert_eq!(summary(&project, &[]).len(), 2);
}

#[test]
fn fix_keeps_comments_quotes_and_line_ends_and_settles() {
    let header = |list: &str| {
        format!("\u{feff}```yaml\nagent: {{id: a}}\ndependencies:\n  tasks:\n{list}```\n")
            .replace('\n', "\r\n")
    };
    let project = Project::new(&[(".bmad-core/tasks/plan.md", "[[LLM ask]]")]);
    project.write(
        ".bmad-core/agents/a.md",
        header("    - 'Plan.md' # first\n    - plan.yaml\n    - plna.md\n"),
    );
    let before = project.contents();
    let diff = project.run(&["check", "--fix", "--dry-run"]).stdout;
    assert!(
        diff.contains("--- a/.bmad-core/tasks/plan.md") && diff.contains("+[[LLM: ask]]"),
        "{diff}"
    );
    assert_eq!(project.contents(), before);

    assert_eq!(project.run(&["check", "--fix"]).status, 1);
    assert_eq!(
        project.read(".bmad-core/agents/a.md"),
        header("    - 'plan.md' # first\n    - plna.md\n")
    );
    let fixed = project.contents();
    assert!(project.run(&["check", "--fix"]).stderr.contains("Fixed 0 findings"));
    assert_eq!(project.contents(), fixed);
}

#[test]
fn github_annotations_keep_a_users_text_as_text() {
    let agent = "```yaml\nagent: {id: \"x\\n::error::100%\"}\n```\n";
    let output = Project::new(&[(".bmad-core/agents/a,b.md", agent)])
        .succeed(&["check", "--format", "github"]);
    let annotations: Vec<_> = output.lines().filter(|line| line.starts_with("::")).collect();
    assert_eq!(annotations.len(), 1);
    assert!(
        annotations[0]
            .starts_with("::warning file=.bmad-core/agents/a%2Cb.md,line=2,endLine=2,col=")
    );
    assert!(annotations[0].contains("x%0A::error::100%25"));
}

#[test]
fn sarif_points_each_result_at_its_rule() {
    let log: Value =
        serde_json::from_str(&example().run(&["check", "--format", "sarif"]).stdout).unwrap();
    let run = &log["runs"][0];
    let result =
        run["results"].as_array().unwrap().iter().find(|it| it["level"] == "error").unwrap();
    assert_eq!(
        run["tool"]["driver"]["rules"][result["ruleIndex"].as_u64().unwrap() as usize]["id"],
        "missing-dependency"
    );
    let place = &result["locations"][0]["physicalLocation"];
    assert_eq!(
        (&place["artifactLocation"]["uri"], &place["region"]["startLine"]),
        (&json!(KEEPER), &json!(21))
    );
}

#[test]
#[ignore = "needs a Python with jsonschema, and the SARIF schema"]
fn sarif_is_valid_against_its_schema() {
    let project = example();
    project.write(".bmad-core/tasks/my tâsk.md", "{{open");
    project.write("log.json", project.run(&["check", "--format", "sarif"]).stdout);
    let script = "import json, sys, jsonschema\n\
        log, schema = (json.load(open(path)) for path in sys.argv[1:])\n\
        jsonschema.validate(log, schema, format_checker=jsonschema.FormatChecker())";
    let [python, schema] =
        ["CALLSHEET_PYTHON", "CALLSHEET_SARIF_SCHEMA"].map(|name| std::env::var(name).expect(name));
    let mut validate = std::process::Command::new(python);
    assert!(
        validate
            .args(["-c", script])
            .arg(project.path("log.json"))
            .arg(schema)
            .status()
            .unwrap()
            .success()
    );
}

#[test]
fn colour_follows_the_environment_and_a_closed_pipe_is_quiet() {
    let project = example();
    let is_coloured = |variables: &[(&str, &str)]| {
        let mut command = project.command(&["check"]);
        command
            .env_remove("NO_COLOR")
            .envs(variables.iter().copied())
            .output()
            .unwrap()
            .stdout
            .contains(&0x1B)
    };
    assert!(!is_coloured(&[]));
    assert!(is_coloured(&[("CLICOLOR_FORCE", "1")]));
    assert!(!is_coloured(&[("CLICOLOR_FORCE", "1"), ("NO_COLOR", "1")]));

    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output =
        project.command(&["check"]).stdout(writer).stderr(Stdio::piped()).output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(1), Vec::new()));
}

#[test]
fn settings_change_severities_exclude_paths_and_add_roots() {
    let project = example();
    project.write("shared/tasks/write-lgo.md", "# Shared");
    project.write("callsheet.toml", "exclude = ['workflows']\nroots = ['shared']\n[rules]\nmissing-dependency = 'warning'\nunclosed-markup = 'off'\n");
    assert_eq!(summary(&project, &[]), ["keeper.md:23 warning missing-dependency"]);
}

#[test]
fn explain_and_completions_describe_the_program() {
    let project = Project::new(&[]);
    assert!(project.succeed(&["explain"]).contains("missing-dependency"));
    assert!(project.succeed(&["explain", "unclosed-markup"]).contains("Default: error"));
    assert!(
        project
            .refuse(&["explain", "missing-dependancy"])
            .contains("did you mean `missing-dependency`")
    );
    assert!(project.succeed(&["completions", "bash"]).contains("create-doc"));
}

#[test]
fn a_project_with_only_a_pack_is_found_from_below() {
    let project = Project::new(&[(".bmad-trips/tasks/a.md", "]]"), ("src/deep/x.txt", "")]);
    let mut command = project.command(&["check", "--strict"]);
    command.current_dir(project.path("src/deep"));
    assert!(Project::output_of(command).stdout.contains("../../.bmad-trips/tasks/a.md:1:1"));
}
