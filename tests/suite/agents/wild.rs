//! The hook on real projects.

use super::events::{AGENTS, Agent};
use crate::support::{Project, corpus};

#[test]
#[ignore = "needs the corpus"]
fn an_agent_breaks_a_link_hears_of_it_mends_it_and_hears_nothing() {
    let project = Project::copy_of(&corpus("../wild/tour-booking"));
    let index = "docs/architecture/index.md";
    project.write(index, project.read(index) + "\n- [An old fault](./never-written.md)\n");
    let before = project.contents();
    assert!(project.check(&[]).iter().any(|it| it.is_fault()), "it should have old faults");
    for name in AGENTS {
        let agent = Agent::new(name, &project);
        assert!(agent.start("startup").contains("stories are done"));
        let heard = agent.edit(index, "(./tech-stack.md", "(./tech-stak.md");
        assert!(heard.contains("1 new fault") && heard.contains(index), "{name}: {heard}");
        assert!(heard.contains("Fix: ") && heard.contains("tech-stack.md"), "{name}: {heard}");
        assert_eq!(agent.edit(index, "(./tech-stak.md", "(./tech-stack.md"), "", "{name}");
        assert_eq!(agent.stop(false), "", "{name}");
    }
    assert!(project.contents() == before);
}

/// Each harmless edit is to a file that has old faults.
#[test]
#[ignore = "needs the corpus"]
fn old_faults_are_never_told() {
    let mut edits = 0;
    for name in ["tour-booking", "kubertino", "writescore"] {
        let project = Project::copy_of(&corpus(&format!("../wild/{name}")));
        let mut faulty = project.check(&[]);
        faulty.retain(|it| it.is_fault() && it.path.ends_with(".md"));
        faulty.dedup_by(|a, b| a.path == b.path);
        for (finding, agent) in faulty.iter().zip(["claude", "codex", "copilot"]) {
            let text = project.read(&finding.path);
            let last = text.trim_end().lines().last().unwrap();
            let heard = Agent::new(agent, &project).edit(&finding.path, last, &format!("{last} "));
            assert_eq!(heard, "", "{name}");
            edits += 1;
        }
    }
    assert!(edits >= 3);
}
