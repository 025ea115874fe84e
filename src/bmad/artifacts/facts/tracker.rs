//! `sprint-status.yaml`.

use sha2::{Digest, Sha256};

use super::{Id, Stated, Status, Target, Written};
use crate::project::{Facts, Need};
use crate::syntax::data::Node;
use crate::syntax::{Span, lines};

pub const STATUSES: &str = "development_status";
pub const HEADER: [(&str, &str); 8] = [
    ("generated", "When the tracker was created, as MM-DD-YYYY HH:MM"),
    ("last_updated", "When a status last changed"),
    ("project", "The project's name"),
    ("project_key", "The project's key in another tracking system"),
    ("tracking_system", "Where work is tracked: file-system"),
    ("story_location", "The folder of the story files"),
    (STATUSES, "The status of each epic, story and retrospective"),
    ("action_items", "What retrospectives decided: epic, action, owner and status"),
];

/// In the order in which an epic's keys are listed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    Epic,
    Story,
    Retrospective,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Row {
    pub role: Role,
    pub key: Span,
    /// The longer reading first.
    pub readings: Vec<Written>,
    /// Without quotes; empty if there is none.
    pub value: Span,
    pub status: Option<Status>,
}

#[derive(Debug, Default)]
pub struct Tracker {
    /// The keys within the grammar.
    pub rows: Vec<Row>,
    /// What reads like a row, inside a comment.
    pub buried: Vec<Row>,
}

impl Role {
    pub fn statuses(self) -> &'static [&'static str] {
        match self {
            Self::Epic => &["backlog", "in-progress", "done"],
            Self::Story => &["backlog", "ready-for-dev", "in-progress", "review", "done"],
            Self::Retrospective => &["optional", "done"],
        }
    }

    /// Whether BMad's sprint script reads `word`, as it does those of earlier releases.
    pub fn allows(self, word: &str) -> bool {
        let legacy = match self {
            Self::Epic => &["contexted"][..],
            Self::Story => &["drafted", "contexted"],
            Self::Retrospective => &[],
        };
        self.statuses().contains(&word) || legacy.contains(&word)
    }
}

/// The key that BMad's sprint script gives a story.
pub fn story_key(id: Id, title: &str) -> String {
    let lower = title.to_lowercase();
    let words = lower.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|it| !it.is_empty());
    let slug: String = words.collect::<Vec<_>>().join("-").chars().take(60).collect();
    let slug = match slug.trim_end_matches('-') {
        "" => Sha256::digest(title)[..4].iter().map(|byte| format!("{byte:02x}")).collect(),
        slug => slug.to_owned(),
    };
    format!("{}-{slug}", id.dashed())
}

pub(super) fn read(text: &str, facts: &mut Facts) -> Tracker {
    let mut tracker = Tracker::default();
    let Some(statuses) = facts.root().entry(STATUSES) else { return tracker };
    statuses.value.walk(&mut |_, node| {
        for entry in node.entries() {
            let value = entry.value.get("status").unwrap_or(&entry.value);
            let value =
                value.text().map_or(Span::empty(entry.key.span.end), |_| value.content(text));
            tracker.rows.extend(row(text, entry.key.content(text), value));
        }
    });
    tracker.rows.sort_by_key(|row| row.key);
    let start = statuses.key.span.end;
    let later = facts.root().entries().iter().map(|it| it.key.span.start).find(|&it| it > start);
    tracker.buried = text[start..later.unwrap_or(text.len())]
        .lines()
        .filter_map(|it| buried(text, it))
        .collect();

    let items = facts.root().items_at(&["action_items"]).iter();
    let epics = items.filter_map(|item| item.get("epic")).filter(|it| it.text().is_some());
    let mut references: Vec<_> =
        epics.map(|it: &Node| Target::Epic.at(it.content(text), Need::Optional)).collect();
    for row in &tracker.rows {
        references.push(Target::Key.at(row.key, Need::Optional));
        references
            .extend((!row.value.is_empty()).then(|| Target::Status.at(row.value, Need::Optional)));
    }
    facts.references = references;
    tracker
}

fn row(text: &str, key: Span, value: Span) -> Option<Row> {
    let name = &text[key];
    let (role, readings) = match name.starts_with("epic-") {
        true => {
            let written = Written::at(name, "epic-".len(), b".")?;
            match &name[written.span.end..] {
                "" => (Role::Epic, vec![written]),
                "-retrospective" => (Role::Retrospective, vec![written]),
                _ => return None,
            }
        }
        false => (Role::Story, Some(Written::in_name(name)).filter(|it| !it.is_empty())?),
    };
    let status = Stated::read(text, &text[value]).and_then(|it| it.status);
    Some(Row { role, key, readings, value, status })
}

/// A comment that ends in `key: status`, or goes on only with another comment.
fn buried(text: &str, line: &str) -> Option<Row> {
    let (_, comment) = line.split_once('#')?;
    comment.match_indices(": ").find_map(|(colon, _)| {
        let colon = Span::of(text, comment).start + colon;
        let before = lines::before(text, colon);
        let word = before.rsplit([' ', '\t', '#']).next()?;
        let value = lines::after(text, colon + 1).split('#').next()?.trim();
        // A lost line break may leave the key joined to the comment's last word.
        let start = word.find("epic-").or(word.find(|c: char| c.is_ascii_digit()))?;
        let row = row(text, Span::of(text, &word[start..]), Span::of(text, value))?;
        (row.role.allows(value) && word[start..].contains('-')).then_some(row)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_are_those_of_the_sprint_script() {
        let key = |id, title| story_key(Id::parse(id).unwrap(), title);
        assert_eq!(key("1.1", "User's Log-in & café_x"), "1-1-user-s-log-in-café_x");
        assert_eq!(key("1.4.1", "登录 页面"), "1-4-1-登录-页面");
        assert_eq!(key("1.5B", ""), "1-5b-e3b0c442");
    }
}
