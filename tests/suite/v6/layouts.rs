//! The shapes that v6 projects come in.

use sha2::{Digest, Sha256};

use super::{SKILL, install};
use crate::support::Project;

fn rules(project: &Project, arguments: &[&str]) -> Vec<String> {
    project.check(arguments).into_iter().map(|it| format!("{} {}", it.rule, it.path)).collect()
}

#[test]
fn identical_copies_are_reported_once() {
    let project = install();
    assert_eq!(project.check(&[]), []);
    for tool in [".claude", ".agents"] {
        project.replace(
            &format!("{tool}/skills/acme-plan/SKILL.md"),
            "{workflow.chart}",
            "[a](b.md)",
        );
    }
    assert_eq!(rules(&project, &[]), ["missing-file .claude/skills/acme-plan/SKILL.md"]);
}

#[test]
fn a_stock_fault_is_hidden_until_the_user_has_a_hand_in_it() {
    let project = install();
    let (skill, text) = (".claude/skills/acme-plan/SKILL.md", format!("{SKILL}Read ./gone.md\n"));
    std::fs::remove_dir_all(project.path(".agents")).unwrap();
    project.write(skill, &text);
    let hash: String = Sha256::digest(&text).iter().map(|byte| format!("{byte:02x}")).collect();
    let rows = format!(
        "acme/plan/acme-plan/SKILL.md,{hash}\nacme/plan/acme-plan/steps/step-01-route.md,0"
    );
    project.write("_bmad/_config/files-manifest.csv", format!("path,hash\n{rows}\n"));
    assert_eq!((project.check(&[]).len(), project.check(&["--stock"]).len()), (0, 1));
    std::fs::remove_file(project.path(".claude/skills/acme-plan/steps/step-01-route.md")).unwrap();
    assert!(project.check(&[])[0].message.contains("has since been removed"));
}

#[test]
fn a_checkout_that_leaves_bmads_skills_out_is_sound() {
    let project = Project::new(&[
        ("_bmad/custom/bmad-agent-pm.toml", "agent.menu = [{ code = 'A', skill = 'bmad-prd' }]"),
        (
            ".claude/skills/ours/SKILL.md",
            "---\nname: ours\ndescription: d\n---\nInvoke the `bmad-help` skill.",
        ),
    ]);
    assert_eq!(project.check(&[]), []);
}

#[test]
fn extra_roots_are_searched_for_skills() {
    let project = install();
    project.replace("_bmad/acme/module-help.csv", "acme-plan", "shared-one");
    assert_eq!(rules(&project, &[]), ["unknown-skill _bmad/acme/module-help.csv"]);
    project.write("vendor/shared-one/SKILL.md", "---\nname: shared-one\ndescription: d\n---\nGo");
    project.write("callsheet.toml", "roots = ['vendor']");
    assert_eq!(project.check(&[]), []);
}

#[test]
fn a_skill_that_is_not_bmads_gets_hints_when_it_is_named() {
    let text = "---\nname: pdf\ndescription: d\n---\n<step n=\"1\">\nThere may be a ./notes.md. See [forms](forms.md).";
    let project = Project::new(&[
        ("skills/pdf/SKILL.md", text),
        ("skills/pdf/a.csv", "a\n1,2"),
        ("module.yaml", "a: ["),
    ]);
    assert_eq!(project.check(&[]), []);
    let found = project.check(&["skills/pdf/SKILL.md"]);
    assert!(found.iter().any(|it| it.message.contains("forms.md")), "{found:?}");
    assert!(!found.iter().any(|it| it.is_fault()), "{found:?}");
}

#[test]
fn the_older_root_names_are_installs() {
    for root in ["bmad", ".bmad"] {
        let workflow = format!(
            "instructions: '{{project-root}}/{root}/core/w/a.md'\ntemplate: '{{project-root}}/{{bmad_folder}}/core/w/t.md'"
        );
        let project = Project::new(&[
            (&format!("{root}/_cfg/manifest.yaml"), ""),
            (&format!("{root}/core/w/workflow.yaml"), &workflow),
            (&format!("{root}/core/w/a.md"), ""),
        ]);
        let found = project.check(&[]);
        assert!(matches!(&found[..], [only] if only.line == 2), "{found:?}");
    }
}

#[test]
fn the_layout_after_6_12_raises_no_alarm() {
    let skill = "---\nname: bmad-ticket\ndescription: d\n---\nRun `{project-root}/_bmad/scripts/render_skill.py --skill {skill-root}`.";
    let workflow = "{% if workflow.fast %}{{ workflow.fast }} {{workflow.fast}} {{ rendered(\"step-01-a.md\") }}{% endif %}\n\
                    Read {output_folder}/{active_initiative}/tickets.toml. Invoke the `bmad-review` skill.";
    let project = Project::new(&[
        (
            "skills/bmod-method/bmod.toml",
            "[bmod]\ncode = 'method'\nversion = '1.0.0'\nupdate_source = 'file:.'\nskills = ['bmad-ticket', 'bmad-later']",
        ),
        (
            "skills/bmod-method/roster.toml",
            "[[members]]\ncode = 'pm'\nskill = 'bmad-agent-pm'\n[[groups]]\nid = 'a'\nmembers = ['pm']",
        ),
        ("skills/bmad-ticket/SKILL.md", skill),
        ("skills/bmad-ticket/bmod.toml", "[skill]\nbmod = 'bmod-method'\nsource = 'file:.'"),
        ("skills/bmad-ticket/customize.toml", "workflow.fast = true"),
        ("skills/bmad-ticket/workflow.md", workflow),
        ("skills/bmad-ticket/step-01-a.md", "# A"),
    ]);
    assert_eq!(project.check(&[]), []);
    assert!(project.succeed(&["check"]).contains("7 files"));
}

#[test]
fn damaged_text_never_crashes_a_check() {
    let project = install();
    let pieces = [
        "{",
        "}",
        "{{",
        "`",
        "\"",
        "'",
        "é",
        "／",
        "/",
        "./",
        "\r\n",
        "\r",
        "<step n=\"",
        "</step>",
        ">",
        "[",
        "]",
        "](",
        "skill:",
        "file:",
        "{project-root}/",
        "_bmad/",
        "{workflow.",
        ".md",
        " = ",
        "- ",
        ",",
        "---\n",
        "```\n",
        "\\",
        "[[bmad-snapshot:",
    ];
    let mut random = fastrand::Rng::with_seed(6);
    let original = project.contents();
    for _ in 0..40 {
        for (path, bytes) in &original {
            let mut text = String::from_utf8(bytes.clone()).unwrap();
            for _ in 0..random.usize(0..4) {
                let at = text.floor_char_boundary(random.usize(0..=text.len()));
                let noise: String =
                    (0..random.usize(1..6)).map(|_| random.choice(pieces).unwrap()).collect();
                text.insert_str(at, &noise);
            }
            project.write(path, text);
        }
        assert!(project.check(&[]).iter().all(|it| it.rule != "unreadable-file"));
    }
}
