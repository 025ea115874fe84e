use anyhow::Result;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Answer, Call, Command};
use crate::method::search_phrases;

/// Turn a vague research question into a JSON array of 3 to 5 distinct search phrases.
///
/// They are in the question's language. It works by rule and searches nothing.
#[derive(Deserialize, JsonSchema)]
pub struct SearchQueries {
    /// A research question, in English or Chinese for the best results.
    query: String,
}

impl Command for SearchQueries {
    fn run(self, _: &mut Call) -> Result<Answer> {
        search_phrases::generate(&self.query).map(Answer::of)
    }
}
