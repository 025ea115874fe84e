use super::{brief, faults};
use crate::support::{Project, corpus};

const MANIFEST: &str = "_bmad/_config/manifest.yaml";

fn skills_install() -> Project {
    Project::new(&[
        (MANIFEST, "modules:\n  - name: core\n"),
        (
            "_bmad/_config/files-manifest.csv",
            "path,hash\ncore/config.yaml,0\ncore/bmad-help/SKILL.md,0\n",
        ),
        ("_bmad/core/config.yaml", "output_folder: out\n"),
    ])
}

fn agent(target: &str) -> String {
    format!(
        "```xml\n<agent id=\"a\"><menu><item exec=\"{{project-root}}/_bmad/core/{target}\">Go</item></menu></agent>\n```\n"
    )
}

#[test]
fn an_earlier_layout_is_one_finding_and_the_teams_own_agent_keeps_its_own() {
    let project = skills_install();
    project.write("_bmad/core/agents/analyst.md", agent("workflows/a/workflow.md"));
    project.write("_bmad/core/agents/pm.md", agent("tasks/b.xml"));
    project.write("_bmad/core/agents/seed-keeper.md", agent("sow.md"));
    let expected = [
        format!("leftover-install {MANIFEST}"),
        "missing-file _bmad/core/agents/seed-keeper.md".to_owned(),
    ];
    assert_eq!(brief(&project, &[]), expected);
    assert_eq!(faults(&project, &["--stock"]).len(), 4);
}

#[test]
fn a_tools_copies_of_a_removed_core_are_one_finding() {
    let project = skills_install();
    for name in ["dev", "pm", "qa"] {
        project.write(
            &format!(".cursor/rules/bmad/{name}.mdc"),
            "Load `.bmad-core/core-config.yaml`.\n",
        );
    }
    let [fault] = &faults(&project, &[])[..] else { panic!() };
    assert!(fault["message"].as_str().unwrap().starts_with("3 commands in `.cursor/rules`"));
}

#[test]
#[ignore = "needs the corpus"]
fn installs_without_their_manifests_show_only_what_is_broken() {
    let shipped = "missing-file _bmad/bmm/workflows/document-project/workflows/deep-dive.yaml";
    for (name, manifest, broken) in [
        ("v4.44-installed", ".bmad-core/install-manifest.yaml", &[][..]),
        ("v6.0-installed", "_bmad/_config/files-manifest.csv", &[shipped]),
        ("v6.12-installed", "_bmad/_config/files-manifest.csv", &[]),
    ] {
        let project = Project::copy_of(&corpus(name));
        std::fs::remove_file(project.path(manifest)).unwrap();
        assert_eq!(brief(&project, &[]), broken, "{name}");
        project.script("git init -q; commit");
        assert_eq!(brief(&project, &[]), [""; 0], "{name}");
    }
}

#[test]
#[ignore = "needs the corpus"]
fn in_edited_stock_files_only_the_edit_is_blamed() {
    let project = Project::copy_of(&corpus("v4.44-installed"));
    project.script("git init -q; commit");
    let stock = faults(&project, &["--stock"]);
    assert!(stock.len() > 3);
    for path in stock.iter().map(|it| it["path"].as_str().unwrap()) {
        project.write(path, project.read(path) + "\n");
    }
    let task = ".bmad-core/tasks/validate-next-story.md";
    project.write(task, project.read(task) + "\nThen run tasks#water-beds.\n");
    assert_eq!(brief(&project, &[]), [format!("unknown-reference {task}")]);
}

#[test]
#[ignore = "needs the corpus"]
fn a_vendored_source_tree_is_bmads_and_the_same_tree_alone_is_its_authors() {
    for name in ["v4.44-source", "v6.0-source"] {
        let source = Project::copy_of(&corpus(name));
        assert!(!faults(&source, &[]).is_empty(), "{name}");
        let project = skills_install();
        for (path, bytes) in source.contents() {
            project.write(&format!("vendor/method/{path}"), bytes);
        }
        assert_eq!(brief(&project, &[]), [""; 0], "{name}");
    }
}

#[test]
fn an_agent_that_the_release_has_dropped_is_a_leftover() {
    let project = Project::new(&[
        (MANIFEST, "modules:\n  - name: core\n"),
        ("_bmad/_config/agent-manifest.csv", "name,path\npm,_bmad/core/agents/pm.md\n"),
    ]);
    project.write("_bmad/core/agents/pm.md", agent("agents/pm.md"));
    project.write("_bmad/core/agents/tea.md", agent("workflows/testarch/workflow.md"));
    assert_eq!(brief(&project, &[]), [format!("leftover-install {MANIFEST}")]);
}
