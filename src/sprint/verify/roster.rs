//! The names by which git's history can mean each story of a sprint.

use std::collections::BTreeSet;

use camino::{Utf8Path, Utf8PathBuf};
use rustc_hash::FxHashMap;

use crate::language::{Id, Status, WrittenId, mentions};
use crate::project::{Snapshot, paths};
use crate::sprint::facts::story::field;
use crate::sprint::model::{Sprint, Story};
use crate::sprint::store::{Store, StoreKind};

/// It holds no text of a story, so that typing in one leaves it as it is.
#[derive(PartialEq, Eq)]
pub struct Roster {
    pub project: Utf8PathBuf,
    pub tracker: Option<Utf8PathBuf>,
    pub ledger: Option<Utf8PathBuf>,
    /// In the order of `Sprint::stories`.
    pub members: Vec<Member>,
    /// Keys and files' names, without `.md`.
    names: FxHashMap<String, usize>,
    /// `None` where several stories have the number.
    numbers: FxHashMap<Id, Option<usize>>,
}

#[derive(PartialEq, Eq)]
pub struct Member {
    pub id: String,
    pub number: Option<Id>,
    pub status: Option<Status>,
    pub word: String,
    pub is_claimed: bool,
    pub path: Option<Utf8PathBuf>,
    pub gate: Option<Utf8PathBuf>,
    /// The revisions that its file records from before and after the work.
    pub baseline: Option<String>,
    pub last_revision: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Owner {
    Member(usize),
    /// A story that the sprint does not have today.
    Stranger(String),
}

impl Roster {
    pub fn of(snapshot: &Snapshot, store: &Store, sprint: &Sprint) -> Self {
        let (mut names, mut numbers) = (FxHashMap::default(), FxHashMap::default());
        for (index, story) in sprint.stories.iter().enumerate() {
            let key = story.key.as_ref().map(|(key, _)| key.as_str());
            let own = key.into_iter().chain(story.file.as_ref().map(|file| file.stem()));
            names.extend(own.map(|name| (name.to_owned(), index)));
            if let Some(number) = story.number.or_else(|| Id::parse(&story.id)) {
                numbers.entry(number).and_modify(|known| *known = None).or_insert(Some(index));
            }
        }
        let tracker = store.path.clone().filter(|_| matches!(store.kind, StoreKind::Markdown(_)));
        let members = sprint.stories.iter().map(Member::of).collect();
        Self {
            project: store.project.clone(),
            tracker,
            ledger: store.ledger(snapshot),
            members,
            names,
            numbers,
        }
    }

    pub fn index_of(&self, file: &Utf8Path) -> Option<usize> {
        self.members
            .iter()
            .position(|it| it.path.as_ref().is_some_and(|it| paths::is_same(it, file)))
    }

    /// `None` for the key of an epic, or of no story at all.
    pub fn owner_of_key(&self, key: &str) -> Option<Owner> {
        let is_story = !WrittenId::in_name(key).is_empty() && !key.starts_with("epic");
        self.owner_of_file(key, is_story)
    }

    pub fn owner_of_file(&self, name: &str, is_story: bool) -> Option<Owner> {
        let name = name.strip_suffix(".md").unwrap_or(name);
        match self.names.get(name) {
            Some(&index) => Some(Owner::Member(index)),
            // A story may have been renumbered, so its number alone does not make it today's.
            None => is_story.then(|| Owner::Stranger(name.to_owned())),
        }
    }

    /// The stories that a commit's subject names: "Story 1.2", `feat(1-2): ...` or a whole key.
    pub fn named_in(&self, subject: &str) -> BTreeSet<Owner> {
        let mut named = BTreeSet::new();
        let mut ids = Vec::new();
        for mention in mentions::find(subject).iter().filter(|it| !it.is_epic) {
            ids.extend([mention.id].into_iter().chain(mention.other_end));
        }
        let is_separator = |c: char| !c.is_alphanumeric() && !"-._".contains(c);
        for word in subject.split(is_separator).map(|word| word.trim_matches(['-', '.'])) {
            let Some(reading) = WrittenId::in_name(word).into_iter().find(|it| it.id.depth() > 1)
            else {
                named.extend(self.owner_of_file(word, false).filter(|_| word.contains('-')));
                continue;
            };
            // In the middle of a sentence, `1.2` may be a version.
            let before = subject[..crate::syntax::Span::of(subject, word).start].trim_end();
            let is_bare = reading.span.len() == word.len() && !word.contains('-');
            if let Some(owner) = self.owner_of_file(word, false) {
                named.insert(owner);
            } else if self.numbers.contains_key(&reading.id)
                && (!is_bare
                    || before.is_empty()
                    || before.ends_with(['(', '[', ':', ',', '+', '&']))
            {
                ids.push(reading.id);
            }
        }
        named.extend(ids.into_iter().map(|id| match self.numbers.get(&id) {
            Some(&Some(index)) => Owner::Member(index),
            _ => Owner::Stranger(id.to_string()),
        }));
        named
    }

    pub fn label<'a>(&'a self, owner: &'a Owner) -> &'a str {
        match owner {
            Owner::Member(index) => &self.members[*index].id,
            Owner::Stranger(name) => name,
        }
    }

    /// The story in progress or, if there is none, in review; provided that there is only one.
    pub fn sole_under_way(&self) -> Option<usize> {
        let with = |status| -> Vec<_> {
            (0..self.members.len()).filter(|&it| self.members[it].status == Some(status)).collect()
        };
        match (&with(Status::InProgress)[..], &with(Status::Review)[..]) {
            (&[only], _) | ([], &[only]) => Some(only),
            _ => None,
        }
    }
}

impl Member {
    fn of(story: &Story) -> Self {
        let text = story.file.as_ref().map_or("", |file| file.document.text());
        let recorded = |key| Some(text[field(text, key)?].split_whitespace().next()?.to_owned());
        Self {
            id: story.id.clone(),
            number: story.number,
            status: story.status,
            word: story.word.clone(),
            is_claimed: story.is_claimed(),
            path: story.path().map(Into::into),
            gate: story.gate.clone(),
            baseline: recorded("baseline_commit").or_else(|| recorded("baseline_revision")),
            last_revision: recorded("final_revision"),
        }
    }

    pub fn file_name(&self) -> &str {
        self.path.as_ref().and_then(|path| path.file_name()).unwrap_or_default()
    }
}
