//! Failures as annotations of a pull request.

use camino::Utf8Path;

use super::text::{sentence, summary};
use super::{LIMIT, Verification};
use crate::check::annotation::{escape, escape_property};
use crate::project::paths;

/// Paths are given from `base`.
pub fn render(verifications: &[Verification], base: &Utf8Path) -> String {
    let mut out = String::new();
    for story in verifications {
        let Some(path) = &story.path else { continue };
        let file = escape_property(&paths::relative(path, base));
        for failure in story.failures() {
            let (line, message) = (failure.line.unwrap_or(1), escape(&sentence(story, failure)));
            out += &format!(
                "::error file={file},line={line},title={}::{message}\n",
                failure.name.title()
            );
        }
    }
    format!("{out}{}\n{LIMIT}\n", escape(&summary(verifications)))
}
