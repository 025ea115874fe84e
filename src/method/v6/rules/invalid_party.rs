use crate::check::{Check, Evidence, Rule};
use crate::method::v6::V6File;
use crate::method::v6::keys::PARTY_MODES;
use crate::method::v6::references::{PartyGroup, PartyMember};

pub static RULE: Rule = Rule {
    name: "invalid-party",
    evidence: Evidence::Contradiction,
    summary: "Party Mode names a member, a group or a mode that does not exist",
    explanation: "An unknown member is left out of the room, and an unknown `default_party` silently seats the installed
agents. A member answers to its code, its code without `bmad-agent-`, and its name, in any letter
case; a group only to its exact `id`. The members and groups of installed `roster.toml` files count too.",
    check,
};

fn check(cx: &mut Check) {
    for broken in cx.broken(|it| it.is::<PartyMember>()) {
        cx.report_broken(
            broken,
            &format!("no agent or party member answers to `{}`", broken.written),
        );
    }
    for broken in cx.broken(|it| it.is::<PartyGroup>()) {
        let problem =
            format!("there is no party `{}`, so the installed agents are seated", broken.written);
        cx.report_broken(broken, &problem);
    }
    if matches!(cx.v6_kind(), Some(V6File::Defaults | V6File::Override))
        && let Some(mode) = cx.facts.root().at(&["workflow", "party_mode"])
        && mode.string().is_some_and(|it| !it.is_empty() && !PARTY_MODES.contains(&it))
        && cx.context().roster().is_some()
    {
        let problem = format!("`party_mode` is one of {}", PARTY_MODES.join(", "));
        cx.report_misspelt(mode.content(cx.text), &problem, PARTY_MODES);
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn members_groups_and_modes() {
        let files = super::super::install("
            === _bmad/custom/bmad-party-mode.toml
            [workflow]
            default_party = 'Review'
            party_mode = 'subagents'
            party_groups = [{ id = 'a', members = ['PM', 'john', 'bmad-agent-pm', 'cass', 'critc'] }, { id = 'open' }]");
        let expected =
            [("Review", "Letter case"), ("subagents", "`subagent`"), ("critc", "`critic`")];
        crate::check::testing::assert_finds(&super::RULE, &files, &expected);
    }
}
