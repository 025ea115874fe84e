//! What must hold of the sprint's model, whatever a team calls things.

use std::fmt::Write;

use serde_json::{Value, json};

use super::*;

/// Words that mean something else in the name of a file or a folder.
const WORDS: [&str; 20] = [
    "backup",
    "old",
    "legacy",
    "report",
    "review",
    "summary",
    "audit",
    "plan",
    "test",
    "context",
    "final",
    "retro",
    "template",
    "design",
    "notes",
    "research",
    "deprecated",
    "checklist",
    "log",
    "handoff",
];

fn status(project: &Project) -> Value {
    serde_json::from_str(&project.succeed(&["sprint", "status", "--json"])).unwrap()
}

fn commit(project: &Project) {
    let script =
        "git init -q && git add -A && git -c user.name=t -c user.email=t@example.com commit -qm t";
    assert!(project.shell(script).status().unwrap().success());
}

/// `shape` decides what the project holds, and `names` only what its folders and stories are called.
/// Gives the project, and the files and headings that look like stories.
fn generated(shape: u64, names: u64) -> (Project, Vec<String>) {
    let (mut shape, mut names) = (fastrand::Rng::with_seed(shape), fastrand::Rng::with_seed(names));
    let mut serial = 0;
    let mut name = || {
        serial += 1;
        let [first, last] = [(); 2].map(|()| WORDS[names.usize(..WORDS.len())]);
        format!("{first}-{}-{last}", char::from(b'a' + serial % 26).to_string().repeat(3))
    };
    let project =
        Project::new(&[(".bmad-core/core-config.yaml", "devStoryLocation: docs/stories\n")]);
    let (has_tracker, mut keys, mut likely) = (shape.bool(), String::new(), Vec::new());
    for epic in 1..=shape.u32(2..5) {
        let (plans, stories) = (name(), name());
        let mut plan = format!("# Epic {epic}: {}\n", name());
        for story in 1..=shape.u32(1..5) {
            let (id, title) = (format!("{epic}.{story}"), name());
            let word = ["done", "review", "in-progress", "ready-for-dev"][shape.usize(..4)];
            let is_planned = shape.u8(..5) > 0;
            let files = [0, 1, 1, 1, 2][shape.usize(..5)].max(usize::from(!is_planned));
            if is_planned {
                writeln!(plan, "\n## Story {id}: {title}").unwrap();
                likely.push(format!("\"id\":\"{id}\""));
            }
            for title in [title.clone(), name()].iter().take(files) {
                let file = format!("{id}.{title}.md");
                let parts =
                    "## Acceptance Criteria\n\n1. It works.\n\n## Tasks\n\n- [ ] Build it\n";
                let text = format!("# Story {id}: {title}\n\nStatus: {word}\n\n{parts}");
                project.write(&format!("docs/stories/{stories}/{file}"), text);
                likely.push(file);
            }
            let word = if files > 0 { word } else { "backlog" };
            writeln!(keys, "  {epic}-{story}-{title}: {word}").unwrap();
        }
        if shape.u8(..3) == 0 {
            writeln!(plan, "\n## Story SHELF-x{epic}: {}", name()).unwrap();
            likely.push(format!("SHELF-x{epic}"));
        }
        if shape.u8(..3) == 0 {
            let file = format!("{}.md", name());
            let text =
                "# Story: Odd job\n\nStatus: draft\n\n## Acceptance Criteria\n\n1. It works.\n";
            project.write(&format!("docs/stories/{stories}/{file}"), text);
            likely.push(file);
        }
        project.write(&format!("docs/epics/{plans}/epic-{epic}.md"), plan);
    }
    if has_tracker {
        project.write("docs/stories/sprint-status.yaml", format!("development_status:\n{keys}"));
    }
    (project, likely)
}

#[test]
fn names_change_no_count_and_all_that_looks_like_a_story_is_counted_or_named() {
    for shape in 0..16 {
        let counts = (0..3).map(|names| {
            let (project, likely) = generated(shape, names + 3 * shape);
            let report = status(&project);
            for one in likely {
                assert!(
                    report.to_string().contains(&one),
                    "shape {shape}: {one} is lost: {report:#}"
                );
            }
            let unread = report["unread"].as_array().unwrap().len();
            json!([report["done"], report["total"], report["counts"], unread])
        });
        let counts: Vec<_> = counts.collect();
        assert!(counts.iter().all(|it| *it == counts[0]), "shape {shape}: {counts:?}");
    }
}

#[test]
fn a_write_that_depends_on_an_unjoined_story_is_refused() {
    let story = |title: &str| format!("# Story 1.1: {title}\n\nStatus: Draft\n");
    let project = Project::new(&[
        ("docs/stories/1.1.create-loan.story.md", &story("Create loan")),
        ("docs/stories/1.1.delete-loan.story.md", &story("Delete loan")),
    ]);
    for command in [&["set", "1.1", "done"][..], &["sync"], &["renumber", "1.1", "1.2"]] {
        assert!(project.refuse(&[&["sprint"], command].concat()).contains("1.1"), "{command:?}");
    }
    project.succeed(&["sprint", "set", "1.1.delete-loan.story", "done"]);
    assert!(project.read("docs/stories/1.1.delete-loan.story.md").contains("Status: Done"));
    assert_eq!(project.read("docs/stories/1.1.create-loan.story.md"), story("Create loan"));
}

#[test]
fn a_write_never_leaves_an_excluded_plan_behind() {
    for pattern in ["epics.md", "_bmad-output/planning-artifacts"] {
        let project = project(TRACKED);
        project.write("callsheet.toml", format!("exclude = [\"{pattern}\"]\n"));
        let refusal = project.refuse(&["sprint", "renumber", "2", "7"]);
        assert!(refusal.contains("epics.md would be left behind"), "{refusal}");
    }
}

#[test]
fn a_list_of_stories_goes_through_the_whole_cycle() {
    const LIST: &str = "_bmad-output/specs/spec-seeds/stories.yaml";
    let list = "# In order\n- id: \"1\"\n  title: List jars\n  description: >\n    Show CAP-1.\n\n- id: \"2a\"\n  title: Lend\n";
    let contract = "# Seeds\n\n## Capabilities\n\n- **CAP-1** — Listing\n- **CAP-2** — Lending\n";
    for ending in ["\n", "\r\n"] {
        let project = Project::new(&[
            (LIST, &list.replace('\n', ending)),
            ("_bmad-output/specs/spec-seeds/SPEC.md", contract),
        ]);
        project.succeed(&["sprint", "start"]);
        project.succeed(&["sprint", "set", "1", "review"]);
        let spec = project.read("_bmad-output/specs/spec-seeds/stories/1-list-jars.md");
        assert!(spec.contains("status: 'in-review'") && spec.contains("Show CAP-1."), "{spec}");
        project.succeed(&["sprint", "insert", "2a", "Label: jars"]);
        project.succeed(&["sprint", "split", "2a", "Lend a jar", "Take it back"]);
        project.succeed(&["sprint", "renumber", "3", "1b"]);
        assert!(project.refuse(&["sprint", "renumber", "1", "9"]).contains("fixed"));

        let report = status(&project);
        let stories = report["epics"][0]["stories"].as_array().unwrap().iter();
        let stories: Vec<_> = stories.map(|it| json!([it["id"], it["title"]])).collect();
        let expected = json!([
            ["1", "List jars"],
            ["1b", "Label: jars"],
            ["2a", "Lend a jar"],
            ["4", "Take it back"]
        ]);
        assert_eq!(json!(stories), expected);
        assert_eq!(report["next_command"], "bmad-code-review");
        assert!(project.read(LIST).starts_with("# In order"));
        assert!(project.succeed(&["sprint", "coverage"]).contains("Nothing covers CAP-2."));
    }
}

#[test]
fn the_daily_view_folds_finished_epics_and_counts_what_is_owed() {
    let keys: String =
        (1..=3).map(|epic| format!("  epic-{epic}: done\n  {epic}-1-x: done\n")).collect();
    let open = "  # Epic 4: Swaps\n  epic-4: backlog\n  4-1-offer: review\n  4-2-accept: backlog\n";
    let items = "action_items:\n  - action: Pair more\n    status: open\n  - action: Old\n    status: done\n";
    let spec = "---\ntitle: Mend the lid\ntype: bugfix\ncreated: x\nstatus: in-progress\n---\n";
    let project = Project::new(&[
        (TRACKER, &format!("development_status:\n{keys}{open}{items}")),
        ("_bmad-output/implementation-artifacts/deferred-work.md", "- Slow query\n- ~~Typo~~\n"),
        ("_bmad-output/implementation-artifacts/lid.md", spec),
        (".claude/skills/bmad-build/SKILL.md", ""),
    ]);
    let expected = indoc::formatdoc! {"
        3 of 5 stories done, by {TRACKER}

        In progress:
          lid Mend the lid (in-progress)

        In review:
          4.1 4-1-offer (review)

        Epic 4  ░░░░░░░░░░░░░░░░░░░░   0/2   Swaps (backlog)
        Finished: epics 1, 2, 3, with 3 stories

        Specs with no key: 0 of 1 done
        Deferred work: 1 open, in _bmad-output/implementation-artifacts/deferred-work.md
        Action items: 1 open, in {TRACKER}

        Next: story 4.1 4-1-offer (review)
          In BMad, run bmad-code-review
    "};
    assert_eq!(project.succeed(&["sprint", "status"]), expected);
    let all = project.succeed(&["sprint", "status", "--all"]);
    assert!(all.contains("\nEpic 2 ") && all.contains("Pair more"), "{all}");
}

#[test]
fn a_review_that_the_team_has_left_behind_is_not_next() {
    let keys =
        "development_status:\n  1-1-a: review\n  2-1-b: done\n  3-1-c: done\n  3-2-d: backlog\n";
    let project = Project::new(&[(TRACKER, keys)]);
    assert_eq!(status(&project)["next"]["id"], "3.2");
    project.replace(TRACKER, "2-1-b: done", "2-1-b: backlog");
    assert_eq!(status(&project)["next"]["id"], "1.1");
}

fn changes(project: &Project) -> Vec<String> {
    let report = project.succeed(&["sprint", "status", "--since", "HEAD", "--json"]);
    let report: Value = serde_json::from_str(&report).unwrap();
    let line =
        |it: &Value| format!("{} {} {}", it["kind"], it["id"], it["old_id"]).replace('"', "");
    report["changes"].as_array().unwrap().iter().map(line).collect()
}

#[test]
#[cfg_attr(windows, ignore = "needs git and `sh`, which Wine lacks")]
fn since_shows_what_moved_appeared_or_vanished_also_across_a_migration() {
    let epics =
        "## Epic 1: Loans\n\n### Story 1.1: Lend\n\n### Story 1.2: Return\n\n### Story 1.3: Swap\n";
    let keys =
        "development_status:\n  1-1-lend: review\n  1-2-return: backlog\n  1-3-swap: backlog\n";
    let project = Project::new(&[(EPICS, epics), (TRACKER, keys)]);
    commit(&project);
    assert_eq!(changes(&project), [""; 0]);
    project.succeed(&["sprint", "set", "1.1", "done"]);
    project.succeed(&["sprint", "insert", "1.3", "Remind"]);
    assert_eq!(changes(&project), ["moved 1.1 1.1", "appeared 1.3 null", "moved 1.4 1.3"]);

    commit(&project);
    let entry = |id, title, key| {
        format!("[[entry]]\nid = {id}\ntype = \"story\"\ntitle = \"{title}\"\nv6_key = \"{key}\"\n")
    };
    let top = "_bmad-output/initiative-seeds";
    project.write(&format!("{top}/initiative-seeds.md"), "---\ntype: initiative\n---\n");
    project.write(&format!("{top}/tickets.toml"), "[[epic]]\nid = 1\nslug = \"epic-loans\"\n");
    project.write(&format!("{top}/epic-loans/epic-loans.md"), "---\ntype: epic\n---\n");
    let entries = [
        entry(1, "Lend seeds", "1-1-lend"),
        entry(2, "Return", "1-2-return"),
        entry(4, "Swap", "1-4-swap"),
    ];
    project.write(&format!("{top}/epic-loans/tickets.toml"), entries.concat());
    project.write(
        &format!("{top}/epic-loans/story-lend-plan.md"),
        "---\nticket: 1\nstatus: done\n---\n",
    );
    assert_eq!(changes(&project), ["vanished 1.3 1.3"]);
}

#[test]
fn an_epic_that_says_it_was_put_away_leaves_nothing_to_start() {
    let epics = "## Epic 1: Loans\n\n> See the next epic.\n>\n> - One\n> - Two\n\nThe goal.\n\n\
        **Status:** Archived (in March)\n\n### Story 1.1: Lend\n\n\
        ## Epic 2: Swaps\n\nA swap has:\n\n- Seeds\n- A day\n- A place\n- Status: closed\n\n\
        ### Story 2.1: Swap\n";
    let next = |files: &[(&str, &str)]| status(&Project::new(files))["next"]["id"].clone();
    assert_eq!(next(&[(EPICS, &epics.replace("Archived", "Cancelled"))]), "2.1");

    let named = "epic 1 counts as open, since `Archived` is no known status";
    assert!(Project::new(&[(EPICS, epics)]).succeed(&["sprint", "status"]).contains(named));
    let declared = [(EPICS, epics), ("callsheet.toml", "[statuses]\narchived = \"cancelled\"\n")];
    assert_eq!(next(&declared), "2.1");
    assert!(!Project::new(&declared).succeed(&["sprint", "status"]).contains(named));
}

#[test]
fn a_finished_story_keeps_its_prerequisites_in_json_and_in_its_context() {
    let story =
        |id, rest| format!("# Story {id}: Lend\n\nStatus: done\n\n{rest}## Acceptance Criteria\n");
    let project = Project::new(&[
        ("docs/stories/1.1.story.md", &story("1.1", "")),
        ("docs/stories/1.2.story.md", &story("1.2", "Depends on: Story 1.1\n\n")),
    ]);
    assert_eq!(status(&project)["epics"][0]["stories"][1]["prerequisites"], json!(["1.1"]));
    assert!(project.succeed(&["context", "1.2"]).contains("## Prerequisites\n\n- Story 1.1"));

    project.succeed(&["sprint", "set", "1.1", "in-progress"]);
    let reopened = project.succeed(&["sprint", "set", "1.2", "in-progress"]);
    assert!(reopened.contains("story 1.2 waits for 1.1"), "{reopened}");
}

#[test]
fn status_offers_no_start_that_a_shared_id_would_stop() {
    let epics = "## Epic 1: Loans\n\n### Story 1.1: Lend\n\n### Story 1.1: Swap\n\n\
        ### Story 1.2: Return\n";
    let story = "# Story 1.1: Lend\n\nStatus: review\n";
    let project = Project::new(&[(EPICS, epics), ("docs/stories/1.1.story.md", story)]);
    assert!(project.succeed(&["sprint", "status"]).contains("takes 1.2 Return"));
    assert!(project.succeed(&["sprint", "start", "--dry-run"]).contains("1.2"));
    assert!(project.succeed(&["context", "1.1.story"]).starts_with("# Story 1.1: Lend"));
}
