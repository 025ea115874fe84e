//! Real trees, and BMad's own files.

use serde_json::json;

use super::sprint::{lists, status};
use crate::support::{Project, corpus};

#[test]
#[ignore = "needs the corpus"]
fn a_migrated_project_has_the_counts_and_lists_of_its_notes() {
    let project = Project::copy_of(&corpus("v7-samples/user-migrated"));
    let report = status(&project);
    assert_eq!(report["counts"], json!({ "done": 14, "planned": 1, "review": 1 }));
    assert_eq!(lists(&report), ["5.1", "5.2", "", ""]);
    let epics: Vec<_> =
        report["epics"].as_array().unwrap().iter().map(|it| it["status"].as_str()).collect();
    assert_eq!(epics, [Some("done"), Some("done"), Some("done"), Some("done"), None]);
    assert_eq!(project.faults(), []);
}

#[test]
#[ignore = "needs the corpus"]
fn a_lone_list_in_chinese_is_read() {
    let project = Project::copy_of(&corpus("v7-samples/user-cjk"));
    assert_eq!(status(&project)["total"], 5);
}

#[test]
#[ignore = "needs the corpus"]
fn bmads_records_and_templates_have_a_sound_shape() {
    let project = Project::copy_of(&corpus("v7-samples/upstream"));
    for skill in ["bmad-build", "bmad-agent-dev"] {
        project.write(
            &format!("skills/method/{skill}/bmod.toml"),
            "[skill]\nbmod = \"bmod-method\"\nsource = \"file:.\"\n",
        );
    }
    let found = project.check(&["--stock"]);
    assert!(
        found.iter().any(|it| it.rule == "invalid-jinja"),
        "the samples have no customize.toml"
    );
    let is_about_shape = |rule: &str, message: &str| {
        ["invalid-module-record", "invalid-roster"].contains(&rule)
            || message.contains("Jinja")
            || message.contains("not defined")
    };
    assert_eq!(found.iter().find(|it| is_about_shape(&it.rule, &it.message)), None);
}
