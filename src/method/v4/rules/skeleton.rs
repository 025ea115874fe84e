//! The first content of a missing resource. BMad treats an empty file as missing too.

use camino::Utf8Path;

use crate::method::v4::Folder;
use crate::project::{Document, NewFile, Plan, paths};
use crate::syntax::{Format, lines, yaml};

/// The title and plan of a fix that creates `path`.
pub fn creation(document: &Document, path: Option<&Utf8Path>) -> Option<(String, Plan)> {
    let path = path?;
    let folder = Folder::named(path.parent()?.file_name()?)?;
    let stem = path.file_stem()?;
    let mut words = stem.trim_end_matches("-tmpl").chars().map(|c| if c == '-' { ' ' } else { c });
    let title: String = words.next()?.to_uppercase().chain(words).collect();
    let (id, name) = (yaml::scalar(stem), yaml::scalar(&title));
    let text = match (folder, Format::of(path.file_name()?)?) {
        (Folder::Agents, Format::Markdown) => format!(
            "# {stem}\n\n```yaml\nagent:\n  name: {name}\n  id: {id}\n  title: {name}\n\
             persona:\n  role: {name}\ncommands:\n  - help: List the commands\ndependencies: {{}}\n```\n"
        ),
        (Folder::Templates, Format::Yaml) => {
            let output = yaml::scalar(&format!("docs/{}.md", stem.trim_end_matches("-tmpl")));
            format!(
                "template:\n  id: {id}\n  name: {name}\n  version: 1.0\n  output:\n    format: markdown\n    \
                 filename: {output}\n    title: {name}\nsections:\n  - id: overview\n    title: Overview\n"
            )
        }
        (Folder::Workflows, Format::Yaml) => {
            format!("workflow:\n  id: {id}\n  name: {name}\n  sequence: []\n")
        }
        (_, Format::Markdown) => format!("# {title}\n"),
        _ => format!("# {id}\n"),
    };
    let project = &document.place.project;
    let file = NewFile::new(path.to_owned(), text.replace('\n', lines::ending(document.text())));
    Some((format!("Create {}", paths::relative(path, project)), Plan::creating(file)))
}
