//! Callsheet's own BMad module, in `module/`.

use regex::Regex;

use crate::support::Project;

#[test]
fn it_has_no_finding_and_the_programs_version() {
    let module = Project::from_repository("module");
    let report = module.succeed(&["check", "--strict", "--min-severity", "hint"]);
    assert_eq!(report.trim(), "Checked 4 files: no faults.");
    let version = env!("CARGO_PKG_VERSION");
    assert!(module.read("module.yaml").contains(&format!("module_version: {version}\n")));
    assert!(module.read("callsheet/bmod.toml").contains(&format!("version = \"{version}\"\n")));
}

#[test]
fn each_command_of_the_skill_is_accepted() {
    let skill = Project::from_repository("module").read("callsheet/SKILL.md");
    let command = Regex::new("`callsheet ([^`]+)`").unwrap();
    let commands: Vec<_> = command.captures_iter(&skill).map(|it| it[1].to_owned()).collect();
    assert!(commands.iter().any(|it| it == "verify 2.3"), "{commands:?}");
    for command in commands {
        let project = Project::from_repository("tests/editors/seed-library");
        let prd = "# PRD\n\n- FR1: A member can borrow seeds.\n";
        project.write("_bmad-output/planning-artifacts/prd.md", prd);
        if command.contains("--since") {
            if cfg!(windows) {
                continue; // Wine has no git.
            }
            project.script("git init -q; commit");
        }
        if command.starts_with("verify") {
            project.succeed(&["sprint", "start", "2.3"]);
        }
        let words = shlex::split(&command).unwrap();
        let output = project.run(&words.iter().map(String::as_str).collect::<Vec<_>>());
        // 1 is a fault found; 2 is a command that was not understood, or refused.
        assert!(output.status < 2, "{command}: {output:#?}");
    }
}
