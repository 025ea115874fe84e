//! The text of a prompt: directions, then the files and data that they speak of.

use std::collections::BTreeSet;

use anyhow::{Context, Result};
use camino::Utf8PathBuf;

use crate::commands::Call;
use crate::documents::starter;
use crate::method::v4::V4File;
use crate::method::v6::resolve_json;
use crate::project::{Document, Resource};
use crate::syntax::encoding::BOM;

pub struct Message<'a> {
    call: &'a Call<'a>,
    parts: Vec<String>,
    attached: BTreeSet<Utf8PathBuf>,
}

impl<'a> Message<'a> {
    pub fn new(call: &'a Call<'a>, opening: &str) -> Self {
        Self { call, parts: vec![opening.to_owned()], attached: BTreeSet::new() }
    }

    pub fn say(&mut self, paragraph: impl Into<String>) {
        self.parts.push(paragraph.into());
    }

    pub fn tagged(&mut self, tag: &str, text: &str) {
        self.say(format!("<{tag}>\n{}\n</{tag}>", trimmed(text)));
    }

    /// What the user gave for an argument, if anything.
    pub fn given(&mut self, tag: &str, text: Option<&String>) {
        if let Some(text) = text {
            self.tagged(tag, text);
        }
    }

    pub fn file(&mut self, name: &str, text: &str) {
        self.say(format!("<file path={name:?}>\n{}\n</file>", trimmed(text)));
    }

    /// A document, once.
    pub fn document(&mut self, document: &Document) {
        if !self.attached.insert(document.path.clone()) {
            return;
        }
        let name = self.call.relative(&document.path);
        let root = self.call.relative(&document.place.root);
        match document.place.of_kind::<V4File>() {
            // v4's installer fills it in.
            Some(_) => self.file(&name, &document.text().replace("{root}", &root)),
            None => self.file(&name, document.text()),
        }
    }

    /// A skill's `SKILL.md`, with what its start-up scripts would print.
    pub fn skill(&mut self, skill: &Document) -> Result<()> {
        let Call { snapshot, project, .. } = self.call;
        let folder = self.call.relative(skill.folder());
        self.say(format!(
            "`{{project-root}}` is {project}, and `{{skill-root}}` is {folder} in it."
        ));
        self.document(skill);
        if resolve_json::is_customizable(snapshot, skill.folder()) {
            let merged = resolve_json::skill(snapshot, project, &folder, false)
                .with_context(|| format!("cannot resolve the customization of {folder}"))?;
            self.say("This is the skill's customization with every override merged, so no script need be run for it.");
            self.tagged("customization", &format!("{merged:#}"));
        }
        Ok(())
    }

    /// Each resource that `document` refers to directly and that `is_wanted` accepts.
    pub fn referred_to(&mut self, document: &Document, is_wanted: impl Fn(&Resource) -> bool) {
        let (snapshot, mut targets) = (&self.call.snapshot, Vec::new());
        snapshot.each_found(document, |_, found| {
            targets.extend(snapshot.document(&found.location.path))
        });
        for target in targets
            .iter()
            .filter(|it| it.kind().resource(snapshot, it).is_some_and(|it| is_wanted(&it)))
        {
            self.document(target);
        }
    }

    /// Files of the embedded method, for a project that has no such procedure of its own.
    pub fn starter_files(&mut self, paths: &[&str]) {
        self.say("The files under `built-in/` are not on disk. Use their text as given here.");
        let files = starter::files();
        for (path, text) in paths.iter().filter_map(|path| files.iter().find(|it| it.0 == *path)) {
            self.file(&format!("built-in/{path}"), &text.replace("{root}", "built-in"));
        }
    }

    /// The Markdown documents in the folder of a skill or a workflow.
    pub fn beside(&mut self, document: &Document) {
        let (snapshot, folder) = (&self.call.snapshot, document.folder());
        for name in snapshot.listing(folder).files().filter(|name| name.ends_with(".md")) {
            if let Some(sibling) = snapshot.document(&folder.join(name)) {
                self.document(&sibling);
            }
        }
    }

    pub fn finish(self) -> String {
        self.parts.join("\n\n")
    }
}

fn trimmed(text: &str) -> &str {
    text.trim_start_matches(BOM).trim()
}
