//! Which findings a team is shown.

mod adoption;
mod causes;
mod ownership;
mod policy;
mod since;
mod wild;

use serde_json::Value;

use crate::support::Project;

pub struct Place {
    pub path: String,
    pub line: u64,
    pub rule: String,
}

pub fn report(project: &Project, arguments: &[&str]) -> Value {
    let output = project.run(&[&["check", "--format", "json"], arguments].concat());
    serde_json::from_str(&output.stdout).unwrap_or_else(|_| panic!("{}", output.stderr))
}

/// The errors and warnings.
pub fn faults(project: &Project, arguments: &[&str]) -> Vec<Value> {
    let report = report(project, &[arguments, &["--min-severity", "warning"]].concat());
    report["diagnostics"].as_array().unwrap().clone()
}

/// Every place that an error or a warning stands for.
pub fn places(project: &Project, arguments: &[&str]) -> Vec<Place> {
    let mut places = Vec::new();
    for fault in faults(project, arguments) {
        let is_group = fault["message"].as_str().unwrap().contains(" more place");
        let others =
            fault["related"].as_array().unwrap().iter().take(if is_group { usize::MAX } else { 0 });
        places.extend([&fault].into_iter().chain(others).map(|it| Place {
            path: it["path"].as_str().unwrap().to_owned(),
            line: it["line"].as_u64().unwrap(),
            rule: fault["rule"].as_str().unwrap().to_owned(),
        }));
    }
    places
}

/// Each error and warning as `rule path`.
fn brief(project: &Project, arguments: &[&str]) -> Vec<String> {
    let line =
        |it: &Value| format!("{} {}", it["rule"].as_str().unwrap(), it["path"].as_str().unwrap());
    faults(project, arguments).iter().map(line).collect()
}
