//! A prompt for each agent, task and skill of the project.

use std::collections::BTreeSet;
use std::sync::Arc;

use anyhow::Result;

use super::message::Message;
use super::{Argument, Definition, Values};
use crate::commands::Call;
use crate::ide::resources;
use crate::method::{v4, v6};
use crate::project::{Document, Resource, Snapshot};

pub type Entry = (Resource, Arc<Document>);

/// Agents, tasks and skills, with those of the core before those of packs.
pub fn entries(call: &Call) -> Vec<Entry> {
    let Call { snapshot, project, .. } = call;
    let mut entries = resources::all(snapshot, project);
    entries.retain(|(resource, it)| rank(snapshot, resource, it).is_some());
    entries.sort_by_cached_key(|(resource, it)| rank(snapshot, resource, it));
    entries
}

/// How soon a resource is offered, if an agent can be set to work on it.
fn rank(snapshot: &Snapshot, resource: &Resource, document: &Document) -> Option<u8> {
    match resource.kind {
        "agent" | "task" | "skill" | "workflow" if v6::kind_of(document).is_some() => Some(0),
        "agent" | "task" => Some(v4::root_of(snapshot, document)?.is_pack.into()),
        _ => None,
    }
}

/// The first task or skill that has one of `names`.
pub fn procedure(call: &Call, names: &[&str]) -> Option<Entry> {
    let is_meant = |(it, _): &Entry| it.kind != "agent" && names.contains(&it.name.as_str());
    entries(call).into_iter().find(is_meant)
}

/// A name that is `taken` gets its root's name before it, then its kind too.
pub fn definitions(call: &Call, mut taken: BTreeSet<String>) -> Vec<Definition> {
    let define = |(resource, document): Entry| {
        let Resource { kind, name, .. } = &resource;
        let root = document.place.root.file_name().unwrap_or_default().trim_start_matches('.');
        let names = [name.clone(), format!("{root}.{name}"), format!("{root}.{kind}.{name}")];
        let name = names.into_iter().find(|name| taken.insert(name.clone()))?;
        let description = match document.facts.summary.as_str() {
            "" => format!("The {kind} in {}", call.relative(&document.path)),
            summary => format!("{summary} ({kind})"),
        };
        let arguments = vec![Argument::optional("request", "What you want done")];
        Some(Definition::new(&name, description, arguments, move |call, values| {
            render(call, &resource, &document, values)
        }))
    };
    entries(call).into_iter().filter_map(define).collect()
}

fn render(
    call: &Call,
    resource: &Resource,
    document: &Document,
    values: &Values,
) -> Result<String> {
    let direction = match resource.kind {
        "agent" => {
            "Become the agent that this file defines, and follow its activation steps.".to_owned()
        }
        kind => format!("Carry out the {kind} in this file."),
    };
    let opening = format!("{direction} Paths start at the project, {}.", call.project);
    let mut message = Message::new(call, &opening);
    attach(&mut message, resource, document)?;
    let dependencies = v4::dependencies(&call.snapshot, document);
    let dependencies: Vec<_> =
        dependencies.iter().map(|it| format!("- {}", call.relative(it))).collect();
    if !dependencies.is_empty() {
        message.say(format!(
            "Read a dependency only when you need it. They are at:\n{}",
            dependencies.join("\n")
        ));
    }
    message.given("request", values.get("request"));
    Ok(message.finish())
}

pub fn attach(message: &mut Message, resource: &Resource, document: &Document) -> Result<()> {
    match resource.kind {
        "skill" => message.skill(document)?,
        _ => message.document(document),
    }
    Ok(())
}
