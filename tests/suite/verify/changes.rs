//! Each way of finding a story's changes, and each case in which they cannot be found.

use super::*;

#[test]
fn the_working_tree_belongs_to_the_story_that_it_moves_forward() {
    let project = committed();
    project.script("echo 1 > src/jars.js; rm src/shelf.js");
    hand_in(&project, FIRST, "review", "- src/jars.js");
    let story = verify(&project, "1.1");
    assert_eq!(story.found_by(), ["progress"]);
    assert_eq!(story.failures(), ["changed-files-listed: src/shelf.js"]);
    assert!(verify(&project, "1.2").files().is_empty());
}

#[test]
fn commits_count_by_progress_and_by_subject_until_the_story_is_done() {
    let project = committed();
    project.script(
        "echo 1 > src/a.js; git add -A; git commit -qm 'feat(1-1): a'
        echo 1 > src/b.js; git add -A; git commit -qm 'Upgrade the linter to 1.1'
        echo 1 > src/c.js; git add -A; git commit -qm 'Story 1.1 and story 1.2: c'
        echo 1 > src/d.js",
    );
    hand_in(&project, FIRST, "done", "- src/d.js");
    project.script("commit; echo 1 > src/e.js; git add -A; git commit -qm 'Mend story 1.1'");
    let story = verify(&project, "1.1");
    assert_eq!(story.found_by(), ["subject", "progress"]);
    assert_eq!(story.files(), ["src/a.js", "src/d.js"]);
    assert_eq!(story.0["changes"]["shared"][0]["with"][0], "1.2");
}

#[test]
fn commits_after_the_baseline_count_unless_another_story_was_built_among_them() {
    for (is_mixed, files) in [(false, &["src/a.js", "src/c.js"][..]), (true, &["src/c.js"])] {
        let project = committed();
        let base = project.script("git rev-parse --short HEAD");
        project.script("echo 1 > src/a.js; commit");
        if is_mixed {
            hand_in(&project, SECOND, "done", "- src/b.js");
            project.script("echo 1 > src/b.js; commit");
        }
        hand_in(&project, FIRST, "done", "- src/c.js");
        project.write(FIRST, format!("---\nbaseline_commit: {base}---\n{}", project.read(FIRST)));
        project.script("echo 1 > src/c.js; commit; echo 1 > src/later.js; commit");
        assert_eq!(verify(&project, "1.1").files(), files);
    }
}

#[test]
fn work_after_the_baseline_goes_on_while_the_story_is_in_review() {
    let project = committed();
    let base = project.script("git rev-parse HEAD");
    hand_in(&project, FIRST, "review", "- src/a.js");
    project.write(FIRST, format!("---\nbaseline_commit: {base}---\n{}", project.read(FIRST)));
    project.script("echo 1 > src/a.js; commit; echo 1 > notes.txt; commit");
    let story = verify(&project, "1.1");
    assert_eq!(story.found_by(), ["progress", "baseline"]);
    assert_eq!(story.verdict("changed-files-listed"), "noted");
}

#[test]
fn a_commit_of_two_stories_proves_nothing() {
    let project = committed();
    hand_in(&project, FIRST, "done", "- src/a.js");
    hand_in(&project, SECOND, "done", "- src/b.js");
    project.script("echo 1 > src/a.js; echo 1 > src/b.js; echo 1 > src/c.js; commit");
    let story = verify(&project, "1.1");
    assert_eq!((story.verdict("changed-files-listed"), story.failures().len()), ("cannot-tell", 0));
}

#[test]
fn a_file_that_an_earlier_story_left_uncommitted_shows_that_the_work_is_mixed() {
    let project = committed();
    hand_in(&project, FIRST, "done", "- src/a.js");
    project.script("commit; echo 1 | tee src/a.js src/b.js");
    hand_in(&project, SECOND, "review", "- src/b.js");
    assert_eq!(verify(&project, "1.2").verdict("changed-files-listed"), "cannot-tell");
}

#[test]
fn moving_a_finished_story_to_another_folder_is_no_work_on_it() {
    let project = committed();
    hand_in(&project, FIRST, "done", "- src/a.js");
    project.script(&format!(
        "echo 1 > src/a.js; commit; mkdir _bmad-output/implementation-artifacts/done
        mv {FIRST} _bmad-output/implementation-artifacts/done; echo 1 > src/b.js; commit"
    ));
    assert_eq!(verify(&project, "1.1").files(), ["src/a.js"]);
}

#[test]
fn without_history_it_neither_fails_nor_passes() {
    let project = committed();
    hand_in(&project, FIRST, "done", "- src/a.js\n- src/old.js");
    project.script("echo 1 | tee src/a.js src/b.js src/old.js; commit; rm src/old.js; commit");
    assert_eq!(verify(&project, "1.1").verdict("listed-files-exist"), "passed");
    let cut = "git clone -q --depth 1 \"file://$PWD\" cut; rm -rf .git; mv cut/.git .; rm -rf cut";
    for script in [cut, "rm -rf .git", "git init -q"] {
        project.script(script);
        let story = verify(&project, "1.1");
        let verdicts = ["changed-files-listed", "listed-files-exist"].map(|it| story.verdict(it));
        assert_eq!(verdicts, ["cannot-tell"; 2], "{script}");
    }
}

#[test]
fn a_file_that_the_clone_lacks_does_not_hide_the_changes() {
    let project = committed();
    hand_in(&project, FIRST, "done", "- src/a.js");
    project.script(
        "rm src/shelf.js; echo 'export const shelf = {};' > src/a.js; commit
        rm -f .git/objects/$(git rev-parse HEAD~1:src/shelf.js | sed 's|..|&/|')",
    );
    assert_eq!(verify(&project, "1.1").files(), ["src/a.js", "src/shelf.js"]);
}

#[test]
fn documents_that_git_does_not_hold_leave_the_working_tree_and_the_subjects() {
    let own_repository = "(cd _bmad-output; git init -q; commit)";
    for script in ["", own_repository] {
        let project = planned();
        project.script(&format!("echo _bmad-output > .gitignore; git init -q; commit\n{script}"));
        project
            .script("echo 1 > src/a.js; git add -A; git commit -qm 'Story 1.1'; echo 1 > src/b.js");
        hand_in(&project, FIRST, "review", "- src/a.js");
        let story = verify(&project, "1.1");
        assert_eq!(story.found_by(), ["subject", "under-way"]);
        assert_eq!(story.failures(), ["changed-files-listed: src/b.js"]);
    }
}

#[test]
fn a_worktree_has_its_own_changes() {
    let main = committed();
    let mut linked = Project::new(&[]);
    linked.root.push("tree");
    main.script(&format!("git worktree add -q {}; echo 1 > src/other.js", linked.root.display()));
    linked.write("src/a.js", "1");
    hand_in(&linked, FIRST, "review", "- src/shelf.js");
    assert_eq!(verify(&linked, "1.1").failures(), ["changed-files-listed: src/a.js"]);
}

#[test]
fn a_spec_a_plan_and_a_v4_story_have_changes_too() {
    let tasks = "\n## Tasks & Acceptance\n\n- [ ] Sort\n";
    let spec =
        format!("---\ntitle: Jars\ntype: feature\nroute: dispatch\nstatus: draft\n---\n{tasks}");
    let plan = format!("---\ntitle: Jars\ntype: feature\nticket: '1'\nstatus: draft\n---\n{tasks}");
    let v4 = format!("# Story 1.1: Jars\n\n## Status\n\ndraft\n{tasks}");
    let epic = "_bmad-output/initiative-seeds/tickets/epic-shelves";
    type Files<'a> = &'a [(&'a str, &'a str)];
    let stores: [(&str, &str, Files); 3] = [
        (
            "1",
            "in-review",
            &[
                ("_bmad-output/specs/spec-jars/stories/1-jars.md", &spec),
                (
                    "_bmad-output/specs/spec-jars/stories.yaml",
                    "- id: \"1\"\n  title: Jars\n  description: All\n",
                ),
            ],
        ),
        (
            "1.1",
            "built",
            &[
                (&format!("{epic}/tickets/story-jars-plan.md"), &plan),
                (
                    &format!("{epic}/tickets/tickets.toml"),
                    "[[entry]]\nid = 1\ntype = \"story\"\ntitle = \"Jars\"\n",
                ),
                (&format!("{epic}/epic-shelves.md"), "---\ntype: epic\ntitle: Shelves\n---\n"),
                (
                    "_bmad-output/initiative-seeds/initiative-seeds.md",
                    "---\ntype: initiative\ntitle: Seeds\n---\n",
                ),
                (
                    "_bmad-output/initiative-seeds/tickets/tickets.toml",
                    "[[epic]]\nid = 1\nslug = \"epic-shelves\"\ntitle = \"Shelves\"\n",
                ),
            ],
        ),
        ("1.1", "Done", &[("docs/stories/1.1.story.md", &v4)]),
    ];
    for (id, status, files) in stores {
        let project = Project::new(files);
        project.script("git init -q; commit; echo 1 > jars.js");
        project.replace(files[0].0, "draft", status);
        project.script("commit");
        let story = verify(&project, id);
        assert_eq!(
            (story.files(), story.failures()),
            (vec!["jars.js".into()], vec!["tasks-ticked: Sort".into()])
        );
        assert_eq!(
            story.verdict("changed-files-listed"),
            if status == "Done" { "cannot-tell" } else { "" }
        );
    }
}
