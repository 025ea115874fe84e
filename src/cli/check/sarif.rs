//! Findings as SARIF 2.1.0, for code-scanning services.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use crate::check::findings::{Finding, Findings, Region};
use crate::check::{self, Rule, Severity};

const NOT_IN_A_PATH: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

pub fn render(findings: &Findings) -> Value {
    let rules: Vec<_> = check::all().collect();
    json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": { "driver": {
                "name": "callsheet",
                "version": env!("CARGO_PKG_VERSION"),
                "rules": rules.iter().copied().map(descriptor).collect::<Vec<_>>(),
            } },
            "columnKind": "unicodeCodePoints",
            "results": findings.findings.iter().map(|it| result(&rules, it)).collect::<Vec<_>>(),
        }],
    })
}

fn descriptor(rule: &Rule) -> Value {
    json!({
        "id": rule.name,
        "shortDescription": { "text": plain(rule.summary) },
        "fullDescription": { "text": plain(rule.explanation.split("\n\n").next().unwrap_or_default()) },
        "help": { "text": plain(rule.explanation), "markdown": plain(rule.explanation) },
        "defaultConfiguration": {
            "enabled": rule.severity().is_some(),
            "level": level(rule.severity().unwrap_or(Severity::Warning)),
        },
    })
}

fn result(rules: &[&Rule], Finding { region, diagnostic, related, .. }: &Finding) -> Value {
    let related = related.iter().enumerate().map(|(id, (region, note))| {
        json!({ "id": id, "physicalLocation": location(region), "message": message(note) })
    });
    json!({
        "ruleId": diagnostic.rule.name,
        "ruleIndex": rules.iter().position(|rule| rule.name == diagnostic.rule.name),
        "level": level(diagnostic.severity),
        "message": message(&diagnostic.message),
        "locations": [{ "physicalLocation": location(region) }],
        "relatedLocations": related.collect::<Vec<_>>(),
    })
}

fn location(Region { path, start, end }: &Region) -> Value {
    json!({
        "artifactLocation": { "uri": utf8_percent_encode(path, NOT_IN_A_PATH).to_string() },
        "region": {
            "startLine": start.line,
            "startColumn": start.column,
            "endLine": end.line,
            "endColumn": end.column,
        },
    })
}

fn message(text: &str) -> Value {
    json!({ "text": plain(text).replace("](", "\\](") })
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
