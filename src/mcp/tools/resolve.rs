use std::num::NonZeroUsize;

use anyhow::{Context, Result};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use super::call::{Call, Effect};
use super::places::{cursor, describe, named};
use crate::ide::navigation;
use crate::mcp::workspace::Workspace;
use crate::method::v6::resolve_json;

#[derive(Clone, Copy, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(inline)]
enum Question {
    #[default]
    Reference,
    Config,
    Skill,
    Party,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Resolve {
    /// `reference`, the default: where a name leads. `config`, `skill` or `party`: that part of a v6 project with its overrides merged.
    #[serde(default)]
    what: Question,
    /// The name of a resource or a skill, or the id of a story (`2.1`), an epic (`epic-2`), a requirement (`FR12`) or a party.
    name: Option<String>,
    /// The file that holds the reference, with `line` and `column`.
    path: Option<String>,
    /// Counted from 1.
    line: Option<NonZeroUsize>,
    /// Counted from 1, in characters.
    column: Option<NonZeroUsize>,
    /// For `config` and `skill`: say which layer set each value.
    #[serde(default)]
    explain: bool,
}

impl Call for Resolve {
    const NAME: &str = "resolve";
    const DESCRIPTION: &str = "Find the file that a name or a reference leads to, or get a v6 \
        project's configuration, a skill's customization or a party's roster with all overrides merged.";
    const EFFECT: Effect = Effect::ReadsOnly;

    fn run(self, workspace: &Workspace) -> Result<Value> {
        let (snapshot, project) = (&workspace.snapshot, &workspace.path(".")?);
        match self.what {
            Question::Config => resolve_json::central(snapshot, project, self.explain),
            Question::Party => resolve_json::party(snapshot, project, self.name.as_deref()),
            Question::Skill => {
                let name = self.name.context("give the skill's `name`")?;
                resolve_json::skill(snapshot, project, &name, self.explain)
            }
            Question::Reference => {
                let targets = match cursor(workspace, self.path.as_deref(), self.line, self.column)?
                {
                    Some((document, cursor)) => {
                        let found = navigation::definition(snapshot, &document, cursor);
                        vec![found.context("nothing at that place leads anywhere; `check` reports broken references")?.1]
                    }
                    None => {
                        named(workspace, self.name, self.path)?.into_iter().map(|it| it.1).collect()
                    }
                };
                Ok(
                    json!({ "targets": targets.iter().map(|it| describe(workspace, it)).collect::<Vec<_>>() }),
                )
            }
        }
    }
}
