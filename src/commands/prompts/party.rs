//! Party mode, with its roster, scene and memory.

use std::collections::BTreeSet;

use anyhow::{Context, Result};

use super::message::Message;
use super::{Argument, Definition, is_one_word, project};
use crate::commands::Call;
use crate::documents::starter;
use crate::method::v4::bundle;
use crate::method::v6::resolve_json;
use crate::project::ReadError;

/// A memlog only grows, and its end matters most.
const MEMORY_BYTES: usize = 24_000;

pub fn definition() -> Definition {
    let arguments = vec![
        Argument::optional("topic", "What to discuss"),
        Argument::optional("party", "A party's id in v6, or a team's name in v4"),
    ];
    let description = "Hold a discussion among the project's agents";
    Definition::new("party-mode", description, arguments, |call, values| {
        let (topic, party) = (values.get("topic"), values.get("party").map(|it| it.trim()));
        render(call, topic, party).or_else(|error| match topic.zip(party) {
            // Most likely the first two words of a sentence.
            Some((first, second)) if is_one_word(first) => {
                let text = render(call, Some(&format!("{first} {second}")), None)?;
                Ok(format!("{text}\n\nTell me that this is the default party, since {error:#}."))
            }
            _ => Err(error),
        })
    })
}

fn render(call: &Call, topic: Option<&String>, party: Option<&str>) -> Result<String> {
    let mut message = Message::new(
        call,
        "Host a discussion among the agents in the roster below, following the procedure. The \
         roster is already resolved.",
    );
    let own = project::procedure(call, &["party-mode", "bmad-party-mode"]);
    match &own {
        Some((resource, document)) => project::attach(&mut message, resource, document)?,
        None => message.starter_files(&["tasks/party-mode.md"]),
    }
    let snapshot = &call.snapshot;
    if own.is_some_and(|(_, it)| resolve_json::is_customizable(snapshot, it.folder())) {
        configured_room(&mut message, call, party)?;
    } else {
        message.tagged("roster", &agents(call, party)?.join("\n"));
    }
    message.given("topic", topic);
    Ok(message.finish())
}

fn configured_room(message: &mut Message, call: &Call, party: Option<&str>) -> Result<()> {
    let Call { snapshot, project, .. } = call;
    let room = resolve_json::party(snapshot, project, party)?;
    message.tagged("roster", &format!("{room:#}"));
    if let Some(scene) = room["scene"].as_str().filter(|scene| !scene.is_empty()) {
        message.tagged("scene", scene);
    }
    // A party is still worth having without its memory.
    if let Err(cause) = memory(message, call, party) {
        message.say(format!("Tell me that the party's memory cannot be used: {cause:#}."));
    }
    Ok(())
}

fn memory(message: &mut Message, call: &Call, party: Option<&str>) -> Result<()> {
    let Call { snapshot, project, .. } = call;
    let Some(path) = resolve_json::party_memlog(snapshot, project, party)? else {
        message.say("Memory is off for this party.");
        return Ok(());
    };
    let name = call.relative(&call.path(path.as_str())?);
    let which = party.map(|id| format!(" with `party` set to `{id}`")).unwrap_or_default();
    message.say(format!(
        "Memory is on. Record what is worth keeping through the `append_memlog` tool{which}."
    ));
    match snapshot.source(&path) {
        Err(ReadError::NotFound) => message.say("The party remembers nothing yet."),
        read => {
            let source = read.with_context(|| format!("cannot read {name}"))?;
            let recent = recent(&source.text);
            if recent.len() < source.text.len() {
                message.say(format!("Older entries are left out here; they are in {name}."));
            }
            message.tagged("memlog", recent);
        }
    }
    Ok(())
}

fn recent(memlog: &str) -> &str {
    match memlog.len().checked_sub(MEMORY_BYTES) {
        Some(excess) => {
            let end = &memlog[memlog.ceil_char_boundary(excess)..];
            end.split_once('\n').map(|(_, lines)| lines).filter(|it| !it.is_empty()).unwrap_or(end)
        }
        None => memlog,
    }
}

/// A line for each agent of a team, of the project, or failing that of the starter.
fn agents(call: &Call, team: Option<&str>) -> Result<Vec<String>> {
    let mut entries = project::entries(call);
    entries.retain(|(resource, _)| resource.kind == "agent");
    if let Some(team) = team {
        let members = bundle::members(&call.snapshot, &call.project, team)?;
        entries.retain(|(_, document)| members.contains(&document.path));
    }
    let mut seen = BTreeSet::new();
    entries.retain(|(resource, _)| seen.insert(resource.name.clone()));
    let line = |(resource, agent): &project::Entry| {
        let name = agent.facts.root().text_at(&["agent", "name"]).unwrap_or(&resource.name);
        let style = agent.facts.root().text_at(&["persona", "style"]);
        let style = style.map(|style| format!(" (style: {})", style.trim())).unwrap_or_default();
        let path = call.relative(&agent.path);
        format!("- {name}, defined in {path}. {}{style}", agent.facts.summary)
    };
    let built_in = starter::files_in("agents").filter(|(file, _)| !file.starts_with("bmad-")).map(
        |(_, text)| {
            let mut opening = text.lines().filter(|line| !line.is_empty());
            let title = opening.next().unwrap_or_default().trim_start_matches("# ");
            format!("- {title}. {}", opening.next().unwrap_or_default())
        },
    );
    Ok(if entries.is_empty() { built_in.collect() } else { entries.iter().map(line).collect() })
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_long_memlog_is_cut_to_whole_recent_lines() {
        let memlog = format!("{}- last\n", "- 记忆 entry\n".repeat(5000));
        let recent = super::recent(&memlog);
        assert!(recent.len() <= super::MEMORY_BYTES && recent.len() > super::MEMORY_BYTES - 20);
        assert!(recent.starts_with("- 记忆") && recent.ends_with("- last\n"));
    }
}
