mod broken_install;
mod clashing_handle;
mod conflicting_config;
mod deprecated_skill;
mod differing_copy;
mod invalid_agent;
mod invalid_csv;
mod invalid_menu_item;
mod invalid_module;
mod invalid_party;
mod invalid_skill;
mod invalid_skill_rule;
mod keyless_item;
mod leftover_install;
mod malformed_path;
mod missing_file;
mod orphan_override;
mod overrides;
mod partial_item;
mod path_into_skill;
mod skill_style;
mod unbalanced_tag;
mod unknown_override_key;
mod unknown_skill;
mod unknown_target;
mod unknown_variable;
mod unread_help;
mod unrenderable;
mod unsupported_toml;
mod wrong_override_type;

use super::{Context, V6File, kind_of};
use crate::check::{Check, Report, RuleGroup, closest};
use crate::syntax::Span;

pub static RULES: RuleGroup = RuleGroup {
    title: "BMad v6",
    rules: &[
        &invalid_skill::RULE,
        &missing_file::RULE,
        &malformed_path::RULE,
        &unknown_skill::RULE,
        &deprecated_skill::RULE,
        &unknown_variable::RULE,
        &unrenderable::RULE,
        &unknown_target::RULE,
        &unbalanced_tag::RULE,
        &path_into_skill::RULE,
        &differing_copy::RULE,
        &leftover_install::RULE,
        &broken_install::RULE,
        &conflicting_config::RULE,
        &orphan_override::RULE,
        &unknown_override_key::RULE,
        &wrong_override_type::RULE,
        &invalid_skill_rule::RULE,
        &keyless_item::RULE,
        &partial_item::RULE,
        &invalid_menu_item::RULE,
        &unsupported_toml::RULE,
        &invalid_party::RULE,
        &clashing_handle::RULE,
        &invalid_agent::RULE,
        &invalid_module::RULE,
        &invalid_csv::RULE,
        &unread_help::RULE,
        &skill_style::RULE,
    ],
};

impl<'a> Check<'a> {
    fn v6_kind(&self) -> Option<V6File> {
        kind_of(self.document)
    }

    fn context(&self) -> Context<'a> {
        Context::of(self.lookup)
    }

    /// Reports `problem` at `span`, with the nearest of `names` as advice and as a fix.
    fn report_misspelt<'n>(
        &mut self,
        span: Span,
        problem: &str,
        names: impl IntoIterator<Item = &'n str>,
    ) -> Report<'_> {
        match closest(&self.text[span], names) {
            Some(it) => {
                self.report(span, problem.to_owned() + &it.advice()).replacement(it.text, false)
            }
            None => self.report(span, problem),
        }
    }
}

/// Whether two names differ by no more than a typo.
fn is_typo(written: &str, name: &str) -> bool {
    let tolerance = if name.len() < 10 { 1 } else { 2 };
    written != name
        && written.len().abs_diff(name.len()) <= tolerance
        && strsim::osa_distance(&written.to_lowercase(), &name.to_lowercase()) <= tolerance
}

/// A small install for the rules' tests.
#[cfg(test)]
fn install(files: &str) -> String {
    let base = indoc::indoc! {r#"
        === _bmad/config.toml
        [core]
        output_folder = "out"
        [modules.bmm]
        project_knowledge = "{project-root}/docs"
        [agents.bmad-agent-pm]
        name = "John"
        === _bmad/core/config.yaml
        output_folder: out
        === .claude/skills/bmad-build/SKILL.md
        ---
        name: bmad-build
        description: Builds.
        ---
        Build.
        === .claude/skills/bmad-agent-pm/SKILL.md
        ---
        name: bmad-agent-pm
        description: Plans.
        ---
        Plan.
        === .claude/skills/bmad-agent-pm/customize.toml
        [agent]
        name = "John"
        icon = "P"
        principles = ["Ask."]
        [[agent.menu]]
        code = "BD"
        description = "Build it"
        skill = "bmad-build"
        === .claude/skills/bmad-party-mode/SKILL.md
        ---
        name: bmad-party-mode
        description: Talks.
        ---
        Talk.
        === .claude/skills/bmad-party-mode/customize.toml
        [workflow]
        default_party = ""
        party_mode = "session"
        party_memory = true
        on_complete = ""
        [[workflow.party_members]]
        code = "critic"
        name = "Cass"
        persona = "Doubts."
        [[workflow.party_groups]]
        id = "review"
        members = ["critic"]
    "#};
    let indent = files.lines().find_map(|line| line.find("=== ")).unwrap_or(0);
    let lines = files.lines().map(|line| line.strip_prefix(&" ".repeat(indent)).unwrap_or(line));
    base.to_owned() + &lines.collect::<Vec<_>>().join("\n")
}
