use expect_test::expect;

use super::{brief, faults, report};
use crate::support::{Client, Project};

const PRD: &str = "_bmad-output/planning-artifacts/prd.md";
const BASELINE: &str = "callsheet-baseline.json";

fn with_two_dead_links() -> Project {
    Project::new(&[(PRD, "# PRD\n\n[Costs](costs.md)\n\n[Survey](survey.md)\n")])
}

fn git(project: &Project, arguments: &[&str]) {
    let mut command = std::process::Command::new("git");
    command.current_dir(&project.root).args(["-c", "user.name=Test", "-c", "user.email="]);
    assert!(command.args(arguments).output().unwrap().status.success(), "git {arguments:?}");
}

#[test]
fn a_baseline_hides_old_findings_wherever_their_lines_move() {
    let project = with_two_dead_links();
    project.succeed(&["check", "--write-baseline"]);
    expect![[r#"
        {
          "version": 1,
          "findings": [
            {"path":"_bmad-output/planning-artifacts/prd.md","rule":"dead-link","text":"costs.md"},
            {"path":"_bmad-output/planning-artifacts/prd.md","rule":"dead-link","text":"survey.md"}
          ]
        }
    "#]]
    .assert_eq(&project.read(BASELINE));

    project.replace(PRD, "# PRD\n", "# PRD\n\nA new opening.\n");
    assert!(project.succeed(&["check", "--strict"]).contains("no faults. 2 findings known"));
    assert_eq!(faults(&project, &["--no-baseline"]).len(), 2);

    project.replace(PRD, "[Survey](survey.md)", "[Again](costs.md)");
    let summary = &report(&project, &[])["summary"];
    assert_eq!([&summary["warnings"], &summary["known"], &summary["outdated"]], [1, 1, 1]);
    assert!(project.succeed(&["check"]).contains("1 record in the baseline no longer needed"));
}

#[test]
fn recording_one_folder_keeps_the_entries_of_the_others() {
    let project = with_two_dead_links();
    project.succeed(&["check", "--write-baseline"]);
    let folder = "_bmad-output/implementation-artifacts";
    project.write(&format!("{folder}/guide.md"), "[Setup](setup.md)\n");
    let before = project.contents();
    assert!(
        project.succeed(&["check", folder, "--write-baseline", "--dry-run"]).contains("setup.md")
    );
    assert_eq!(project.contents(), before);
    project.succeed(&["check", folder, "--write-baseline"]);
    assert_eq!(report(&project, &["--min-severity", "hint"])["summary"]["known"], 3);
    assert_eq!(report(&project, &[])["summary"]["outdated"], 0);
}

/// The file is as version 0.1 wrote it for this project.
#[test]
fn a_baseline_of_the_first_release_hides_what_it_hid() {
    let project = Project::new(&[
        (PRD, "# PRD\n\n- FR1: Lend\n\nSee FR7.\n\n- [A](a.md)\n- [B](b.md)\n- [C](c.md)\n"),
        ("docs/guide.md", "[Setup](setup.md)\n"),
        (
            ".bmad-core/install-manifest.yaml",
            "files:\n- {path: .bmad-core/tasks/sow.md, hash: '0'}\n",
        ),
        (
            ".bmad-core/agents/dev.md",
            "```yaml\nagent: {id: dev}\ndependencies: {tasks: [sow.md]}\n```\n",
        ),
        (
            ".claude/skills/bmad-lend/SKILL.md",
            "---\nname: bmad-lend\ndescription: d\n---\nRead `./fees.md`.\n",
        ),
    ]);
    assert_eq!(faults(&project, &[]).len(), 6);
    project.write(BASELINE, include_str!("baseline-1.json"));
    assert_eq!(project.succeed(&["check", "--strict"]).lines().count(), 1);
    let summary = &report(&project, &["--min-severity", "hint"])["summary"];
    assert_eq!([&summary["known"], &summary["outdated"], &summary["hints"]], [7, 0, 0]);
}

#[test]
fn a_damaged_baseline_is_named_and_can_be_written_afresh() {
    let project = with_two_dead_links();
    for (text, cause) in [
        ("{\"version\": 1, \"findings\": [", "line 1"),
        ("<<<<<<< HEAD\n{}", "merge conflict"),
        ("{\"version\": 2, \"findings\": []}", "its version is 2"),
        ("{\"version\": 1, \"findings\": [{\"path\": \"a\"}]}", "missing field `rule`"),
    ] {
        project.write(BASELINE, text);
        let error = project.refuse(&["check"]);
        assert!(error.contains(BASELINE) && error.contains(cause), "{error}");
        assert_eq!(faults(&project, &["--no-baseline"]).len(), 2);
    }
    project.succeed(&["check", "--write-baseline"]);
    project.succeed(&["check", "--strict"]);
}

#[test]
fn the_editor_obeys_the_baseline_and_shows_its_damage() {
    let project = with_two_dead_links();
    project.succeed(&["check", "--write-baseline"]);
    project.replace(PRD, "# PRD\n", "# PRD\n\n[New](new.md)\n");
    let mut client = Client::start(&project);
    client.wait_for_faults(PRD, &["dead-link"]);
    project.write(BASELINE, "{");
    client.wait_for_faults(PRD, &["dead-link"; 3]);
    client.wait_for_faults(BASELINE, &["unreadable-file"]);
}

#[test]
#[cfg_attr(windows, ignore = "needs git and `sh`, which Wine lacks")]
fn since_shows_what_edits_additions_and_deletions_caused() {
    let project = with_two_dead_links();
    project
        .write("docs/old.md", "# Old\n\nThe first notes on jars and shelves.\n\n[Gone](gone.md)\n");
    project.write("docs/guide.md", "[Jars](jars.md)\n");
    project.write("docs/jars.md", "# Jars\n");
    assert!(project.refuse(&["check", "--since", "HEAD"]).contains("git"));
    git(&project, &["init"]);
    git(&project, &["add", "."]);
    git(&project, &["commit", "-m", "Start"]);
    assert_eq!(brief(&project, &["--since", "HEAD"]), [""; 0]);

    git(&project, &["mv", "docs/old.md", "docs/first.md"]);
    git(&project, &["rm", "docs/jars.md"]);
    project.write("docs/new.md", "[Lids](lids.md)\n");
    project.replace(PRD, "# PRD\n", "# PRD\n\n[Prices](prices.md)\n");
    let expected = [PRD, "docs/guide.md", "docs/new.md"].map(|path| format!("dead-link {path}"));
    assert_eq!(brief(&project, &["--since", "HEAD"]), expected);
    assert!(project.refuse(&["check", "--since", "nowhere"]).contains("no revision `nowhere`"));
}

#[test]
fn text_leads_with_errors_and_lists_hints_when_asked() {
    let project = with_two_dead_links();
    project.write("docs/index.md", (0..12).map(|n| format!("![]({n}a.png)\n")).collect::<String>());
    project.write("docs/architecture.md", "<<<<<<< HEAD\na\n=======\nb\n>>>>>>> other\n");
    let text = project.run(&["check"]).stdout;
    assert!(text.starts_with("error[merge-conflict]") && !text.contains("hint["), "{text}");
    assert_eq!(
        project.run(&["check", "--min-severity", "hint"]).stdout.matches("hint[").count(),
        12
    );
    assert!(!project.run(&["check", "--min-severity", "error"]).stdout.contains("warning"));
    expect![[r#"
            1  error    merge-conflict
            2  warning  dead-link
           12  hint     dead-link
        Checked 3 files: 1 error, 2 warnings, 12 hints.
    "#]]
    .assert_eq(&project.run(&["check", "--statistics"]).stdout);
}

#[test]
fn annotations_start_at_the_repository_wherever_they_are_made() {
    let project = with_two_dead_links();
    project.write(".git/HEAD", "");
    let mut command = project.command(&["check", "--format", "github"]);
    command.current_dir(project.path("_bmad-output"));
    assert!(Project::output_of(command).stdout.starts_with(&format!("::warning file={PRD},")));
}
