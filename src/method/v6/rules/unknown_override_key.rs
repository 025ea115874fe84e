use super::overrides::{Field, each_field};
use crate::check::{Check, Evidence, Rule};
use crate::method::v6::merge::{IDENTIFIERS, Merged};
use crate::method::v6::{SKILL_FILE, V6File, keys};

pub static RULE: Rule = Rule {
    name: "unknown-override-key",
    evidence: Evidence::Contradiction,
    summary: "An override sets a key or a table that the skill does not have",
    explanation: "It merges without complaint and does nothing. The keys are those of the skill's `customize.toml`.
The central configuration may hold keys of your own, so there only a typo or a key in the wrong table
is reported.",
    check,
};

fn check(cx: &mut Check) {
    each_field(cx, |cx, field| match field.default() {
        None => check_key(cx, field),
        Some(default) => check_items(cx, field, default),
    });
}

fn check_key(cx: &mut Check, field: Field) {
    let Field { key, value, path, .. } = field;
    let kind = cx.v6_kind().unwrap_or(V6File::Override);
    let mut names: Vec<&str> =
        field.shipped_table.entries().iter().map(|(name, _)| &**name).collect();
    names.extend(keys::at(kind, path).iter().map(|(name, _)| name));
    let is_config = kind == V6File::Config;
    if names.contains(&key) || !is_config && is_documented(cx, path, key) {
        return;
    }
    let is_agent = is_config && path.contains(&"agents");
    let home = if is_agent { None } else { table_with(field.shipped, key) };
    // A module may have its own copy of a core key, and any agent may be added.
    let is_own = is_config && path.len() == 2 && home.as_deref() == Some("core");
    if !is_own && let Some(home) = home {
        cx.report(value.span, format!("`{key}` does nothing here; it belongs under `[{home}]`"));
        return;
    }
    if is_config && !names.iter().any(|name| super::is_typo(key, name)) {
        return;
    }
    let owner = if is_config { "the configuration" } else { "the skill" };
    match (path, &names[..]) {
        ([], &[only]) if value.is_table() => {
            cx.report(value.span, format!("{owner} has no `[{key}]`; its table is `[{only}]`"))
                .replacement(only, false);
        }
        ([], _) => _ = cx.report_misspelt(value.span, &format!("{owner} has no `{key}`"), names),
        _ => {
            let problem = format!("{owner} has no `{key}` in `[{}]`", path.join("."));
            cx.report_misspelt(value.span, &problem, names);
        }
    }
}

fn check_items(cx: &mut Check, field: Field, default: &Merged) {
    let path = field.keys();
    let known = keys::at(V6File::Override, &path).iter().map(|&(name, _)| name);
    let shipped = default.items().iter().flat_map(Merged::entries).map(|(name, _)| &**name);
    let names: Vec<&str> = known.chain(shipped).collect();
    let fields =
        field.value.items().iter().flat_map(|item| item.entries().iter().map(move |it| (item, it)));
    if names.is_empty() {
        return;
    }
    for (item, (key, value)) in fields {
        // The wrong identifier has its own rule.
        let is_identifier = IDENTIFIERS.iter().any(|it| {
            names.contains(it)
                && item.get(it).is_none()
                && (IDENTIFIERS.contains(&&**key) || super::is_typo(key, it))
        });
        if names.contains(&&**key)
            || is_identifier
            || is_documented(cx, &path, key) && field.shipped_table.get(key).is_none()
        {
            continue;
        }
        let (list, table) = (path.join("."), field.path.join("."));
        if field.shipped_table.get(key).is_some() {
            cx.report(
                value.span,
                format!(
                    "here `{key}` is part of the `[[{list}]]` above; move it under `[{table}]`"
                ),
            );
        } else {
            cx.report_misspelt(
                value.span,
                &format!("an item of `{list}` has no `{key}`"),
                names.clone(),
            );
        }
    }
}

/// The shipped table that has `key`.
fn table_with(root: &Merged, key: &str) -> Option<String> {
    root.entries().iter().filter(|(name, _)| name != "agents").find_map(|(name, table)| match table
        .get(key)
    {
        Some(_) => Some(name.clone()),
        None => Some(format!("{name}.{}", table_with(table, key)?)),
    })
}

/// Whether the skill reads the key without a default, or shows it in a comment.
fn is_documented(cx: &Check, path: &[&str], key: &str) -> bool {
    let Some(stack) = cx.context().stack() else { return false };
    let Some(defaults) = stack.layers.first() else { return false };
    let comments =
        defaults.source.text.lines().filter_map(|line| line.trim_start().strip_prefix('#'));
    let mut assigned =
        comments.filter_map(|line| line.split_once('=')).map(|(name, _)| name.trim());
    let token = format!("{{{}.{key}}}", path.join("."));
    let instructions = cx.snapshot.source(&defaults.path.with_file_name(SKILL_FILE));
    path.len() > 1 && assigned.any(|name| name == key)
        || instructions.is_ok_and(|it| it.text.contains(&token))
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::check::testing::assert_finds;
    use crate::method::v6::rules::install;

    #[test]
    fn keys_tables_and_fields_are_held_to_the_defaults() {
        let files = install(
            "
            === _bmad/custom/bmad-agent-pm.toml
            icon = 'x'
            [workflow]
            a = 1
            [agent]
            principels = []
            [[agent.menu]]
            code = 'A'
            promt = 'p'
            principles = []",
        );
        let expected = [
            ("icon", "belongs under `[agent]`"),
            ("workflow", "its table is `[agent]`"),
            ("principels", "did you mean `principles`"),
            ("promt", "did you mean `prompt`"),
            ("principles", "move it under `[agent]`"),
        ];
        assert_finds(&RULE, &files, &expected);
    }

    #[test]
    fn the_central_configuration_is_open() {
        let files = install(
            "
            === _bmad/custom/config.toml
            core = { ouput_folder = 'x', our_key = 1, project_knowledge = 'y' }
            agents.new-one.name = 'N'
            agents.bmad-agent-pm.icon = 'I'
            ours.a = 1",
        );
        assert_finds(
            &RULE,
            &files,
            &[("ouput_folder", "`output_folder`"), ("project_knowledge", "[modules.bmm]")],
        );
    }
}
