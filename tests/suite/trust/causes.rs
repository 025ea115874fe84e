use serde_json::Value;

use super::{brief, faults};
use crate::support::Project;

const PLANS: &str = "_bmad-output/planning-artifacts";
const DONE: &str = "_bmad-output/implementation-artifacts/1-1-list-jars.md";

#[test]
fn a_moved_document_is_one_finding_and_fix_mends_every_link() {
    let (prd, architecture) = (format!("{PLANS}/prd.md"), format!("{PLANS}/architecture.md"));
    let project = Project::new(&[
        ("docs/deep dive/design.md", "# Design\n\n## Jars\n"),
        (&prd, "# PRD\r\n\r\n[Design](./design.md#jars)\r\n"),
        (&architecture, "[Design](design.md)\n"),
        (
            DONE,
            "# Story 1.1: List jars\n\nStatus: done\n\n[Design](../planning-artifacts/design.md)\n",
        ),
    ]);
    let [fault] = &faults(&project, &[])[..] else { panic!() };
    assert_eq!(
        (&fault["path"], &fault["related"][0]["path"]),
        (&architecture.as_str().into(), &prd.as_str().into())
    );
    let sarif: Value = serde_json::from_str(&project.succeed(&[
        "check",
        "--format",
        "sarif",
        "--min-severity",
        "warning",
    ]))
    .unwrap();
    let related = &sarif["runs"][0]["results"][0]["relatedLocations"][0]["physicalLocation"];
    assert_eq!(related["artifactLocation"]["uri"], prd);

    assert!(project.succeed(&["check", "--fix"]).contains("no faults"));
    assert_eq!(
        project.read(&prd),
        "# PRD\r\n\r\n[Design](../../docs/deep%20dive/design.md#jars)\r\n"
    );
    assert!(project.read(DONE).contains("(../../docs/deep%20dive/design.md)"));
}

#[test]
fn fix_does_not_choose_between_namesakes_or_lead_into_an_archive() {
    let prd = format!("{PLANS}/prd.md");
    let project = Project::new(&[
        (&prd, "[A](design.md) [B](costs.md) [C](lids/index.md)\n"),
        ("docs/a/design.md", ""),
        ("docs/b/design.md", ""),
        ("docs/archive/costs.md", ""),
        ("docs/index.md", ""),
    ]);
    let before = project.contents();
    project.succeed(&["check", "--fix"]);
    assert_eq!((project.contents(), faults(&project, &[]).len()), (before, 3));
}

#[test]
fn a_missing_folder_is_one_finding() {
    let prd = format!("{PLANS}/prd.md");
    let project = Project::new(&[(&prd, "[A](ux/a.md) [B](ux/b.md) [C](ux/c/d.md) [E](e.md)\n")]);
    let found = faults(&project, &[]);
    assert_eq!(found.len(), 2);
    assert!(
        found[0]["message"]
            .as_str()
            .unwrap()
            .starts_with(&format!("there is no folder `{PLANS}/ux/`"))
    );
}

#[test]
fn a_file_is_missed_inside_an_ignored_folder_that_is_here() {
    let prd = format!("{PLANS}/prd.md");
    let project = Project::new(&[
        (".gitignore", "_bmad-output/\nprivate/\n"),
        (&prd, "[A](a.md) [B](../../private/b.md)\n"),
    ]);
    assert_eq!(brief(&project, &[]), [format!("dead-link {prd}")]);
}

#[test]
fn a_path_into_an_install_leads_to_the_same_file_from_a_story_and_a_skill() {
    let line = "Follow `{project-root}/_bmad/seed/rules.md` now.\n";
    let skill = "src/seed/lend/SKILL.md";
    let project = Project::new(&[
        ("_bmad/config.toml", ""),
        ("_bmad/seed/config.yaml", ""),
        ("_bmad/seed/rules.md", "# Rules\n"),
        (skill, line),
        (DONE, line),
    ]);
    let mut client = crate::support::Client::start(&project);
    let [from_skill, from_story] = [skill, DONE].map(|path| {
        let at = serde_json::json!({ "textDocument": { "uri": client.uri(path) }, "position": { "line": 0, "character": 36 } });
        client.request("textDocument/definition", at)
    });
    assert!(from_story.to_string().contains("_bmad/seed/rules.md"));
    assert_eq!(from_skill, from_story);
}

#[test]
fn a_document_that_is_nowhere_is_one_finding_and_one_that_is_announced_is_none() {
    let project = Project::new(&[
        (".bmad-core/core-config.yaml", "markdownExploder: true\n"),
        (
            "docs/prd.md",
            "# PRD\n\n[Survey](seed-survey.md)\n\n- [API](api.md) _(To be generated)_\n",
        ),
        ("docs/architecture/scope.md", "# Scope\n\n[Survey](seed-survey.md)\n"),
    ]);
    let [fault] = &faults(&project, &[])[..] else { panic!() };
    assert_eq!(fault["message"], "there is no file `seed-survey.md` (and 1 more place)");
}

#[test]
fn a_list_of_values_that_need_quotes_is_named_as_such() {
    let project = Project::new(&[(
        ".bmad-core/data/rules.yaml",
        "rules:\n  - **One** - a\n  - **Two** - b\n",
    )]);
    let [fault] = &faults(&project, &[])[..] else { panic!() };
    assert!(fault["message"].as_str().unwrap().contains("starts with `*`"), "{fault}");
}

#[test]
fn an_installed_folder_that_is_gone_is_one_finding_or_none_if_git_ignores_it() {
    let manifest = "files:\n  - {path: .bmad-core/data/a.md, hash: '0'}\n  - {path: .bmad-core/data/b.md, hash: '0'}\n";
    let project = Project::new(&[
        (".bmad-core/install-manifest.yaml", manifest),
        (
            ".bmad-core/agents/k.md",
            "```yaml\nagent: {id: k}\ndependencies:\n  data: [a.md, b.md]\n```\n",
        ),
    ]);
    let [fault] = &faults(&project, &[])[..] else { panic!() };
    assert!(fault["message"].as_str().unwrap().ends_with("removed (and 1 more place)"));
    project.write(".gitignore", "data/\n");
    assert_eq!(brief(&project, &[]), [""; 0]);
}

#[test]
fn a_cited_path_may_hold_a_space_and_a_gate_may_word_its_verdict() {
    let project = Project::new(&[
        (".bmad-core/core-config.yaml", "markdownExploder: true\n"),
        ("docs/Seed Library/jars.md", "# Jars\n"),
        ("docs/prd.md", "# PRD\n\n[Source: docs/Seed Library/jars.md#Jars]\n"),
        ("docs/qa/gates/1.1-a.yml", "gate: CONDITIONAL_PASS\n"),
        ("docs/qa/gates/1.2-b.yml", "decision: PASS\n"),
        ("docs/qa/gates/1.3-c.yml", "gate: MAYBE\n"),
    ]);
    assert_eq!(brief(&project, &[]), ["invalid-gate docs/qa/gates/1.3-c.yml"]);
}

#[test]
fn another_folder_of_stories_and_a_folder_of_reports_collide_with_nothing() {
    let story = |title: &str| {
        format!("# Story 1.1: {title}\n\nStatus: Draft\n\n## Acceptance Criteria\n\n1. Yes\n")
    };
    let project = Project::new(&[(".bmad-core/core-config.yaml", "markdownExploder: true\n")]);
    project.write("docs/stories/1.1.list-jars.md", story("List jars"));
    project.write("docs/api/stories/1.1.serve-tokens.md", story("Serve tokens"));
    project.write("docs/test-reports/story-1.1-gaps.md", story("Gaps found"));
    assert_eq!(brief(&project, &[]), [""; 0]);
    project.write("docs/stories/1.1.water-beds.md", story("Water beds"));
    assert_eq!(brief(&project, &[]), ["duplicate-story docs/stories/1.1.water-beds.md"]);
}

#[test]
fn a_group_of_requirements_and_a_gate_of_two_documents_raise_no_alarm() {
    let project = Project::new(&[
        (".bmad-core/core-config.yaml", "markdownExploder: true\n"),
        (
            "docs/prd.md",
            "# PRD\n\n## Requirements\n\n- FR1: Lend\n\n### Traceability & Security\n\n- FR2: Log loans\n\n## Scope\n\nFR2 comes first.\n",
        ),
        ("docs/qa/gates/1.1-jars.yml", "gate: PASS\n"),
        ("docs/qa/gates/1.2-lids.yml", "title: Lids\n---\ngate: PASS\n"),
    ]);
    assert_eq!(brief(&project, &[]), [""; 0]);
    project.write("docs/qa/gates/1.2-lids.yml", "title: Lids\n");
    assert_eq!(brief(&project, &[]), ["invalid-gate docs/qa/gates/1.2-lids.yml"]);
}

#[test]
fn a_namesake_in_a_sibling_folder_is_offered_and_not_applied() {
    let project = Project::new(&[
        (".bmad-core/core-config.yaml", "markdownExploder: true\n"),
        ("docs/prd.md", "# PRD\n\n[Beans](beans/sowing.md)\n"),
        ("docs/peas/sowing.md", "# Peas\n"),
    ]);
    let summary = &super::report(&project, &[])["summary"];
    assert_eq!([&summary["warnings"], &summary["fixable"]], [1, 0]);
}
