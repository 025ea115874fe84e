//! What a turn deleted or cut away. Text that went to another file is not lost.

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};

use camino::{Utf8Path, Utf8PathBuf};
use rustc_hash::FxHashSet;

use super::{Interval, Lapse, Sprints, is_touched};
use crate::language::{Id, Status, prose};
use crate::project::Snapshot;
use crate::sprint::model::Story;
use crate::syntax::Format;

const REMEDY: &str = "put back what is lost, unless the user asked for this";
/// One or two comments go when they are out of date.
const MANY_COMMENTS: usize = 3;

type Pair<'a> = (Option<&'a Story>, Option<&'a Story>);

struct Search<'a> {
    interval: &'a Interval<'a>,
    sprints: &'a Sprints<'a>,
    /// The lines that each file gained in the turn.
    gained: OnceCell<Vec<(Utf8PathBuf, FxHashSet<String>)>>,
}

pub(super) fn find(interval: &Interval, sprints: &Sprints) -> Vec<Lapse> {
    let (search, pairs) = (Search { interval, sprints, gained: OnceCell::new() }, sprints.pairs());
    let mut plans = BTreeMap::<_, Vec<_>>::new();
    for (old, new) in pairs.iter().filter_map(|&(old, new)| Some((old?, new))) {
        if let Some(entry) = old.entry.as_ref().filter(|it| Some(&*it.path) != old.path()) {
            plans.entry(&*entry.path).or_default().push((old, new));
        }
    }
    let store = sprints.old_store.path.as_deref().filter(|it| interval.then.is_file(it));
    let of_store = store.into_iter().flat_map(|path| {
        let of_keys = (!plans.contains_key(path)).then(|| search.in_tracker(path, &pairs));
        [of_keys.flatten(), search.of_comments(path)].map(|loss| Some((path, loss?)))
    });
    let of_plans =
        plans.iter().map(|(path, stories)| Some((*path, search.in_plan(path, stories)?)));
    let of_files =
        pairs.iter().map(|&(old, new)| Some((old?.path()?, search.of_story(old?, new)?)));
    let all = of_store.chain(of_plans).chain(of_files).flatten();
    all.map(|(path, loss)| interval.lapse(path, &format!("{loss}; {REMEDY}"))).collect()
}

impl Search<'_> {
    fn in_tracker(&self, path: &Utf8Path, pairs: &[Pair]) -> Option<String> {
        let Interval { then, now, .. } = *self.interval;
        let successor = self.sprints.new_store.path.as_deref();
        if !now.is_file(path) && successor.is_none_or(|it| then.entry(it).is_some()) {
            let is_lost = self.is_lost(path, &text(then, path));
            return is_lost.then(|| "the tracker was deleted".to_owned());
        }
        let is_migrated = successor != Some(path);
        // An initiative's list holds epics, and no keys.
        if !is_migrated && self.sprints.old.stories.iter().all(|story| story.key.is_none()) {
            return self.cut(path, &text(then, path), &text(now, path));
        }
        let is_dropped = |&(old, new): &(&Story, Option<&Story>)| {
            old.key.as_ref().is_some_and(|(key, _)| {
                new.is_none_or(|new| new.key.is_none() && !is_migrated)
                    && !self.is_replaced(old)
                    && !self.has_moved(path, key)
            })
        };
        dropped(pairs.iter().filter_map(|&(old, new)| Some((old?, new))).filter(is_dropped))
    }

    fn of_comments(&self, path: &Utf8Path) -> Option<String> {
        let Interval { then, now, .. } = *self.interval;
        let (old, new) = (text(then, path), now.source(path).ok()?);
        let (old, new) = (comments(&old), comments(&new.text));
        let fewer = old.len().saturating_sub(new.len());
        let kept: FxHashSet<_> = new.into_iter().map(letters).collect();
        let mut lost =
            old.iter().filter(|it| !kept.contains(&letters(it)) && !self.has_moved(path, it));
        if fewer < MANY_COMMENTS {
            return None;
        }
        let (first, count) = (lost.next()?, lost.count() + 1);
        (count >= MANY_COMMENTS)
            .then(|| format!("{} comments were dropped, such as `#{first}`", count.min(fewer)))
    }

    /// `stories` are those that had their entry in the file.
    fn in_plan(&self, path: &Utf8Path, stories: &[(&Story, Option<&Story>)]) -> Option<String> {
        let Interval { then, now, .. } = *self.interval;
        let (old_text, new_text) = (text(then, path), text(now, path));
        if old_text == new_text {
            return None;
        }
        let home = |new: Option<&Story>| Some(new?.entry.as_ref()?.path.clone());
        let is_dropped = |&(old, new): &(&Story, Option<&Story>)| {
            let span = old.entry.as_ref().and_then(|entry| entry.span);
            let entry = span.and_then(|span| old_text.get(span.range())).unwrap_or(&old_text);
            home(new).is_none() && !self.is_replaced(old) && self.is_lost(path, entry)
        };
        let dropped = dropped(stories.iter().copied().filter(is_dropped));
        if !now.is_file(path) {
            return dropped.map(|dropped| format!("the file was deleted, and {dropped}"));
        }
        let stays = stories.iter().any(|&(_, new)| home(new).is_some_and(|home| home == path));
        dropped.or_else(|| self.cut(path, &old_text, &new_text).filter(|_| stays))
    }

    fn of_story(&self, old: &Story, new: Option<&Story>) -> Option<String> {
        let (Interval { then, now, .. }, file) = (*self.interval, old.file.as_ref()?);
        let (path, old_text) = (&file.document.path, file.document.text());
        if !now.is_file(path) {
            let renamed = new.and_then(Story::path).filter(|it| text(then, it) != text(now, it));
            return match renamed {
                Some(renamed) => self.cut(path, old_text, &text(now, renamed)),
                None => (!self.is_replaced(old) && self.is_lost(path, old_text))
                    .then(|| format!("the file of story {} ({}) was deleted", old.id, old.word)),
            };
        }
        let new_file = new.and_then(|it| it.file.as_ref()).filter(|it| it.document.path == *path);
        let lost_status =
            file.status().is_some() && new_file.is_some_and(|it| it.statuses.is_empty());
        let of_status = || format!("story {} has lost its status, `{}`", old.id, file.word());
        self.cut(path, old_text, &text(now, path)).or_else(|| lost_status.then(of_status))
    }

    fn cut(&self, path: &Utf8Path, old: &str, new: &str) -> Option<String> {
        let size = |text: &str| text.split_whitespace().map(str::len).sum::<usize>();
        let [had, has] = [old, new].map(|text| prose::lines(text).count());
        (size(new) * 2 < size(old) && self.is_lost(path, old))
            .then(|| format!("most of it was cut away, from {had} lines to {has}"))
    }

    /// Whether it was cancelled, or has been split into parts.
    fn is_replaced(&self, old: &Story) -> bool {
        let is_new_part =
            |id: Id| id.parent() == old.number && self.sprints.old.numbered(id).is_none();
        old.status == Some(Status::Closed)
            || old.number.is_some()
                && self.sprints.new.stories.iter().filter_map(|it| it.number).any(is_new_part)
    }

    /// Whether most of `old`, which was in the file at `path`, is now neither there nor elsewhere.
    fn is_lost(&self, path: &Utf8Path, old: &str) -> bool {
        let own = lines(&text(self.interval.now, path));
        let is_kept = |line: &String| {
            own.contains(line) || self.gained().iter().any(|(_, lines)| lines.contains(line))
        };
        let (kept, lost): (Vec<_>, Vec<_>) = lines(old).into_iter().partition(is_kept);
        lost.concat().len() > kept.concat().len()
    }

    /// Whether a file other than `path` has gained these words.
    fn has_moved(&self, path: &Utf8Path, words: &str) -> bool {
        let words = letters(words);
        let others = self.gained().iter().filter(|(other, _)| other != path);
        let is_same_format = |other: &Utf8PathBuf| other.extension() == path.extension();
        let mut lines = others.filter(|(other, _)| is_same_format(other)).flat_map(|(_, it)| it);
        lines.any(|line| line.contains(&words))
    }

    fn gained(&self) -> &[(Utf8PathBuf, FxHashSet<String>)] {
        let Interval { then, now, began, project, .. } = *self.interval;
        self.gained.get_or_init(|| {
            let files = now.files_under(project);
            let documents = files.paths.iter().filter(|it| Format::of(it.as_str()).is_some());
            let gone: BTreeSet<_> = (self.sprints.old.stories.iter())
                .flat_map(|it| it.path().into_iter().chain(it.entry.as_ref().map(|it| &*it.path)))
                .chain(self.sprints.old_store.path.as_deref())
                .filter(|path| !now.is_file(path))
                .filter_map(Utf8Path::file_name)
                .collect();
            let gain = |path: &Utf8PathBuf| {
                // A move leaves a file's time as it was.
                let is_moved = path.file_name().is_some_and(|name| gone.contains(name));
                let is_near = path.parent().is_some_and(|folder| is_touched(folder, began));
                let is_written = is_touched(path, began);
                let (old, new) = (is_moved || is_near || is_written)
                    .then(|| (text(then, path), text(now, path)))?;
                // `then` has the old text of the sprint's own files only.
                let gained = match old == new {
                    true if is_moved || is_written => lines(&new),
                    true => return None,
                    false => &lines(&new) - &lines(&old),
                };
                Some((path.clone(), gained))
            };
            documents.filter_map(gain).collect()
        })
    }
}

fn dropped<'a>(stories: impl Iterator<Item = (&'a Story, Option<&'a Story>)>) -> Option<String> {
    let named: Vec<_> = stories.map(|(old, _)| format!("{} ({})", old.id, old.word)).collect();
    match named.len() {
        0 => None,
        1 => Some(format!("story {} was dropped", named[0])),
        _ => Some(format!("stories {} were dropped", prose::listed(named))),
    }
}

fn text(snapshot: &Snapshot, path: &Utf8Path) -> String {
    snapshot.source(path).map(|source| source.text.to_string()).unwrap_or_default()
}

fn lines(text: &str) -> FxHashSet<String> {
    prose::lines(text).map(letters).filter(|line| !line.is_empty()).collect()
}

/// What a renumbering, a tick or another level of heading leaves as it is.
fn letters(line: &str) -> String {
    line.replace("[x]", "").chars().filter(|it| it.is_alphabetic()).collect()
}

/// The words after each `#` of YAML or TOML.
fn comments(text: &str) -> Vec<&str> {
    let all = prose::lines(text).filter_map(|line| {
        line.trim_start().strip_prefix('#').or_else(|| Some(line.split_once(" #")?.1))
    });
    all.filter(|it| it.contains(char::is_alphabetic)).collect()
}
