//! Real projects: the findings on them are held, and faults planted in them are found.

use std::fmt::Write;

use expect_test::expect_file;

use super::{faults, places};
use crate::support::{Project, corpus};

fn wild(name: &str) -> Project {
    Project::copy_of(&corpus("../wild").join(name))
}

/// `UPDATE_EXPECT=1` rewrites the file. Read each new line in its project before committing it.
#[test]
#[ignore = "needs the real projects"]
fn the_errors_and_warnings_are_those_that_were_reviewed() {
    let folders = std::fs::read_dir(corpus("../wild")).unwrap().map(|it| it.unwrap().path());
    let mut names: Vec<_> = folders
        .filter(|it| it.is_dir())
        .map(|it| it.file_name().unwrap().to_str().unwrap().to_owned())
        .collect();
    names.sort();
    let mut all = String::new();
    for name in names {
        writeln!(all, "# {name}").unwrap();
        for fault in faults(&wild(&name), &[]) {
            let [severity, rule, path] =
                ["severity", "rule", "path"].map(|key| fault[key].as_str().unwrap());
            writeln!(all, "{severity} {rule} {path}:{}", fault["line"]).unwrap();
        }
    }
    expect_file!["wild.txt"].assert_eq(&all);
}

/// The rule that must find it, the file, and what is added to the file's end.
type Planted = (&'static str, &'static str, &'static str);

const LINK: &str = "\n\nSee [the survey](./seed-survey.md).\n";
const CITATION: &str = "\n\nJars are small. [Source: docs/jar-sizes.md#Small]\n";
const CONFLICT: &str = "\n<<<<<<< HEAD\nJars\n=======\nLids\n>>>>>>> lids\n";
const REQUIREMENT: &str = "\n\nThis meets FR940.\n";
const PLACEHOLDER: &str = "\n\n## Story {{story_num}}: {{story_title}}\n";
const FENCE: &str = "\n\n```js\nsow();\n\n## Watering\n\nDaily.\n";

const PLANTED: [(&str, &[Planted]); 4] = [
    (
        "docvet",
        &[
            ("dead-link", "_bmad-output/planning-artifacts/prd.md", LINK),
            ("unknown-requirement", "_bmad-output/planning-artifacts/prd.md", REQUIREMENT),
            ("unclosed-fence", "_bmad-output/planning-artifacts/architecture.md", FENCE),
            (
                "merge-conflict",
                "_bmad-output/implementation-artifacts/sprint-status.yaml",
                CONFLICT,
            ),
            (
                "dead-link",
                "CLAUDE.md",
                "\nRead `_bmad-output/planning-artifacts/roadmap.md` first.\n",
            ),
            (
                "missing-file",
                "_bmad/bmm/workflows/4-implementation/create-story/checklist.md",
                "\n\nRead `./seed-rules.md`.\n",
            ),
            (
                "absolute-path",
                "_bmad/bmm/workflows/4-implementation/dev-story/checklist.md",
                "\n\nRead `/Users/ada/rules.md`.\n",
            ),
        ],
    ),
    (
        "nihonnohon",
        &[
            ("dead-link", "_bmad-output/planning-artifacts/architecture.md", CITATION),
            ("leftover-placeholder", "_bmad-output/planning-artifacts/prd.md", PLACEHOLDER),
            (
                "missing-file",
                ".claude/skills/bmad-dev-story/SKILL.md",
                "\n\nRead `./seed-rules.md`.\n",
            ),
            (
                "malformed-path",
                ".claude/skills/bmad-create-story/SKILL.md",
                "\n\nLoad `{project-root}_bmad/core/config.yaml`.\n",
            ),
            ("invalid-toml", "_bmad/custom/config.toml", "\n[core\n"),
        ],
    ),
    (
        "kubertino",
        &[
            (
                "unknown-reference",
                ".bmad-core/tasks/validate-next-story.md",
                "\nThen run tasks#water-beds.\n",
            ),
            (
                "unclosed-markup",
                ".bmad-core/checklists/story-dod-checklist.md",
                "\n[[LLM: Count the jars.\n",
            ),
            ("invalid-yaml", ".bmad-core/templates/story-tmpl.yaml", "\n\tjars: [\n"),
            ("dead-link", "docs/prd.md", LINK),
        ],
    ),
    (
        "bmad-module-skill-forge",
        &[
            (
                "missing-file",
                "src/skf-quick-skill/SKILL.md",
                "\n\nRead `references/seed-rules.md`.\n",
            ),
            ("unknown-skill", "src/skf-setup/SKILL.md", "\n\nInvoke the `skf-water-beds` skill.\n"),
            (
                "unbalanced-tag",
                "src/skf-test-skill/SKILL.md",
                "\n\n<check if=\"the jar is empty\">\nSay so.\n",
            ),
        ],
    ),
];

#[test]
#[ignore = "needs the real projects"]
fn a_fault_planted_in_a_live_document_is_found() {
    let mut missed = Vec::new();
    for (name, planted) in PLANTED {
        let project = wild(name);
        project.succeed(&["check", "--write-baseline"]);
        for (_, path, text) in planted {
            project.write(path, project.read(path) + text);
        }
        let found = places(&project, &[]);
        let is_missed = |(rule, path, _): &&Planted| {
            !found.iter().any(|it| it.rule == *rule && it.path == *path)
        };
        missed.extend(
            planted
                .iter()
                .filter(is_missed)
                .map(|(rule, path, _)| format!("{name}: {rule} in {path}")),
        );
    }
    assert_eq!(missed, [""; 0]);
}
