use crate::check::{Check, Evidence, Rule};
use crate::method::v4::{Folder, folder_of};
use crate::syntax::paths::stem;
use crate::syntax::yaml;

pub static RULE: Rule = Rule {
    name: "id-mismatch",
    evidence: Evidence::Contradiction,
    summary: "An agent's id differs from its file name",
    explanation: "Teams and workflows find an agent by its file name, while bundles and the orchestrator call it by
its id. The fix sets the id to the file name.",
    check,
};

fn check(cx: &mut Check) {
    if folder_of(cx.document) != Some(Folder::Agents) {
        return;
    }
    let id = cx.facts.root().at(&["agent", "id"]);
    let name = stem(cx.document.file_name());
    if let Some(id) = id
        && let Some(written) = id.text().filter(|&written| written != name)
    {
        let is_plain = yaml::scalar(name) == name;
        let span = if is_plain { id.content(cx.text) } else { id.span };
        cx.report(
            span,
            format!("the id is `{written}`, but teams and workflows know this agent as `{name}`"),
        )
        .replacement(&yaml::scalar(name), false);
    }
}

#[cfg(test)]
mod tests {
    use crate::check::testing::fixed;

    #[test]
    fn the_id_takes_the_file_name() {
        let files = "=== .bmad-core/agents/scout.md\n```yaml\nagent: {id: 'pm'}\n```";
        assert_eq!(fixed(&super::RULE, files, "Change").1, "```yaml\nagent: {id: 'scout'}\n```");
    }
}
