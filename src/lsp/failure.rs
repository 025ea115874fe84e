//! A request that failed, in the protocol's terms.

use serde_json::{Value, json};
use tower_lsp_server::jsonrpc::{Error, ErrorCode};

use crate::commands::actions::Questions;
use crate::write::WouldOverwrite;

const REQUEST_FAILED: i64 = -32803;

pub fn bug(method: &str) -> Error {
    tracing::error!(method, "the request panicked");
    Error {
        message: "Callsheet failed on this request; please report it".into(),
        ..Error::internal_error()
    }
}

/// A search that gave way to an edit. Editors drop it in silence, and ask again if they need to.
#[derive(Debug)]
pub struct Overtaken;

impl std::fmt::Display for Overtaken {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str("a document was edited meanwhile")
    }
}

impl std::error::Error for Overtaken {}

pub fn refusal(error: &anyhow::Error) -> Error {
    if error.is::<Overtaken>() {
        return Error::content_modified();
    }
    Error {
        code: ErrorCode::ServerError(REQUEST_FAILED),
        message: format!("{error:#}").into(),
        data: remedy(error),
    }
}

/// What a client can ask its user, before it tries again.
fn remedy(error: &anyhow::Error) -> Option<Value> {
    match error.downcast_ref() {
        Some(Questions(questions)) => Some(json!({ "needsValues": questions })),
        None => error.is::<WouldOverwrite>().then(|| json!({ "wouldOverwrite": true })),
    }
}
