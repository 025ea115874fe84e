//! The files that the installer generates: its indexes, and the configuration from its answers.

use camino::Utf8Path;

use super::Install;
use crate::method::survey::{Fate, Item, RiskKind, files};
use crate::method::v6::DEFAULTS_FILE;
use crate::method::v6::catalog::find_skill;
use crate::project::paths;
use crate::syntax::csv::Table;
use crate::syntax::data::{Entry, Node};
use crate::syntax::{toml, yaml};

pub fn is_generated(install: &Install, path: &Utf8Path) -> bool {
    let below = paths::relative(path, &install.folder);
    let parts: Vec<_> = below.split('/').collect();
    matches!(
        parts[..],
        ["config.toml" | "config.user.toml"] | ["_config" | "_cfg", ..] | [_, "config.yaml"]
    )
}

/// What becomes of one that differs from the manifest.
pub fn edited(install: &Install, path: &Utf8Path) -> Option<Item> {
    let text = files::text(install.snapshot, path);
    let (fate, message) = match path.extension()? {
        "toml" => central(install, &toml::parse(&text).root),
        "csv" => (Fate::Lost, "The installer writes its indexes again, with no backup.".to_owned()),
        _ if path.ends_with("config.yaml") => {
            module(install, path.parent()?.file_name()?, &yaml::parse(&text).root)?
        }
        _ => return None,
    };
    Some(Item::new(RiskKind::Edited, fate, path, message))
}

/// The answers in `[core]` and `[modules]` are read back, and all else is written anew.
fn central(install: &Install, root: &Node) -> (Fate, String) {
    let is_stock = |agent: &&Entry| {
        let Some(skill) = find_skill(install.snapshot, &install.project, agent.name()) else {
            return agent
                .value
                .text_at(&["module"])
                .is_some_and(|it| install.modules().contains(it));
        };
        let defaults = toml::parse(&files::text(install.snapshot, &skill.join(DEFAULTS_FILE))).root;
        let name = defaults.text_at(&["agent", "name"]);
        name.is_none() || name == agent.value.text_at(&["name"])
    };
    let agents = root.get("agents").map(Node::entries).unwrap_or_default().iter();
    let agents = agents.filter(|it| !is_stock(it)).map(|it| format!("agents.{}", it.name()));
    let tables = root.entries().iter().map(|it| it.name().to_owned());
    let tables = tables.filter(|it| !["core", "modules", "agents"].contains(&&**it));
    match listed(tables.chain(agents)) {
        Some(keys) => (
            Fate::BackedUp,
            format!("An upgrade drops your edit of {keys}. Move it to custom/config.toml."),
        ),
        None => (
            Fate::Kept,
            "Changed answers are carried over. Any other edit belongs in custom/config.toml."
                .to_owned(),
        ),
    }
}

/// Where there is a central configuration, a module's own is only a copy of it.
fn module(install: &Install, code: &str, root: &Node) -> Option<(Fate, String)> {
    let layers = ["config.toml", "config.user.toml"].map(|it| install.folder.join(it));
    if !install.snapshot.is_file(&layers[0]) {
        return Some((
            Fate::Kept,
            "Changed answers are carried over, but comments are not.".to_owned(),
        ));
    }
    let layers = layers.map(|it| toml::parse(&files::text(install.snapshot, &it)).root);
    let is_copied = |entry: &&Entry| {
        let (of_module, of_core) = (["modules", code, entry.name()], ["core", entry.name()]);
        let mut values =
            layers.iter().flat_map(|it| [it.at(&of_module), it.at(&of_core)]).flatten();
        values.any(|it| it.text() == entry.value.text())
    };
    let keys =
        listed(root.entries().iter().filter(|it| !is_copied(it)).map(|it| it.name().to_owned()))?;
    let message = format!(
        "An upgrade writes this file again from config.toml, with no backup. Set {keys} there too."
    );
    Some((Fate::Lost, message))
}

/// The merged help has no hash, but each of its rows comes from some module's own.
pub fn own_help_rows(install: &Install) -> Option<Item> {
    let (snapshot, path) =
        (install.snapshot, paths::join(&install.folder, "_config/bmad-help.csv"));
    let listing = snapshot.listing(&install.folder);
    let parts = listing.folders().map(|it| install.folder.join(it).join("module-help.csv"));
    let parts: String = parts.map(|it| files::text(snapshot, &it)).collect();
    let table = Table::parse(&files::text(snapshot, &path));
    let skills = table.rows.iter().filter_map(|row| Some(table.get(row, "skill")?.text.clone()));
    let own = listed(skills.filter(|it| !parts.is_empty() && !parts.contains(it)))?;
    let message = format!(
        "An upgrade drops the help for {own}, with no backup. A module of your own can hold it."
    );
    Some(Item::new(RiskKind::Edited, Fate::Lost, &path, message))
}

fn listed(names: impl Iterator<Item = String>) -> Option<String> {
    let names: Vec<_> = names.map(|it| format!("`{it}`")).collect();
    (!names.is_empty()).then(|| names.join(", "))
}
