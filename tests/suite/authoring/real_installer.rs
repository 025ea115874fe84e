//! Forecasts and new files, held to BMad's own tools. `.ci/upgrade` fetches the releases.

use std::collections::BTreeSet;
use std::process::Command;

use super::forecast;
use crate::support::Project;

/// In each text that the team wrote, followed by the file's path.
const MARK: &str = "ours:";

/// v4's installer has no flags for its questions, so each is given its first answer. It leaves a
/// spinner running, and so must be told to exit.
const V4_INSTALL: &str = "
    const need = require('module').createRequire(process.argv[1] + '/tools/installer/lib/');
    const inquirer = need('inquirer');
    (inquirer.default ?? inquirer).prompt = async ([it]) => ({ [it.name]: it.choices?.[0].value ?? true });
    need('./installer').install({ installType: 'full', directory: process.cwd(), ides: ['claude-code'] })
        .then(() => process.exit());";

fn release(version: &str) -> String {
    let releases = std::env::var("CALLSHEET_RELEASES").expect("run this through .ci/upgrade");
    format!("{releases}/{version}/node_modules/bmad-method")
}

#[track_caller]
fn run(project: &Project, program: &str, arguments: &[&str]) -> String {
    let (home, mut command) = (tempfile::tempdir().unwrap(), Command::new(program));
    command.args(arguments).current_dir(&project.root);
    command.env("HOME", home.path()).env("npm_config_offline", "true");
    let output = Project::output_of(command);
    assert_eq!(output.status, 0, "{output:#?}");
    output.stdout
}

fn install_v4(project: &Project, version: &str) {
    run(project, "node", &["-e", V4_INSTALL, &release(version)]);
}

fn install_v6(project: &Project, version: &str, more: &[&str]) {
    let installer = format!("{}/tools/installer/bmad-cli.js", release(version));
    let arguments = [
        &installer,
        "install",
        "--yes",
        "--directory",
        ".",
        "--modules",
        "bmm",
        "--tools",
        "claude-code",
    ];
    run(project, "node", &[&arguments, more].concat());
}

/// Adds a comment to each file, or creates it.
fn mark(project: &Project, paths: &[&str]) {
    for path in paths {
        let text = std::fs::read_to_string(project.path(path)).unwrap_or_default();
        project.write(path, format!("{text}\n# {MARK}{path}\n"));
    }
}

/// What became of each marked file must be what was forecast. An unlisted one must be kept.
#[track_caller]
fn assert_fates(project: &Project, paths: &[&str], items: &[String]) {
    for path in paths {
        let has_mark = |file: &str| {
            std::fs::read_to_string(project.path(file))
                .is_ok_and(|it| it.contains(&format!("{MARK}{path}")))
        };
        let happened = match (has_mark(path), has_mark(&format!("{path}.bak"))) {
            (true, _) => "kept",
            (false, true) => "backed-up",
            (false, false) => "lost",
        };
        let item = items.iter().find(|it| it.split(' ').nth(2) == Some(path));
        assert_eq!(item.and_then(|it| it.split(' ').next()).unwrap_or("kept"), happened, "{path}");
    }
}

fn paths_of<'a>(items: &'a [String], fate: &str) -> Vec<&'a str> {
    items.iter().filter_map(|it| it.strip_prefix(fate)?.split(' ').nth(2)).collect()
}

#[test]
#[ignore = "needs BMad's releases"]
fn a_v6_upgrade_goes_as_forecast() {
    let project = Project::new(&[]);
    install_v6(&project, "6.8.0", &[]);
    assert_eq!(forecast(&project, &[&release("6.12.0")]), (0, vec![]));
    project.succeed(&["new", "agent", "legal-adviser"]);
    let marked = [
        ".claude/skills/bmad-agent-pm/SKILL.md",
        ".claude/skills/bmad-agent-pm/notes.md",
        ".claude/skills/bmad-shard-doc/SKILL.md",
        ".claude/skills/legal-adviser/SKILL.md",
        "_bmad/bmm/agents/ours.md",
        "_bmad/bmm/data/config.yaml",
        "_bmad/bmm/data/ours.md",
        "_bmad/custom/config.toml",
        "_bmad/scripts/ours.py",
        "_bmad/scripts/resolve_config.py",
    ];
    mark(&project, &marked);
    std::fs::remove_dir_all(project.path(".claude/skills/bmad-prfaq")).unwrap();
    let menu = |code, skill| {
        format!("[[agent.menu]]\ncode = '{code}'\ndescription = 'd'\nskill = '{skill}'\n")
    };
    for (skill, text) in [
        ("agent-pm", menu("X", "bmad-index-docs")),
        ("agent-dev", menu("X", "bmad-code-review")),
        ("quick-dev", "workflow.persistent_facts = ['Test first.']\n".to_owned()),
        ("party-mode", "[[workflow.party_groups]]\nid = 'g'\nname = 'G'\nmembers = ['bmad-agent-tech-writer']\n".to_owned()),
    ] {
        project.write(&format!("_bmad/custom/bmad-{skill}.toml"), text);
    }
    let faulty = || {
        let faults = project.check(&["_bmad/custom"]).into_iter().filter(|it| it.is_fault());
        faults.map(|it| (it.path, it.rule)).collect::<BTreeSet<_>>()
    };
    let (faulty_before, alone) = (faulty(), forecast(&project, &[]).1);
    let (status, items) = forecast(&project, &[&release("6.12.0")]);
    let copy = Project::copy_of(&project.root);

    install_v6(&project, "6.12.0", &[]);
    assert_eq!(status, 1);
    assert_fates(&project, &marked, &alone);
    assert_fates(&project, &marked, &items);
    for expected in [
        "lost edited .claude/skills/bmad-agent-pm/SKILL.md changed",
        "lost edited .claude/skills/bmad-shard-doc/SKILL.md removed",
        "restored deleted .claude/skills/bmad-prfaq",
        "broken reference _bmad/custom/bmad-agent-pm.toml",
        "broken reference _bmad/custom/bmad-quick-dev.toml bmad-build",
    ] {
        assert!(items.iter().any(|it| it == expected), "{expected}: {items:#?}");
    }
    assert!(project.path(".claude/skills/bmad-prfaq/SKILL.md").exists());
    let faulty_after = faulty();
    let newly_faulty: Vec<_> = faulty_after.difference(&faulty_before).map(|it| &it.0).collect();
    let mut broken = paths_of(&items, "broken");
    broken.dedup();
    assert_eq!(broken, newly_faulty);
    // An installed release gives the same forecast as an unpacked one.
    assert_eq!(forecast(&copy, &[project.root.to_str().unwrap()]).1, items);
}

#[test]
#[ignore = "needs BMad's releases"]
fn a_v4_upgrade_goes_as_forecast_and_registers_new_agents() {
    let project = Project::new(&[]);
    install_v4(&project, "4.43.1");
    assert_eq!(forecast(&project, &[&release("4.44.3")]), (0, vec![]));
    project.succeed(&["new", "agent", "clerk"]);
    project.succeed(&["new", "pack", "legal"]);
    project.write("deploy/compose.yaml", "");
    let marked = [
        ".bmad-core/agents/dev.md",
        ".bmad-core/core-config.yaml",
        ".bmad-core/tasks/ours.md",
        ".bmad-custom/agents/clerk.md",
        ".claude/commands/BMad/agents/pm.md",
        "deploy/compose.yml",
    ];
    mark(&project, &marked);
    std::fs::remove_file(project.path(".bmad-core/tasks/shard-doc.md")).unwrap();
    let (alone, (status, items)) =
        (forecast(&project, &[]).1, forecast(&project, &[&release("4.44.3")]));

    install_v4(&project, "4.44.3");
    assert_eq!(status, 1);
    assert_fates(&project, &marked, &alone);
    assert_fates(&project, &marked, &items);
    assert_eq!(paths_of(&items, "restored"), [".bmad-core/tasks/shard-doc.md"]);
    assert!(project.path(".bmad-core/tasks/shard-doc.md").exists());
    assert!(project.read(".claude/commands/custom/agents/clerk.md").contains("id: \"clerk\""));
    assert!(project.read(".claude/commands/legal/tasks/legal-review.md").contains("## Steps"));
    assert_eq!(forecast(&project, &[]).0, 0);
}

#[test]
#[ignore = "needs BMad's releases"]
fn the_v4_builder_bundles_a_new_pack() {
    let (source, project) = (release("4.44.3"), Project::new(&[]));
    run(&project, "cp", &["-r", &format!("{source}/bmad-core"), &format!("{source}/common"), "."]);
    project.write("tools/md-assets/web-agent-startup-instructions.md", "Start.");
    project.succeed(&["new", "pack", "legal"]);
    run(
        &project,
        "node",
        &[&format!("{source}/tools/cli.js"), "build:expansions", "--expansion", "legal"],
    );
    for bundle in ["agents/legal-guide", "teams/legal-team"] {
        let text = project.read(&format!("dist/expansion-packs/legal/{bundle}.txt"));
        assert!(text.contains("START: .legal/tasks/legal-review.md"), "{bundle}");
    }
}

#[test]
#[ignore = "needs BMad's releases"]
fn the_v6_installer_and_validator_accept_a_new_module() {
    let project = Project::new(&[]);
    project.succeed(&["new", "module", "bmad-acme"]);
    let validator = format!("{}/tools/validate_skills.py", release("6.12.0"));
    for skill in ["bmad-acme-review", "bmad-acme-agent-guide"] {
        let folder = project.path("bmad-acme").join(skill);
        assert_eq!(
            run(&project, "python3", &[&validator, "--json", folder.to_str().unwrap()]).trim(),
            "[]"
        );
    }
    install_v6(&project, "6.12.0", &["--custom-source", "./bmad-acme"]);
    assert!(project.read(".claude/skills/bmad-acme-review/SKILL.md").contains("## Steps"));
    assert!(project.read("_bmad/config.toml").contains("[agents.bmad-acme-agent-guide]"));
    assert!(project.read("_bmad/_config/bmad-help.csv").contains("bmad-acme-review"));
    assert!(project.check(&[]).iter().all(|it| !it.is_fault()));
    assert_eq!(forecast(&project, &[]), (0, vec![]));
}

#[test]
#[ignore = "needs BMad's releases"]
fn the_v6_installer_takes_callsheets_own_module() {
    let (project, module) = (Project::new(&[]), Project::from_repository("module"));
    install_v6(&project, "6.12.0", &["--custom-source", module.root.to_str().unwrap()]);
    let installed = project.read(".claude/skills/callsheet/SKILL.md");
    assert_eq!(installed, module.read("callsheet/SKILL.md"));
    assert!(project.read("_bmad/_config/bmad-help.csv").contains("Callsheet,callsheet,"));
    assert!(project.check(&[]).iter().all(|it| !it.is_fault()));
    assert!(project.faults().iter().all(|it| !it.path.contains("callsheet")));
    assert_eq!(forecast(&project, &[]), (0, vec![]));
}
