use anyhow::{Context, Result, bail};
use schemars::JsonSchema;
use serde::Deserialize;

use super::places::Named;
use super::{Answer, Call, Command, Effect, actions};
use crate::write::Outcome;

/// Rename an agent, task, template, skill or document, and rewrite every reference to it.
///
/// Use it in place of moving the file. For the number of an epic or a story, use `sprint_renumber`.
#[derive(Deserialize, JsonSchema)]
pub struct Rename {
    #[serde(flatten)]
    what: Named,
    /// The new name, with no folder and no extension.
    // Were serde to demand it, it would do so before it finds a fault in the flattened fields.
    #[schemars(required)]
    new_name: Option<String>,
}

impl Command for Rename {
    const EFFECT: Effect = Effect::Replaces;

    fn run(self, call: &mut Call) -> Result<Answer> {
        let new_name = self.new_name.context("missing field `new_name`")?;
        let (path, cursor) = match self.what.cursor(call)? {
            Some((document, cursor)) => (document.path.clone(), Some(cursor)),
            None => match &self.what.targets(call)?[..] {
                _ if !self.what.definitions(call).is_empty() => {
                    bail!("that is an id; for an epic or a story, use `sprint_renumber`")
                }
                [(document, _)] => (document.path.clone(), None),
                several => {
                    let paths: Vec<_> =
                        several.iter().map(|(it, _)| call.relative(&it.path)).collect();
                    bail!("several have that name; give one as `path`: {}", paths.join(", "))
                }
            },
        };
        call.write(|snapshot| {
            let Some(document) = snapshot.document(&path) else { bail!("{path} is gone") };
            let (plan, notice) = actions::plan_rename(snapshot, &document, cursor, &new_name)?;
            notice.into_iter().for_each(|notice| call.note(notice));
            Ok(Outcome { plan, message: format!("Renamed to `{}`", new_name.trim()), show: None })
        })
    }
}
