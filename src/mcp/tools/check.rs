use anyhow::Result;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use super::call::{Call, Effect};
use super::size;
use crate::check::findings::Findings;
use crate::mcp::workspace::Workspace;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Check {
    /// Files or folders. Leave it out for the whole project.
    #[serde(default)]
    paths: Vec<String>,
    /// Also report findings in files that are unchanged since their install.
    #[serde(default)]
    stock: bool,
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
        let mut all = Findings::gather(&workspace.snapshot, &paths, &workspace.project, self.stock);
        let mut report = all.to_json();
        if self.offset > 0 || !size::fits(&report) {
            all.findings.sort_by_key(|finding| std::cmp::Reverse(finding.diagnostic.severity));
            report = all.to_json();
        }
        report["summary"]["omitted"] = size::page(&mut report, "diagnostics", self.offset).into();
        Ok(report)
    }
}
