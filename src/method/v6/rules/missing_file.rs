use crate::check::{Broken, Check, Evidence, Rule};
use crate::method::v6::SKILL_FILE;
use crate::method::v6::references::{Base, FilePath};
use crate::project::{NewFile, Plan, paths};
use crate::syntax::{Format, Span, lines};

pub static RULE: Rule = Rule {
    name: "missing-file",
    evidence: Evidence::Broken,
    summary: "A skill, a workflow or an override names a file that does not exist",
    explanation: "The agent stops, or improvises the step. A relative path is tried from the file, its workflow, its
skill and its module; `_bmad/<module>/` is mapped to the sources in a source tree. It is an error in a key that is loaded, and a warning in prose. Examples, paths with a stated fallback, what git ignores and modules that are not installed are left alone.

The fixes take the nearest name or create the file. Correcting letter case or the extension is safe.",
    check,
};

fn check(cx: &mut Check) {
    if cx.v6_kind().is_none() {
        return;
    }
    for broken in cx.broken(|it| it.is::<FilePath>()) {
        let Broken { reference, written, expected } = broken;

        let context = cx.context();
        if let Some(current) = context.current_install_name(written) {
            let old = Span::at(reference.span.start, written.find('/').unwrap_or(0));
            let message = format!(
                "`{}/` is another version's folder; this one installs under `{current}/`",
                &cx.text[old]
            );

            cx.report(old, message)
                .evidence(Evidence::of_need(reference.need))
                .caused_by(current)
                .replacement(current, false);
            continue;
        }
        let is_snapshot =
            matches!(reference.of_kind(), Some(FilePath { base: Base::Snapshot, .. }));
        let document = cx.document;
        if is_snapshot && expected.is_none() {
            cx.report_broken(
                broken,
                &format!(
                    "`{written}` must be a plain path from the skill's folder, and not {SKILL_FILE}"
                ),
            );
            continue;
        }
        let same_name = same_name(cx, broken);
        let is_checklist = lines::before(cx.text, reference.span.start).starts_with("validation:");
        let Some(mut report) = cx.report_missing_file(broken) else { continue };
        if is_checklist {
            report = report.form("validation");
        }

        if let Some(path) = same_name {
            report = report.replacement(&path, false);
        }
        let is_own = |it: &&camino::Utf8Path| {
            it.starts_with(&document.place.project)
                && Format::of(it.as_str()) == Some(Format::Markdown)
        };
        if let Some(path) = expected.filter(is_own) {
            let text = format!("# {}\n", path.file_stem().unwrap_or_default());
            let title = format!("Create {}", paths::relative(path, &document.place.project));
            report.plan(title, Plan::creating(NewFile::new(path.to_owned(), text)));
        }
    }
}

/// The way to the one file of the skill or module that has the same name.
fn same_name(cx: &Check, broken: Broken) -> Option<String> {
    let Some(FilePath { base: Base::Near | Base::Bare, .. }) = broken.reference.of_kind() else {
        return None;
    };
    let scope = &cx.context().scope;
    let files = cx.snapshot.files_under(scope.skill.as_ref().or(scope.module.as_ref())?);
    let name = broken.expected?.file_name();
    let named: Vec<_> = files.paths.iter().filter(|it| it.file_name() == name).collect();
    let [path] = named[..] else { return None };
    let way = paths::relative(path, cx.document.folder());
    Some(if broken.written.starts_with("./") && !way.starts_with('.') {
        format!("./{way}")
    } else {
        way
    })
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::check::testing::{assert_finds, fixed};
    use crate::method::v6::rules::install;

    #[test]
    fn a_path_may_start_at_the_file_the_skill_or_the_module() {
        let files = "
            === m/module.yaml
            code: m
            === m/shared/a.md
            === m/s/references/b.md
            === m/s/SKILL.md
            === m/s/steps/one.md
            Read `./two.md`, `references/b.md`, `../references/b.md` and ./shared/a.md.
            Read `references/c.md`. It is in {skill-root}/d.md; see [the guide](guide.md#top).
            === m/s/steps/two.md
            Read ../s/SKILL.md";
        let expected = [
            ("references/c.md", "warning"),
            ("d.md", "warning"),
            ("guide.md", "warning"),
            ("../s/SKILL.md", "warning"),
        ];
        assert_finds(&RULE, files, &expected);
    }

    #[test]
    fn examples_printed_text_and_the_users_files_need_not_exist() {
        let files = install("
            === .claude/skills/bmad-build/references/a.md
            Paths (e.g. `references/guide.md`) are bare. Load ./notes.md if it exists.
            Read prd.md, src/main.md, {output_folder}/x.md, references/{x}.md, references/<name>.md,
            {project-root}/docs/x.md, {project-root}/_bmad/custom/x.toml and {project-root}/_bmad/cis/x.md.
            <output>See [the index](./index.md)</output> <!-- Read ./old.md --> <example>[a](./a.txt)</example>
            ```
            Read ./fenced.md
            ```
            === .claude/skills/bmad-build/report-template.md
            [Next](./next.md)");
        assert_finds(&RULE, &files, &[]);
    }

    #[test]
    fn a_guard_on_something_else_excuses_nothing() {
        let files = "
            === bmad-a/SKILL.md
            For an existing plan (e.g. last week's), load ./a.md (and ./b.md if present).
            | Final output | ./c.md |";
        assert_finds(&RULE, files, &[("./a.md", "warning"), ("./c.md", "warning")]);
    }

    #[test]
    fn installed_paths_are_mapped_to_the_sources() {
        let files = "
            === src/core/module.yaml
            code: core
            === src/core/agents/pm.agent.yaml
            === src/core/w/workflow.yaml
            config_source: '{project-root}/_bmad/bmb/config.yaml'
            installed_path: '{project-root}/_bmad/core/w'
            instructions: '{installed_path}/steps.xml'
            agent: '{project-root}/_bmad/core/agents/pm.md'
            settings: '{project-root}/_bmad/core/config.yaml'
            template: '{project-root}/bmad/core/w/t.md'
            default_output_file: '{installed_path}/out.md'";
        let expected = [
            ("_bmad/bmb/config.yaml", "error"),
            ("steps.xml", "error"),
            ("bmad", "under `_bmad/`"),
        ];
        assert_finds(&RULE, files, &expected);
    }

    #[test]
    fn an_override_names_files_from_its_skill_or_the_project() {
        let files = install(
            r#"
            === docs/a.md
            === _bmad/custom/bmad-agent-pm.toml
            # "file:commented.md"
            agent.principles = ["file:{project-root}/docs/a.md", "file:SKILL.md", "file:docs/*.md",
              "file:{project-root}/docs/b.md"]"#,
        );
        assert_finds(&RULE, &files, &[("docs/b.md", "warning")]);
    }

    #[test]
    fn a_path_needs_no_space_before_it() {
        assert_finds(&RULE, "=== bmad-a/SKILL.md\n请读取./步骤.md。", &[("./步骤.md", "warning")]);
    }

    #[test]
    fn a_file_that_moved_is_offered() {
        let files = "=== bmad-a/SKILL.md\nRead ./one.md\n=== bmad-a/steps/one.md";
        assert_eq!(fixed(&RULE, files, "steps/one.md").1, "Read ./steps/one.md\n");
    }
}
