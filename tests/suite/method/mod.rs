//! The starter method, `init` and web bundles.

mod bundle;
mod init;

use crate::support::Project;

fn installed() -> Project {
    let project = Project::new(&[]);
    project.succeed(&["init"]);
    project
}
