use super::{DEFAULTS, forecast, sha256, skill, v6_install};
use crate::support::Project;

/// It changes `bmad-help`, and replaces `bmad-drafting` with a shim for `bmad-writing`.
fn v6_release() -> Project {
    let shim = "---\nname: bmad-drafting\ndescription: Deprecated, forwards to bmad-writing\nmetadata:\n  lifecycle: shim\n---\n\nForward.\n";
    Project::new(&[
        ("package.json", r#"{"version": "6.20.0"}"#),
        ("src/bmm-skills/module.yaml", "code: bmm\nname: M\n"),
        ("src/bmm-skills/bmad-agent-pm/SKILL.md", &skill("bmad-agent-pm")),
        ("src/bmm-skills/bmad-agent-pm/customize.toml", &DEFAULTS.replace("icon", "emblem")),
        ("src/bmm-skills/bmad-help/SKILL.md", &(skill("bmad-help") + "More.\n")),
        ("src/bmm-skills/bmad-writing/SKILL.md", &skill("bmad-writing")),
        ("src/bmm-skills/bmad-writing/customize.toml", DEFAULTS),
        ("src/bmm-skills/shims/bmad-drafting/SKILL.md", shim),
    ])
}

fn v4_install() -> Project {
    let project = Project::new(&[]);
    let mut manifest = String::from("version: 4.43.1\nfiles:\n");
    // The installer also lists what the team had added before the last upgrade.
    for file in ["agents/dev.md", "tasks/create-doc.md", "tasks/shard-doc.md", "tasks/ours.md"] {
        project.write(&format!(".bmad-core/{file}"), "See .bmad-core/data.\n");
        let hash = &sha256("See .bmad-core/data.\n")[..16];
        manifest += &format!("  - {{path: .bmad-core/{file}, hash: '{hash}'}}\n");
    }
    project.write(".bmad-core/install-manifest.yaml", manifest);
    project
}

#[test]
fn an_untouched_install_risks_nothing_whatever_its_line_ends() {
    let project = v6_install();
    project.write(".claude/skills/bmad-help/SKILL.md", skill("bmad-help").replace('\n', "\r\n"));
    project.write(".claude/skills/bmad-help/.DS_Store", "");
    project.write(".claude/skills/ours/SKILL.md", skill("ours"));
    project.write("_bmad/custom/bmad-drafting.toml", "agent.icon = 'x'\n");
    assert_eq!(forecast(&project, &[]), (0, vec![]));
    assert!(project.succeed(&["upgrade-check"]).contains("nothing that an upgrade from 6.8.0"));
}

#[test]
fn each_file_has_the_fate_that_the_installer_gives_it_and_nothing_is_written() {
    let project = v6_install();
    for path in [
        ".claude/skills/bmad-help/SKILL.md",
        ".claude/skills/bmad-help/ours.png",
        "_bmad/scripts/run.py",
        "_bmad/scripts/run.py.bak",
        "_bmad/bmm/agents/ours.md",
        "_bmad/bmm/data/ours.md",
    ] {
        project.write(path, "ours");
    }
    project.write("_bmad/bmm/config.yaml", "output_folder: elsewhere\n");
    project.replace("_bmad/config.toml", "[core]", "[ours]\na = 1\n[core]");
    std::fs::remove_dir_all(project.path(".claude/skills/bmad-drafting")).unwrap();
    let before = project.contents();
    let (status, items) = forecast(&project, &[]);
    let expected = [
        "backed-up edited _bmad/config.toml",
        "backed-up edited _bmad/scripts/run.py",
        "kept leftover _bmad/scripts/run.py.bak",
        "kept own _bmad/bmm/data/ours.md",
        "lost edited .claude/skills/bmad-help/SKILL.md",
        "lost edited _bmad/bmm/config.yaml",
        "lost own .claude/skills/bmad-help/ours.png",
        "lost own _bmad/bmm/agents/ours.md",
        "restored deleted .claude/skills/bmad-drafting",
    ];
    assert_eq!(items, expected);
    assert_eq!(status, 1);
    assert!(project.contents() == before);
}

#[test]
fn a_changed_answer_is_carried_over() {
    let project = v6_install();
    project.replace("_bmad/config.toml", "\"out\"", "\"work\"");
    project.write("_bmad/bmm/config.yaml", "output_folder: work\n");
    assert_eq!(forecast(&project, &[]), (0, vec!["kept edited _bmad/config.toml".to_owned()]));
}

#[test]
fn the_next_release_shows_what_would_stop_working_but_not_what_is_broken_already() {
    let (project, release) = (v6_install(), v6_release());
    project.write("_bmad/custom/bmad-drafting.toml", "agent.icon = 'x'\n");
    project.write("_bmad/custom/bmad-agent-pm.toml", "agent.icon = 'x'\n");
    project.write("_bmad/custom/bmad-never-was.toml", "agent.icon = 'x'\n");
    project.write(".claude/skills/bmad-writing/SKILL.md", skill("bmad-writing"));
    for id in ["bmad-help", "bmad-agent-pm"] {
        project.replace(&format!(".claude/skills/{id}/SKILL.md"), "the work", "our work");
    }
    let expected = [
        "broken reference _bmad/custom/bmad-agent-pm.toml",
        "broken reference _bmad/custom/bmad-drafting.toml bmad-writing",
        "lost edited .claude/skills/bmad-agent-pm/SKILL.md unchanged",
        "lost edited .claude/skills/bmad-help/SKILL.md changed",
        "lost own .claude/skills/bmad-writing",
    ];
    assert_eq!(forecast(&project, &[release.root.to_str().unwrap()]).1, expected);
}

#[test]
fn an_override_of_a_compiled_agent_is_stranded_by_skills() {
    let project = Project::new(&[
        ("_bmad/_config/files-manifest.csv", "path,hash\nbmm/config.yaml,0\ncis/config.yaml,0\n"),
        ("_bmad/_config/agents/bmm-pm.customize.yaml", "memories: [We ship on Fridays]\n"),
        ("_bmad/_config/agents/bmm-dev.customize.yaml", "agent: {metadata: {name: ''}}\n"),
        ("_bmad/bmm/agents/pm.md", "# pm\n"),
        ("_bmad/bmm/agents/dev.md", "# dev\n"),
        ("_bmad/cis/agents/storyteller.md", "Load {project-root}/_bmad/bmm/agents/pm.md\n"),
        (".claude/commands/bmad-agent-bmm-pm.md", "Load {project-root}/_bmad/bmm/agents/pm.md\n"),
    ]);
    let expected = [
        "broken reference _bmad/_config/agents/bmm-pm.customize.yaml bmad-agent-pm",
        "outdated leftover .claude/commands/bmad-agent-bmm-pm.md",
    ];
    assert_eq!(forecast(&project, &[v6_release().root.to_str().unwrap()]).1, expected);
}

#[test]
fn v4_overwrites_only_what_it_ships() {
    let project = v4_install();
    for file in ["agents/dev.md", "tasks/create-doc.md", "tasks/ours.md", "tasks/fresh.md"] {
        project.write(&format!(".bmad-core/{file}"), "ours");
    }
    let release = Project::new(&[
        ("package/bmad-core/agents/dev.md", "See {root}/data.\n"),
        ("package/bmad-core/tasks/fresh.md", "New.\n"),
        ("package/common/tasks/create-doc.md", "Changed.\n"),
    ]);
    let expected = [
        "backed-up edited .bmad-core/agents/dev.md unchanged",
        "backed-up edited .bmad-core/tasks/create-doc.md changed",
        "kept leftover .bmad-core/tasks/shard-doc.md",
        "kept own .bmad-core/tasks/ours.md",
        "lost own .bmad-core/tasks/fresh.md",
    ];
    assert_eq!(forecast(&project, &[release.root.to_str().unwrap()]).1, expected);
}

#[test]
fn what_cannot_be_judged_says_why() {
    let (project, other) = (v6_install(), v4_install());
    for (next, cause) in [
        ("nowhere", "there is no folder nowhere"),
        ("_bmad/config.toml", "unpack"),
        (".", "the project itself"),
        (other.root.to_str().unwrap(), "no release of BMad v6"),
    ] {
        assert!(project.refuse(&["upgrade-check", next]).contains(cause), "{next}");
    }
    for files in [&[][..], &[(".bmad-core/agents/dev.md", "")], &[("_bmad/config.toml", "")]] {
        assert!(Project::new(files).refuse(&["upgrade-check"]).contains("cannot tell"));
    }
}

#[test]
fn a_folder_of_a_tool_that_is_not_set_up_is_left_alone() {
    let project = v6_install();
    project.replace("_bmad/_config/manifest.yaml", "claude-code", "claude-code, windsurf");
    project.write(".windsurf/skills/bmad-help/SKILL.md", "An older release's.");
    assert_eq!(forecast(&project, &[]), (0, vec![]));
}

#[test]
fn a_party_member_and_a_fact_break_with_the_agent_and_the_skill_that_they_name() {
    let (project, release) = (v6_install(), v6_release());
    for (place, top) in [(&project, ".claude/skills"), (&release, "src/bmm-skills")] {
        place.write(&format!("{top}/bmad-party-mode/SKILL.md"), skill("bmad-party-mode"));
        place.write(
            &format!("{top}/bmad-party-mode/customize.toml"),
            "[workflow]\ndefault_party = ''\nparty_groups = []\n",
        );
    }
    release.write(
        "src/bmm-skills/module.yaml",
        "code: bmm\nname: M\nagents: [{code: bmad-agent-ux}]\n",
    );
    std::fs::remove_dir_all(release.path("src/bmm-skills/shims")).unwrap();
    let group = "[[workflow.party_groups]]\nid = 'g'\nname = 'G'\nmembers = ['bmad-agent-pm']\n";
    project.write("_bmad/custom/bmad-party-mode.toml", group);
    project.write(
        "_bmad/custom/bmad-agent-pm.toml",
        "agent.persistent_facts = ['skill:bmad-drafting']\n",
    );
    assert_eq!(project.check(&["_bmad/custom"]).len(), 0);
    let report = project.run(&["upgrade-check", release.root.to_str().unwrap()]).stdout;
    for expected in
        ["`bmad-agent-pm`", "bmad-party-mode.toml:4", "`bmad-drafting`", "bmad-agent-pm.toml:1"]
    {
        assert!(report.contains(expected), "{expected}: {report}");
    }
}

#[test]
fn a_release_of_packaged_skills_records_its_own_renames_and_needs_no_manifest() {
    let project = Project::new(&[
        ("_bmad/custom/acme-old.toml", "agent.icon = 'x'\n"),
        (".agents/skills/acme-old/SKILL.md", &skill("acme-old")),
        (".agents/skills/acme-old/customize.toml", DEFAULTS),
    ]);
    let release = Project::new(&[
        ("skills/bmod-acme/SKILL.md", &skill("bmod-acme")),
        ("skills/bmod-acme/bmod.toml", "[bmod]\ncode = 'acme'\nskills = ['acme-new']\n"),
        ("skills/bmod-acme/retired.toml", "renamed = [{ from = 'acme-old', to = 'acme-new' }]\n"),
        ("skills/acme-new/SKILL.md", &skill("acme-new")),
        ("skills/acme-new/customize.toml", DEFAULTS),
    ]);
    let expected = vec!["broken reference _bmad/custom/acme-old.toml acme-new".to_owned()];
    assert_eq!(forecast(&project, &[release.root.to_str().unwrap()]), (1, expected));
}
