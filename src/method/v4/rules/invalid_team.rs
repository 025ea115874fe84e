use super::shape;
use crate::check::{Check, Evidence, Rule};
use crate::method::v4::{Folder, V4File, folder_of, keys, root_of};
use crate::syntax::lines;

pub static RULE: Rule = Rule {
    name: "invalid-team",
    evidence: Evidence::Broken,
    summary: "A team file is misshapen",
    explanation: "A team needs a list of `agents`, and `workflows` must be a list if it is there. BMad's builder
expands `\"*\"` only in a core team; in a pack's team it is a warning.",
    check,
};

const KIND: V4File = V4File::In(Folder::Teams);

fn check(cx: &mut Check) {
    if folder_of(cx.document) != Some(Folder::Teams) {
        return;
    }
    let Some(root) = cx.facts.parsed_root() else { return };
    shape::check(cx, KIND, root);
    if !shape::has(root, "agents", keys::at(KIND, &[])) {
        cx.report(lines::line_at(cx.text, root.span.start), "this team has no `agents` list");
    }
    let is_pack = root_of(cx.snapshot, cx.document).is_some_and(|root| root.is_pack);
    for all in root.items_at(&["agents"]).iter().filter(|it| is_pack && it.text() == Some("*")) {
        cx.report(all.span, "BMad does not expand `*` in a pack's team; list the agents")
            .evidence(Evidence::Contradiction);
    }
}

#[cfg(test)]
mod tests {
    use crate::check::testing::assert_finds;

    #[test]
    fn agents_must_be_listed() {
        let files = "
            === .bmad-core/agent-teams/a.yaml
            agents: ['*']
            workflows: null
            === .bmad-core/agent-teams/b.yaml
            bundle: {name: B}
            === .bmad-pack/agent-teams/c.yaml
            agents: ['*']";
        assert_finds(
            &super::RULE,
            files,
            &[("bundle: {name: B}", "no `agents`"), ("'*'", "warning")],
        );
    }
}
