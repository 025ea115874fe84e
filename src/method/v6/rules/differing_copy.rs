use camino::{Utf8Path, Utf8PathBuf};

use crate::check::{Check, Evidence, Rule};
use crate::method::v6::leftovers::Leftovers;
use crate::method::v6::{Scope, V6File, copies};
use crate::project::{Edit, Plan, paths, stock};
use crate::syntax::{Span, lines};

pub static RULE: Rule = Rule {
    name: "differing-copy",
    evidence: Evidence::Contradiction,
    summary: "The copies of a skill in several tool folders differ",
    explanation: "Each tool reads its own copy, so an edit to one reaches only that tool. It is reported on the copy
that was edited, at the first line that differs, or else on the later copy. The fixes copy the file
one way or the other. What should survive an update belongs in `_bmad/custom/`.",
    check,
};

fn check(cx: &mut Check) {
    let (document, root) = (cx.document, &cx.document.place.root);
    if cx.v6_kind().is_none() || !cx.context().scope.in_tool {
        return;
    }
    let mut copies = copies::of_skill(cx.snapshot, root);
    let leftovers = Leftovers::around(cx.snapshot, &cx.context().scope).unwrap_or_default();
    copies.retain(|copy| {
        let scope = Scope::of(cx.snapshot, copy);
        scope.in_tool && !leftovers.holds(&scope, copy)
    });
    let Some(own) = copies.iter().position(|copy| copy == root) else { return };
    let below = paths::relative(&document.path, root);
    let others = copies.iter().enumerate().filter(|&(at, _)| at != own);
    if cx.v6_kind() == Some(V6File::Skill) && own == 0 {
        others.clone().for_each(|(_, copy)| compare_listings(cx, root, copy));
    }
    for (at, copy) in others {
        let twin = copy.join(&below);
        if cx.snapshot.have_same_text(&twin, &document.path) {
            continue;
        }
        let Some(twin) = cx.snapshot.document(&twin) else { continue };
        let Some(span) = first_difference(cx.text, twin.text()) else { continue };
        let twin_is_stock = stock::is_unchanged(cx.snapshot, &twin.path);
        // Two texts that differ cannot both be as installed.
        let is_the_edited_one = twin_is_stock
            || at < own
                && !stock::is_unchanged(cx.snapshot, &document.path)
                && !start_the_same_file(cx.text, twin.text());
        if !is_the_edited_one {
            continue;
        }
        let shown = paths::relative(&twin.path, &document.place.project);
        let overwrite = |old: &str, new: &str| Edit::replace(Span::at(0, old.len()), new);
        let (spread, revert) = (overwrite(twin.text(), cx.text), overwrite(cx.text, twin.text()));
        cx.report(span, format!("from here on this file differs from its copy {shown}"))
            .caused_by(tools(root, copy))
            .plan(format!("Copy this file over {shown}"), Plan::editing(&twin.path, spread))
            .edit(format!("Replace this file with {shown}"), revert, false);
        return;
    }
}

/// Some installers word the few lines that start a workflow differently for each tool.
fn start_the_same_file(one: &str, other: &str) -> bool {
    const MAX_WRAPPER_BYTES: usize = 1000;
    fn started(text: &str) -> Option<&str> {
        text.split_once("{project-root}/")?.1.split([' ', '\r', '\n', ',', '`']).next()
    }
    one.len().max(other.len()) < MAX_WRAPPER_BYTES
        && started(one).is_some()
        && started(one) == started(other)
}

/// Copies drift apart when one of two tools is updated, so the pair of tools is the cause.
fn tools(one: &Utf8Path, other: &Utf8Path) -> String {
    let mut both = [one, other].map(|skill| skill.parent().unwrap_or(skill).as_str());
    both.sort_unstable();
    both.join(" ")
}

/// The first line of `text` that `other` does not have there, whatever their line ends.
fn first_difference(text: &str, other: &str) -> Option<Span> {
    let mut theirs = lines::spans(other).map(|line| &other[line]);
    let is_alike = |a: &str, b: &str| a == b || for_any_tool(a).eq(for_any_tool(b));
    let differing =
        lines::spans(text).find(|&line| theirs.next().is_none_or(|it| !is_alike(it, &text[line])));
    differing.or_else(|| theirs.next().map(|_| Span::empty(text.len())))
}

/// The words of `line`, with `CLAUDE.md` like `AGENTS.md` and `.claude` like `.gemini`.
fn for_any_tool(line: &str) -> impl Iterator<Item = &str> {
    const TOOLS: &str = "claude codex gemini cursor opencode agent agents";
    line.split_inclusive(|c: char| !c.is_alphanumeric()).map(|part| {
        let word = part.trim_end_matches(|c: char| !c.is_alphanumeric());
        if TOOLS.split(' ').any(|it| it.eq_ignore_ascii_case(word)) {
            &part[word.len()..]
        } else {
            part
        }
    })
}

fn compare_listings(cx: &mut Check, own: &Utf8Path, other: &Utf8Path) {
    let lacking = |has: &Utf8Path, lacks: &Utf8Path| -> Option<Utf8PathBuf> {
        let files = cx.snapshot.files_under(has);
        let mut twins =
            files.paths.iter().filter_map(|it| Some(lacks.join(it.strip_prefix(has).ok()?)));
        twins.find(|twin| !cx.snapshot.is_file(twin))
    };
    if let Some(missing) = lacking(own, other).or_else(|| lacking(other, own)) {
        let shown = paths::relative(&missing, &cx.document.place.project);
        let message = format!("the copies of this skill differ: there is no {shown}");
        cx.report(lines::line_at(cx.text, 0), message)
            .caused_elsewhere()
            .caused_by(tools(own, other));
    }
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::check::testing::{assert_finds, fixed};

    const FIRST: &str = "=== _bmad/config.toml\n=== .claude/skills/s/SKILL.md\na\nb\n=== .agents/skills/s/SKILL.md\n";

    #[test]
    fn a_difference_is_reported_once_and_line_ends_are_none() {
        assert_finds(
            &RULE,
            &format!("{FIRST}a\nc\n"),
            &[("c", "its copy .claude/skills/s/SKILL.md")],
        );
        assert_finds(&RULE, &format!("{FIRST}a\r\nb\r\n"), &[]);
        assert_eq!(fixed(&RULE, &format!("{FIRST}a\nc\n"), "Replace").1, "a\nb\n");
    }

    #[test]
    fn the_edited_copy_is_the_one_reported() {
        let hash = crate::project::stock::sha256(b"stock\n");
        for [first, second] in [["stock", "edited"], ["edited", "stock"]] {
            let files = format!(
                "=== .claude/skills/s/SKILL.md\n{first}\n=== .agents/skills/s/SKILL.md\n{second}\n\
                === _bmad/config.toml\n=== _bmad/_config/files-manifest.csv\n\
                path,hash\ncore/s/SKILL.md,{hash}\n"
            );
            assert_finds(&RULE, &files, &[("edited", "differs from its copy")]);
        }
    }

    #[test]
    fn wrappers_may_be_worded_for_each_tool() {
        let files = |other| {
            format!(
                "=== _bmad/config.toml\n=== .claude/skills/s/SKILL.md\nRead {{project-root}}/_bmad/a.xml\n\
            === .agents/skills/s/SKILL.md\nLoad {{project-root}}/_bmad/{other}\n"
            )
        };
        assert_finds(&RULE, &files("a.xml"), &[]);
        assert_finds(&RULE, &files("b.xml"), &[("Load {project-root}/_bmad/b.xml", "differs")]);
    }

    #[test]
    fn each_copy_may_name_its_own_tool() {
        let files = "=== _bmad/config.toml\n=== .claude/skills/s/SKILL.md\nSee CLAUDE.md.\n=== .agents/skills/s/SKILL.md\n";
        assert_finds(&RULE, &format!("{files}See AGENTS.md.\n"), &[]);
        assert_finds(&RULE, &format!("{files}See NOTES.md.\n"), &[("See NOTES.md.", "differs")]);
    }

    #[test]
    fn a_file_that_one_copy_lacks_is_named() {
        let files = format!("{FIRST}a\nb\n=== .agents/skills/s/x.md");
        assert_finds(&RULE, &files, &[("a", "no .claude/skills/s/x.md")]);
    }
}
