//! The language server.

mod authoring;
mod capabilities;
mod commands;
mod diagnostics;
mod edits;
mod navigation;
mod protocol;
mod whole_corpus;
mod workspace;

fn unencoded_uri(project: &crate::support::Project, path: &str) -> String {
    let path = project.path(path).to_str().unwrap().replace(std::path::MAIN_SEPARATOR, "/");
    format!("file:///{}", path.trim_start_matches('/'))
}
