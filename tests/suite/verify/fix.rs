//! `verify --fix`.

use super::*;

fn changed() -> Project {
    let project = planned();
    project.script("echo 1 > src/rack.js; git init -qb main; commit");
    project.script("echo 1 | tee src/jars.js src/lids.js src/shelf.js package-lock.json");
    hand_in(&project, FIRST, "review", "LIST");
    project.replace(FIRST, "[x] Test it", "[ ] Test it");
    project
}

#[test]
fn it_writes_in_the_style_of_the_list_and_changes_nothing_else() {
    let project = changed();
    let text = project.read(FIRST);
    for (before, added) in [
        ("* src/jars.js", "\n* src/lids.js\n* src/shelf.js"),
        (
            "- `src/jars.js` (new)\n  - a note",
            "\n- `src/lids.js` (new)\n- `src/shelf.js` (modified)",
        ),
        ("```\nsrc/jars.js@\n```", "\nsrc/lids.js\nsrc/shelf.js"),
        (
            "| Change | File |\n|---|---|\n| New | `src/jars.js` |",
            "\n| new | `src/lids.js` |\n| modified | `src/shelf.js` |",
        ),
        ("**Modified:**\n- src/shelf.js\n\n**New:**\n- src/jars.js@\n\nA note.", "\n- src/lids.js"),
        (
            "**New:**\n- src/jars.js\n- src/lids.js",
            "\n\n**Other changes:**\n\n- `src/shelf.js` (modified)",
        ),
        (
            "**New, at the back:**\n- src/jars.js@\n\n**New, in front:**\n- web/page.js (deleted)\n\n**Modified:**\n- src/shelf.js",
            "\n- src/lids.js",
        ),
        (
            "**Modified:**\n- package-lock.json@\n\n**Not modified:**\n- src/rack.js\n\n**New:**\n- src/jars.js\n- src/lids.js",
            "\n- src/shelf.js",
        ),
        (
            "| # | File | Why | Change |\n|---|---|---|---|\n| 1 | src/jars.js | A new shelf | New |",
            "\n|  | src/lids.js |  | new |\n|  | src/shelf.js |  | modified |",
        ),
        (
            "```\nsrc/\n├── jars.js\n└── lids.js\n```",
            "\n\n**Other changes:**\n\n- `src/shelf.js` (modified)",
        ),
        (
            "Nothing much.",
            "\n\n- `src/jars.js` (new)\n- `src/lids.js` (new)\n- `src/shelf.js` (modified)",
        ),
    ] {
        let after = if before.contains('@') {
            before.replace('@', added)
        } else {
            format!("{before}{added}")
        };
        for ending in ["\n", "\r\n"] {
            let with = |list: &str| text.replace("LIST", list).replace('\n', ending);
            project.write(FIRST, with(&before.replace('@', "")));
            project.run(&["verify", "--fix"]);
            assert_eq!(project.read(FIRST), with(&after));
        }
        assert_eq!(verify(&project, "1.1").failures(), ["tasks-ticked: Test it"]);
    }
}

#[test]
fn a_false_claim_stays_and_an_odd_name_stays_text() {
    let project = changed();
    project.write("src/`*a*`.js", "1");
    project.replace(FIRST, "LIST", "- src/invented.js");
    let before = project.contents();
    assert!(project.succeed(&["verify", "--fix", "--dry-run"]).contains("+- src/lids.js"));
    assert_eq!(project.contents(), before);
    assert_eq!(project.run(&["verify", "--fix"]).status, 1);
    let fixed = project.read(FIRST);
    assert!(fixed.contains("- src/invented.js\n- `` src/`*a*`.js ``\n- src/jars.js\n"), "{fixed}");
    assert!(project.run(&["verify", "--fix"]).stderr.contains("No File List lacks"));
    assert_eq!(project.read(FIRST), fixed);
}

#[test]
fn a_story_with_no_list_gets_one_in_its_record() {
    let project = changed();
    project.replace(FIRST, "### File List\n\nLIST\n", "Notes.\n");
    project.run(&["verify", "1.1", "--fix"]);
    let list = "- `src/jars.js` (new)\n- `src/lids.js` (new)\n- `src/shelf.js` (modified)";
    assert!(
        project
            .read(FIRST)
            .ends_with(&format!("Notes.\n\n### File List\n\n{list}\n\n## Change Log\n"))
    );
}
