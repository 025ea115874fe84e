//! The rows that a tracker lacks.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use camino::Utf8PathBuf;
use regex::Regex;
use rustc_hash::FxHashMap;

use super::{Planned, Sources, StoryFile, Tracked, titles};
use crate::language::{Id, Status, WrittenId};
use crate::project::{Snapshot, stock};
use crate::sprint::facts::details;
use crate::sprint::facts::outline::Form;
use crate::sprint::facts::tracker::{Role, Row, tracker_word};
use crate::syntax::{Span, lines, yaml};

/// A story that has no row and should have one.
pub struct Untracked {
    pub id: Id,
    pub key: String,
    /// `None` if its file gives one that is not understood.
    pub status: Option<Status>,
    /// Its heading in the epics, else its file.
    pub place: (Utf8PathBuf, Span),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NewRow {
    pub id: Id,
    pub role: Role,
    pub key: String,
    pub status: String,
}

impl NewRow {
    pub fn line(&self) -> String {
        let is_plain = self.key.chars().all(|c| c.is_alphanumeric() || "-_.".contains(c));
        let is_date = !self.key.contains(char::is_alphabetic);
        let key = if is_plain && !is_date { self.key.clone() } else { yaml::scalar(&self.key) };
        format!("{key}: {}", self.status)
    }

    pub fn order(&self) -> (Id, Role, Id) {
        (self.id.epic(), self.role, self.id)
    }
}

/// A title as BMad's sprint script puts it in a key.
pub fn slug(title: &str) -> String {
    // Python's `\w`, which takes no vowel mark.
    static GAPS: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"[^\p{L}\p{N}_]+").expect("a valid pattern"));
    let slug: String =
        GAPS.replace_all(&title.to_lowercase(), "-").trim_matches('-').chars().take(60).collect();
    slug.trim_end_matches('-').to_owned()
}

/// The key that the script gives the story whose heading has its id at `id`.
fn heading_key(text: &str, id: Span, title: &str) -> String {
    let slug = match slug(title).as_str() {
        "" => {
            let rest = lines::after(text, id.end).trim();
            let raw = rest.strip_prefix(':').unwrap_or(rest).trim_end_matches('#').trim();
            stock::sha256(raw.as_bytes())[..8].to_owned()
        }
        slug => slug.to_owned(),
    };
    // The script drops the zeros before the epic's number, and keeps the story's.
    let unpadded = text[id].trim_start_matches('0');
    let zero = if unpadded.starts_with('.') || unpadded.starts_with('-') { "0" } else { "" };
    // With dashes alone, `4.5-1` would read as story 4.5.
    let joiners = if unpadded.contains('.')
        && unpadded.contains('-')
        && unpadded.starts_with(char::is_numeric)
    {
        "_"
    } else {
        "._"
    };
    format!("{zero}{}-{slug}", unpadded.replace(|it| joiners.contains(it), "-"))
}

/// The key that the script would write in place of this row's.
pub fn fresh_key(tracked: &Tracked, planned: &Planned, row: &Row) -> Option<String> {
    let entry = planned.stories.get(&row.id).filter(|it| it.is_binding)?;
    let written = &entry.document.text()[entry.item.span];
    let is_read_by_it =
        entry.item.is_heading() && row.id.depth() == 2 && written.starts_with(char::is_numeric);
    let key = heading_key(entry.document.text(), entry.item.span, entry.title());
    (is_read_by_it && key != tracked.text(row.key)).then_some(key)
}

/// BMad finds a story's file by its key, so a name that can be a key is one.
fn file_key(file: &StoryFile) -> String {
    let stem = file.stem();
    let written = WrittenId::in_name(stem).into_iter().find(|it| it.id == file.id);
    if written.is_some_and(|it| {
        it.span.start == 0
            && !stem.contains('.')
            && (it.span.end < stem.len() || file.id.is_ticket())
    }) {
        return stem.to_owned();
    }
    let id = file.id.to_string();
    heading_key(&id, Span::at(0, id.len()), file.title())
}

/// In the order of their ids. What was removed, or is another tracker's, is not among them.
pub fn stories(snapshot: &Snapshot, tracked: &Tracked) -> Vec<Untracked> {
    let sources = &tracked.sources;
    let planned = Planned::of(snapshot, sources);
    let others = others(snapshot, sources);
    let is_dropped = |id: Id| {
        let tracker = tracked.document.as_deref();
        tracker.is_some_and(|it| {
            details(it).is_some_and(|rows| rows.tracker.dropped(it.text()).contains(&id))
        })
    };
    let binding = planned.stories.values().filter(|it| it.is_binding).map(|it| it.item.id);
    let ids: BTreeSet<Id> = binding.chain(sources.named_ids()).collect();
    let renumbered = renumbered(tracked, &planned);
    let untracked = |id: Id| {
        let (entry, file) = (planned.stories.get(&id), sources.story(snapshot, id));
        let is_anothers = |other: &Tracked| {
            let is_in_its_plan = |file: &StoryFile| {
                let theirs = Planned::of(snapshot, &other.sources);
                entry.is_none()
                    && theirs
                        .stories
                        .get(&id)
                        .is_some_and(|it| titles::agree(file.title(), it.title()))
            };
            if sources.is_kin(&other.sources) {
                other.covers(id)
            } else {
                file.as_ref().is_some_and(is_in_its_plan)
            }
        };
        let is_keyed = file.as_ref().is_some_and(|it| tracked.row_of(snapshot, it).is_some());
        let is_removed = entry.is_some_and(|it| it.item.is_shelved())
            && file.as_ref().is_none_or(|it| it.status() != Some(Status::Done));
        if is_keyed || is_removed || others.iter().any(|it| is_anothers(it)) {
            return None;
        }
        let entry = entry.filter(|entry| entry.is_binding);
        let (key, place) = match (entry, &file) {
            (Some(it), _) if it.item.form == Form::Counted => {
                let id = id.to_string();
                (
                    heading_key(&id, Span::at(0, id.len()), it.title()),
                    (it.document.path.clone(), it.item.span),
                )
            }
            (Some(it), _) => (
                heading_key(it.document.text(), it.item.span, it.title()),
                (it.document.path.clone(), it.item.span),
            ),
            (None, Some(it)) => (file_key(it), (it.document.path.clone(), it.span())),
            (None, None) => return None,
        };
        let is_split = file.is_none()
            && sources
                .named_ids()
                .any(|it| it.parent() == Some(id) && sources.story(snapshot, it).is_some());
        let status = file
            .map_or(entry.and_then(|it| it.item.status).or(Some(Status::Backlog)), |it| {
                it.standing()
            });
        (status != Some(Status::Closed) && !is_split).then_some(Untracked {
            id,
            key,
            status,
            place,
        })
    };
    ids.into_iter()
        .filter(|id| !tracked.covers(*id) && !renumbered.contains_key(id))
        .filter_map(untracked)
        .filter(|it| !is_dropped(it.id))
        .collect()
}

/// The planned stories that have no key, while a key that the plan lacks spells their title.
pub fn renumbered<'a>(tracked: &'a Tracked, planned: &Planned) -> BTreeMap<Id, &'a Row> {
    let unplanned = tracked.stories().filter(|row| !planned.covers(row.id));
    let by_title: FxHashMap<_, _> =
        unplanned.map(|row| (titles::plain(tracked.slug(row)), row)).collect();
    let keyless = planned.stories.iter().filter(|(id, it)| it.is_binding && !tracked.covers(**id));
    let titled = keyless.filter(|(_, entry)| !by_title.is_empty() && !entry.title().is_empty());
    titled
        .filter_map(|(id, entry)| Some((*id, *by_title.get(&titles::plain(entry.title()))?)))
        .collect()
}

fn others(snapshot: &Snapshot, sources: &Sources) -> Vec<std::sync::Arc<Tracked>> {
    let all = Sources::all(snapshot, &sources.project);
    let others = all.iter().filter(|it| it.tracker.is_some() && it.tracker != sources.tracker);
    others.map(|it| Tracked::of(snapshot, it)).collect()
}

/// The rows for every epic and story that has none.
pub fn rows(snapshot: &Snapshot, tracked: &Tracked) -> Vec<NewRow> {
    let (planned, others) =
        (Planned::of(snapshot, &tracked.sources), others(snapshot, &tracked.sources));
    let is_anothers = |id| {
        others.iter().any(|it| {
            it.sources.is_kin(&tracked.sources) && it.rows.iter().any(|row| row.epic == id)
        })
    };
    let is_unsplit = |id: Id| !planned.stories.keys().any(|it| it.is_within(id));
    let entries = planned.epics.values().chain(planned.stories.values());
    let epics = entries
        .filter(|it| it.is_binding && it.item.status.is_none() && !it.item.id.is_ticket())
        .map(|it| it.item.id.epic());
    let epics = epics.filter(|&id| {
        !is_anothers(id) && (is_unsplit(id) || tracked.stories().any(|it| it.epic == id))
    });
    rows_for(tracked, &stories(snapshot, tracked), epics.collect())
}

/// The rows that `stories` and `epics` need, in order.
pub fn rows_for(tracked: &Tracked, stories: &[Untracked], mut epics: BTreeSet<Id>) -> Vec<NewRow> {
    let new = |id, role, key: String, status: &str| {
        // A row that a comment swallowed comes back as it was.
        let buried = tracked.buried.iter().find(|it| (it.id, it.role) == (id, role));
        let (key, status) = buried
            .map_or((key, status), |it| (tracked.text(it.key).to_owned(), tracked.text(it.value)));
        NewRow { id, role, key, status: status.to_owned() }
    };
    let known = stories
        .iter()
        .filter_map(|it| Some(new(it.id, Role::Story, it.key.clone(), tracker_word(it.status?))));
    let mut rows: Vec<_> = known.collect();
    epics.extend(rows.iter().filter(|it| !it.id.is_ticket()).map(|it| it.id.epic()));
    for epic in epics.into_iter().filter(|&epic| tracked.row(epic, Role::Epic).is_none()) {
        let old = tracked.stories().filter(|it| it.epic == epic).map(|it| it.status);
        let own: Vec<_> = old
            .chain(stories.iter().filter(|it| it.id.is_within(epic)).map(|it| it.status))
            .collect();
        let status = if own.iter().all(|it| it.is_some_and(|it| it <= Status::Draft)) {
            Status::Backlog
        } else if own.iter().all(|it| it.is_some_and(Status::is_finished)) {
            Status::Done
        } else {
            Status::InProgress
        };
        rows.push(new(epic, Role::Epic, format!("epic-{epic}"), status.name()));
        if tracked.row(epic, Role::Retrospective).is_none() {
            rows.push(new(
                epic,
                Role::Retrospective,
                format!("epic-{epic}-retrospective"),
                "optional",
            ));
        }
    }
    rows.sort_by_key(NewRow::order);
    rows
}

/// "1 epic and 3 stories".
pub fn counted(rows: &[NewRow]) -> String {
    let count = |role, one: &str, many: &str| match rows.iter().filter(|it| it.role == role).count()
    {
        1 => format!("1 {one}"),
        count => format!("{count} {many}"),
    };
    format!("{} and {}", count(Role::Epic, "epic", "epics"), count(Role::Story, "story", "stories"))
}
