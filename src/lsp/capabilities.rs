//! What the client can do, read once into flags, and what the server offers.

use serde_json::{Value, json};
use tower_lsp_server::ls_types::{InitializeParams, ServerCapabilities};

use crate::ide::highlighting::Role;
use crate::project::git;
use crate::syntax::lines::Unit;

pub const TOKEN_TYPES: [(Role, &str); 5] = [
    (Role::Delimiter, "macro"),
    (Role::Tag, "keyword"),
    (Role::Placeholder, "variable"),
    (Role::Instruction, "comment"),
    (Role::Reference, "string"),
];

#[derive(Clone, Copy, Debug, Default)]
pub struct ClientFlags {
    pub unit: Unit,
    pub snippets: bool,
    pub label_details: bool,
    pub progress: bool,
    pub document_changes: bool,
    pub renames_files: bool,
    pub prepares_rename: bool,
    pub shows_documents: bool,
    pub watches_files: bool,
    pub nested_symbols: bool,
    /// Whether it takes the symbol kinds that came after the first eighteen.
    pub later_symbol_kinds: bool,
    pub later_workspace_symbol_kinds: bool,
    pub action_literals: bool,
    pub markdown_hovers: bool,
    pub lens_refresh: bool,
    pub hint_refresh: bool,
    /// Our own clients, which show references and command failures themselves.
    pub shows_references: bool,
    /// It lists the `notes` of a command's answer, so a message need not hold them.
    pub lists_notes: bool,
    /// It drops the line breaks of a message.
    pub has_one_line: bool,
    /// Asked to rename a file that has moved already, it takes only its buffer along.
    pub renames_buffers: bool,
    pub with_stock: bool,
    /// It gives a new file no path, so an open file that is not on disk has been deleted.
    pub opens_saved_files: bool,
}

impl ClientFlags {
    /// It also forbids git, if the client does not trust the workspace.
    pub fn read(params: &InitializeParams) -> Self {
        let (offered, options) = (json!(params.capabilities), json!(params.initialization_options));
        let has = |pointer: &str| offered.pointer(pointer) == Some(&Value::Bool(true));
        let gives = |pointer: &str| offered.pointer(pointer).is_some_and(|it| !it.is_null());
        let lists = |pointer: &str, item: &str| {
            let list = offered.pointer(pointer).and_then(Value::as_array);
            list.is_some_and(|list| list.contains(&json!(item)))
        };
        if options["trusted"] == false {
            git::forbid();
        }
        // Helix 25.07 shows documents, and does not say so.
        let is_helix = params.client_info.as_ref().is_some_and(|it| it.name == "helix");
        Self {
            unit: if lists("/general/positionEncodings", "utf-8") {
                Unit::Bytes
            } else {
                Unit::Utf16
            },
            snippets: has("/textDocument/completion/completionItem/snippetSupport"),
            label_details: has("/textDocument/completion/completionItem/labelDetailsSupport"),
            progress: has("/window/workDoneProgress"),
            document_changes: has("/workspace/workspaceEdit/documentChanges"),
            renames_files: lists("/workspace/workspaceEdit/resourceOperations", "rename"),
            prepares_rename: has("/textDocument/rename/prepareSupport"),
            shows_documents: has("/window/showDocument/support") || is_helix,
            watches_files: has("/workspace/didChangeWatchedFiles/dynamicRegistration"),
            nested_symbols: has("/textDocument/documentSymbol/hierarchicalDocumentSymbolSupport"),
            later_symbol_kinds: gives("/textDocument/documentSymbol/symbolKind/valueSet"),
            later_workspace_symbol_kinds: gives("/workspace/symbol/symbolKind/valueSet"),
            action_literals: gives("/textDocument/codeAction/codeActionLiteralSupport"),
            markdown_hovers: lists("/textDocument/hover/contentFormat", "markdown"),
            lists_notes: options["listsNotes"] == true,
            has_one_line: is_helix,
            renames_buffers: is_helix,
            opens_saved_files: options["opensSavedFiles"] == true,
            lens_refresh: has("/workspace/codeLens/refreshSupport"),
            hint_refresh: has("/workspace/inlayHint/refreshSupport"),
            shows_references: options["showReferences"] == true,
            with_stock: options["stock"] == true,
        }
    }
}

pub fn offered(client: ClientFlags, commands: &[&str]) -> serde_json::Result<ServerCapabilities> {
    let with_options =
        |is_taken: bool, options: Value| if is_taken { options } else { json!(true) };
    serde_json::from_value(json!({
        "positionEncoding": if client.unit == Unit::Bytes { "utf-8" } else { "utf-16" },
        "textDocumentSync": { "openClose": true, "change": 2, "save": true },
        "completionProvider": { "triggerCharacters": ["#", "/", "[", "<", "^", "{", ".", ":", "-", "\""] },
        "codeActionProvider": with_options(client.action_literals, json!({ "codeActionKinds": ["quickfix", "refactor"] })),
        "executeCommandProvider": { "commands": commands },
        "hoverProvider": true,
        "definitionProvider": true,
        "referencesProvider": true,
        "documentHighlightProvider": true,
        "documentLinkProvider": {},
        "renameProvider": with_options(client.prepares_rename, json!({ "prepareProvider": true })),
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
