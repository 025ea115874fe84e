//! Findings as SARIF 2.1.0, for code-scanning services.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use crate::check::findings::{Finding, Findings};
use crate::check::{self, Rule, Severity};
use crate::project::Snapshot;

const NOT_IN_A_PATH: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

pub fn render(snapshot: &Snapshot, findings: &Findings) -> Value {
    json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": { "driver": {
                "name": "callsheet",
                "version": env!("CARGO_PKG_VERSION"),
                "rules": check::all(snapshot).map(descriptor).collect::<Vec<_>>(),
            } },
            "columnKind": "unicodeCodePoints",
            "results": findings.findings.iter().map(|it| result(snapshot, it)).collect::<Vec<_>>(),
        }],
    })
}

fn descriptor(rule: &Rule) -> Value {
    json!({
        "id": rule.name,
        "shortDescription": { "text": plain(rule.summary) },
        "help": { "text": plain(rule.explanation), "markdown": plain(rule.explanation) },
        "defaultConfiguration": {
            "enabled": rule.severity.is_some(),
            "level": rule.severity.map_or("none", level),
        },
    })
}

fn result(snapshot: &Snapshot, Finding { path, diagnostic, start, end, .. }: &Finding) -> Value {
    json!({
        "ruleId": diagnostic.rule.name,
        "ruleIndex": check::all(snapshot).position(|rule| rule.name == diagnostic.rule.name),
        "level": level(diagnostic.severity),
        "message": { "text": plain(&diagnostic.message).replace("](", "\\](") },
        "locations": [{ "physicalLocation": {
            "artifactLocation": { "uri": utf8_percent_encode(path, NOT_IN_A_PATH).to_string() },
            "region": {
                "startLine": start.line,
                "startColumn": start.column,
                "endLine": end.line,
                "endColumn": end.column,
            },
        } }],
    })
}

/// In a SARIF message a single brace starts an argument's placeholder.
fn plain(text: &str) -> String {
    text.replace('{', "{{").replace('}', "}}")
}

fn level(severity: Severity) -> &'static str {
    match severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Info | Severity::Hint => "note",
    }
}
