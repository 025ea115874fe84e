//! Makes a message acceptable where its meaning is plain, and refuses it where it is not.

use std::collections::HashMap;

use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use serde_json::{Value, json};
use tower_lsp_server::ls_types::Uri;

const PARSE_ERROR: i32 = -32700;
const INVALID_REQUEST: i32 = -32600;
const URI_KEYS: [&str; 2] = ["uri", "rootUri"];
const ILLEGAL_IN_A_URI: &AsciiSet = &CONTROLS
    .add(b' ')
    .add(b'"')
    .add(b'<')
    .add(b'>')
    .add(b'[')
    .add(b']')
    .add(b'\\')
    .add(b'^')
    .add(b'`')
    .add(b'{')
    .add(b'|')
    .add(b'}');

/// The client's own spelling of each URI that had to be encoded.
pub type Respellings = HashMap<String, String>;

pub struct Refusal {
    pub id: Value,
    pub code: i32,
    pub message: String,
}

impl Refusal {
    pub fn unreadable(cause: &str) -> Self {
        Self { id: Value::Null, code: PARSE_ERROR, message: cause.to_owned() }
    }
}

pub fn message(body: &[u8], respellings: &mut Respellings) -> Result<Value, Refusal> {
    let mut message: Value = serde_json::from_slice(body)
        .or_else(|_| serde_json::from_str(&without_lone_surrogates(&String::from_utf8_lossy(body))))
        .map_err(|error| Refusal::unreadable(&format!("invalid JSON: {error}")))?;
    let id = message.get("id").filter(|id| id.is_string() || id.is_i64()).cloned();
    let Some(method) = message["method"].as_str().map(str::to_owned) else {
        return response(id, message);
    };
    if id.is_none() && !message["id"].is_null() {
        return Err(invalid(None, "an id must be an integer or a string"));
    }
    let mut repaired = json!({ "jsonrpc": "2.0", "method": method });
    if let Some(id) = id {
        repaired["id"] = id;
    }
    let mut params = message["params"].take();
    mend(&mut params, respellings);
    match method.as_str() {
        "shutdown" | "exit" => {}
        "initialized" => repaired["params"] = json!({}),
        _ if params.is_null() => {}
        _ => repaired["params"] = params,
    }
    Ok(repaired)
}

/// The server acts on no answer, so each is reduced to success or failure.
fn response(id: Option<Value>, message: Value) -> Result<Value, Refusal> {
    match (message.get("result"), message.get("error")) {
        (None, None) => Err(invalid(id, "a message needs a method, a result or an error")),
        (Some(result), None | Some(Value::Null)) => {
            Ok(json!({ "jsonrpc": "2.0", "id": id, "result": result }))
        }
        _ => Ok(
            json!({ "jsonrpc": "2.0", "id": id, "error": { "code": INVALID_REQUEST, "message": "refused" } }),
        ),
    }
}

fn invalid(id: Option<Value>, message: &str) -> Refusal {
    Refusal { id: id.unwrap_or_default(), code: INVALID_REQUEST, message: message.to_owned() }
}

/// Encodes URIs and clamps positions, since a notification that fails to parse is dropped in silence.
fn mend(value: &mut Value, respellings: &mut Respellings) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(|item| mend(item, respellings)),
        Value::Object(fields) => {
            for (key, field) in fields {
                match field {
                    Value::String(uri)
                        if URI_KEYS.contains(&key.as_str()) && uri.parse::<Uri>().is_err() =>
                    {
                        let escaped = if has_stray_percent(uri) {
                            uri.replace('%', "%25")
                        } else {
                            uri.clone()
                        };
                        let encoded = utf8_percent_encode(&escaped, ILLEGAL_IN_A_URI).to_string();
                        respellings.insert(encoded.clone(), std::mem::replace(uri, encoded));
                    }
                    Value::Number(number) if key == "line" || key == "character" => {
                        *number = (number.as_f64().unwrap_or_default() as u32).into();
                    }
                    _ => mend(field, respellings),
                }
            }
        }
        _ => {}
    }
}

fn has_stray_percent(uri: &str) -> bool {
    uri.split('%')
        .skip(1)
        .any(|rest| rest.bytes().take(2).filter(u8::is_ascii_hexdigit).count() < 2)
}

pub fn restore_uris(value: &mut Value, respellings: &Respellings) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(|item| restore_uris(item, respellings)),
        Value::Object(fields) => {
            fields.values_mut().for_each(|field| restore_uris(field, respellings))
        }
        Value::String(text) if let Some(original) = respellings.get(text) => {
            text.clone_from(original)
        }
        _ => {}
    }
}

/// U+FFFD is one UTF-16 unit too, so positions after it stay right.
fn without_lone_surrogates(json: &str) -> String {
    let unit = |at: usize| u16::from_str_radix(json.get(at..at + 6)?.strip_prefix("\\u")?, 16).ok();
    let mut repaired = json.to_owned();
    let mut at = 0;
    while let Some(next) = json.as_bytes().get(at..).and_then(|rest| memchr::memchr(b'\\', rest)) {
        at += next;
        at += match (unit(at), unit(at + 6)) {
            (Some(0xD800..=0xDBFF), Some(0xDC00..=0xDFFF)) => 12,
            (Some(0xD800..=0xDFFF), _) => {
                repaired.replace_range(at..at + 6, "\\ufffd");
                6
            }
            _ => 2,
        };
    }
    repaired
}
