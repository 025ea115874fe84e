//! A party's memory: front matter with `updated`, then one line per entry, never rewritten.

use anyhow::{Context, Result, ensure};
use camino::Utf8Path;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Answer, Call, Command, Effect};
use crate::method::v6::resolve_json;
use crate::project::{Edit, NewFile, Plan, ReadError, Snapshot};
use crate::syntax::{lines, markdown};
use crate::write::Outcome;

/// Add one entry to the memory of a v6 party whose memory is on.
#[derive(Deserialize, JsonSchema)]
pub struct AppendMemlog {
    /// One short line to remember.
    text: String,
    /// The party's id. Leave it out for the default party.
    party: Option<String>,
    /// Such as `dynamic`, `moment`, `callback` or `outcome`.
    #[serde(rename = "type")]
    kind: Option<String>,
    /// The member whose memory it is.
    by: Option<String>,
}

impl Command for AppendMemlog {
    const EFFECT: Effect = Effect::Adds;

    fn run(self, call: &mut Call) -> Result<Answer> {
        let entry = entry(&self.text, self.kind.as_deref(), self.by.as_deref())?;
        let path =
            resolve_json::party_memlog(&call.snapshot, &call.project, self.party.as_deref())?;
        let path = call.path(path.context("memory is off for this party")?.as_str())?;
        let now = jiff::ZonedDateTime::now().strftime("%Y-%m-%dT%H:%M").to_string();
        call.write(|snapshot| {
            let message = format!("Appended to {}", call.relative(&path));
            Ok(Outcome { plan: append(snapshot, &path, &entry, &now)?, message, show: None })
        })
    }
}

/// `- (type by who) text`, on one line whatever the parts hold.
fn entry(text: &str, kind: Option<&str>, by: Option<&str>) -> Result<String> {
    let one_line = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
    let word = |part: Option<&str>| {
        part.map(|it| one_line(&it.replace(['(', ')'], " "))).filter(|it| !it.is_empty())
    };
    let text = one_line(text);
    ensure!(!text.is_empty(), "`text` is empty; say what the party should remember");
    let label: Vec<_> =
        word(kind).into_iter().chain(word(by).map(|who| format!("by {who}"))).collect();
    Ok(if label.is_empty() {
        format!("- {text}")
    } else {
        format!("- ({}) {text}", label.join(" "))
    })
}

fn append(snapshot: &Snapshot, path: &Utf8Path, entry: &str, now: &str) -> Result<Plan> {
    let source = match snapshot.source(path) {
        Err(ReadError::NotFound) => {
            let file =
                NewFile::new(path.to_owned(), format!("---\nupdated: {now}\n---\n\n{entry}\n"));
            return Ok(Plan { creates: vec![file], ..Plan::default() });
        }
        read => read.with_context(|| format!("cannot read {path}"))?,
    };
    let (text, ending) = (&source.text, lines::ending(&source.text));
    let front = markdown::front_matter(text)
        .with_context(|| format!("{path} has no front matter, so it is not a memlog"))?;
    let mut fields =
        lines::spans(&text[front.body]).map(|it| it.shifted(front.body.start as isize));
    let stamp = match fields.find(|&line| text[line].starts_with("updated:")) {
        Some(line) => Edit::replace(line, format!("updated: {now}")),
        None => Edit::insert(front.body.start, format!("updated: {now}{ending}")),
    };
    let mut plan = Plan::editing(path, stamp);
    let lead = if text.ends_with('\n') { "" } else { ending };
    plan.edit(path, Edit::insert(text.len(), format!("{lead}{entry}{ending}")));
    Ok(plan)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Fixture;

    #[test]
    fn an_entry_is_one_line() {
        let made = entry("a\n---\n- b", Some("moment)\n"), Some("ida")).unwrap();
        assert_eq!(made, "- (moment by ida) a --- - b");
        assert_eq!(entry("a", Some(" "), None).unwrap(), "- a");
        assert!(entry(" \n", None, None).is_err());
    }

    #[test]
    fn appending_keeps_fields_entries_and_line_ends() {
        let mut project =
            Fixture::new("=== log.md\n---\r\ntopic: x\r\nupdated: then\r\n---\r\n\r\n- old");
        let plan = append(&project.snapshot, &project.root.join("log.md"), "- new", "now");
        project.apply(&plan.unwrap());
        assert_eq!(
            project.read("log.md"),
            "---\r\ntopic: x\r\nupdated: now\r\n---\r\n\r\n- old\r\n- new\r\n"
        );
    }
}
