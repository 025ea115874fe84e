//! `create-doc`, `shard` and `assemble`.

mod assemble;
mod corpus;
mod create_doc;
mod create_doc_v6;
mod md_tree_losses;
mod shard;

use crate::support::{Project, files_below};

/// A project whose `doc.md` is sharded into `doc/`, from where it assembles byte for byte.
#[track_caller]
fn sharded(source: impl AsRef<[u8]>) -> Project {
    let project = Project::new(&[]);
    project.write("doc.md", &source);
    project.succeed(&["shard", "doc.md"]);
    let assembled = project.command(&["assemble", "doc"]).output().unwrap();
    assert_eq!(assembled.stdout, source.as_ref(), "{}", String::from_utf8_lossy(&assembled.stderr));
    assert_eq!(std::fs::read(project.path("doc.md")).unwrap(), source.as_ref());
    project
}

/// The shards in `doc/`, by name and without `.md`.
fn shard_names(project: &Project) -> Vec<String> {
    let names = files_below(&project.path("doc")).into_iter().filter(|name| name != "index.md");
    let mut stems: Vec<_> = names.map(|name| name.trim_end_matches(".md").to_owned()).collect();
    stems.sort();
    stems
}
