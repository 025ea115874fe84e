//! Adds the MCP server and the hooks to an agent's configuration in a project, and brings what
//! an earlier release wrote up to date.

mod json;
mod toml;

use anyhow::{Context, Result};
use camino::Utf8Path;
use sha2::{Digest, Sha256};

use super::clients::{Client, Content};
use crate::project::{Edit, NewFile, Plan, ReadError, Snapshot, paths};
use crate::syntax::Span;
use crate::write::Outcome;

pub fn plan(snapshot: &Snapshot, project: &Utf8Path, client: &Client) -> Result<Outcome> {
    let mut plan = Plan::default();
    let mut changed = Vec::new();
    for file in (client.files)() {
        let exists = |name: &&&str| snapshot.is_file(&paths::join(project, name));
        let name = *file.paths.iter().find(exists).unwrap_or(&file.paths[0]);
        let path = paths::join(project, name);
        let source = match snapshot.source(&path) {
            Err(ReadError::NotFound) => None,
            read => Some(read.with_context(|| format!("cannot read {name}"))?),
        };
        let old = source.as_ref().map(|it| it.text.as_str());
        let new = with_content(old.unwrap_or_default(), &file.content, client.retired)
            .with_context(|| format!("cannot add to {name}, so nothing was written"))?;
        match old {
            Some(old) if old == new => continue,
            Some(old) => plan.edit(&path, Edit::replace(Span::at(0, old.len()), new)),
            None => plan.creates.push(NewFile::new(path, new)),
        }
        changed.push(name);
    }
    let Client { title, next_step, .. } = client;
    let message = if changed.is_empty() {
        format!("Callsheet is set up for {title} already")
    } else {
        format!("Set Callsheet up for {title} in {}.\n{next_step}", changed.join(", "))
    };
    Ok(Outcome { plan, message, show: None })
}

fn with_content(text: &str, content: &Content, retired: &[&str]) -> Result<String> {
    match content {
        Content::Json(settings) => json::merged(text, settings, retired),
        Content::TomlServers(table) => toml::with_server(text, table),
        Content::Whole(ours) if text.is_empty() => Ok((*ours).to_owned()),
        Content::Whole(ours) if is_retired(text, retired) => Ok(if text.contains("\r\n") {
            ours.lines().flat_map(|line| [line, "\r\n"]).collect()
        } else {
            (*ours).to_owned()
        }),
        Content::Whole(_) => Ok(text.to_owned()),
    }
}

fn is_retired(text: &str, retired: &[&str]) -> bool {
    let digest = Sha256::digest(text.replace("\r\n", "\n"));
    retired.contains(&digest.iter().map(|byte| format!("{byte:02x}")).collect::<String>().as_str())
}
