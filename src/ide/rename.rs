//! Renaming a resource moves it and rewrites each reference in that reference's own spelling.

use anyhow::{Context, Result, bail, ensure};
use camino::{Utf8Path, Utf8PathBuf};

use super::{local_names, navigation};
use crate::project::{Document, Edit, Move, Plan, ReadError, Snapshot, paths};
use crate::syntax::markup::Form;
use crate::syntax::{Format, Span};

/// What a rename at the cursor would change.
pub struct Subject {
    /// The text for the editor to mark.
    pub span: Span,
    pub name: String,
    kind: Renamed,
}

enum Renamed {
    Local {
        form: Form,
        occurrences: Vec<Span>,
    },
    /// `lead` is the document of the file or folder at `path`.
    File {
        path: Utf8PathBuf,
        lead: Utf8PathBuf,
    },
}

pub fn subject(snapshot: &Snapshot, document: &Document, cursor: usize) -> Result<Subject> {
    let text = document.text();
    let (span, lead) = match navigation::definition(snapshot, document, cursor) {
        Some((span, target)) if target.span.is_none() => (span, target.path),
        _ if let Some(local) = local_names::at(snapshot, document, cursor) => {
            let kind = Renamed::Local { form: local.form, occurrences: local.occurrences };
            return Ok(Subject {
                span: local.at_cursor,
                name: text[local.at_cursor].to_owned(),
                kind,
            });
        }
        _ => {
            let title = document.headings().first().filter(|title| {
                title.span.touches(cursor) && document.kind().resource(snapshot, document).is_some()
            });
            (title.context("there is nothing to rename here")?.span, document.path.clone())
        }
    };
    let mut subject = file_subject(snapshot, document, lead, span)?;
    let name_in_text =
        text[span].rfind(&subject.name).map(|at| Span::at(span.start + at, subject.name.len()));
    subject.span = name_in_text.filter(|it| it.touches(cursor)).unwrap_or(span);
    Ok(subject)
}

/// The file `lead`, or its resource's folder, as `document` names it at `span`.
fn file_subject(
    snapshot: &Snapshot,
    document: &Document,
    lead: Utf8PathBuf,
    span: Span,
) -> Result<Subject> {
    let project = &document.place.project;
    ensure!(lead.starts_with(project) && lead != *project, "{lead} is outside the project");
    let target = snapshot.document(&lead);
    let resource = target.as_ref().and_then(|it| it.kind().resource(snapshot, it));
    let (name, path) = match resource {
        Some(resource) => (resource.name, resource.path),
        None if snapshot.is_folder(&lead)
            || target.is_some_and(|it| it.format() != Format::Markdown) =>
        {
            bail!("BMad finds `{}` by that very name", paths::relative(&lead, project))
        }
        None => (lead.file_stem().unwrap_or_default().to_owned(), lead.clone()),
    };
    Ok(Subject { span, name, kind: Renamed::File { path, lead } })
}

pub fn rename(
    snapshot: &Snapshot,
    document: &Document,
    cursor: usize,
    new_name: &str,
) -> Result<Plan> {
    plan(snapshot, document, subject(snapshot, document, cursor)?, new_name)
}

pub fn rename_file(snapshot: &Snapshot, document: &Document, new_name: &str) -> Result<Plan> {
    let subject = file_subject(snapshot, document, document.path.clone(), Span::default())?;
    plan(snapshot, document, subject, new_name)
}

fn plan(
    snapshot: &Snapshot,
    document: &Document,
    subject: Subject,
    new_name: &str,
) -> Result<Plan> {
    let Subject { name, kind, .. } = subject;
    let new_name = new_name.trim();
    match kind {
        Renamed::Local { form, occurrences } => {
            let is_allowed = |c: char| c.is_alphanumeric() || "_-. ".contains(c);
            ensure!(
                !new_name.is_empty() && new_name.chars().all(is_allowed),
                "use letters, digits, `_`, `-`, `.` and spaces"
            );
            let mut alike = document.facts.markup.blocks.iter().filter(|block| block.form == form);
            let is_taken =
                new_name != name && alike.any(|block| &document.text()[block.name] == new_name);
            ensure!(!is_taken, "`{new_name}` is already used in this file");
            let edits = occurrences.into_iter().map(|span| Edit::replace(span, new_name)).collect();
            Ok(Plan { edits: [(document.path.clone(), edits)].into(), ..Plan::default() })
        }
        Renamed::File { path, lead } => {
            let moved = renamed(snapshot, &path, &lead, &name, new_name)?;
            if moved.from == moved.to {
                return Ok(Plan::default());
            }
            let mut plan = follow(snapshot, &document.place.project, std::slice::from_ref(&moved))?;
            plan.moves.insert(0, moved);
            Ok(plan)
        }
    }
}

fn renamed(
    snapshot: &Snapshot,
    path: &Utf8Path,
    lead: &Utf8Path,
    name: &str,
    new_name: &str,
) -> Result<Move> {
    let file_name = path.file_name().unwrap_or_default();
    let extension = file_name
        .strip_prefix(name)
        .or(file_name.find('.').map(|at| &file_name[at..]))
        .unwrap_or_default();
    let new_name = match new_name.rsplit_once('/') {
        Some((_, last)) if !new_name.contains("..") => last,
        _ => new_name,
    };
    let new_name = new_name.strip_suffix(extension).unwrap_or(new_name);
    // The name will stand unquoted in YAML, CSV and prose.
    let is_word = new_name.starts_with(char::is_alphanumeric)
        && new_name.ends_with(char::is_alphanumeric)
        && new_name.chars().all(|c| c.is_alphanumeric() || "-_.".contains(c))
        && crate::syntax::yaml::scalar(new_name) == new_name
        && Format::of(new_name).is_none();
    ensure!(
        is_word,
        "`{new_name}` cannot be a name; use letters, digits, `-` and `_`, and keep the extension"
    );
    let moved =
        Move { from: path.to_owned(), to: path.with_file_name(format!("{new_name}{extension}")) };
    let refusal =
        snapshot.document(lead).and_then(|it| it.kind().refuses_name(snapshot, &it, new_name));
    match refusal {
        Some(reason) if moved.from != moved.to => bail!(reason),
        _ => ensure_free(snapshot, &moved).map(|()| moved),
    }
}

/// On a case-blind disk, a name that differs only in case is the same name.
fn ensure_free(snapshot: &Snapshot, moved: &Move) -> Result<()> {
    let (Some(folder), Some(name)) = (moved.to.parent(), moved.to.file_name()) else {
        return Ok(());
    };
    let listing = snapshot.listing(folder);
    let mut others =
        listing.iter().map(|(other, _)| other).filter(|other| folder.join(other) != moved.from);
    match others.find(|other| other.to_lowercase() == name.to_lowercase()) {
        Some(other) => bail!("{} already exists", folder.join(other)),
        None => Ok(()),
    }
}

/// What must change with `moves`, which someone else makes.
pub fn after_moves(snapshot: &Snapshot, moves: &[Move]) -> Result<Plan> {
    let project = moves.iter().find_map(|moved| {
        let own = snapshot.place(&moved.from).map(|place| place.project.clone());
        own.or_else(|| snapshot.project_of(&moved.from))
    });
    project.map_or_else(|| Ok(Plan::default()), |project| follow(snapshot, &project, moves))
}

/// A file that cannot be read may hold a reference, which would be left behind.
fn ensure_readable(snapshot: &Snapshot, project: &Utf8Path) -> Result<()> {
    for path in snapshot.files_under(project).paths.iter().filter(|it| snapshot.place(it).is_some())
    {
        match snapshot.source(path) {
            Ok(_) | Err(ReadError::NotFound) => {}
            Err(cause) => bail!(
                "cannot read {}, which may hold references: {cause}",
                paths::relative(path, project)
            ),
        }
    }
    Ok(())
}

/// The references, copies and overrides that go with `moves`.
fn follow(snapshot: &Snapshot, project: &Utf8Path, moves: &[Move]) -> Result<Plan> {
    ensure_readable(snapshot, project)?;
    // A file that is excluded from checks would break all the same.
    let whole = snapshot.with_excluded(project);
    let snapshot = whole.as_ref().unwrap_or(snapshot);
    let mut plan = Plan::default();
    for companion in moves.iter().flat_map(|moved| snapshot.companions(moved)) {
        if !moves.iter().chain(&plan.moves).any(|known| companion.from.starts_with(&known.from)) {
            ensure_free(snapshot, &companion)?;
            plan.moves.push(companion);
        }
    }
    let all_moves = [moves, &plan.moves].concat();
    for document in snapshot.documents_of(project).iter().filter(|it| !it.kind().is_record(it)) {
        let mut edits: Vec<Edit> = Vec::new();
        snapshot.each_found(document, |_, found| {
            let Some(spelling) = &found.spelling else { return };
            if edits.last().is_some_and(|last| last.span.end > spelling.span.start) {
                return;
            }
            let respelt = spelling.after(&all_moves, &document.path, document.text());
            edits.extend(respelt.map(|text| Edit::replace(spelling.span, text)));
        });
        if !edits.is_empty() {
            plan.edits.insert(document.path.clone(), edits);
        }
    }
    Ok(plan)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Fixture;

    fn try_rename(files: &str, new_name: &str) -> Result<Fixture> {
        let mut project = Fixture::new(files);
        let (document, cursor) = project.cursor();
        project.apply(&rename(&project.snapshot, &document, cursor, new_name)?);
        Ok(project)
    }

    const TASKS: &str = "
        === .bmad-core/tasks/plan-trip.md
        === .bmad-core/tasks/taken.yaml
        === .bmad-core/data/a.md
        tasks#plan-§trip, {root}/tasks/plan-trip.md, [x](../tasks/plan-trip.md#top), plan-trip, *plan-trip, plan-trip-2
        === .bmad-core/agents/b.md
        ```yaml
        commands: [plan-trip: run plan-trip.md]
        dependencies: {tasks: ['plan-trip.md']}
        ```";

    #[test]
    fn each_reference_keeps_its_spelling() {
        let project = try_rename(TASKS, "map-route.md").unwrap();
        assert_eq!(project.read(".bmad-core/tasks/map-route.md"), "");
        assert_eq!(
            project.read(".bmad-core/data/a.md"),
            "tasks#map-route, {root}/tasks/map-route.md, [x](../tasks/map-route.md#top), map-route, *plan-trip, plan-trip-2\n"
        );
        assert_eq!(
            project.read(".bmad-core/agents/b.md"),
            "```yaml\ncommands: [plan-trip: run map-route.md]\ndependencies: {tasks: ['map-route.md']}\n```"
        );
    }

    #[test]
    fn a_clash_or_a_name_that_is_not_plain_is_refused() {
        for (name, cause) in [
            ("taken", "already"),
            ("a: b", "cannot be"),
            ("../x", "cannot be"),
            ("true", "cannot be"),
        ] {
            let error = try_rename(TASKS, name).err().expect(name).to_string();
            assert!(error.contains(cause), "{error}");
        }
    }

    #[test]
    fn an_unreadable_file_stops_a_rename() {
        let files = format!(
            "=== .bmad-core/data/z.md\nt\0a\0\n{}",
            indoc::indoc! {"
            === .bmad-core/tasks/a-b.md
            === .bmad-core/guide.md
            tasks#a-§b
        "}
        );
        let error = try_rename(&files, "c-d").err().unwrap().to_string();
        assert!(error.starts_with("cannot read .bmad-core/data/z.md"), "{error}");
    }

    #[test]
    fn a_name_is_refused_only_where_a_reference_would_change_its_meaning() {
        let core = "=== .bmad-core/tasks/a-b.md\n=== .bmad-core/guide.md\ntasks#a-§b\n=== .bmad-pack/tasks/c-d.md\n";
        assert!(try_rename(core, "c-d").is_ok());
        assert!(try_rename(&format!("{core}tasks#a-b"), "c-d").is_err());
    }

    #[test]
    fn conditions_and_placeholders_are_renamed_in_their_file() {
        let text = "^^CONDITION: ui == 1^^ {{ui}} {{ ui }} ^^/CONDITION: ui^^";
        let rename = |cursor: &str, marked: &str| {
            let files =
                format!("=== .bmad-core/templates/t.md\n{}", text.replacen(cursor, marked, 1));
            try_rename(&files, "x").unwrap().read(".bmad-core/templates/t.md")
        };
        assert_eq!(
            rename("ui^", "u§i^"),
            "^^CONDITION: x == 1^^ {{ui}} {{ ui }} ^^/CONDITION: x^^"
        );
        assert_eq!(
            rename("{ui", "{§ui"),
            "^^CONDITION: ui == 1^^ {{x}} {{ x }} ^^/CONDITION: ui^^"
        );
    }
}
