//! `sprint-status.yaml`.

use std::sync::OnceLock;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Stated;
use super::kinds::{EpicId, StatusWord, TrackerKey};
use crate::language::{Id, Status, WrittenId, mentions, prose};
use crate::project::{Facts, Need, Reference};
use crate::syntax::data::{Entry, Node, Tree};
use crate::syntax::{Span, lines, yaml};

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
    /// The ids that the key can be read as, the longer first, with spans in the key.
    pub readings: Vec<WrittenId>,
    /// The first reading, until `Tracked` has weighed them.
    pub id: Id,
    pub epic: Id,
    /// Without quotes; empty if there is none.
    pub value: Span,
    pub status: Option<Status>,
}

#[derive(Debug, Default)]
pub struct Rows {
    pub live: Vec<Row>,
    /// The keys that name no epic, story or retrospective.
    pub unread: Vec<Span>,
    /// What reads like a row, inside a comment.
    pub buried: Vec<Row>,
    /// Those that have a line of their own among the rows.
    pub comments: Vec<Span>,
    /// The stories whose keys were moved to a section of the team's own.
    set_apart: Vec<Id>,
    dropped: OnceLock<Vec<Id>>,
    /// Whether no syntax error can hide a row.
    pub are_all_seen: bool,
    /// Whether the file holds other text than a tracker.
    pub is_overwritten: bool,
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

/// The tree of a tracker in which a field may start with `{project-root}` unquoted, as BMad's
/// template invites. Values must be taken from the text.
pub fn parse(text: &str) -> Tree {
    let mut masked = text.to_owned();
    for line in prose::lines(text) {
        if let Some((key, value)) = line.split_once(": ")
            && key.starts_with(char::is_alphabetic)
            && key != STATUSES
            && value.trim_start().starts_with('{')
            && !value.contains(": ")
        {
            masked.replace_range(Span::of(text, value).range(), &value.replace(['{', '}'], "_"));
        }
    }
    yaml::parse(&masked)
}

pub(super) fn read(text: &str, facts: &mut Facts) -> Rows {
    let lenient = facts.parsed_root().is_none().then(|| parse(text));
    let Some(tree) = lenient.as_ref().or(facts.data.as_ref()) else { return Rows::default() };
    let mut rows = Rows::of(text, tree);
    let items = tree.root.items_at(&["action_items"]).iter();
    let epics = items.filter_map(|item| item.get("epic")).filter(|it| it.text().is_some());
    facts.references =
        epics.map(|it| Reference::new(it.content(text), EpicId, Need::Optional)).collect();
    for row in &rows.live {
        facts.references.push(Reference::new(row.key, TrackerKey, Need::Optional));
        if !row.value.is_empty() {
            facts.references.push(Reference::new(row.value, StatusWord, Need::Optional));
        }
    }
    let is_other_text = tree.error.is_some() || !(tree.root.is_map() || tree.root.is_null());
    let has_keys = prose::lines(text).any(|line| {
        let key = line.trim_start().split_once(':').map_or("", |(key, _)| key);
        key == "<<<<<<<"
            || key == STATUSES
            || (line.starts_with(key) && HEADER.iter().any(|(it, _)| *it == key))
    });
    rows.is_overwritten = is_other_text && !has_keys;
    if rows.is_overwritten {
        // Where other text breaks the rules of YAML is of no interest.
        facts.data = None;
    } else if let Some((data, lenient)) = facts.data.as_mut().zip(lenient) {
        data.root = lenient.root;
    }
    rows
}

impl Rows {
    pub fn of(text: &str, tree: &Tree) -> Self {
        let mut rows = Self { are_all_seen: tree.error.is_none(), ..Self::default() };
        let Some(statuses) = tree.root.entry(STATUSES) else { return rows };
        for entry in statuses.value.entries() {
            let count = rows.live.len();
            rows.add(text, entry);
            entry
                .value
                .walk(&mut |_, node| node.entries().iter().for_each(|it| rows.add(text, it)));
            if rows.live.len() == count {
                rows.unread.push(entry.key.content(text));
            }
        }
        rows.live.sort_by_key(|row| row.key);
        rows.keep_one_key_for_each_epic(text);
        rows.recast_unlabelled_epics(text);
        let sections = tree.root.entries().iter().filter(|it| it.name() != STATUSES);
        let finished = sections.flat_map(|it| it.value.entries()).filter(|it| {
            it.value
                .text()
                .and_then(Status::meant_by)
                .is_some_and(|it| it.is_finished() || it.is_shelved())
        });
        rows.set_apart =
            finished.flat_map(|it| WrittenId::in_name(it.name())).map(|it| it.id).collect();
        let start = statuses.key.span.end;
        let later = tree.root.entries().iter().map(|it| it.key.span.start).find(|&it| it > start);
        for line in prose::lines(&text[start..later.unwrap_or(text.len())]) {
            let Some((before, comment)) = line.split_once('#') else { continue };
            rows.buried.extend(buried(text, comment));
            if before.trim().is_empty() {
                rows.comments.push(Span::of(text, comment));
            }
        }
        rows
    }

    /// The stories that a comment or another section shows were taken out on purpose.
    pub fn dropped(&self, text: &str) -> &[Id] {
        self.dropped.get_or_init(|| {
            let commented = self.comments.iter().flat_map(|&it| dropped(&text[it]));
            commented.chain(self.set_apart.iter().copied()).collect()
        })
    }

    /// `pm-01` is an epic beside `pm-01-2-labels`, and `pm-01-retrospective` is never a story.
    fn recast_unlabelled_epics(&mut self, text: &str) {
        let stories = self.live.iter().filter(|it| it.role == Role::Story && it.id.depth() > 1);
        let looked_back_on = self.live.iter().filter(|it| text[it.key].ends_with("-retrospective"));
        let epics: FxHashSet<_> = stories.chain(looked_back_on).map(|it| it.epic).collect();
        for row in self.live.iter_mut().filter(|it| it.role == Role::Story && it.id.depth() == 1) {
            row.role = match &text[row.key][row.readings[0].span.end..] {
                "-retrospective" | "-retro" if epics.contains(&row.id) => Role::Retrospective,
                "" if epics.contains(&row.id) => Role::Epic,
                _ => Role::Story,
            };
        }
    }

    fn add(&mut self, text: &str, entry: &Entry) {
        let value = entry.value.get("status").unwrap_or(&entry.value);
        let value = value.text().map_or(Span::empty(entry.key.span.end), |_| value.content(text));
        self.live.extend(row(text, entry.key.content(text), value));
    }

    /// Beside `epic-2`, above it or below, `epic-2-cleanup` is something else.
    fn keep_one_key_for_each_epic(&mut self, text: &str) {
        let is_bare = |it: &Row| it.readings[0].span.end == it.key.len();
        let mut epics: Vec<_> = self.live.iter().filter(|it| it.role == Role::Epic).collect();
        epics.sort_by_key(|it| !is_bare(it));
        let mut keys = FxHashMap::default();
        for row in epics {
            keys.entry(row.id).or_insert(&text[row.key]);
        }
        let is_other = |it: &mut Row| it.role == Role::Epic && keys[&it.id] != &text[it.key];
        self.unread.extend(self.live.extract_if(.., is_other).map(|it| it.key));
        self.unread.sort_unstable();
    }
}

/// The role and the ids of a key.
pub fn read_key(name: &str) -> Option<(Role, Vec<WrittenId>)> {
    let series = name.split_once("epic-").filter(|(lead, _)| {
        lead.is_empty()
            || lead.strip_suffix('-').is_some_and(|it| it.chars().all(char::is_alphabetic))
    });
    let stories = WrittenId::in_name(name);
    let Some((lead, _)) = series.filter(|_| stories.is_empty()) else {
        return (!stories.is_empty()).then_some((Role::Story, stories));
    };
    let mut written = WrittenId::at(name, lead.len() + "epic-".len(), ".-")?;
    if !lead.is_empty() {
        written.id = Id::parse(&format!("{lead}{}", &name[written.span]))?;
    }
    let rest = &name[written.span.end..];
    let role = if rest.starts_with("-retro") { Role::Retrospective } else { Role::Epic };
    let is_a_story = role == Role::Epic
        && !rest.is_empty()
        && (written.id.depth() > 1 || rest.starts_with("-story"));
    (!is_a_story).then(|| (role, vec![written]))
}

fn row(text: &str, key: Span, value: Span) -> Option<Row> {
    let (role, readings) = read_key(&text[key])?;
    let status = Stated::read(text, &text[value]).and_then(|it| it.status);
    let id = readings.first()?.id;
    let epic = if role == Role::Story { id.epic() } else { id };
    Some(Row { role, key, readings, id, epic, value, status })
}

/// A comment that ends in `key: status`, or goes on only with another comment.
fn buried(text: &str, comment: &str) -> Option<Row> {
    comment.split('#').find_map(|part| {
        let (lead, value) = part.rsplit_once(':').filter(|(_, value)| value.starts_with(' '))?;
        let (word, value) = (lead.rsplit([' ', '\t']).next()?, value.trim());
        // A lost line break may leave the key joined to the comment's last word.
        let is_whole = lines::before(text, Span::of(text, word).start).trim() == "#";
        let start = if is_whole {
            0
        } else {
            word.find("epic-").or(word.find(|c: char| c.is_ascii_digit()))?
        };
        let row = row(text, Span::of(text, &word[start..]), Span::of(text, value))?;
        (row.role.allows(value) && word[start..].contains('-')).then_some(row)
    })
}

/// The stories of `# 2-3-labels: backlog` and of `# Story 2.3 was removed`.
fn dropped(comment: &str) -> Vec<Id> {
    let first = comment.split_whitespace().next().unwrap_or_default();
    let mut words = comment.split(|c: char| !c.is_alphabetic());
    let says_so =
        words.any(|it| it == "merged" || Status::meant_by(it).is_some_and(Status::is_shelved));
    let mut ids = Vec::new();
    if says_so || first.ends_with(':') {
        ids.extend(WrittenId::in_name(first).iter().map(|it| it.id));
    }
    if says_so {
        ids.extend(mentions::find(comment).iter().filter(|it| !it.is_epic).map(|it| it.id));
    }
    ids
}

/// The tracker's word for a status that a story gives. A draft is not ready yet.
pub fn tracker_word(status: Status) -> &'static str {
    match status {
        Status::Draft => Status::Backlog.name(),
        Status::Closed => "cancelled",
        status => status.name(),
    }
}

/// What retrospectives decided, and nobody has done yet.
pub fn open_action_items(tracker: &Node) -> impl Iterator<Item = &Node> {
    tracker.items_at(&["action_items"]).iter().filter(|item| {
        let stated = item.text_at(&["status"]).and_then(|word| Stated::read(word, word)?.status);
        !stated.is_some_and(Status::is_finished)
    })
}
