use anyhow::Result;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use super::call::{Call, Effect};
use crate::mcp::workspace::Workspace;
use crate::method::search_phrases;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct GenerateSearchQueries {
    /// A research question, in English or Chinese for the best results.
    query: String,
}

impl Call for GenerateSearchQueries {
    const NAME: &str = "generate_search_queries";
    const DESCRIPTION: &str = "Turn a vague research question into a JSON array of 3 to 5 distinct \
        search phrases in the same language. It works by rule and searches nothing.";
    const EFFECT: Effect = Effect::ReadsOnly;

    fn run(self, _: &Workspace) -> Result<Value> {
        Ok(search_phrases::generate(&self.query)?.into())
    }
}
