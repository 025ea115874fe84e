//! What the client can do, read once into flags, and what the server offers.

use serde_json::{Value, json};
use tower_lsp_server::ls_types::{InitializeParams, ServerCapabilities};

use super::commands;
use crate::features::highlighting::Role;
use crate::syntax::lines::Unit;

pub const TOKEN_TYPES: [(Role, &str); 5] = [
    (Role::Delimiter, "macro"),
    (Role::Tag, "keyword"),
    (Role::Placeholder, "variable"),
    (Role::Instruction, "comment"),
    (Role::Reference, "string"),
];

#[derive(Clone, Copy, Default)]
pub struct ClientFlags {
    pub unit: Unit,
    pub snippets: bool,
    pub label_details: bool,
    pub progress: bool,
    pub document_changes: bool,
    pub lens_refresh: bool,
    pub hint_refresh: bool,
    /// Our VS Code extension, which shows references and command failures itself.
    pub shows_references: bool,
    pub with_stock: bool,
}

impl ClientFlags {
    pub fn read(params: &InitializeParams) -> Self {
        let (offered, options) = (json!(params.capabilities), json!(params.initialization_options));
        let has = |pointer: &str| offered.pointer(pointer) == Some(&Value::Bool(true));
        let encodings = offered["general"]["positionEncodings"].as_array();
        Self {
            unit: if encodings.is_some_and(|all| all.contains(&json!("utf-8"))) {
                Unit::Bytes
            } else {
                Unit::Utf16
            },
            snippets: has("/textDocument/completion/completionItem/snippetSupport"),
            label_details: has("/textDocument/completion/completionItem/labelDetailsSupport"),
            progress: has("/window/workDoneProgress"),
            document_changes: has("/workspace/workspaceEdit/documentChanges"),
            lens_refresh: has("/workspace/codeLens/refreshSupport"),
            hint_refresh: has("/workspace/inlayHint/refreshSupport"),
            shows_references: options["showReferences"] == true,
            with_stock: options["stock"] == true,
        }
    }
}

pub fn offered(client: ClientFlags) -> serde_json::Result<ServerCapabilities> {
    serde_json::from_value(json!({
        "positionEncoding": if client.unit == Unit::Bytes { "utf-8" } else { "utf-16" },
        "textDocumentSync": { "openClose": true, "change": 2, "save": true },
        "completionProvider": { "triggerCharacters": ["#", "/", "[", "<", "^", "{", ".", ":", "-", "\""] },
        "codeActionProvider": { "codeActionKinds": ["quickfix", "refactor"] },
        "executeCommandProvider": { "commands": commands::ALL },
        "hoverProvider": true,
        "definitionProvider": true,
        "referencesProvider": true,
        "documentHighlightProvider": true,
        "documentLinkProvider": {},
        "renameProvider": { "prepareProvider": true },
        "documentSymbolProvider": true,
        "workspaceSymbolProvider": true,
        "foldingRangeProvider": true,
        "selectionRangeProvider": true,
        "codeLensProvider": {},
        "inlayHintProvider": true,
        "semanticTokensProvider": {
            "legend": { "tokenTypes": TOKEN_TYPES.map(|(_, name)| name), "tokenModifiers": [] },
            "full": true,
        },
        "workspace": {
            "workspaceFolders": { "supported": true, "changeNotifications": true },
            "fileOperations": { "willRename": { "filters": [{ "scheme": "file", "pattern": { "glob": "**" } }] } },
        },
    }))
}
