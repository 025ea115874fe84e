use super::CORPORA;
use crate::support::{Project, corpus};

/// Real faults that the table does not list: the end of the path, and the rule.
const UNLISTED: [(&str, &str); 1] = [("step-01-validate-prerequisites.md", "duplicate-key")];

#[test]
#[ignore = "needs the corpus"]
fn most_listed_defects_are_found_and_every_fault_is_real() {
    let table = std::fs::read_to_string(corpus("v6-known-defects.tsv")).unwrap();
    let (mut wanted, mut missed) = (0, Vec::new());
    for name in CORPORA {
        let rows = table.lines().map(|row| row.split('\t').collect::<Vec<_>>());
        let rows: Vec<_> = rows.filter(|row| row[0] == name).collect();
        let faults = Project::copy_of(&corpus(name)).faults();
        let places: Vec<_> =
            faults.iter().map(|it| [it.path.clone(), it.line.to_string()]).collect();
        for row in rows.iter().filter(|row| matches!(row[3], "missing-file" | "syntax")) {
            wanted += 1;
            if !places.iter().any(|place| *place == row[1..3]) {
                missed.push(format!("{}:{}", row[1], row[2]));
            }
        }
        for (fault, place) in faults.iter().zip(&places) {
            let is_real = rows.iter().any(|row| *place == row[1..3])
                || UNLISTED
                    .iter()
                    .any(|(file, rule)| fault.path.ends_with(file) && fault.rule == *rule);
            assert!(is_real, "{name} does not list {fault:?}");
        }
    }
    assert!(missed.len() * 10 <= wanted, "of {wanted}, missed {missed:#?}");
    assert!(!missed.iter().any(|it| it.contains("bmad-correct-course")));
}

#[test]
#[ignore = "needs the corpus"]
fn stock_installs_pass() {
    for name in ["v6.0-installed", "v6.12-installed"] {
        let project = Project::copy_of(&corpus(name));
        assert!(project.succeed(&["check", "--strict"]).contains("no faults"), "{name}");
    }
}
