//! Moves an edit of a stock skill to an override, where an upgrade leaves it alone.

use camino::Utf8Path;

use crate::method::survey::files;

use crate::check::owner;
use crate::method::v6::customize::{self, Addition, identity_of};
use crate::method::v6::{DEFAULTS_FILE, Scope, V6File};
use crate::project::stock;
use crate::project::{Document, Edit, Offer, Snapshot, paths};
use crate::syntax::data::{Node, Value};
use crate::syntax::{Span, toml};

/// The offer in an edited file of a skill whose team override is `file`.
pub fn rescue(snapshot: &Snapshot, document: &Document, file: &Utf8Path) -> Option<Offer> {
    if !stock::is_edited(snapshot, document) {
        return None;
    }
    let shown = paths::relative(file, &document.place.project);
    if document.is(V6File::Defaults) {
        let plan = additions(snapshot, document).and_then(|(additions, original)| {
            let mut plan = customize::plan(snapshot, &additions, file, document)?;
            plan.edit(&document.path, Edit::replace(Span::new(0, document.text().len()), original));
            Ok(plan)
        });
        return Some(Offer { title: format!("Move this file's edits to {shown}"), plan });
    }
    // Prose cannot be overridden, but a fact can say the same.
    let defaults = Scope::of(snapshot, document.folder()).skill.as_ref()?.join(DEFAULTS_FILE);
    let root = toml::parse(&files::text(snapshot, &defaults)).root;
    let table = root.entries().iter().find(|it| it.value.get("persistent_facts").is_some())?;
    let facts = Addition::of_value(&[table.name(), "persistent_facts"], "[]")?;
    let plan = customize::plan(snapshot, &[facts], file, document);
    Some(Offer { title: format!("Start a list of lasting facts in {shown}"), plan })
}

/// What an override needs so as to say the same as `document`, and the text as installed.
fn additions(snapshot: &Snapshot, document: &Document) -> Result<(Vec<Addition>, String), String> {
    let original = owner::original(snapshot, &document.path).ok_or(
        "the installed text is in no other tool's folder and no commit; override each key instead",
    )?;
    let edited = document.facts.parsed_root().ok_or("this file has a syntax error")?;
    let mut additions = Vec::new();
    compare(&[], Some(&toml::parse(&original).root), edited, document.text(), &mut additions)?;
    if additions.is_empty() {
        return Err("only comments or layout were edited".to_owned());
    }
    Ok((additions, original))
}

/// Follows BMad's merge: a value wins, a list is appended to, and a keyed item is replaced whole.
fn compare(
    keys: &[&str],
    old: Option<&Node>,
    new: &Node,
    text: &str,
    additions: &mut Vec<Addition>,
) -> Result<(), String> {
    let refusal = |keys: &[&str]| {
        Err(format!("an override cannot remove or reorder anything of `{}`", keys.join(".")))
    };
    let old_items = old.map(Node::items).unwrap_or_default();
    if old.is_some_and(|old| is_equal(old, new)) {
        return Ok(());
    }
    if new.is_map() {
        if let Some(gone) = old
            .map(Node::entries)
            .unwrap_or_default()
            .iter()
            .find(|it| new.get(it.name()).is_none())
        {
            return refusal(&[keys, &[gone.name()]].concat());
        }
        for entry in new.entries() {
            let old = old.and_then(|it| it.get(entry.name()));
            compare(&[keys, &[entry.name()]].concat(), old, &entry.value, text, additions)?;
        }
    } else if new.items().iter().any(Node::is_map) {
        let mut identities = new.items().iter().map(identity_of);
        if !old_items.iter().all(|it| identities.next() == Some(identity_of(it))) {
            return refusal(keys);
        }
        for item in new.items().iter().filter(|it| !old_items.iter().any(|old| is_equal(old, it))) {
            let addition = Addition::of_item(keys, item, text);
            additions.push(
                addition.ok_or(format!("an item of `{}` has no `code` or `id`", keys.join(".")))?,
            );
        }
    } else if new.is_list() {
        let mut items = new.items().iter();
        if !old_items.iter().all(|old| items.next().is_some_and(|it| is_equal(old, it))) {
            return refusal(keys);
        }
        let added: Vec<_> = items.map(|it| &text[it.span]).collect();
        additions.extend(Addition::of_value(keys, &format!("[{}]", added.join(", "))));
    } else {
        additions.extend(Addition::of_value(keys, &text[new.span]));
    }
    Ok(())
}

fn is_equal(a: &Node, b: &Node) -> bool {
    match (&a.value, &b.value) {
        (Value::List(a), Value::List(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| is_equal(a, b))
        }
        (Value::Map(entries), Value::Map(others)) => {
            entries.len() == others.len()
                && entries
                    .iter()
                    .all(|it| b.get(it.name()).is_some_and(|other| is_equal(&it.value, other)))
        }
        (a, b) => a == b,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Fixture;

    const STOCK: &str =
        "[agent]\nicon = 'x'\nfacts = ['a']\n[[agent.menu]]\ncode = 'A'\nskill = 's'\n";
    const EDITED: &str = ".claude/skills/s/customize.toml";

    fn moved(edited: &str) -> Result<String, String> {
        let hash = stock::sha256(STOCK.as_bytes());
        let mut project = Fixture::new(&format!(
            "=== _bmad/_config/files-manifest.csv\npath,hash\nm/s/SKILL.md,0\nm/s/customize.toml,{hash}\n\
             === .agents/skills/s/SKILL.md\n=== .agents/skills/s/customize.toml\n{STOCK}\
             === .claude/skills/s/SKILL.md\n=== {EDITED}\n{edited}"
        ));
        let file = project.root.join("_bmad/custom/s.toml");
        let offer = rescue(&project.snapshot, &project.document(EDITED), &file).unwrap();
        project.apply(&offer.plan?);
        assert_eq!(project.read(EDITED), STOCK);
        Ok(project.read("_bmad/custom/s.toml"))
    }

    #[test]
    fn only_the_difference_moves_and_the_stock_text_returns() {
        let edited = STOCK.replace("'x'", "'y'").replace("['a']", "['a', 'b']")
            + "[[agent.menu]]\ncode = 'B'\nprompt = 'p'\n";
        let expected =
            "[agent]\nfacts = ['b']\nicon = 'y'\n\n[[agent.menu]]\ncode = 'B'\nprompt = 'p'\n";
        assert_eq!(moved(&edited).unwrap(), expected);
    }

    #[test]
    fn what_no_override_can_say_is_refused() {
        for (old, new, cause) in [
            ("['a']", "['b']", "`agent.facts`"),
            ("icon = 'x'\n", "", "`agent.icon`"),
            ("'A'", "'B'", "`agent.menu`"),
            ("[agent]", "# ours\n[agent]", "only comments"),
        ] {
            assert!(moved(&STOCK.replace(old, new)).unwrap_err().contains(cause), "{cause}");
        }
    }
}
