use super::shape;
use crate::check::{Check, Evidence, Rule};
use crate::method::v4::{Folder, V4File, folder_of, keys, root_of};
use crate::syntax::data::{Node, Value};
use crate::syntax::lines;

pub static RULE: Rule = Rule {
    name: "invalid-agent-header",
    evidence: Evidence::Broken,
    summary: "An agent's header is missing or misshapen",
    explanation:
        "The header is the first fence tagged `yaml` or `yml`; front matter does not count. It needs
`agent.id`, and `dependencies` must map folder names to lists of file names. Without that the agent
cannot be built or installed. Keys of your own are fine; a near miss of a known key is a warning,
as is `commands`, `dependencies` or `persona` indented under another key.",
    check,
};

const KIND: V4File = V4File::In(Folder::Agents);

fn check(cx: &mut Check) {
    if folder_of(cx.document) != Some(Folder::Agents) {
        return;
    }
    let Some(header) = cx.facts.embedded else {
        let untagged = cx.facts.fences.closed.iter().find(|it| cx.text[it.body].contains("agent:"));
        let span = untagged.map_or_else(|| lines::line_at(cx.text, 0), |fence| fence.opener);
        // A persona in prose works in an editor, and fails only in a bundle.
        let evidence =
            if cx.text.contains("agent:") { Evidence::Broken } else { Evidence::Contradiction };
        cx.report(span, "this agent has no header; it must be in a code fence tagged `yaml`")
            .evidence(evidence);
        return;
    };
    let is_open = cx.facts.fences.unclosed.as_ref().is_some_and(|fence| fence.body == header);
    if is_open {
        return;
    }
    let Some(root) = cx.facts.parsed_root() else { return };
    shape::check(cx, KIND, root);
    match root.entry("agent") {
        Some(agent) if agent.value.is_map() || agent.value.is_null() => {
            let has_id = shape::has(&agent.value, "id", keys::at(KIND, &["agent"]));
            if !has_id || agent.value.get("id").is_some_and(Node::is_null) {
                cx.report(agent.key.span, "`agent` needs an `id`, equal to the file's name");
            }
        }
        None if !shape::has(root, "agent", keys::at(KIND, &[])) => {
            let fence = lines::line_at(cx.text, cx.text[..header.start].trim_end().len());
            cx.report(fence, "this header has no `agent` mapping with a name, an id and a title");
        }
        _ => {}
    }
    check_depth(cx, root);
    if let Some(dependencies) = root.get("dependencies") {
        check_dependencies(cx, dependencies);
    }
}

/// One level of indentation too many puts a whole section under the one before it.
fn check_depth(cx: &mut Check, root: &Node) {
    for key in
        ["commands", "dependencies", "persona"].into_iter().filter(|key| root.entry(key).is_none())
    {
        for outer in root.entries() {
            let Some(buried) = outer.value.entry(key) else { continue };
            let message = format!(
                "`{key}` is indented under `{}`, so the agent has none; move it to the top level",
                outer.name()
            );
            cx.report(buried.key.span, message).evidence(Evidence::Contradiction);
        }
    }
}

fn check_dependencies(cx: &mut Check, dependencies: &Node) {
    let known = keys::at(KIND, &["dependencies"]);
    let roots = root_of(cx.snapshot, cx.document);
    for list in dependencies.entries() {
        let name = list.name();
        let mut folders = roots.iter().flat_map(|root| &root.search).map(|root| root.join(name));
        let is_typo =
            shape::misspelt(name, known).is_some_and(|meant| dependencies.entry(meant).is_none());
        if Folder::named(name).is_some() {
            let is_name = |item: &&Node| item.text().is_some() || item.value == Value::Opaque;
            for item in list.value.items().iter().filter(|item| !is_name(item)) {
                cx.report(
                    item.span,
                    format!("a dependency must be a file name, not {}", item.describe()),
                );
            }
        } else if !is_typo && list.value.is_list() && !folders.any(|it| cx.snapshot.is_folder(&it))
        {
            cx.report(
                list.key.span,
                format!("there is no folder `{name}`, so these files are never loaded"),
            )
            .evidence(Evidence::Contradiction);
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::check::testing::assert_finds;

    #[track_caller]
    fn check(text: &str, expected: &[(&str, &str)]) {
        assert_finds(&super::RULE, &format!("=== .bmad-core/agents/a.md\n{text}"), expected);
    }

    #[test]
    fn a_header_must_be_a_tagged_fence_with_an_id() {
        check("---\nagent: {id: a}\n---\n", &[("---", "no header")]);
        check("# A\n```\nagent: {id: a}\n```\n", &[("```", "tagged `yaml`")]);
        check("```yaml\npersona: {}\n```\n", &[("```yaml", "no `agent`")]);
        check("```yaml\nagent: {name: A}\n```\n", &[("agent", "needs an `id`")]);
        check("```yaml\nagnet: {id: a}\n```\n", &[("agnet", "did you mean `agent`")]);
        check("```yaml\nagent: {id: a}\nmy-own: 1\ncommands: {help: x}\n```\n", &[]);
    }

    #[test]
    fn dependencies_are_lists_of_names() {
        let header = |rest: &str| format!("```yaml\nagent: {{id: a}}\n{rest}\n```\n");
        check(&header("dependencies: [a]"), &[("dependencies", "must be a mapping, not a list")]);
        check(&header("dependencies: {tasks: a}"), &[("tasks", "must be a list")]);
        check(&header("dependencies: {task: [a]}"), &[("task", "warning: `task` is no known key")]);
        check(&header("dependencies: {tasks: [{a: b}]}"), &[("{a: b}", "must be a file name")]);
        check(&header("dependencies: {recipes: [a]}"), &[("recipes", "no folder")]);
    }

    #[test]
    fn a_readme_is_no_agent() {
        assert_finds(&super::RULE, "=== .bmad-core/agents/README.md\n# Agents", &[]);
    }
}
