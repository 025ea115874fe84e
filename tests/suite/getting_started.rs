//! The commands in the manual's `console` blocks are run, and print what the page shows.

use std::fs;
use std::path::Path;

use regex::Regex;
use serde_json::{Value, json};

use crate::support::{Project, example};

fn page(path: &str) -> String {
    fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(path)).unwrap()
}

fn blocks(page: &str, language: &str) -> String {
    let opener = format!("```{language}\n");
    page.split(&opener).skip(1).map(|it| it.split_once("```\n").unwrap().0).collect()
}

/// All that `script` prints for a user who has `callsheet` on `PATH`.
fn run(project: &Project, script: &str) -> String {
    project.write("home/.gitconfig", "[user]\nname = Test\nemail = test@example.com\n");
    let mut shell = project.shell(&format!("exec 2>&1; PATH=${{0%/*}}:$PATH\n{script}"));
    shell.env_clear().env("PATH", std::env::var_os("PATH").unwrap());
    shell.envs(["HOME", "TMPDIR"].map(|it| (it, project.path("home"))));
    Project::output_of(shell).stdout
}

/// Runs the `$` lines of a page in one shell. In the output that it shows, `...` is any text.
#[track_caller]
fn follow(path: &str, project: &Project, folder: &str) {
    let shown = blocks(&page(path), "console");
    let commands: Vec<_> = shown.lines().filter_map(|it| it.strip_prefix("$ ")).collect();
    assert!(!commands.is_empty(), "{path} has no commands");

    let mut script = format!(
        r#"cd {folder}
        prompt() {{ status=$?; printf '$ %s\n' "$1"; return $status; }}
        "#
    );
    for command in commands {
        script += &format!("prompt {}\n{command}\n", shlex::try_quote(command).unwrap());
    }
    let printed = run(project, &script);
    // The pages leave out the line in which each write names the temporary folder.
    let receipt =
        Regex::new(&format!("(?m)^In {}.*\n", regex::escape(project.root.to_str().unwrap())));
    let printed = receipt.unwrap().replace_all(&printed, "");

    let pattern = regex::escape(&shown).replace(r"\.\.\.", ".+?");
    let is_as_shown = Regex::new(&format!("(?s)^{pattern}$")).unwrap().is_match(&printed);
    assert!(is_as_shown, "{path} shows:\n{shown}\nbut its commands print:\n{printed}");
}

fn apiary() -> Project {
    Project::from_repository("examples/apiary")
}

/// A folder `checkout` that holds the examples where the repository does.
fn checkout() -> Project {
    let project = Project::new(&[]);
    for (path, bytes) in Project::from_repository("examples").contents() {
        project.write(&format!("checkout/examples/{path}"), bytes);
    }
    project
}

#[test]
fn a_team_gets_from_the_first_check_to_ci() {
    let project = checkout();
    follow("docs/getting-started.md", &project, "checkout");

    // The page's edit of the PRD, as Claude Code reports it to the hook that the page set up.
    let settings: Value =
        serde_json::from_str(&project.read("apiary/.claude/settings.json")).unwrap();
    let hook = settings["hooks"]["PostToolUse"][0]["hooks"][0]["command"].as_str().unwrap();
    let prd = "apiary/_bmad-output/planning-artifacts/prd.md";
    let text = project.read(prd);
    let before = text.strip_suffix("See [the survey](survey.md).\n").unwrap();
    let event = json!({
        "hook_event_name": "PostToolUse",
        "cwd": project.path("apiary"),
        "tool_name": "Write",
        "tool_input": { "file_path": project.path(prd), "content": text },
        "tool_response": { "originalFile": before },
    });
    project.write("event.json", event.to_string());
    let reply: Value =
        serde_json::from_str(&run(&project, &format!("{hook} <event.json"))).unwrap();
    let heard = reply["hookSpecificOutput"]["additionalContext"].as_str().unwrap();
    assert_eq!(heard.trim_end(), blocks(&page("docs/getting-started.md"), "text").trim_end());
}

#[test]
fn the_agent_is_sent_back_as_the_page_on_agents_shows() {
    let project = apiary();
    project.write(".gitignore", "home\n");
    let hook = |name: &str| {
        let event = json!({ "hook_event_name": name, "cwd": project.root, "session_id": "a" });
        project.write("home/event.json", event.to_string());
        run(&project, "callsheet hook --agent claude <home/event.json")
    };
    project.succeed(&["sprint", "set", "1.2", "in-progress"]);
    project.script("git init -q; commit");
    hook("UserPromptSubmit");
    project.succeed(&["sprint", "set", "1.2", "review"]);
    let reply: Value = serde_json::from_str(&hook("Stop")).unwrap();
    let heard = reply["reason"].as_str().unwrap();
    assert_eq!(heard.trim_end(), blocks(&page("docs/agents.md"), "text").trim_end());
}

#[test]
fn the_other_pages_show_real_output() {
    // The README's commands run inside a clone.
    let project = checkout();
    project.script("cd checkout; git init -q; commit");
    follow("README.md", &project, "checkout/examples/apiary");
    for page in ["docs/sprint.md", "docs/v6.md", "docs/authoring.md"] {
        follow(page, &apiary(), ".");
    }
    follow("docs/v4.md", &example(), ".");
    follow("docs/starter.md", &Project::new(&[]), ".");
    for page in ["docs/documents.md", "docs/bundles.md"] {
        let project = Project::new(&[]);
        project.succeed(&["init"]);
        follow(page, &project, ".");
    }
}

#[test]
fn the_readme_names_every_command_and_page() {
    let readme = page("README.md");
    let help = Project::new(&[]).succeed(&["--help"]);
    let listed = help.lines().skip_while(|it| *it != "Commands:").skip(1);
    let commands = listed.map_while(|it| it.split_whitespace().next()).filter(|it| *it != "help");
    let mut wanted: Vec<_> = commands.map(|it| format!("`{it}`")).collect();
    assert!(wanted.contains(&"`check`".to_owned()), "{help}");

    let pages = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("docs")).unwrap();
    let names = pages.map(|it| it.unwrap().file_name().into_string().unwrap());
    wanted.extend(names.filter(|it| it.ends_with(".md")).map(|it| format!("(docs/{it})")));
    wanted.retain(|it| !readme.contains(it));
    assert_eq!(wanted, [""; 0]);
}

#[test]
fn the_story_of_the_page_on_verifying_fails_as_shown() {
    const STORY: &str = "docs/stories/1.2.story.md";
    let text = "# Story 1.2: Weigh a hive\n\n## Status\n\nApproved\n\n## Acceptance Criteria\n\n\
        1. The weight is shown to 10 g.\n\n## Tasks\n\n- [ ] Read the scale\n- [ ] Test an empty hive\n\n\
        ## Dev Agent Record\n\n### File List\n";
    let project = Project::new(&[(STORY, text), ("src/hives.js", ""), (".gitignore", "home\n")]);
    project.script("git init -q; commit; echo 1 | tee src/hives.js src/scale.js");
    let handed_in =
        text.replace("Approved", "Review").replace("10 g", "100 g").replace("[ ] Read", "[x] Read");
    project.write(STORY, handed_in + "\n- src/scale.js\n- src/scale.test.js\n");
    follow("docs/verify.md", &project, ".");
}
