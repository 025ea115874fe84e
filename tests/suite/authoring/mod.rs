//! `upgrade-check`, `new`, and writing a pack or a module in an editor.

mod editor;
mod module;
mod new;
mod real_installer;
mod upgrade;

use serde_json::Value;

use crate::support::Project;

/// The exit status, and each item as `fate kind path`, then what upstream did and the new name.
#[track_caller]
fn forecast(project: &Project, next: &[&str]) -> (i32, Vec<String>) {
    let output = project.run(&[&["upgrade-check", "--format", "json"], next].concat());
    let report: Value = serde_json::from_str(&output.stdout).expect(&output.stderr);
    let line = |item: &Value| {
        let fields = ["fate", "kind", "path", "upstream", "new_name"];
        fields.iter().filter_map(|it| item[it].as_str()).collect::<Vec<_>>().join(" ")
    };
    let mut items: Vec<_> = report["items"].as_array().unwrap().iter().map(line).collect();
    items.sort();
    (output.status, items)
}

fn sha256(text: &str) -> String {
    use sha2::Digest;
    sha2::Sha256::digest(text).iter().map(|byte| format!("{byte:02x}")).collect()
}

fn skill(id: &str) -> String {
    format!("---\nname: {id}\ndescription: Works. Use when asked.\n---\n\nDo the work.\n")
}

const DEFAULTS: &str = "[agent]\nname = \"Pat\"\nicon = \"P\"\npersistent_facts = []\n";
const ROSTER: &str =
    "[core]\noutput_folder = \"out\"\n\n[agents.bmad-agent-pm]\nmodule = \"bmm\"\nname = \"Pat\"\n";

/// An untouched install for Claude Code, with three skills and a script.
fn v6_install() -> Project {
    let record = "installation: {version: 6.8.0}\nmodules: [{name: bmm}]\nides: [claude-code]\n";
    let project = Project::new(&[("_bmad/_config/manifest.yaml", record)]);
    let mut manifest = String::from("type,name,module,path,hash\n");
    let mut install = |listed: &str, path: String, text: &str| {
        manifest += &format!("x,x,x,{listed},{}\n", sha256(text));
        project.write(&path, text);
    };
    for id in ["bmad-agent-pm", "bmad-drafting", "bmad-help"] {
        for (file, text) in [("SKILL.md", &*skill(id)), ("customize.toml", DEFAULTS)] {
            install(&format!("bmm/plan/{id}/{file}"), format!(".claude/skills/{id}/{file}"), text);
        }
    }
    let files = [
        ("scripts/run.py", "pass\n"),
        ("config.toml", ROSTER),
        ("bmm/config.yaml", "output_folder: out\n"),
    ];
    for (listed, text) in files {
        install(listed, format!("_bmad/{listed}"), text);
    }
    project.write("_bmad/_config/files-manifest.csv", manifest);
    project
}
