use crate::check::{Check, Evidence, Rule};
use crate::method::v6::config::{Config, Setting};
use crate::project::paths;
use crate::syntax::Span;

pub static RULE: Rule = Rule {
    name: "conflicting-config",
    evidence: Evidence::Contradiction,
    summary: "A configured folder disagrees with its copy or with the disk, or cannot be worked out",
    explanation: "Some skills read the central `config.toml` and others their module's `config.yaml`, so when the two name
different folders, documents are written to both. A folder with a variable that nothing defines is made
under that literal name. A folder that does not exist is reported only while its documents lie in the
default one.",
    check,
};

/// Each folder that workflows share, with its default.
const FOLDERS: [(&str, &str); 4] = [
    ("output_folder", "_bmad-output"),
    ("planning_artifacts", "_bmad-output/planning-artifacts"),
    ("implementation_artifacts", "_bmad-output/implementation-artifacts"),
    ("project_knowledge", ""),
];
/// Filled in as an agent works, or set in a personal file that is not committed.
const KNOWN_LATER: [&str; 6] =
    ["project-root", "project_root", "project_name", "user_name", "date", "active_initiative"];

fn check(cx: &mut Check) {
    if !cx.document.file_name().starts_with("config.")
        || cx.v6_kind().is_none()
        || !cx.context().scope.in_install
    {
        return;
    }
    let config = cx.context().config();
    for (key, default) in FOLDERS {
        let Some([setting, copies @ ..]) = config.0.get(key).map(Vec::as_slice) else { continue };
        if setting.path == cx.document.path {
            check_folder(cx, &config, key, setting, copies, default);
        }
    }
}

fn check_folder(
    cx: &mut Check,
    config: &Config,
    key: &str,
    setting: &Setting,
    copies: &[Setting],
    default: &str,
) {
    let project = &cx.document.place.project;
    let expanded = config.expand(&setting.value);
    let mut variables = expanded.split('{').skip(1).filter_map(|it| Some(it.split_once('}')?.0));
    if let Some(name) = variables.find(|name| !KNOWN_LATER.contains(name)) {
        let message = format!(
            "`{key}` needs `{{{name}}}`, which nothing defines; write the folder in its place"
        );
        cx.report(setting.span, message).caused_by(name);
        return;
    }
    let Some(folder) = config.locate(&setting.value, project) else { return };
    let shown = paths::relative(&folder, project);
    let is_copy = |it: &&Setting| {
        it.path.ends_with("config.yaml") && it.table == setting.table && it.path != setting.path
    };
    let mut located = copies
        .iter()
        .filter(is_copy)
        .filter_map(|it| Some((it, config.locate(&it.value, project)?)));
    if let Some((copy, other)) = located.find(|(_, other)| *other != folder) {
        let (file, other) =
            (paths::relative(&copy.path, project), paths::relative(&other, project));
        let message = format!(
            "`{key}` is `{shown}` here but `{other}` in {file}, which some skills read; make them agree"
        );
        cx.report(setting.span, message).related(&copy.path, copy.span, "the other value");
    } else if key != "output_folder"
        && !default.is_empty()
        && folder.starts_with(project)
        && !cx.snapshot.is_folder(&folder)
        && let Some(first) = cx.snapshot.files_under(&paths::join(project, default)).paths.first()
        && !folder.starts_with(project.join(default))
    {
        let message =
            format!("there is no folder `{shown}`; the documents of `{key}` are in `{default}`");
        cx.report(setting.span, message).related(first, Span::default(), "one of them");
    }
}

#[cfg(test)]
mod tests {
    use crate::check::testing::assert_finds;

    #[test]
    fn two_spellings_of_one_folder_agree_and_documents_elsewhere_are_found() {
        let files = "=== _bmad/config.toml\n[core]\noutput_folder = \"out\"\n[modules.bmm]\n\
            planning_artifacts = \"{output_folder}/plans\"\n=== _bmad/bmm/config.yaml\n\
            planning_artifacts: \"{project-root}/out/plans/\"\n";
        assert_finds(&super::RULE, files, &[]);
        let files = format!("{files}=== _bmad-output/planning-artifacts/prd.md\n");
        assert_finds(&super::RULE, &files, &[("planning_artifacts", "no folder `out/plans`")]);
    }
}
