use super::overrides::each_field;
use crate::check::{Check, Evidence, Rule};
use crate::method::v6::merge::{Merged, identifier};
use crate::project::Edit;
use crate::syntax::lines;

pub static RULE: Rule = Rule {
    name: "partial-item",
    evidence: Evidence::Contradiction,
    summary: "An item replaces a shipped one and drops some of its fields",
    explanation: "An item with a known `code` or `id` replaces that item whole; it is not merged field by field. The fix
copies the missing fields. Trading `skill` for `prompt`, and switching a reviewer off with
`instruction = \"\"`, lose nothing.",
    check,
};

fn check(cx: &mut Check) {
    each_field(cx, |cx, field| {
        let (below, items) = (field.below.map_or(&[][..], Merged::items), field.value.items());
        let Some(key) = identifier(below.iter().chain(items)) else { return };
        for item in
            items.iter().filter(|it| it.get("instruction").and_then(Merged::text) != Some(""))
        {
            let Some(own) = item.get(key) else { continue };
            let Some(old) =
                below.iter().rfind(|it| it.get(key).and_then(Merged::text) == own.text())
            else {
                continue;
            };
            let is_kept = |name: &str| {
                item.entries().iter().any(|(own, _)| {
                    own == name
                        || super::is_typo(own, name)
                        || [own, name].iter().all(|it| matches!(*it, "skill" | "prompt"))
                })
            };
            let lost: Vec<_> = old
                .entries()
                .iter()
                .filter(|(name, it)| it.is_truthy() && !is_kept(name))
                .collect();
            if lost.is_empty() {
                continue;
            }
            let names: Vec<_> = lost.iter().map(|(name, _)| format!("`{name}`")).collect();
            let id = own.text().unwrap_or_default();
            let is_inline = cx.text[item.span].starts_with('{');
            let separator = if is_inline { ", " } else { lines::ending(cx.text) };
            // JSON writes strings, numbers and their lists as TOML does.
            let copied =
                lost.iter().map(|(name, it)| format!("{name} = {}{separator}", it.to_json()));
            let start =
                own.span.start - usize::from(cx.text[..own.span.start].ends_with(['"', '\'']));
            let edit = Edit::insert(start, copied.collect::<String>());
            let report = cx.report(
                own.span,
                format!("this replaces `{id}` whole, and so drops its {}", names.join(", ")),
            );
            if !lost.iter().any(|(_, it)| it.is_table() || it.items().iter().any(Merged::is_table))
            {
                report.edit("Copy the missing fields", edit, false);
            }
        }
    });
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::check::testing::{assert_finds, fixed};
    use crate::method::v6::rules::install;

    #[test]
    fn the_dropped_fields_are_named_and_copied() {
        let files = install(
            "=== _bmad/custom/bmad-agent-pm.toml\n[[agent.menu]]\ncode = 'BD'\nprompt = 'p'",
        );
        assert_finds(&RULE, &files, &[("code", "drops its `description`")]);
        let text = fixed(&RULE, &files, "Copy").1;
        assert_eq!(text, "[[agent.menu]]\ndescription = \"Build it\"\ncode = 'BD'\nprompt = 'p'");
    }
}
