//! `callsheet-baseline.json`: the findings that a team has chosen to live with for now.
//!
//! An entry is a file, a rule and the text that the finding marks, so it survives lines moving.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use anyhow::{Result, anyhow, ensure};
use camino::{Utf8Path, Utf8PathBuf};
use serde::{Deserialize, Serialize};

use super::{Checked, Diagnostic};
use crate::project::walk::BASELINE_FILE;
use crate::project::{Move, Query, Snapshot, paths};

const VERSION: u64 = 1;
const MAX_TEXT_CHARACTERS: usize = 80;

/// How often each rule marks each text in one file.
type Counts = BTreeMap<(String, String), usize>;

#[derive(Clone, Debug, Default)]
pub struct Baseline {
    file: Option<Utf8PathBuf>,
    pub(super) entries: BTreeMap<Utf8PathBuf, Counts>,
    /// The files of which it cannot say what they had.
    pub uncompared: BTreeSet<Utf8PathBuf>,
    /// The findings in text that may have moved, and the new files that may hold it now.
    inheritance: Counts,
    heirs: BTreeSet<Utf8PathBuf>,
}

#[derive(Deserialize)]
struct Stored {
    findings: Vec<Entry>,
}

#[derive(Serialize, Deserialize)]
struct Entry {
    path: String,
    rule: String,
    text: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    count: Option<usize>,
}

/// The nearest baseline at or above `folder`, which is empty if there is none.
pub fn governing(snapshot: &Snapshot, folder: &Utf8Path) -> Result<Arc<Baseline>> {
    snapshot.get::<Baseline>(folder).map_err(|cause| anyhow!(cause))
}

pub fn is_file(path: &Utf8Path) -> bool {
    path.file_name() == Some(BASELINE_FILE)
}

/// What is wrong with the baseline at `file`, if there is one.
pub fn damage(snapshot: &Snapshot, file: &Utf8Path) -> Option<String> {
    let damage = Baseline::read(snapshot, file.parent()?, file).err()?;
    snapshot.is_file(file).then(|| format!("{damage}, so no baseline applies"))
}

impl Query for Baseline {
    type Value = Result<Arc<Self>, Arc<str>>;

    fn compute(snapshot: &Snapshot, folder: &Utf8Path) -> Self::Value {
        let file = folder.join(BASELINE_FILE);
        if !snapshot.is_file(&file) {
            return folder.parent().map_or(Ok(Arc::default()), |it| snapshot.get::<Self>(it));
        }
        Self::read(snapshot, folder, &file).map(Arc::new).map_err(|cause| {
            let remedy = "mend it, or run `callsheet check --write-baseline` to start it afresh";
            format!("cannot use the baseline {file}: {cause}; {remedy}").into()
        })
    }
}

impl Baseline {
    fn read(snapshot: &Snapshot, folder: &Utf8Path, file: &Utf8Path) -> Result<Self> {
        Ok(Self {
            file: Some(file.to_owned()),
            ..Self::parse(folder, &snapshot.source(file)?.text)?
        })
    }

    /// The paths in `text` start at `folder`.
    pub fn parse(folder: &Utf8Path, text: &str) -> Result<Self> {
        let has_conflict = text.lines().any(|line| line.starts_with("<<<<<<<"));
        ensure!(!has_conflict, "it holds a merge conflict");
        let json: serde_json::Value = serde_json::from_str(text)?;
        let version = &json["version"];
        ensure!(
            *version == VERSION,
            "its version is {version}, and this Callsheet reads {VERSION}"
        );
        let mut baseline = Self::default();
        for Entry { path, rule, text, count } in Stored::deserialize(json)?.findings {
            let counts = baseline.entries.entry(paths::join(folder, path)).or_default();
            let known = counts.entry((rule, text)).or_default();
            *known = known.saturating_add(count.unwrap_or(1));
        }
        Ok(baseline)
    }

    /// Takes the findings that it holds out of `diagnostics`, and counts them. An echo goes if
    /// the finding that it repeats is held. The faults that the file `shipped` with use up their entries first.
    pub fn remove_known(
        &self,
        checked: &Checked,
        shipped: &[Diagnostic],
        diagnostics: &mut Vec<Diagnostic>,
    ) -> usize {
        if self.entries.is_empty() {
            return 0;
        }
        let mut left = self.entries.get(&checked.path).cloned().unwrap_or_default();
        for fault in shipped {
            left.entry(key(checked, fault)).and_modify(|count| *count = count.saturating_sub(1));
        }
        let before = diagnostics.len();
        let is_heir = self.heirs.contains(&checked.path);
        diagnostics.retain(|diagnostic| {
            let inherited = |key: &(String, String)| {
                let count = is_heir.then(|| self.inheritance.get(&from_anywhere(key.clone())));
                count.flatten().copied().unwrap_or(0)
            };
            match left.entry(key(checked, diagnostic)).or_insert_with_key(inherited) {
                count @ 1.. => {
                    *count -= 1;
                    false
                }
                _ => !(diagnostic.is_echo && self.holds_original_of(diagnostic)),
            }
        });
        before - diagnostics.len()
    }

    fn holds_original_of(&self, echo: &Diagnostic) -> bool {
        let counts = echo.related.iter().filter_map(|(place, _)| self.entries.get(&place.path));
        counts.flat_map(Counts::keys).any(|(rule, _)| rule == echo.rule.name)
    }

    /// How many findings it holds for each file at or below `paths`.
    pub fn counts_below(
        &self,
        paths: &[Utf8PathBuf],
    ) -> impl Iterator<Item = (&Utf8PathBuf, usize)> {
        let below = self.entries.iter().filter(|(path, _)| is_below(path, paths));
        below.map(|(path, counts)| (path, counts.values().copied().fold(0, usize::saturating_add)))
    }

    pub fn file(&self) -> Option<&Utf8Path> {
        self.file.as_deref()
    }

    /// Drops the findings that `other` lacks.
    pub fn keep_common(&mut self, other: &Self) {
        for (path, counts) in &mut self.entries {
            counts.retain(|key, count| {
                let theirs = other.entries.get(path).and_then(|counts| counts.get(key));
                *count = theirs.map_or(0, |theirs| *theirs.min(count));
                *count > 0
            });
        }
    }

    /// Adds the findings that only `other` has.
    pub fn add_missing(&mut self, other: Self) {
        for (path, theirs) in other.entries {
            let counts = self.entries.entry(path).or_default();
            for (key, count) in theirs {
                counts.entry(key).and_modify(|own| *own = count.max(*own)).or_insert(count);
            }
        }
    }

    pub fn without(mut self, uncompared: BTreeSet<Utf8PathBuf>) -> Self {
        self.entries.retain(|path, _| !uncompared.contains(path));
        Self { uncompared, ..self }
    }

    /// Lets entries follow their files.
    pub fn moved(self, moves: &[Move]) -> Self {
        let entries = self.entries.into_iter().map(|(path, it)| (Move::apply(moves, &path), it));
        Self { entries: entries.collect(), ..self }
    }

    /// Lets `new_files` have the findings of the files that are gone, or that they are shards of.
    pub fn inherited(
        mut self,
        now: &Snapshot,
        new_files: impl IntoIterator<Item = Utf8PathBuf>,
    ) -> Self {
        self.heirs = new_files.into_iter().collect();
        let wholes: BTreeSet<_> = self
            .heirs
            .iter()
            .filter_map(|it| Some(Utf8PathBuf::from(format!("{}.md", it.parent()?))))
            .collect();
        let origins =
            self.entries.iter().filter(|(path, _)| !now.is_file(path) || wholes.contains(*path));
        let findings = origins.flat_map(|(_, counts)| counts.clone());
        self.inheritance = findings.map(|(key, count)| (from_anywhere(key), count)).collect();
        self
    }

    /// One entry on each line, sorted, so that two branches' changes merge.
    pub fn to_text(&self, folder: &Utf8Path) -> Result<String> {
        let mut lines = Vec::new();
        for (path, counts) in &self.entries {
            for ((rule, text), &count) in counts {
                let (path, rule, text) =
                    (paths::relative(path, folder), rule.clone(), text.clone());
                let entry = Entry { path, rule, text, count: (count > 1).then_some(count) };
                lines.push(format!("\n    {}", serde_json::to_string(&entry)?));
            }
        }
        lines.sort();
        Ok(format!(
            "{{\n  \"version\": {VERSION},\n  \"findings\": [{}\n  ]\n}}\n",
            lines.join(",")
        ))
    }
}

pub(super) fn is_below(path: &Utf8Path, tops: &[Utf8PathBuf]) -> bool {
    tops.iter().any(|top| path.starts_with(top))
}

pub(super) fn key(checked: &Checked, diagnostic: &Diagnostic) -> (String, String) {
    (diagnostic.rule.name.to_owned(), marked_text(checked.text(), diagnostic))
}

/// A link is respelt when its text moves to another folder.
fn from_anywhere((rule, text): (String, String)) -> (String, String) {
    (rule, text.trim_start_matches("./").trim_start_matches("../").to_owned())
}

/// The start of what `diagnostic` marks in `text`, on one line.
fn marked_text(text: &str, diagnostic: &Diagnostic) -> String {
    let marked = text.get(diagnostic.span.range()).unwrap_or_default();
    let words = marked.split_whitespace().flat_map(|word| std::iter::once(' ').chain(word.chars()));
    words.skip(1).take(MAX_TEXT_CHARACTERS).collect()
}
