use std::collections::BTreeSet;
use std::fs;

use pulldown_cmark::{Event, HeadingLevel, Options, Parser, Tag};

use crate::support::{Project, corpus, files_below};

/// The path and text of each corpus file that `picks` takes, without identical copies.
fn distinct_files(picks: impl Fn(&str) -> bool) -> Vec<(String, String)> {
    let (root, mut seen) = (corpus(""), BTreeSet::new());
    let paths = files_below(&root).into_iter().filter(|path| picks(path));
    let files = paths.map(|path| (path.clone(), fs::read_to_string(root.join(path)).unwrap()));
    files.filter(|(_, text)| seen.insert(text.clone())).collect()
}

fn has_section(text: &str) -> bool {
    let mut events =
        Parser::new_ext(text, Options::ENABLE_YAML_STYLE_METADATA_BLOCKS).into_offset_iter();
    events.any(|(event, range)| {
        matches!(event, Event::Start(Tag::Heading { level: HeadingLevel::H2, .. }))
            && (range.start == 0 || text[..range.start].ends_with('\n'))
    })
}

#[test]
#[ignore = "needs the corpus"]
fn every_markdown_file_survives_shard_and_assemble() {
    let mut survived = 0;
    for (path, text) in distinct_files(|path| path.ends_with(".md")) {
        let project = Project::new(&[("doc.md", &text)]);
        let output = project.run(&["shard", "doc.md"]);
        if output.stderr.contains("no level-2 heading") && !has_section(&text) {
            continue;
        }
        assert_eq!(output.status, 0, "{path}: {output:?}");
        assert!(project.succeed(&["assemble", "doc"]) == text, "{path}");
        survived += 1;
    }
    println!("{survived} distinct files");
    assert!(survived > 500, "{survived}");
}

#[test]
#[ignore = "needs the corpus"]
fn every_template_renders_without_markup() {
    let is_template = |path: &str| {
        if path.starts_with("v4") {
            path.contains("/templates/")
        } else {
            path.ends_with("template.md")
        }
    };
    let (project, templates) = (Project::new(&[]), distinct_files(is_template));
    for (path, _) in &templates {
        project.succeed(&["create-doc", corpus(path).to_str().unwrap(), "-o", "out", "--force"]);
        let text = project.read("out");
        assert!(text.lines().count() > 3, "{path}: {text}");
        for markup in ["[[", "LLM:", "<<REPEAT", "<</", "^^", "@{", "{{#", "{{/", "instruction:"] {
            assert!(!text.contains(markup), "{path} leaves {markup}");
        }
    }
    println!("{} distinct templates", templates.len());
    assert!(templates.len() > 90, "{}", templates.len());
}
