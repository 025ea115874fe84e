//! What the rules on overrides share: a layer laid beside the one it overrides.

use crate::check::Check;
use crate::method::v6::V6File;
use crate::method::v6::merge::Merged;

/// A key of an override.
#[derive(Clone, Copy)]
pub struct Field<'a> {
    /// The keys that lead to its table.
    pub path: &'a [&'a str],
    pub key: &'a str,
    pub value: &'a Merged,
    /// All that was shipped or installed, and the part of it that is this key's table.
    pub shipped: &'a Merged,
    pub shipped_table: &'a Merged,
    /// What the value is merged into.
    pub below: Option<&'a Merged>,
}

impl<'a> Field<'a> {
    pub fn default(&self) -> Option<&'a Merged> {
        self.shipped_table.get(self.key)
    }

    /// The keys that lead to the value.
    pub fn keys(&self) -> Vec<&'a str> {
        [self.path, &[self.key]].concat()
    }
}

/// Visits each key of a user's layer whose table was shipped.
pub fn each_field(cx: &mut Check, mut visit: impl FnMut(&mut Check, Field)) {
    if !matches!(cx.v6_kind(), Some(V6File::Override | V6File::Config))
        || cx.facts.parsed_root().is_none()
    {
        return;
    }
    let Some(stack) = cx.context().stack().filter(|stack| stack.has_base) else { return };
    let mut users = stack.layers.iter().filter(|it| matches!(it.role, "team" | "personal"));
    let Some(shipped) = users.clone().next().map(|first| &first.below) else { return };
    let Some(layer) = users.find(|it| it.path == cx.document.path) else { return };
    let mut pending = vec![(Vec::new(), &layer.own, shipped)];
    while let Some((path, table, shipped_table)) = pending.pop() {
        for (key, value) in table.entries() {
            let below = layer.below.at(path.iter().copied()).and_then(|it| it.get(key));
            visit(cx, Field { path: &path, key, value, shipped, shipped_table, below });
            if let Some(default) = shipped_table.get(key).filter(|it| it.is_table()) {
                pending.push(([&path[..], &[key.as_str()]].concat(), value, default));
            }
        }
    }
}

/// The first line of an item, which is its header unless it is inline.
pub fn head(cx: &Check, item: &Merged) -> crate::syntax::Span {
    let line = cx.text[item.span].lines().next().unwrap_or_default();
    crate::syntax::Span::at(item.span.start, line.len())
}
