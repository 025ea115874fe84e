use crate::check::{Check, Evidence, Rule};
use crate::method::v6::references::{Local, TeamAgent};

pub static RULE: Rule = Rule {
    name: "unknown-target",
    evidence: Evidence::Broken,
    summary: "A `goto`, a menu's `#prompt` or a team names something that does not exist",
    explanation: "`<goto step>`, `<goto anchor>` and `action: \"#id\"` must name a step, an anchor or a prompt of the same
file, and a team's `agents` must exist.",
    check,
};

fn check(cx: &mut Check) {
    for broken in cx.broken(|it| it.is::<Local>() || it.is::<TeamAgent>()) {
        let problem = match broken.reference.of_kind() {
            Some(Local(kind)) => format!("this file has no {kind} `{}`", broken.written),
            None => format!("there is no agent `{}`", broken.written),
        };
        cx.report_broken(broken, &problem);
    }
}

#[cfg(test)]
mod tests {
    use crate::check::testing::assert_finds;

    #[test]
    fn steps_anchors_prompts_and_agents() {
        let files = r##"
            === _bmad/m/agents/a.md
            ```xml
            <prompt id="hello">Hi</prompt> <item action="#hello">A</item> <item action="#helo">B</item>
            ```
            === _bmad/m/teams/t.yaml
            agents: [a, ghost]
            === _bmad/m/w/instructions.xml
            <step n="1"><anchor id="top"/><goto step="1"/><goto step="7"/><goto anchor="tpo"/></step>"##;
        let expected =
            [("helo", "`hello`"), ("ghost", "no agent"), ("7", "no step"), ("tpo", "`top`")];
        assert_finds(&super::RULE, files, &expected);
    }
}
