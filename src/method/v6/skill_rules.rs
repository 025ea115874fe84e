//! v7's `rules.toml`, whose `[[rules]]` each override every skill that they match.

use globset::{Glob, GlobSet};

use super::merge::{Merged, Shape};

pub const RULES_FILES: [&str; 2] = ["rules.toml", "rules.user.toml"];
/// The tables of a rule that are merged into a skill's.
pub const TABLES: [&str; 2] = ["agent", "workflow"];

/// The globs of a rule's `match`, which is one or a list; `None` if it is neither.
pub fn globs(rule: &Merged) -> Option<GlobSet> {
    let patterns: Vec<_> = match rule.get("match") {
        None => vec![Some("*")],
        Some(Merged { shape: Shape::List(items), .. }) => {
            items.iter().map(Merged::string).collect()
        }
        Some(one) => vec![one.string()],
    };
    let globs: Option<Vec<_>> = patterns.into_iter().map(|it| Glob::new(it?).ok()).collect();
    GlobSet::new(globs?).ok()
}

/// What the rules of `file` set in the skill `id`, in their order. Keys that its `defaults` lack
/// are left out.
pub fn for_skill(file: &Merged, id: &str, defaults: &Merged, fault: &mut Option<String>) -> Merged {
    let mut layer = Merged { layer: file.layer, ..Merged::default() };
    let rules = file.get("rules").map_or(&[][..], Merged::items);
    for rule in rules.iter().filter(|rule| globs(rule).is_some_and(|globs| globs.is_match(id))) {
        let declared = |name: &str| {
            let table = rule.get(name)?;
            let mut entries = table.entries().to_vec();
            entries.retain(|(key, _)| defaults.at([name, key]).is_some());
            let shape = (!entries.is_empty()).then_some(Shape::Table(entries))?;
            Some((name.to_owned(), Merged { shape, ..*table }))
        };
        let shape = Shape::Table(TABLES.into_iter().filter_map(declared).collect());
        layer.merge(Merged { shape, ..*rule }, fault);
    }
    layer
}
