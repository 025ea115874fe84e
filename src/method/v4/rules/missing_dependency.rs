use super::skeleton;
use crate::check::{Check, Evidence, Rule};
use crate::method::shipped;
use crate::method::v4::references::{Named, RootedPath};
use crate::method::v4::{Folder, Root, root_of};
use crate::project::paths;

use crate::syntax::paths::stem;
use camino::Utf8Path;

pub static RULE: Rule = Rule {
    name: "missing-dependency",
    evidence: Evidence::Broken,
    summary: "An agent lists a file that does not exist",
    explanation: "The installer and the builder only warn, and the agent improvises the task or template. A name is
tried as written, then with `.md`, `.yaml` and `.yml`, in the agent's root, the core and `common/`.
A pack with no core in reach may use the names of BMad's stock core.

The fixes take the nearest name or create the file. Correcting letter case or the extension is safe.",
    check,
};

fn check(cx: &mut Check) {
    for broken in cx.broken(|it| it.of_kind() == Some(&RootedPath::CustomDependency)) {
        cx.report_broken(broken, &format!("there is no file `{}`", broken.written));
    }
    for broken in cx.broken(Named::is_dependency) {
        let Some(&Named::Dependency(folder)) = broken.reference.of_kind() else { continue };
        let root = root_of(cx.snapshot, cx.document);
        let holds = |other: &Folder| {
            root.iter().any(|it| it.find(cx.snapshot, *other, broken.written).is_some())
        };
        let mut problem = format!("there is no {} `{}`", folder.noun(), broken.written);
        if let Some(other) = Folder::ALL.into_iter().find(holds) {
            problem += &format!(", but there is one in `{}`", other.name());
        }
        let deeper = broken.expected.and_then(|it| in_a_subfolder(cx, it));
        if let Some(path) = deeper.or_else(|| in_another_pack(cx, folder, broken.written)) {
            cx.report(broken.reference.span, format!("{problem}; it is at `{path}`"))
                .evidence(Evidence::of_need(broken.reference.need))
                .replacement(&path, false);
            continue;
        }
        let creation = skeleton::creation(cx.document, broken.expected);
        let report = cx.report_broken(broken, &problem);
        if let Some((title, plan)) = creation {
            report.plan(title, plan);
        }
    }
}

/// The path from the project to a team's file of that name in an installed pack out of reach.
fn in_another_pack(cx: &Check, folder: Folder, name: &str) -> Option<String> {
    let project = &cx.document.place.project;
    let roots = Root::all_in(cx.snapshot, project);
    let mut paths = roots.iter().filter_map(|root| root.find(cx.snapshot, folder, name));
    let path = paths::relative(&paths.next()?, project);
    (path.starts_with(".bmad-") && !shipped::has_name(stem(name))).then_some(path)
}

/// The way to a file of that name further down, where no agent looks.
fn in_a_subfolder(cx: &Check, expected: &Utf8Path) -> Option<String> {
    let (folder, name) = paths::split(expected)?;
    let files = cx.snapshot.files_under(folder);
    let path = files.paths.iter().find(|it| it.file_name() == Some(name) && *it != expected)?;
    Some(paths::relative(path, folder))
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::check::testing::{assert_finds, fixed};

    fn agent(root: &str, dependencies: &str) -> String {
        format!(
            "=== {root}/agents/a.md\n```yaml\nagent: {{id: a}}\ndependencies:\n  {dependencies}\n```\n"
        )
    }

    #[test]
    fn a_wrong_extension_or_case_is_named() {
        let files = agent(".bmad-core", "templates: [prd, prd.yaml, prd.md, PRD.yaml, pdr]")
            + "=== .bmad-core/templates/prd.yaml";
        let expected = [
            ("prd.md", "did you mean `prd.yaml`? The extension differs"),
            ("PRD.yaml", "Letter case"),
            ("pdr", "did you mean `prd"),
        ];
        assert_finds(&RULE, &files, &expected);
    }

    #[test]
    fn a_pack_sees_the_core_and_common_but_no_other_pack() {
        let files = agent("expansion-packs/p", "tasks: [own, core, shared, other]")
            + "=== expansion-packs/p/tasks/own.md\n=== bmad-core/tasks/core.md\n"
            + "=== common/tasks/shared.md\n=== expansion-packs/q/tasks/other.md\n";
        assert_finds(&RULE, &files, &[("other", "there is no task `other`")]);
    }

    #[test]
    fn stock_names_are_allowed_only_without_a_core() {
        let pack = agent("my-pack", "tasks: [create-doc.md, create-dco.md]");
        assert_finds(&RULE, &pack, &[("create-dco.md", "did you mean `create-doc.md`")]);
        let with_core = pack + "=== .bmad-core/core-config.yaml";
        assert_finds(&RULE, &with_core, &[("create-doc.md", "error"), ("create-dco.md", "error")]);
    }

    #[test]
    fn a_file_in_a_subfolder_is_pointed_to() {
        let files = agent(".bmad-core", "data: [jars.md]") + "=== .bmad-core/data/stock/jars.md";
        assert_finds(&RULE, &files, &[("jars.md", "it is at `stock/jars.md`")]);
    }

    #[test]
    fn ide_copies_are_not_checked() {
        assert_finds(&RULE, &agent(".claude/commands/BMad", "tasks: [gone]"), &[]);
    }

    #[test]
    fn a_path_that_exists_or_a_pattern_is_no_fault() {
        let files =
            agent(".bmad-core", "data: [docs/a.md, '{root}/data/b.md', '*.md', docs/gone.md]")
                + "=== docs/a.md\n=== .bmad-core/data/b.md\n";
        assert_finds(&RULE, &files, &[("docs/gone.md", "error")]);
    }

    #[test]
    fn a_folder_of_the_projects_own_is_searched_too() {
        let files = agent(".bmad-core", "schemas: [story.json, stroy.json]")
            + "=== .bmad-core/schemas/story.json";
        assert_finds(&RULE, &files, &[("stroy.json", "did you mean `story.json`")]);
    }

    #[test]
    fn a_name_cannot_leave_its_folder() {
        let files = agent(".bmad-core", "data: [../../secret.md]") + "=== secret.md";
        assert_finds(&RULE, &files, &[("../../secret.md", "error")]);
    }

    #[test]
    fn the_missing_file_is_created() {
        let (project, _) = fixed(&RULE, &agent(".bmad-core", "tasks: [plan-trip]"), "Create");
        assert!(project.read(".bmad-core/tasks/plan-trip.md").starts_with("# Plan trip\n"));
    }
}
