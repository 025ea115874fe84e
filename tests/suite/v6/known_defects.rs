use super::CORPORA;
use crate::support::{Project, corpus};
use crate::trust::{Place, places};

/// Real faults that the table does not list: the end of the path, and the rule.
const UNLISTED: [(&str, &str); 1] = [("step-01-validate-prerequisites.md", "duplicate-key")];

/// Listed defects that are no error or warning: the end of the path, the line, and why.
const NOT_FOUND: [(&str, u64, &str); 3] = [
    (
        "handler-validate-workflow.txt",
        3,
        "a `.txt` fragment is compiled into agents, and is checked there",
    ),
    ("bmad-create-story/checklist.md", 46, BARE_NAME),
    ("bmad-create-story/checklist.md", 52, BARE_NAME),
];
const BARE_NAME: &str = "a bare file name in prose, with no backticks, may be any file's";

#[test]
#[ignore = "needs the corpus"]
fn the_listed_defects_are_found_and_every_fault_is_real() {
    let table = std::fs::read_to_string(corpus("v6-known-defects.tsv")).unwrap();
    let mut missed = Vec::new();
    for name in CORPORA {
        let rows = table.lines().map(|row| row.split('\t').collect::<Vec<_>>());
        let rows: Vec<_> = rows.filter(|row| row[0] == name).collect();
        let places = places(&Project::copy_of(&corpus(name)), &["--stock"]);
        let is_at =
            |row: &[&str], place: &Place| row[1] == place.path && row[2] == place.line.to_string();
        let wanted = rows.iter().filter(|row| matches!(row[3], "missing-file" | "syntax"));
        missed.extend(
            wanted
                .filter(|row| !places.iter().any(|it| is_at(row, it)))
                .map(|row| format!("{}:{}", row[1], row[2])),
        );
        for place in &places {
            let is_real = rows.iter().any(|row| is_at(row, place))
                || UNLISTED
                    .iter()
                    .any(|(file, rule)| place.path.ends_with(file) && place.rule == *rule);
            assert!(
                is_real,
                "{name} does not list {} at {}:{}",
                place.rule, place.path, place.line
            );
        }
    }
    let excused = NOT_FOUND.map(|(file, line, _)| format!("{file}:{line}"));
    let unexplained: Vec<_> =
        missed.iter().filter(|it| !excused.iter().any(|end| it.ends_with(end))).collect();
    assert!(unexplained.is_empty(), "missed {unexplained:#?}");
    for end in excused {
        assert!(missed.iter().any(|it| it.ends_with(&end)), "{end} is found now");
    }
}

#[test]
#[ignore = "needs the corpus"]
fn stock_installs_pass() {
    for name in ["v6.0-installed", "v6.12-installed"] {
        let project = Project::copy_of(&corpus(name));
        assert!(project.succeed(&["check", "--strict"]).contains("no faults"), "{name}");
    }
}
