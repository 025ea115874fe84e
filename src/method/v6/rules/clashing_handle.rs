use crate::check::{Check, Evidence, Rule};
use crate::method::v6::V6File;

pub static RULE: Rule = Rule {
    name: "clashing-handle",
    evidence: Evidence::Contradiction,
    summary: "Two members of Party Mode answer to one handle",
    explanation: "The later member takes the handle, so a group that lists it seats someone else than before. To change an
installed agent, give the member that agent's code; otherwise give it another name.",
    check,
};

fn check(cx: &mut Check) {
    let roster = match cx.v6_kind() {
        Some(V6File::Defaults | V6File::Override | V6File::Config) => cx.context().roster(),
        _ => None,
    };
    for (handle, clash) in roster.iter().flat_map(|roster| &roster.clashes) {
        if let Some(span) =
            clash.location.as_ref().filter(|it| it.path == cx.document.path).and_then(|it| it.span)
        {
            cx.report(
                span,
                format!("`{handle}` now means `{}`, and no longer `{}`", clash.winner, clash.loser),
            );
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_name_can_clash_and_a_code_only_patches() {
        let files = super::super::install(
            "
            === _bmad/custom/bmad-party-mode.toml
            workflow.party_members = [{ code = 'pm', icon = 'x' }, { code = 'new', name = 'CASS' }]
            === _bmad/custom/config.toml
            agents.twin.name = 'John'",
        );
        let expected = [("name", "no longer `critic`"), ("name", "no longer `bmad-agent-pm`")];
        crate::check::testing::assert_finds(&super::RULE, &files, &expected);
    }
}
