use super::CORPORA;
use crate::support::{Project, corpus};
use crate::trust::places;

#[test]
#[ignore = "needs the corpus"]
fn the_listed_defects_are_found_and_every_fault_is_listed() {
    let table = std::fs::read_to_string(corpus("v4-known-defects.tsv")).unwrap();
    for name in CORPORA {
        let rows = table.lines().map(|row| row.split('\t').collect::<Vec<_>>());
        let rows: Vec<_> =
            rows.filter(|row| row[0] == name && !row[1].starts_with(".claude/")).collect();
        let faults = places(&Project::copy_of(&corpus(name)), &["--stock"]);
        let is_at =
            |row: &[&str], path: &str, line: u64| row[1] == path && row[2] == line.to_string();
        let required = rows.iter().filter(|row| {
            row[3].starts_with("markup-") || row[3] == "encoding" || row[4].starts_with("field:")
        });
        assert!(required.clone().count() >= 3);
        for row in required {
            assert!(faults.iter().any(|it| is_at(row, &it.path, it.line)), "missed {row:?}");
        }
        for fault in &faults {
            assert!(
                rows.iter().any(|row| is_at(row, &fault.path, fault.line)),
                "{name} does not list {} at {}:{}",
                fault.rule,
                fault.path,
                fault.line
            );
        }
    }
}

#[test]
#[ignore = "needs the corpus"]
fn a_stock_install_passes_even_with_windows_line_ends() {
    let project = Project::copy_of(&corpus("v4.44-installed"));
    let faults = project.faults();
    for (path, bytes) in project.contents() {
        project.write(&path, String::from_utf8(bytes).unwrap().replace('\n', "\r\n"));
    }
    assert!(project.succeed(&["check", "--strict"]).contains("no faults"));
    assert_eq!(project.faults(), faults);
}
