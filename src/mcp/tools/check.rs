use anyhow::{Context, Result};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use super::call::{Call, Effect};
use super::size;
use crate::check::findings::Findings;
use crate::check::visibility::{Known, View};
use crate::check::{Severity, since};
use crate::mcp::workspace::Workspace;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Check {
    /// Files or folders. Leave it out for the whole project.
    #[serde(default)]
    paths: Vec<String>,
    /// Also report the faults of BMad's own files.
    #[serde(default)]
    stock: bool,
    /// `error`, `warning`, `info` or `hint`: leave out what is less grave.
    min_severity: Option<String>,
    /// A git revision: report only what is new since then.
    since: Option<String>,
    /// Also report what the project's baseline holds.
    #[serde(default)]
    no_baseline: bool,
    /// How many to skip, to read on after an answer that was cut short.
    #[serde(default)]
    offset: usize,
}

impl Call for Check {
    const NAME: &str = "check";
    const DESCRIPTION: &str = "Find broken references, malformed markup, invalid configuration and \
        inconsistent plans in BMad documents. Call it after editing one.";
    const EFFECT: Effect = Effect::ReadsOnly;

    fn run(self, workspace: &Workspace) -> Result<Value> {
        let written = if self.paths.is_empty() { vec![".".to_owned()] } else { self.paths };
        let paths: Vec<_> =
            written.iter().map(|it| workspace.existing(it)).collect::<Result<_>>()?;
        let Workspace { snapshot, project, .. } = workspace;
        let least = self.min_severity.as_deref().unwrap_or("hint");
        let least = Severity::named(least).with_context(|| {
            format!("there is no severity `{least}`; use error, warning, info or hint")
        })?;
        let earlier = self
            .since
            .map(|it| since::findings_at(snapshot, &it, &paths, self.stock))
            .transpose()?;
        let view = View {
            with_stock: self.stock,
            known: Known::choose(earlier.as_ref(), !self.no_baseline),
        };
        let mut all = Findings::of(snapshot, &paths, project, view, least)?;
        let mut report = all.to_json();
        if self.offset > 0 || !size::fits(&report) {
            all.findings.sort_by_key(|finding| std::cmp::Reverse(finding.diagnostic.severity));
            report = all.to_json();
        }
        report["summary"]["omitted"] = size::page(&mut report, "diagnostics", self.offset).into();
        Ok(report)
    }
}
