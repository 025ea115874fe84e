//! The text of a bundle.

use std::fmt::Write;

use super::contents::Contents;
use super::subject::{self, Subject};
use crate::method::v4::Folder;
use crate::project::stock;
use crate::syntax::encoding::BOM;

const PREAMBLE: &str = include_str!("preamble.md");
const RULE: &str = "====================";
const SEAL: &str = "\nBuilt by Callsheet. Checksum: ";
const SEAL_DIGITS: usize = 16;

pub fn bundle(subject: &Subject, contents: &Contents) -> String {
    let root = format!(".{}", subject::id(&subject.root));
    let (what, start) = match subject.folder {
        Folder::Teams => (
            "a team of agents",
            "The first section lists the team. Begin as its orchestrator, or as its first agent if it has none, and follow that agent's activation steps. Play one agent at a time, and change when the user asks.",
        ),
        _ => (
            "an agent",
            "The first section defines you. Follow its activation steps, and keep the role until the user ends it.",
        ),
    };
    let preamble = (PREAMBLE.replace("\r\n", "\n").replace("{what}", what))
        .replace("{start}", start)
        .replace("{root}", &root)
        .replace("{name}", subject.name());
    let mut body = String::from("\n\n");
    for section in &contents.sections {
        let (name, text) = (format!("{root}/{}", section.name), section_text(&section.text, &root));
        let _ = write!(body, "\n{RULE} START: {name} {RULE}\n{text}\n{RULE} END: {name} {RULE}\n");
    }
    format!("{preamble}{SEAL}{}{body}", checksum(&preamble, &body))
}

/// Whether `text` is a bundle as we wrote it, so that replacing it loses nobody's work.
pub fn is_untouched(text: &str) -> bool {
    let text = text.replace("\r\n", "\n");
    let parts = text
        .split_once(SEAL)
        .and_then(|(preamble, rest)| Some((preamble, rest.split_at_checked(SEAL_DIGITS)?)));
    parts.is_some_and(|(preamble, (recorded, body))| recorded == checksum(preamble, body))
}

fn checksum(preamble: &str, body: &str) -> String {
    stock::sha256([preamble, body].concat().as_bytes())[..SEAL_DIGITS].to_owned()
}

/// A line that looks like a marker is indented, so that no file can end its own section.
fn section_text(text: &str, root: &str) -> String {
    let text = text.trim_start_matches(BOM).trim().replace("{root}", root);
    let is_marker = |line: &str| {
        line.strip_prefix(RULE)
            .is_some_and(|it| it.starts_with(" START: ") || it.starts_with(" END: "))
    };
    let lines = text.lines().map(|line| line.trim_end_matches('\r'));
    let lines = lines.map(|line| format!("{}{line}", if is_marker(line) { " " } else { "" }));
    lines.collect::<Vec<_>>().join("\n")
}
