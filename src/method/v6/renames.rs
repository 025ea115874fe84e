//! The skills that BMad ships, and what became of those it no longer does.

const SHIPPED: &str = "advanced-elicitation agent-analyst agent-architect agent-dev agent-pm \
    agent-ux-designer architecture brainstorming build build-auto code-review correct-course \
    create-epics-and-stories customize deep-recon forge-idea help party-mode prd prfaq \
    product-brief project-context qa-generate-e2e-tests retrospective review spec sprint-planning \
    ux walkthrough ticket";

/// Old ids with their successor, all without `bmad-`.
const RETIRED: [(&str, Option<&str>); 14] = [
    ("quick-dev create-story dev-story", Some("build")),
    ("dev-auto", Some("build-auto")),
    ("create-prd edit-prd validate-prd", Some("prd")),
    ("create-architecture", Some("architecture")),
    ("checkpoint-preview", Some("walkthrough")),
    ("sprint-status check-implementation-readiness", Some("sprint-planning")),
    ("market-research domain-research technical-research", Some("deep-recon")),
    ("document-project generate-project-context", Some("project-context")),
    (
        "editorial-review editorial-review-prose editorial-review-structure \
         review-adversarial-general review-edge-case-hunter review-verification-gap",
        Some("review"),
    ),
    ("create-ux-design", Some("ux")),
    ("distillator", Some("spec")),
    ("auto-setup", Some("loop-setup")),
    ("create-epics-and-stories sprint-planning", Some("ticket")),
    (
        "agent-sm agent-qa agent-quick-flow-solo-dev agent-tech-writer create-product-brief \
         product-brief-preview quick-spec quick-flow quick-dev-new-preview init investigate \
         index-docs shard-doc",
        None,
    ),
];

#[derive(Debug, PartialEq, Eq)]
pub enum Fate {
    Renamed(String),
    Removed,
}

pub fn shipped() -> impl Iterator<Item = String> {
    SHIPPED.split_whitespace().map(|name| format!("bmad-{name}"))
}

pub fn is_shipped(id: &str) -> bool {
    id.strip_prefix("bmad-").is_some_and(|name| SHIPPED.split_whitespace().any(|it| it == name))
}

/// What became of `id` in the version whose skills `exists` knows.
pub fn fate(id: &str, exists: &dyn Fn(&str) -> bool) -> Option<Fate> {
    let name = id.strip_prefix("bmad-")?;
    // Until 6.2 an id held its module's code.
    if name.starts_with("bmm-") || name.starts_with("agent-bmm-") {
        let shorter = id.replacen("bmm-", "", 1);
        return if exists(&shorter) {
            Some(Fate::Renamed(shorter))
        } else {
            fate(&shorter, exists)
        };
    }
    let (_, successor) =
        RETIRED.iter().find(|(old, _)| old.split_whitespace().any(|it| it == name))?;
    match successor.map(|name| format!("bmad-{name}")) {
        Some(successor) if exists(&successor) => Some(Fate::Renamed(successor)),
        Some(successor) => fate(&successor, exists),
        None => Some(Fate::Removed),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_successor_counts_only_in_a_version_that_has_it() {
        let renamed = |id: &str| Some(Fate::Renamed(id.to_owned()));
        assert_eq!(fate("bmad-bmm-quick-dev", &|id| id == "bmad-build"), renamed("bmad-build"));
        assert_eq!(
            fate("bmad-bmm-quick-dev", &|id| id == "bmad-quick-dev"),
            renamed("bmad-quick-dev")
        );
        assert_eq!(fate("bmad-quick-dev", &|_| false), None);
        assert_eq!(fate("bmad-shard-doc", &|_| false), Some(Fate::Removed));
    }
}
