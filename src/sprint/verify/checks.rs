//! The checks of one story's claims.

use std::cell::LazyCell;

use camino::Utf8PathBuf;

use super::changes::{ChangeKind, ChangedFile, Changes};
use super::files::{Files, Role};
use super::listing::{Listing, Top};
use super::roster::Member;
use super::{Check, CheckName, Item, Verdict};
use crate::language::{mentions, prose};
use crate::project::{Snapshot, paths};
use crate::sprint::facts::claims::{Checkbox, Claims};
use crate::sprint::facts::file_list::FileList;
use crate::sprint::facts::story::Record;
use crate::sprint::facts::{goal, placeholders};
use crate::sprint::model::{self, StoryText};
use crate::syntax::Span;

pub struct Subject<'a> {
    pub snapshot: &'a Snapshot,
    pub story: &'a Member,
    /// Those before it in the order of work.
    pub earlier: &'a [Member],
    pub file: &'a StoryText,
    pub changes: &'a Changes,
    pub files: &'a Files<'a>,
    pub top: Top,
    pub ledger: Option<&'a Utf8PathBuf>,
}

impl<'a> Subject<'a> {
    pub fn checks(&self) -> Vec<Check> {
        let claims = &self.file.record().claims;
        let owes_a_list = self.owes_a_list();
        let has_entries = self.lists().iter().any(|list| !list.entries.is_empty());
        let checks = [
            owes_a_list.then(|| self.changed_files_are_listed()),
            (owes_a_list || has_entries).then(|| self.listed_files_exist()),
            owes_a_list.then(|| self.there_is_a_record()),
            Some(self.tasks_are_ticked(claims)),
            Some(self.ticked_work_exists(claims)),
            Some(self.review_is_dealt_with(claims)),
            Some(self.deferrals_are_kept(claims)),
            Some(self.goal_did_not_move()),
        ];
        let with_line = |check: Check| Check {
            line: (check.verdict == Verdict::Failed).then(|| self.line(check.span)),
            ..check
        };
        checks.into_iter().flatten().map(with_line).collect()
    }

    /// A build spec and a ticket's plan have no File List.
    pub fn owes_a_list(&self) -> bool {
        let is_plan = crate::sprint::facts::story::field(self.text(), "ticket").is_some();
        self.official_list().is_some() || !self.file.is_spec() && !is_plan
    }

    pub fn text(&self) -> &'a str {
        self.file.document.text()
    }

    pub fn lists(&self) -> &'a [FileList] {
        &self.file.record().file_lists
    }

    /// A story may plan a File List in its notes, before the one of its record.
    pub fn official_list(&self) -> Option<&'a FileList> {
        self.lists().iter().rfind(|list| list.is_official)
    }

    /// The changed files that no list of the story names. Those that are exempt are not among them.
    pub fn unlisted(&self) -> Vec<&'a ChangedFile> {
        let listing = Listing::of(self.text(), self.lists());
        let changed = &self.changes.files;
        let last_part = |file: &'a ChangedFile| file.path.rsplit('/').next();
        // Git sees a move that was not staged as a deletion and an addition.
        let is_moved = |file: &'a ChangedFile| {
            let is_twin = |other: &'a ChangedFile| {
                other.change == ChangeKind::Added && last_part(other) == last_part(file)
            };
            file.change == ChangeKind::Deleted && changed.iter().any(is_twin)
        };
        let is_listed = |file: &ChangedFile| {
            file.moved_from.iter().chain([&file.path]).any(|name| listing.has(name, &self.top))
        };
        changed.iter().filter(|file| !is_listed(file) && !is_moved(file)).collect()
    }

    fn changed_files_are_listed(&self) -> Check {
        let check = Check::of(CheckName::ChangedFilesListed);
        let Some(list) = self.official_list() else {
            return check.cannot_tell("the story has no File List");
        };
        if self.changes.unknown.is_some() {
            return check.cannot_tell("its changes were not found");
        }
        let (sources, others): (Vec<_>, Vec<_>) =
            self.unlisted().into_iter().partition(|it| self.files.role(&it.path) == Role::Source);
        if let Some((file, other)) = self.added_for_another(&sources) {
            return check
                .cannot_tell(format!("its changes add {file}, which story {} lists", other.id));
        }
        let shown = if sources.is_empty() { &others } else { &sources };
        let items: Vec<_> =
            shown.iter().map(|file| self.item(self.files.shown(&file.path), None)).collect();
        match sources.len() {
            0 if !others.is_empty() => {
                let message = format!(
                    "the File List lacks {}, but no source file",
                    counted(others.len(), "changed file")
                );
                Check { verdict: Verdict::Noted, items, ..check.passed(message) }
            }
            0 if self.changes.shared.is_empty() => {
                check.passed("it names each changed source file")
            }
            0 => check.cannot_tell(
                "it names the files that were found, but a part of the work is shared",
            ),
            count => check.failed(
                format!("the File List lacks {}", counted(count, "changed file")),
                list.title,
                items,
            ),
        }
    }

    /// A new file that an earlier story lists shows that this one's changes hold that one's work.
    fn added_for_another(&self, files: &[&ChangedFile]) -> Option<(String, &Member)> {
        let added = files.iter().filter(|file| file.change == ChangeKind::Added);
        added.map(|file| self.files.shown(&file.path)).find_map(|path| {
            let finder = memchr::memmem::Finder::new(&path).into_owned();
            let lists_it = |file: &Utf8PathBuf| {
                let document = self.snapshot.document(file)?;
                finder.find(document.text().as_bytes())?;
                let mut entries =
                    Record::of(&document)?.file_lists.iter().flat_map(|list| &list.entries);
                entries.any(|entry| document.text()[entry.path] == path).then_some(())
            };
            let mut claimed = self.earlier.iter().filter(|story| story.is_claimed);
            let other = claimed.rfind(|story| story.path.as_ref().and_then(lists_it).is_some())?;
            Some((path, other))
        })
    }

    fn there_is_a_record(&self) -> Check {
        let (check, text) = (Check::of(CheckName::Record), self.text());
        let slots = placeholders::find(text, &self.file.document.facts);
        let mut items: Vec<_> = slots
            .map(|(span, _)| self.item(format!("{} is not filled in", &text[span]), Some(span)))
            .collect();
        let official = self.official_list();
        // The templates' own lines are in italics, brackets or comments.
        let is_filler = |line: &str| {
            line.trim_start_matches([' ', '-']).chars().next().is_none_or(|c| "_*([{<".contains(c))
        };
        let has_entries =
            self.lists().iter().any(|list| list.is_official && !list.entries.is_empty());
        if let Some(list) =
            official.filter(|list| !has_entries && prose::lines(&text[list.body]).all(is_filler))
        {
            items.insert(0, self.item("the File List is empty".to_owned(), Some(list.title)));
        }
        match (items.first().and_then(|item| item.span), official) {
            (Some(first), _) => {
                check.failed("the record is not filled in".to_owned(), first, items)
            }
            (None, Some(_)) => check.passed("it is filled in"),
            (None, None) => check.cannot_tell("the story has no File List"),
        }
    }

    fn tasks_are_ticked(&self, claims: &Claims) -> Check {
        let (check, open) = (Check::of(CheckName::TasksTicked), self.open(&claims.tasks));
        match (open.first().and_then(|item| item.span), claims.tasks.len()) {
            (_, 0) => check.cannot_tell("the story has no task with a box"),
            (None, count) => check.passed(format!("{} ticked", counted(count, "task"))),
            (Some(first), count) if open.len() == count => {
                check.failed(format!("no task is ticked, of {count}"), first, open)
            }
            (Some(first), count) => {
                let verb = if open.len() == 1 { "is" } else { "are" };
                check.failed(format!("{} of {count} tasks {verb} open", open.len()), first, open)
            }
        }
    }

    fn review_is_dealt_with(&self, claims: &Claims) -> Check {
        let (check, mut items) =
            (Check::of(CheckName::ReviewDealtWith), self.open(&claims.findings));
        let verb = if items.len() == 1 { "is" } else { "are" };
        let open = || format!("{} {verb} open", counted(items.len(), "finding"));
        let mut faults = Vec::from_iter((!items.is_empty()).then(open));
        // Nobody changes the outcome once the findings are ticked.
        if let Some(span) = claims.changes_requested.filter(|_| claims.findings.is_empty()) {
            items.push(self.quoted(span));
            faults.push("the last review asks for changes".to_owned());
        }
        let gate = self.story.gate.as_ref().and_then(|path| self.snapshot.document(path));
        let quoted = self.file.record().verdict;
        let verdict = model::verdict(self.snapshot, self.story.gate.as_deref(), Some(self.file));
        let is_waived = gate
            .as_ref()
            .is_some_and(|gate| gate.facts.root().text_at(&["waiver", "active"]) == Some("true"));
        if verdict.as_deref() == Some("FAIL") && !is_waived {
            let name = gate
                .as_ref()
                .map_or("Gate".to_owned(), |gate| paths::relative(&gate.path, self.files.project));
            items.push(self.item(format!("{name}: FAIL"), quoted.or(Some(self.file.span()))));
            faults.push("the gate is FAIL, and not waived".to_owned());
        }
        match items.first().and_then(|item| item.span) {
            Some(first) => check.failed(faults.join("; "), first, items),
            None if claims.findings.is_empty() && verdict.is_none() => {
                check.passed("no finding is recorded")
            }
            None => check.passed("nothing is open"),
        }
    }

    fn deferrals_are_kept(&self, claims: &Claims) -> Check {
        let check = Check::of(CheckName::DeferralsKept);
        let Some(&first) = claims.deferrals.first() else {
            return check.passed("nothing is deferred");
        };
        let Some(ledger) = self.ledger.and_then(|path| self.snapshot.source(path).ok()) else {
            return check.cannot_tell("the project keeps no deferred-work.md");
        };
        // An entry is reworded, so only its story or the start of its title can be matched.
        let (entries, number) =
            (LazyCell::new(|| prose::squashed(&ledger.text)), self.story.number);
        let names_it = |line: &str| {
            let has_id = || {
                line.split(|c: char| !c.is_alphanumeric() && !".-".contains(c)).any(|word| {
                    crate::language::WrittenId::in_name(word).iter().any(|it| Some(it.id) == number)
                })
            };
            line.contains(self.file.stem())
                || line.starts_with('#')
                    && (has_id() || mentions::find(line).iter().any(|it| Some(it.id) == number))
        };
        let is_quoted = |&span: &Span| {
            let title =
                prose::squashed(self.text()[span].split_once("[Defer]").map_or("", |it| it.1));
            entries.contains(&title[..title.floor_char_boundary(24)])
        };
        if prose::lines(&ledger.text).any(names_it) || claims.deferrals.iter().any(is_quoted) {
            return check.passed("deferred-work.md has entries from this story");
        }
        let items: Vec<_> = claims.deferrals.iter().map(|&span| self.quoted(span)).collect();
        check.failed(
            format!("deferred-work.md lacks {}", counted(items.len(), "deferred finding")),
            first,
            items,
        )
    }

    fn goal_did_not_move(&self) -> Check {
        let check = Check::of(CheckName::GoalUnchanged);
        let Some(first) = &self.changes.first_text else {
            return check.cannot_tell("git has no earlier text of the story");
        };
        let item = |moved: goal::Moved| Item {
            old: Some(moved.old),
            ..self.item(moved.new, Some(moved.span))
        };
        let items: Vec<_> = goal::moved(first, self.text()).into_iter().map(item).collect();
        match items.len() {
            0 => check.passed("its criteria and frozen text are as they were"),
            count => Check {
                verdict: Verdict::Noted,
                items,
                ..check.passed(format!("{} changed", counted(count, "line")))
            },
        }
    }

    fn open(&self, boxes: &[Checkbox]) -> Vec<Item> {
        boxes.iter().filter(|it| !it.is_ticked).map(|it| self.quoted(it.span)).collect()
    }

    fn quoted(&self, span: Span) -> Item {
        self.item(self.text()[span].to_owned(), Some(span))
    }

    pub fn item(&self, text: String, span: Option<Span>) -> Item {
        Item { text, old: None, line: span.map(|span| self.line(span)), span }
    }

    fn line(&self, span: Span) -> usize {
        self.file.document.source.lines().line_of(span.start) + 1
    }
}

pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
