use std::fs;

use super::*;
use crate::project::{Edit, Move, NewFile};
use crate::syntax::Span;
use crate::testing::Fixture;

#[test]
fn a_late_failure_undoes_everything() {
    let project = Fixture::new("=== a.md\nold\n=== b.md\nb\n=== c.md\nc\n");
    let at = |name| project.root.join(name);
    let mut plan = Plan::editing(&at("a.md"), Edit::replace(Span::at(0, 3), "new"));
    plan.deletes.push(at("b.md"));
    plan.creates.push(NewFile::new(at("new/d.md"), "d"));
    for (from, to) in [("c.md", "moved/c.md"), ("absent.md", "x.md")] {
        plan.moves.push(Move { from: at(from), to: at(to) });
    }
    assert!(
        apply(&project.snapshot, &project.root, &plan)
            .unwrap_err()
            .to_string()
            .contains("absent.md")
    );
    assert_eq!(["a.md", "b.md", "c.md"].map(|name| project.read(name)), ["old\n", "b\n", "c\n"]);
    assert_eq!(fs::read_dir(&project.root).unwrap().count(), 3);
}

#[test]
fn an_edit_keeps_the_encoding_and_refuses_a_changed_file() {
    let project = Fixture::new("");
    let path = project.root.join("a.md");
    fs::write(&path, b"\xFF\xFEa\0").unwrap();
    let plan = Plan::editing(&path, Edit::insert(1, "b"));
    apply(&project.snapshot, &project.root, &plan).unwrap();
    assert_eq!(fs::read(&path).unwrap(), b"\xFF\xFEa\0b\0");
    assert!(
        apply(&project.snapshot, &project.root, &plan)
            .unwrap_err()
            .to_string()
            .contains("has changed")
    );
}

#[cfg(unix)] // Windows makes symbolic links only with a privilege.
#[test]
fn neither_dots_nor_links_lead_outside() {
    let project = Fixture::new("=== inner/a.md\n=== outer/b.md\n");
    let inner = project.root.join("inner");
    std::os::unix::fs::symlink("../outer", inner.join("link")).unwrap();
    std::os::unix::fs::symlink("../outer/new.md", inner.join("dangling.md")).unwrap();
    for path in ["../x.md", "new/../../x.md", "link/x.md", "dangling.md", ".git/hooks/x"] {
        assert!(ensure_inside(&inner, &inner.join(path)).is_err(), "{path}");
    }
    assert!(ensure_inside(&inner, &inner.join("new/x.md")).is_ok());
}

#[test]
fn a_file_that_changes_after_the_plan_is_planned_again() {
    let project = Fixture::new("=== a.md\nold\n");
    let (root, path) = (project.root.clone(), project.root.join("a.md"));
    let mut plans = 0;
    write(&project.snapshot, &Bounds::new(&root), |snapshot| {
        let end = snapshot.source(&path)?.text.len();
        plans += 1;
        if plans == 1 {
            fs::write(&path, "old\ntheirs\n")?;
        }
        Ok(Outcome {
            plan: Plan::editing(&path, Edit::insert(end, "ours\n")),
            ..Outcome::default()
        })
    })
    .unwrap();
    assert_eq!(project.read("a.md"), "old\ntheirs\nours\n");
}

#[test]
fn a_journal_from_elsewhere_touches_nothing() {
    let project = Fixture::new("=== inner/a.md\n=== moved.md\n");
    let inner = project.root.join("inner");
    let step =
        r#"{"do":"move","path":"b.md","to":"../moved.md"},{"do":"move","path":"a.md","to":"c.md"}"#;
    for (version, cause) in [(1, "leads outside"), (2, "another version")] {
        let record =
            format!(r#"{{"version":{version},"id":1,"message":"","folders":[],"steps":[{step}]}}"#);
        fs::write(inner.join(journal::FILE_NAME), record + "\n++").unwrap();
        assert!(recover(&inner)[0].contains(cause));
        assert!(project.root.join("moved.md").exists());
    }
}
