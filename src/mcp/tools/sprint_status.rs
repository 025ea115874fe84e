use anyhow::{Result, ensure};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use super::call::{Call, Effect};
use super::size;
use crate::bmad::artifacts::actions::sprint;
use crate::mcp::workspace::Workspace;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SprintStatus {
    /// An epic's id, to list that epic alone with all its stories.
    epic: Option<String>,
}

impl Call for SprintStatus {
    const NAME: &str = "sprint_status";
    const DESCRIPTION: &str =
        "Summarise the sprint tracker: the status of epics and stories, and what to do next.";
    const EFFECT: Effect = Effect::ReadsOnly;

    fn run(self, workspace: &Workspace) -> Result<Value> {
        let mut report = sprint::status(&workspace.snapshot, &workspace.path(".")?)?;
        if let Some(id) = &self.epic {
            report.board.epics.retain(|epic| epic.id == *id);
            ensure!(!report.board.epics.is_empty(), "there is no epic `{id}`");
            return Ok(json!(report));
        }
        // Finished epics lose their lists of stories first, then those furthest ahead.
        let mut order: Vec<usize> = (0..report.board.epics.len()).rev().collect();
        order.sort_by_key(|&at| report.board.epics[at].done < report.board.epics[at].total);
        let mut answer = json!(report);
        for at in order {
            if size::fits(&answer) {
                break;
            }
            answer["epics"][at]["stories"] = json!([]);
            answer["epics"][at]["omitted"] = report.board.epics[at].stories.len().into();
            answer["note"] =
                "Some epics' stories are omitted for size; ask for one by `epic`.".into();
        }
        Ok(answer)
    }
}
