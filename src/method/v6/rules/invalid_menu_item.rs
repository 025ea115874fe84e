use crate::check::{Check, Evidence, Rule};
use crate::method::v6::V6File;
use crate::method::v6::merge::Merged;

pub static RULE: Rule = Rule {
    name: "invalid-menu-item",
    evidence: Evidence::Contradiction,
    summary: "An agent skill's menu item has no action, or two",
    explanation: "Each `[[agent.menu]]` has either a `skill` or a `prompt`, and a `code` of its own.",
    check,
};

fn check(cx: &mut Check) {
    if !matches!(cx.v6_kind(), Some(V6File::Defaults | V6File::Override))
        || cx.facts.parsed_root().is_none()
    {
        return;
    }
    let stack = cx.context().stack().unwrap_or_default();
    if !stack.has_base {
        return;
    }
    let Some(layer) = stack.layer(&cx.document.path) else { return };
    let [own, below] = [&layer.own, &layer.below]
        .map(|it| it.at(["agent", "menu"]).map_or(&[][..], Merged::items));
    let mut codes = rustc_hash::FxHashSet::default();
    for item in own {
        let Some(code) = item.get("code") else { continue };
        let has =
            |key| item.entries().iter().any(|(own, _)| own == key || super::is_typo(own, key));
        // What an override drops has its own rule.
        let replaces = below.iter().any(|it| it.identity() == item.identity());
        let problem = match (has("skill"), has("prompt")) {
            (true, true) => "this menu item has both a `skill` and a `prompt`; keep one",
            (false, false) if !replaces => "this menu item needs a `skill` or a `prompt`",
            _ if layer.role == "default" && !codes.insert(code.text()) => {
                "an earlier menu item has this `code`"
            }
            _ => continue,
        };
        cx.report(code.span, problem);
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn an_item_has_exactly_one_action() {
        let files = super::super::install("
            === _bmad/custom/bmad-agent-pm.toml
            agent.menu = [{ code = 'A' }, { code = 'B', skill = 's', prompt = 'p' }, { code = 'BD' }]");
        crate::check::testing::assert_finds(
            &super::RULE,
            &files,
            &[("code", "needs"), ("code", "both")],
        );
    }
}
