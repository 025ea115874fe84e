use super::installed;
use crate::support::{Project, files_below};

#[test]
fn the_starter_has_no_findings_as_source_or_installed() {
    let source = Project::new(&[]);
    for (path, bytes) in Project::from_repository("bmad-core").contents() {
        source.write(&format!("bmad-core/{path}"), bytes);
    }
    for project in [source, installed()] {
        project.succeed(&["check", "--strict", "--stock"]);
        assert_eq!(project.check(&["--stock"]), []);
    }
}

#[test]
fn every_file_is_in_the_manifest_and_names_its_real_root() {
    let project = Project::new(&[]);
    project.succeed(&["init", "new/shop"]);
    let manifest = project.read("new/shop/.bmad-core/install-manifest.yaml");
    let manifest: serde_yaml::Value = serde_yaml::from_str(&manifest).unwrap();
    let files = manifest["files"].as_sequence().unwrap();
    assert_eq!(files.len() + 1, project.contents().len());
    for file in files {
        let text = project.read(&format!("new/shop/{}", file["path"].as_str().unwrap()));
        assert!(!text.contains("{root}"), "{file:?}");
        assert_eq!(file["hash"].as_str().unwrap().len(), 16);
    }
}

#[test]
fn an_edited_file_is_replaced_only_by_force() {
    let project = installed();
    let fresh = project.contents();
    assert!(project.succeed(&["init"]).contains("already up to date"));
    project.write(".bmad-core/agents/dev.md", "mine");
    let edited = project.contents();
    let refusal = project.refuse(&["init"]);
    assert!(refusal.contains("agents/dev.md") && refusal.contains("--force"), "{refusal}");
    assert!(project.succeed(&["init", "--force", "--dry-run"]).starts_with("replace"));
    assert_eq!(project.contents(), edited);
    project.succeed(&["init", "--force"]);
    assert_eq!(project.contents(), fresh);
}

#[test]
fn the_embedded_copy_never_stands_in_for_a_missing_file() {
    let project = installed();
    std::fs::remove_file(project.path(".bmad-core/templates/prd-tmpl.yaml")).unwrap();
    assert!(project.check(&[]).iter().any(|finding| finding.rule == "missing-dependency"));
    assert!(project.refuse(&["bundle", "pm"]).contains("`prd-tmpl.yaml`, which is missing"));
    assert!(project.succeed(&["init"]).contains("Wrote 1 file to"));
    assert_eq!(project.faults(), []);
}

#[test]
fn a_file_is_no_place_to_install() {
    assert!(Project::new(&[("a", "")]).refuse(&["init", "a"]).contains("is not a folder"));
}

#[test]
fn an_empty_folder_goes_from_init_to_bundles() {
    let project = installed();
    for template in ["project-brief", "prd", "architecture", "sprint-change-proposal"] {
        project.succeed(&["create-doc", template]);
    }
    project.succeed(&["create-doc", "story", "--set", "epic_number=1", "--set", "story_number=1"]);
    for path in files_below(&project.path("docs")) {
        let text = project.read(&format!("docs/{path}"));
        assert!(text.starts_with("# "), "{path}");
        for markup in ["[[LLM", "<<REPEAT", "<</", "^^", "@{", "\n\n\n"] {
            assert!(!text.contains(markup), "{path} has {markup:?}");
        }
    }
    project.succeed(&["shard", "docs/prd.md"]);
    project.succeed(&["shard", "docs/architecture.md"]);
    let config: serde_yaml::Value =
        serde_yaml::from_str(&project.read(".bmad-core/core-config.yaml")).unwrap();
    let always_loaded = config["devLoadAlwaysFiles"].as_sequence().unwrap();
    assert_eq!(always_loaded.len(), 3);
    for path in always_loaded {
        assert!(project.read(path.as_str().unwrap()).starts_with("# "));
    }
    project.succeed(&["check", "--strict", "--stock"]);
    project.succeed(&["bundle"]);
    assert_eq!(files_below(&project.path("dist")).len(), 13);
    project.succeed(&["check", "--strict", "--stock"]);
}
