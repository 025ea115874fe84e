//! The hook on real projects.

use super::events::{AGENTS, Agent};
use crate::support::{Project, corpus};

#[test]
#[ignore = "needs the corpus"]
fn an_agent_breaks_a_link_hears_of_it_mends_it_and_hears_nothing() {
    let project = Project::copy_of(&corpus("../wild/tour-booking"));
    let (index, before) = ("docs/architecture/index.md", project.contents());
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
