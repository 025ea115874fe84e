//! What `.gitignore` files say. A user's own excludes are left out, so every machine agrees.

use std::sync::Arc;

use camino::Utf8Path;
use ignore::gitignore::{Gitignore, GitignoreBuilder};

use crate::project::{Query, Snapshot};

/// The files in force in a folder, from the top of its checkout downwards.
struct Rules;

impl Query for Rules {
    type Value = Vec<Arc<Gitignore>>;

    fn compute(snapshot: &Snapshot, folder: &Utf8Path) -> Self::Value {
        let mut rules = match folder.parent() {
            Some(parent) if !super::is_checkout(snapshot, folder) => snapshot.get::<Self>(parent),
            _ => Vec::new(),
        };
        let file = folder.join(".gitignore");
        if snapshot.is_file(&file)
            && let Ok(source) = snapshot.saved_source(&file)
        {
            let mut builder = GitignoreBuilder::new(folder);
            // Git passes over a malformed pattern too.
            source.text.lines().for_each(|line| _ = builder.add_line(None, line));
            rules.extend(builder.build().ok().map(Arc::new));
        }
        rules
    }
}

impl Snapshot {
    /// Whether a pattern spells out the name of `path`, which need not exist.
    pub fn is_named_in_gitignore(&self, path: &Utf8Path) -> bool {
        let Some((folder, name)) = path.parent().zip(path.file_name()) else { return false };
        self.get::<Rules>(folder).iter().any(|rules| {
            let verdict = rules.matched(path, path.extension().is_none());
            verdict.is_ignore()
                && verdict
                    .inner()
                    .is_some_and(|it| it.original().trim_end_matches('/').ends_with(name))
        })
    }

    /// Whether git would ignore `path`, which need not exist. Where the whole of `project` lies
    /// in an ignored folder, only its own rules count.
    pub fn is_git_ignored(&self, project: &Utf8Path, path: &Utf8Path) -> bool {
        let is_named = |step: &Utf8Path, floor: Option<&Utf8Path>| {
            let Some(folder) = step.parent() else { return false };
            let is_folder = step != path
                || self.entry(step).map_or(step.extension().is_none(), |it| it.is_folder());
            let rules = self.get::<Rules>(folder);
            let counted = rules
                .iter()
                .rev()
                .filter(|it| floor.is_none_or(|floor| it.path().starts_with(floor)));
            let mut verdicts = counted.map(|it| it.matched(step, is_folder));
            verdicts.find(|it| !it.is_none()).is_some_and(|it| it.is_ignore())
        };
        let mut steps = path.ancestors().take_while(|it| *it != project);
        if !path.starts_with(project) || !steps.clone().any(|it| is_named(it, None)) {
            return false;
        }
        !project.ancestors().any(|it| is_named(it, None))
            || steps.any(|it| is_named(it, Some(project)))
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::Fixture;

    #[test]
    fn paths_are_ignored_as_git_does_whether_or_not_they_exist() {
        let project = Fixture::new(
            "=== .gitignore\n_bmad/\r\n*.log\n/top.md\n!_bmad/kept.md\n=== a/.gitignore\n!b.log\n",
        );
        let is_ignored =
            |path| project.snapshot.is_git_ignored(&project.root, &project.root.join(path));
        assert_eq!(
            ["_bmad", "_bmad/kept.md", "a/_bmad/x/y.md", "top.md", "a/c.log"].map(is_ignored),
            [true; 5]
        );
        assert_eq!(["a/top.md", "a/b.log", "a"].map(is_ignored), [false; 3]);
    }

    #[test]
    fn a_project_in_an_ignored_folder_keeps_its_own_rules() {
        let project = Fixture::new("=== .gitignore\n*\n=== app/.gitignore\nout\n");
        let app = project.root.join("app");
        let is_ignored = |path| project.snapshot.is_git_ignored(&app, &app.join(path));
        assert_eq!(["out/a.md", "docs/a.md"].map(is_ignored), [true, false]);
    }
}
