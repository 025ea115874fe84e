use super::{forecast, v6_install};
use crate::support::Project;

fn v4_install() -> Project {
    let project = Project::new(&[(".claude/commands/BMad/agents/dev.md", "")]);
    project.succeed(&["init"]);
    project
}

#[track_caller]
fn assert_clean(project: &Project) {
    assert_eq!(project.check(&[]).iter().map(|it| &it.message).collect::<Vec<_>>(), [""; 0]);
}

fn succeed_in(project: &Project, folder: &str, arguments: &[&str]) {
    let mut command = project.command(arguments);
    command.current_dir(project.path(folder));
    let output = Project::output_of(command);
    assert_eq!(output.status, 0, "{output:#?}");
}

#[test]
fn v4_files_lie_outside_the_core_and_check_clean() {
    let project = v4_install();
    project.succeed(&["new", "agent", "no"]);
    project.succeed(&["new", "pack", "legal"]);
    succeed_in(&project, ".bmad-legal", &["new", "agent", "clerk"]);
    assert_clean(&project);
    project.succeed(&["new", "task", "tidy-up"]);
    assert!(project.read(".bmad-custom/tasks/tidy-up.md").starts_with("# Tidy Up"));
    assert!(
        project
            .read(".claude/commands/legal/agents/clerk.md")
            .contains(".bmad-legal/agents/clerk.md")
    );
    assert_eq!(forecast(&project, &[]), (0, vec![]));
    project.succeed(&["bundle", "bmad-legal"]);
}

#[test]
fn a_v6_agent_is_a_skill_in_the_teams_roster() {
    let project = v6_install();
    project.write("_bmad/custom/config.toml", "# ours\r\n[core]\r\noutput_folder = 'x'");
    project.succeed(&["new", "agent", "legal-adviser"]);
    project.succeed(&["new", "skill", "tidy-up"]);
    assert_clean(&project);
    let config = project.read("_bmad/custom/config.toml");
    assert!(
        config.starts_with(
            "# ours\r\n[core]\r\noutput_folder = 'x'\r\n\r\n[agents.legal-adviser]\r\n"
        )
    );
    assert!(project.succeed(&["resolve", "skill", "legal-adviser"]).contains("Legal Adviser"));
    assert_eq!(forecast(&project, &[]), (0, vec![]));
}

#[test]
fn a_pack_or_a_module_needs_no_project_and_takes_more() {
    let project = Project::new(&[]);
    project.succeed(&["new", "pack", "legal"]);
    project.succeed(&["new", "module", "acme"]);
    succeed_in(&project, "legal", &["new", "agent", "clerk"]);
    succeed_in(&project, "acme", &["new", "agent", "audit-robot"]);
    assert_clean(&project);
    assert!(project.read("legal/agents/clerk.md").contains("{root}/"));
    assert!(project.read("acme/module.yaml").contains("agents:\n  - code: \"audit-robot\"\n"));
    assert!(project.read("acme/module-help.csv").contains("\nAcme,audit-robot,Audit Robot,AR2,"));
}

#[test]
fn a_dry_run_and_a_refusal_write_nothing() {
    let (v4, v6, empty) = (v4_install(), v6_install(), Project::new(&[]));
    v6.write("_bmad/custom/config.toml", "agents = {}\n");
    let before = [&v4, &v6, &empty].map(Project::contents);
    assert!(v6.succeed(&["new", "skill", "a", "--dry-run"]).contains(".claude/skills/a/SKILL.md"));
    for (project, kind, name, cause) in [
        (&v4, "skill", "a", "BMad v4 has no skills (here you can make: agent, task, pack)"),
        (&v6, "task", "a", "BMad v6 has no tasks"),
        (&v6, "agnet", "a", "did you mean `agent`"),
        (&empty, "agent", "a", "no BMad project"),
        (&v4, "agent", "dev", "taken by .bmad-core/agents/dev.md"),
        (&v4, "task", "qa-gate", "BMad's own tasks"),
        (&v4, "pack", "core", "taken by .bmad-core"),
        (&v6, "skill", "bmad-drafting", "taken by .claude/skills/bmad-drafting"),
        (&v6, "skill", "bmad-quick-dev", "has or had"),
        (&v6, "module", "bmm", "taken"),
        (&v6, "agent", "a", "inline"),
        (&v6, "skill", "../a", "cannot be a name"),
        (&v6, "skill", "My Skill", "cannot be a name"),
        (&v6, "skill", "", "cannot be a name"),
        (&v6, "skill", "nul", "Windows"),
        (&v6, "skill", &"a".repeat(49), "at most 48"),
    ] {
        let error = project.refuse(&["new", kind, name]);
        assert!(error.contains(cause), "{kind} {name}: {error}");
    }
    assert!(before == [&v4, &v6, &empty].map(Project::contents));
}
