use anyhow::{Context, Result};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::places::{Named, describe};
use super::{Answer, Call, Command};
use crate::ide::navigation;
use crate::method::v6::resolve_json;

#[derive(Clone, Copy, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Question {
    #[default]
    Reference,
    Config,
    Skill,
    Party,
}

/// Find where a name or a reference leads, or get v6 configuration with all overrides merged.
#[derive(Deserialize, JsonSchema)]
pub struct Resolve {
    /// `reference`, the default: where a name leads. `config`, `skill` or `party`: that part of a v6 project, with the skill or the party in `name`.
    #[serde(default)]
    what: Question,
    #[serde(flatten)]
    subject: Named,
    /// For `config` and `skill`: say which layer set each value.
    #[serde(default)]
    explain: bool,
}

impl Resolve {
    pub fn new(what: Question, name: Option<String>, explain: bool) -> Self {
        Self { what, subject: Named::by_name(name), explain }
    }
}

impl Command for Resolve {
    fn run(self, call: &mut Call) -> Result<Answer> {
        let (snapshot, folder, name) =
            (&*call.snapshot, &call.folder, self.subject.name.as_deref());
        let json = match self.what {
            Question::Config => resolve_json::central(snapshot, folder, self.explain)?,
            Question::Party => resolve_json::party(snapshot, folder, name)?,
            Question::Skill => resolve_json::skill(
                snapshot,
                folder,
                name.context("give the skill's `name`")?,
                self.explain,
            )?,
            Question::Reference => {
                let targets = match self.subject.cursor(call)? {
                    Some((document, cursor)) => {
                        let found = navigation::definition(snapshot, &document, cursor);
                        let advice = "nothing at that place leads anywhere; `check` reports broken references";
                        vec![found.context(advice)?.1]
                    }
                    None => self.subject.targets(call)?.into_iter().map(|(_, at)| at).collect(),
                };
                json!({ "targets": Vec::from_iter(targets.iter().map(|at| describe(call, at))) })
            }
        };
        Ok(Answer::of(json))
    }
}

/// Give the merged configuration of the skill that a file belongs to, else the central one.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct ResolveFile {
    /// Say which layer set each value.
    explain: bool,
    /// Answer with the name of the skill too.
    named: bool,
}

impl Command for ResolveFile {
    fn run(self, call: &mut Call) -> Result<Answer> {
        let (skill, merged) = resolve_json::of_file(&call.snapshot, &call.at, self.explain)?;
        Ok(Answer::of(if self.named {
            json!({ "skill": skill, "merged": merged })
        } else {
            merged
        }))
    }
}
