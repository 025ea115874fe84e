use crate::check::{Check, Evidence, Rule, closest};
use crate::method::v6::layers::{overridden_id, skill_of};
use crate::method::v6::renames::{self, Fate};
use crate::method::v6::{DEFAULTS_FILE, V6File};
use crate::project::{Move, Plan};
use crate::syntax::data::Node;
use crate::syntax::{Span, lines};

pub static RULE: Rule = Rule {
    name: "orphan-override",
    evidence: Evidence::Contradiction,
    summary: "An override file is named after no skill that reads it",
    explanation: "`_bmad/custom/<skill>.toml` and `<skill>.user.toml` are found by the skill's folder name; under any
other name they silently do nothing. The same goes for `<module>-<agent>.customize.yaml`. The fix
renames the file after the nearest skill, or after the successor of a renamed one.",
    check,
};

fn check(cx: &mut Check) {
    match cx.v6_kind() {
        Some(V6File::Override) => check_skill(cx),
        Some(V6File::AgentOverride) => check_agent(cx),
        _ => {}
    }
}

fn check_skill(cx: &mut Check) {
    let (context, name) = (cx.context(), cx.document.file_name());
    let id = overridden_id(name);
    let skill = skill_of(cx.snapshot, cx.document);
    let successor = match renames::fate(id, &|id| context.has_skill(id)) {
        Some(Fate::Renamed(successor)) => Some(successor),
        _ => None,
    };
    let takes_overrides = |id: &str| {
        context
            .skills()
            .any(|(it, skill)| it == id && cx.snapshot.is_file(&skill.join(DEFAULTS_FILE)))
    };
    let (problem, meant) = match (skill, successor) {
        (Some(skill), _) if cx.snapshot.is_file(&skill.join(DEFAULTS_FILE)) => return,
        (None, _) if context.is_out_of_sight(id) => return,
        (Some(_), successor) if successor.as_deref().is_none_or(|it| !takes_overrides(it)) => {
            let message =
                format!("this file is never read: the skill `{id}` has no {DEFAULTS_FILE}");
            cx.report(first_content(cx.text), message).caused_by(DEFAULTS_FILE);
            return;
        }
        (_, Some(successor)) => (format!("the skill `{id}` is now `{successor}`"), Some(successor)),
        (_, None) => {
            let ids = || context.skills().map(|(id, _)| id).chain(["config"]);
            let short = ids().find(|it| it.strip_suffix(id).is_some_and(|it| it.ends_with('-')));
            let near = short.or_else(|| closest(id, ids()).map(|it| it.text));
            (format!("there is no skill `{id}`"), near.map(str::to_owned))
        }
    };
    let is_personal = name.contains("user.toml");
    report(cx, &problem, meant.map(|it| it + if is_personal { ".user.toml" } else { ".toml" }));
}

/// The installer writes such a file for every agent, and leaves it when the agent goes.
fn is_blank(node: &Node) -> bool {
    node.text().is_none_or(str::is_empty)
        && node.items().is_empty()
        && node.entries().iter().all(|it| is_blank(&it.value))
}

fn check_agent(cx: &mut Check) {
    if cx.facts.parsed_root().is_some_and(is_blank) {
        return;
    }
    let context = cx.context();
    let names = context.agents().into_iter().filter_map(|(agent, path)| {
        let module = path.strip_prefix(context.scope.install.as_ref()?).ok()?.iter().next()?;
        Some(format!("{module}-{agent}.customize.yaml"))
    });
    let (names, own): (Vec<String>, _) = (names.collect(), cx.document.file_name());
    if !names.is_empty() && !names.iter().any(|name| name == own) {
        let meant = closest(own, names.iter().map(String::as_str)).map(|it| it.text.to_owned());
        report(cx, "no installed agent has this name", meant);
    }
}

fn first_content(text: &str) -> Span {
    let is_content = |line: &str| !line.trim().is_empty() && !line.trim_start().starts_with('#');
    lines::spans(text).find(|&line| is_content(&text[line])).unwrap_or_default()
}

fn report(cx: &mut Check, problem: &str, meant: Option<String>) {
    let (from, span) = (cx.document.path.clone(), first_content(cx.text));
    let Some(name) = meant else {
        cx.report(span, format!("this file is never read: {problem}"));
        return;
    };
    let to = from.with_file_name(&name);
    if cx.snapshot.entry(&to).is_some() {
        cx.report(span, format!("this file is never read: {problem}; move its keys to `{name}`"));
        return;
    }
    let plan = Plan { moves: vec![Move { from, to }], ..Plan::default() };
    cx.report(span, format!("this file is never read: {problem}; rename it to `{name}`"))
        .plan(format!("Rename the file to `{name}`"), plan);
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::check::testing::{assert_finds, fixed};
    use crate::method::v6::rules::install;

    #[test]
    fn the_file_is_renamed_after_the_skill_that_was_meant() {
        for (old, new) in [
            ("bmad-agnet-pm.toml", "bmad-agent-pm.toml"),
            ("pm.user.toml", "bmad-agent-pm.user.toml"),
            ("bmad-agent-pm-user.toml", "bmad-agent-pm.user.toml"),
            ("confg.toml", "config.toml"),
        ] {
            let (project, _) =
                fixed(&RULE, &install(&format!("=== _bmad/custom/{old}\na = 1")), "Rename");
            assert_eq!(project.read(&format!("_bmad/custom/{new}")), "a = 1");
        }
    }

    #[test]
    fn an_agents_override_that_sets_nothing_loses_nothing() {
        let files = "=== _bmad/_config/manifest.yaml\n=== _bmad/bmm/agents/pm.md\n=== _bmad/_config/agents/bmm-gone.customize.yaml\n";
        assert_finds(&RULE, &format!("{files}persona:\n  role: ''\nmenu: []"), &[]);
        assert_finds(&RULE, &format!("{files}menu: [a]"), &[("menu: [a]", "never read")]);
    }

    #[test]
    fn a_renamed_skill_and_one_without_settings() {
        let files = install(
            "=== _bmad/custom/bmad-build.toml\n# c\na = 1\n=== _bmad/custom/bmad-quick-dev.toml\nb = 1",
        );
        assert_finds(
            &RULE,
            &files,
            &[("a = 1", "has no customize.toml"), ("b = 1", "now `bmad-build`")],
        );
    }
}
