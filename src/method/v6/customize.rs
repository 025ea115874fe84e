//! Starts a team or personal override from a key of a skill's `customize.toml`.

use camino::Utf8Path;

use super::layers::override_paths;
use super::merge::Step;
use super::references::LayerKey;
use super::{Scope, V6File};
use crate::project::{Document, Edit, NewFile, Offer, Plan, Snapshot, paths};
use crate::syntax::data::Node;
use crate::syntax::{Span, lines, toml};

/// The lines to add, and the table that they go under.
pub struct Addition {
    /// The keys that lead to the value or to the array.
    keys: Vec<String>,
    /// The `code` or `id` of an item, which is copied whole because it is replaced whole.
    item: Option<String>,
    lines: Vec<String>,
}

/// `rescue` offers to move the document's edits into the team's override, whose path it is given.
pub fn offers(
    snapshot: &Snapshot,
    document: &Document,
    span: Span,
    rescue: impl Fn(&Utf8Path) -> Option<Offer>,
) -> Vec<Offer> {
    let scope = Scope::of(snapshot, document.folder());
    let (Some(install), Some(id)) =
        (&scope.install, scope.skill.as_ref().and_then(|it| it.file_name()))
    else {
        return Vec::new();
    };
    let files = override_paths(install, id);
    let mut offers = Vec::from_iter(rescue(&files[0]));
    if document.is(V6File::Defaults)
        && let Some(addition) = Addition::at(document, span.start)
    {
        let name = addition.item.as_ref().or(addition.keys.last()).cloned().unwrap_or_default();
        offers.extend(files.iter().zip(["the team", "me"]).map(|(file, whom)| Offer {
            title: format!(
                "Override `{name}` for {whom} in {}",
                paths::relative(file, &document.place.project)
            ),
            plan: plan(snapshot, std::slice::from_ref(&addition), file, document),
        }));
    }
    offers
}

/// Adds to the override `file`, which is made with the line ends of `from` if it is not there.
pub fn plan(
    snapshot: &Snapshot,
    additions: &[Addition],
    file: &Utf8Path,
    from: &Document,
) -> Result<Plan, String> {
    let project = &from.place.project;
    let shown = paths::relative(file, project);
    let existing = snapshot.entry(file).map(|_| snapshot.source(file)).transpose();
    let existing = existing.map_err(|error| format!("cannot read {shown}: {error}"))?;
    let old = existing.as_ref().map(|it| &*it.text);
    let ending = lines::ending(old.unwrap_or(from.text()));
    let new = additions
        .iter()
        .try_fold(old.unwrap_or_default().to_owned(), |text, it| it.added_to(&text, ending));
    let new = new.map_err(|problem| format!("{shown} {problem}"))?;
    Ok(match old {
        Some(old) => {
            let edit = Edit::replace(Span::new(0, old.len()), new);
            Plan::editing(file, edit)
        }
        None => Plan::creating(NewFile::new(file.to_owned(), new)),
    })
}

impl Addition {
    fn at(document: &Document, offset: usize) -> Option<Self> {
        let text = document.text();
        let line = lines::line_at(text, text.floor_char_boundary(offset));
        let on_line = document.facts.references.iter().filter(|it| line.covers(it.span));
        let mut keys = on_line.filter_map(|it| Some(&it.of_kind::<LayerKey>()?.0));
        let path = keys.next_back()?;
        let keys: Vec<&str> = path.iter().map_while(Step::key).collect();
        let value = document.facts.parsed_root()?.at(&keys).filter(|it| !it.is_map())?;
        match path.get(keys.len()) {
            Some(Step::Item(identity)) => {
                let item =
                    value.items().iter().find(|it| identity_of(it) == identity.as_deref())?;
                Self::of_item(&keys, item, text)
            }
            _ if value.items().iter().any(Node::is_map) => None,
            // A list is appended to, so a copy would double it.
            _ if value.is_list() => Self::of_value(&keys, "[]"),
            _ => Self::of_value(&keys, &text[value.span]),
        }
    }

    /// `value` is TOML.
    pub fn of_value(keys: &[&str], value: &str) -> Option<Self> {
        let lines = vec![format!("{} = {value}", quoted(keys.last()?))];
        Some(Self { keys: keys.iter().map(|&it| it.to_owned()).collect(), item: None, lines })
    }

    /// `item` is a table of the array at `keys`, in the TOML `text`.
    pub fn of_item(keys: &[&str], item: &Node, text: &str) -> Option<Self> {
        let fields = item.entries().iter();
        Some(Self {
            keys: keys.iter().map(|&it| it.to_owned()).collect(),
            item: Some(identity_of(item)?.to_owned()),
            lines: fields
                .map(|it| format!("{} = {}", quoted(it.name()), &text[it.value.span]))
                .collect(),
        })
    }

    /// `text`, an override, with this added.
    fn added_to(&self, text: &str, ending: &str) -> Result<String, &'static str> {
        let tree = toml::parse(text);
        let keys: Vec<&str> = self.keys.iter().map(String::as_str).collect();
        if tree.error.is_some() {
            return Err("has a syntax error");
        }
        if self.is_in(&tree.root) {
            return Err("overrides it already");
        }
        let is_in_table = self.item.is_none() && keys.len() > 1;
        let table = if is_in_table { tree.root.at(&keys[..keys.len() - 1]) } else { None };
        let edit = match table
            .filter(|it| text[it.span].starts_with('[') && !text[it.span].starts_with("[["))
        {
            Some(header) => {
                let end = lines::line_at(text, header.span.start).end;
                Edit::insert(end, format!("{ending}{}", self.body(ending)))
            }
            None if text.is_empty() => Edit::insert(0, self.section(ending)),
            None => {
                let gap = ending.repeat(2 - usize::from(text.ends_with('\n')));
                Edit::insert(text.len(), gap + &self.section(ending))
            }
        };
        // Inline tables and dotted keys cannot be opened again.
        let edited = Edit::apply(&[edit], text).unwrap_or_default();
        let tree = toml::parse(&edited);
        if tree.error.is_some() || !self.is_in(&tree.root) {
            return Err("writes this table inline; add the key there by hand");
        }
        Ok(edited)
    }

    fn is_in(&self, root: &Node) -> bool {
        let keys: Vec<&str> = self.keys.iter().map(String::as_str).collect();
        root.at(&keys).is_some_and(|value| {
            self.item.is_none()
                || value.items().iter().any(|it| identity_of(it) == self.item.as_deref())
        })
    }

    fn body(&self, ending: &str) -> String {
        self.lines.join("\n").replace("\r\n", "\n").replace('\n', ending)
    }

    fn section(&self, ending: &str) -> String {
        let keys: Vec<String> = self.keys.iter().map(|key| quoted(key)).collect();
        let header = match (&self.item, &keys[..]) {
            (Some(_), _) => format!("[[{}]]{ending}", keys.join(".")),
            (None, [] | [_]) => String::new(),
            (None, [table @ .., _]) => format!("[{}]{ending}", table.join(".")),
        };
        format!("{header}{}{ending}", self.body(ending))
    }
}

pub fn identity_of(item: &Node) -> Option<&str> {
    item.text_at(&["code"]).or(item.text_at(&["id"]))
}

fn quoted(key: &str) -> String {
    let is_bare =
        !key.is_empty() && key.bytes().all(|it| it.is_ascii_alphanumeric() || b"_-".contains(&it));
    if is_bare { key.to_owned() } else { serde_json::Value::from(key).to_string() }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Fixture;

    const DEFAULTS: &str =
        "[agent]\nicon = 'x'\nfacts = ['a']\n[[agent.menu]]\ncode = 'A'\nskill = 's'\n";

    fn team_override(key: &str, existing: Option<&str>) -> Result<String, String> {
        let defaults = DEFAULTS.replace(key, &format!("§{key}"));
        let existing =
            existing.map(|it| format!("=== _bmad/custom/s.toml\n{it}")).unwrap_or_default();
        let mut project = Fixture::new(&format!(
            "=== _bmad/config.toml\n=== .claude/skills/s/SKILL.md\n=== .claude/skills/s/customize.toml\n{defaults}{existing}"
        ));
        let (document, offset) = project.cursor();
        let mut offers = offers(&project.snapshot, &document, Span::empty(offset), |_| None);
        assert!(offers[1].title.ends_with("for me in _bmad/custom/s.user.toml"));
        project.apply(&offers.remove(0).plan?);
        Ok(project.read("_bmad/custom/s.toml"))
    }

    #[test]
    fn a_scalar_is_copied_a_list_starts_empty_and_an_item_is_whole() {
        assert_eq!(team_override("icon", None).unwrap(), "[agent]\nicon = 'x'\n");
        assert_eq!(team_override("facts", None).unwrap(), "[agent]\nfacts = []\n");
        assert_eq!(
            team_override("skill", None).unwrap(),
            "[[agent.menu]]\ncode = 'A'\nskill = 's'\n"
        );
    }

    #[test]
    fn an_existing_override_keeps_its_text_and_line_ends() {
        let added = team_override("icon", Some("[agent] # ours\r\nfacts = []"));
        assert_eq!(added.unwrap(), "[agent] # ours\r\nicon = 'x'\r\nfacts = []");
        let appended = team_override("icon", Some("[[agent.menu]]\ncode = 'B'"));
        assert_eq!(appended.unwrap(), "[[agent.menu]]\ncode = 'B'\n\n[agent]\nicon = 'x'\n");
    }

    #[test]
    fn what_cannot_be_added_says_why() {
        assert!(team_override("icon", Some("agent.icon = 'y'")).unwrap_err().contains("already"));
        assert!(team_override("icon", Some("agent = { a = 1 }")).unwrap_err().contains("inline"));
        assert!(team_override("icon", Some("[agent")).unwrap_err().contains("syntax error"));
    }
}
