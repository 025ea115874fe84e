use crate::check::{Check, Evidence, Rule};
use crate::method::v6::scope::lead_file;
use crate::project::absence;
use crate::syntax::{Span, lines};

pub static RULE: Rule = Rule {
    name: "broken-install",
    evidence: Evidence::Contradiction,
    summary: "The install's manifest and the project's folders disagree",
    explanation: "A module that the manifest lists must have its folder, or its skills cannot load their configuration;
install it again. A folder that is literally named `{output_folder}` holds documents that an agent wrote
without filling in the variable, and that no workflow will find; move them. What git ignores is not missed.",
    check,
};

fn check(cx: &mut Check) {
    let scope = cx.context().scope.clone();
    let Some(install) = scope.install.as_ref().filter(|it| cx.document.path.starts_with(it)) else {
        return;
    };
    if lead_file(cx.snapshot, install).as_ref() != Some(&cx.document.path) {
        return;
    }
    let (snapshot, project) = (cx.snapshot, &cx.document.place.project);
    let modules =
        cx.facts.root().items_at(&["modules"]).iter().map(|it| it.get("name").unwrap_or(it));
    let is_here = |name: &str| snapshot.is_folder(&install.join(name));
    // Where no module is here, the install was left out of the checkout as a whole.
    let has_any = modules.clone().filter_map(|it| it.string()).any(is_here);
    for module in modules {
        if let Some(name) = module.string()
            && has_any
            && !is_here(name)
            && !absence::is_left_out_by_git(
                snapshot,
                project,
                &install.join(name).join("config.yaml"),
            )
        {
            let message =
                format!("the module `{name}` is listed, but its folder is gone; install it again");
            cx.report(module.content(cx.text), message);
        }
    }
    let is_variable = |name: &&str| {
        name.starts_with('{')
            && !name.starts_with("{{")
            && name.ends_with('}')
            && !name.contains(',')
    };
    for name in snapshot.listing(project).folders().filter(is_variable) {
        let Some(first) = snapshot.files_under(&project.join(name)).paths.first().cloned() else {
            continue;
        };
        let message = format!(
            "documents were written into a folder that is literally named `{name}`; move them to where that variable leads"
        );
        cx.report(lines::line_at(cx.text, 0), message).related(
            &first,
            Span::default(),
            "written here",
        );
    }
}
