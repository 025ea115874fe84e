use crate::check::{Check, Evidence, Rule};
use crate::method::{v4, v6};
use crate::syntax::lines;

pub static RULE: Rule = Rule {
    name: "unused-resource",
    evidence: Evidence::Guess,
    summary: "Nothing refers to a resource",
    explanation: "No agent, workflow or other file names this task, template, checklist or step, so it is only ever
loaded by hand. List it where it is needed, or delete it.",
    check,
};

fn check(cx: &mut Check) {
    let (snapshot, document) = (cx.snapshot, cx.document);
    let mut folders = v4::users_within(snapshot, document);
    folders.extend(v6::users_within(snapshot, document));
    if folders.is_empty()
        || folders.iter().any(|folder| snapshot.is_used_within(folder, &document.path))
    {
        return;
    }
    if let Some(resource) = document.kind().resource(snapshot, document) {
        let title = cx.document.headings().first().map(|heading| heading.span);
        let span = title.unwrap_or_else(|| lines::line_at(cx.text, 0));
        cx.report(span, format!("nothing refers to the {} `{}`", resource.kind, resource.name));
    }
}

#[cfg(test)]
mod tests {
    use crate::check::testing::assert_finds;

    #[test]
    fn a_use_from_a_pack_counts_and_a_use_by_itself_does_not() {
        let files = "
            === bmad-core/tasks/lone-task.md
            # Lone
            Run lone-task again.
            === bmad-core/tasks/shared-task.md
            === expansion-packs/p/workflows/w.yaml
            steps: [{agent: various, task: shared-task}]";
        assert_finds(
            &super::RULE,
            files,
            &[("# Lone", "hint: nothing refers to the task `lone-task`")],
        );
    }
}
