//! "Apply this change": one edit of a change proposal, made in the document it names.

use std::sync::Arc;

use anyhow::Result;

use crate::language::{Id, Status, prose};
use crate::links::Folders;
use crate::links::sections::Sections;
use crate::project::{Document, Edit, Offer, Plan, Snapshot, paths};
use crate::sprint::facts::proposal::Change;
use crate::sprint::facts::{Artifact, details};
use crate::sprint::model::Story;
use crate::sprint::read::{Catalog, Planned, Sources, markdown};
use crate::syntax::{Span, lines};

/// A stretch of a document in which OLD is sought.
struct Scope {
    document: Arc<Document>,
    span: Span,
}

pub fn offers(snapshot: &Snapshot, document: &Document, span: Span) -> Vec<Offer> {
    let changes = details(document).map_or(&[][..], |it| &it.proposal.changes);
    let Some(change) = changes.iter().find(|it| it.extent.meets(span)) else { return Vec::new() };
    let sources = Sources::of(snapshot, document);
    let plan =
        scopes(snapshot, document, &sources, change).and_then(|it| apply(snapshot, &it, change));
    let warning = |plan: &Plan| match done_story(snapshot, &sources, plan) {
        Some(id) => format!(", though story {id} is done"),
        None => String::new(),
    };
    let title = format!("Apply this change{}", plan.as_ref().map(warning).unwrap_or_default());
    let mut offers = vec![Offer { title, plan }];
    // A story that has a file is in the epics too, often in the same words.
    if let Some(id) =
        change.story.filter(|&id| change.file.is_none() && sources.story(snapshot, id).is_some())
        && let Some(scope) = in_epics(snapshot, &sources, id)
        && let Ok(plan) = apply(snapshot, &[scope], change)
    {
        let title = format!("Apply this change to the epics{}", warning(&plan));
        offers.push(Offer { title, plan: Ok(plan) });
    }
    offers
}

/// The id of the story that is done and that `change` would rewrite.
pub fn rewritten_done_story(
    snapshot: &Snapshot,
    proposal: &Document,
    change: &Change,
) -> Option<String> {
    let sources = Sources::of(snapshot, proposal);
    let scopes = scopes(snapshot, proposal, &sources, change).ok()?;
    done_story(snapshot, &sources, &apply(snapshot, &scopes, change).ok()?)
}

/// The id of the story that is done and whose file or entry `plan` edits.
fn done_story(snapshot: &Snapshot, sources: &Arc<Sources>, plan: &Plan) -> Option<String> {
    let (path, edits) = plan.edits.first_key_value()?;
    let is_edited = |story: &&Story| {
        let entry = story.entry.as_ref().filter(|entry| entry.path == *path).and_then(|it| it.span);
        story.path() == Some(path)
            || edits.iter().any(|it| entry.is_some_and(|entry| entry.covers(it.span)))
    };
    let sprint = markdown::sprint(snapshot, sources);
    let story = sprint.stories.iter().find(is_edited)?;
    (story.status == Some(Status::Done)).then(|| story.id.clone())
}

fn whole(document: Arc<Document>) -> Scope {
    Scope { span: Span::at(0, document.text().len()), document }
}

fn in_epics(snapshot: &Snapshot, sources: &Sources, id: Id) -> Option<Scope> {
    let planned = Planned::of(snapshot, sources);
    planned
        .stories
        .get(&id)
        .map(|it| Scope { document: Arc::clone(&it.document), span: it.item.extent })
}

fn scopes(
    snapshot: &Snapshot,
    proposal: &Document,
    sources: &Sources,
    change: &Change,
) -> Result<Vec<Scope>, String> {
    let Some(file) = &change.file else {
        let id = change.story.ok_or("this edit names no story or document")?;
        let scope = sources
            .story(snapshot, id)
            .map(|it| whole(it.text.document))
            .or_else(|| in_epics(snapshot, sources, id));
        return scope.map(|it| vec![it]).ok_or_else(|| format!("there is no story {id}"));
    };
    let (catalog, folders) =
        (Catalog::of(snapshot, &sources.project), Folders::of(snapshot, &sources.project));
    let kind = [
        ("prd", Artifact::Prd),
        ("architecture", Artifact::Architecture),
        ("epics", Artifact::Epics),
    ]
    .into_iter()
    .find(|(it, _)| it == file);
    let bases = folders.bases.iter().map(|it| &**it).chain([proposal.folder()]);
    let exact = bases
        .map(|base| paths::join(base, file.trim_start_matches("{project-root}/")))
        .find(|it| catalog.tracks(it));
    let is_meant = |(path, its_kind): &&(camino::Utf8PathBuf, Artifact)| match (kind, &exact) {
        (Some((_, kind)), _) => *its_kind == kind,
        (_, Some(exact)) => path == exact,
        _ => path.ends_with(file),
    };
    let documents =
        catalog.files.iter().filter(is_meant).filter_map(|(path, _)| snapshot.document(path));
    let narrowed = documents.filter(|it| !it.kind().is_record(it)).filter_map(|document| {
        let outline = &details(&document)?.outline;
        match change.story {
            Some(id) if !outline.is_empty() => outline
                .iter()
                .find(|it| !it.is_epic && it.id == id)
                .map(|it| it.extent)
                .map(|span| Scope { span, document: Arc::clone(&document) }),
            _ => Some(whole(document)),
        }
    });
    let scopes: Vec<_> = narrowed.collect();
    match change.story {
        _ if !scopes.is_empty() => Ok(scopes),
        Some(id) => Err(format!("there is no story {id} in `{file}`")),
        None => Err(format!("`{file}` is not one of the project's planning documents")),
    }
}

fn apply(snapshot: &Snapshot, scopes: &[Scope], change: &Change) -> Result<Plan, String> {
    let old = change
        .old
        .as_deref()
        .filter(|it| !it.trim().is_empty())
        .ok_or("this edit has no OLD text to replace")?;
    let new = change.new.as_deref().ok_or("this edit has no NEW text")?;
    let mut place = match (scopes, &change.file) {
        ([only], _) => paths::relative(&only.document.path, &only.document.place.project),
        (_, file) => format!("`{}`", file.as_deref().unwrap_or_default()),
    };
    let narrowed = |scope: &Scope| {
        change.section.as_ref().map_or(Some(scope.span), |it| section(snapshot, scope, it))
    };
    let sections: Vec<_> =
        scopes.iter().filter_map(|it| Some((&it.document, narrowed(it)?))).collect();
    if let Some(name) = &change.section {
        if sections.is_empty() {
            return Err(format!("{place} has no section `{name}`"));
        }
        place = format!("`{name}` of {place}");
    }
    let all = |wanted: &str| -> Vec<_> {
        let found = sections.iter().map(|&(document, span)| {
            occurrences(document.text(), span, wanted).into_iter().map(move |it| (document, it))
        });
        found.flatten().collect()
    };
    let (olds, news) = (all(old), all(new));
    let is_applied = |(document, span): &(&Arc<Document>, Span)| {
        news.iter().any(|(it, new)| it.path == document.path && new.covers(*span))
    };
    match olds[..] {
        [] if news.is_empty() => Err(format!("OLD does not occur in {place}")),
        [] => Err(format!("OLD does not occur in {place}; NEW does, so it may be applied already")),
        _ if olds.iter().all(is_applied) => {
            Err(format!("it is already applied: NEW is in {place}"))
        }
        [(document, span)] => {
            let edit =
                Edit::replace(span, new.trim().replace('\n', lines::ending(document.text())));
            Ok(Plan::editing(&document.path, edit))
        }
        _ => Err(format!("OLD occurs {} times in {place}; quote more of it", olds.len())),
    }
}

/// The section of that name: under a heading or, as in the epics, after a bold label.
fn section(snapshot: &Snapshot, scope: &Scope, name: &str) -> Option<Span> {
    let (text, markdown) = (scope.document.text(), &scope.document.facts.markdown);
    let [first, end] = [scope.span.start, scope.span.end]
        .map(|at| scope.document.headings().partition_point(|it| it.span.start < at));
    let wanted = prose::squashed(name);
    let label = |line: &str| {
        let (label, _) = prose::labelled(line)
            .filter(|(_, value)| value.is_empty() && !line.starts_with('#'))?;
        Some(prose::squashed(label)).filter(|it| !it.is_empty())
    };
    let labelled = prose::lines(&text[scope.span])
        .find(|line| label(line).is_some_and(|it| wanted.starts_with(&it)));
    // The story's own title would match "Story", and is no section of it.
    let heading =
        Sections::of(snapshot, &scope.document.path)?.heading(name, (first + 1).min(end)..end);
    let own_title = || Sections::of(snapshot, &scope.document.path)?.heading(name, first..end);
    let span = match (heading, labelled) {
        (None, Some(line)) => {
            let start = Span::of(text, line).end;
            let mut rest = prose::lines(&text[start..scope.span.end]);
            let next = rest.find(|it| {
                it.starts_with('#')
                    || (it.starts_with("**") && it.contains(":**") && label(it).is_some())
            });
            Span::new(start, next.map_or(scope.span.end, |it| Span::of(text, it).start))
        }
        _ => markdown.section(heading.or_else(own_title)?, text),
    };
    Some(Span::new(span.start, span.end.min(scope.span.end)))
}

/// Each place in `within` that reads as `wanted`, whatever its line ends. They may overlap.
fn occurrences(text: &str, within: Span, wanted: &str) -> Vec<Span> {
    let wanted: Vec<&str> = wanted.trim().split('\n').map(str::trim_end).collect();
    let finder = memchr::memmem::Finder::new(wanted[0]);
    let (mut found, mut from) = (Vec::new(), within.start);
    while !wanted[0].is_empty()
        && let Some(start) = finder.find(&text.as_bytes()[from..within.end]).map(|at| from + at)
    {
        let rest = wanted[1..].iter().try_fold(
            &text[start + wanted[0].len()..within.end],
            |rest, line| {
                rest.trim_start_matches([' ', '\t', '\r']).strip_prefix('\n')?.strip_prefix(line)
            },
        );
        found.extend(rest.map(|rest| Span::new(start, within.end - rest.len())));
        from = start + 1;
    }
    found
}
