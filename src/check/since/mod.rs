//! The project and its findings as they were at a git revision.

mod links;
mod moves;

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result};
use camino::{Utf8Path, Utf8PathBuf};

use self::links::Links;
use super::baseline::{Baseline, is_below};
use crate::project::git::{Object, ObjectKind, Repository};
use crate::project::{Move, Snapshot, paths};
use crate::syntax::Format;

const PARTIAL_CLONE: &str =
    "cannot read the old texts; a partial clone lacks them, and Callsheet fetches nothing";

/// The findings that `paths` had where `HEAD` parted from `revision`. One that rests on a file of
/// which git has no old text is left out, since it may be new.
pub fn findings_at(
    snapshot: &Snapshot,
    revision: &str,
    paths: &[Utf8PathBuf],
    with_stock: bool,
) -> Result<Baseline> {
    let Earlier { snapshot: mut earlier, moves, uncompared, changed } =
        Earlier::at(snapshot, revision, paths, |_| true)?;
    let old_names = moves.iter().filter(|moved| paths.iter().any(|top| moved.to.starts_with(top)));
    let added: Vec<_> = changed.iter().filter(|path| !earlier.is_file(path)).cloned().collect();
    // Naming an installed file that was edited since records the faults that it came with.
    let changed = changed.iter().filter(|path| is_below(path, paths) && earlier.is_file(path));
    let paths: Vec<_> =
        paths.iter().chain(old_names.map(|it| &it.from)).chain(changed).cloned().collect();
    let mut known = Baseline::of(&earlier, &paths, with_stock);

    // An ignored tracker can cause a finding in a committed story. An install has to stay, since
    // it says what the other files are.
    let is_document =
        |path: &&Utf8PathBuf| earlier.place(path).is_some_and(|place| place.root == place.project);
    let documents: Vec<_> = uncompared.iter().filter(is_document).collect();
    if !documents.is_empty() {
        documents.into_iter().for_each(|path| earlier.suppose(path, None));
        known.keep_common(&Baseline::of(&earlier, &paths, with_stock));
    }
    Ok(known.without(uncompared).inherited(snapshot, added).moved(&moves))
}

/// The project at an earlier commit.
pub struct Earlier {
    pub snapshot: Snapshot,
    /// The files that have moved since.
    pub moves: Vec<Move>,
    /// The files of which git has no old text, which `snapshot` shows as they are today. They are
    /// ignored, filtered, in another repository or in none.
    pub uncompared: BTreeSet<Utf8PathBuf>,
    changed: Vec<Utf8PathBuf>,
}

impl Earlier {
    /// The projects of `paths`, where `HEAD` parted from `revision`. Only the files for which
    /// `is_wanted` holds are put back.
    pub fn at(
        now: &Snapshot,
        revision: &str,
        paths: &[Utf8PathBuf],
        is_wanted: impl Fn(&Utf8Path) -> bool,
    ) -> Result<Self> {
        let mut outermost_first: Vec<_> = paths.iter().collect();
        outermost_first.sort();
        let (mut past, mut files) = (Past::default(), BTreeSet::new());
        for path in outermost_first {
            let repository = Repository::containing(path)?;
            if !past.tops.contains(repository.top()) {
                past.add(&repository, &repository.merge_base(revision)?)?;
            }
            let project = now.project_of(path).map(|project| now.folders_of(&project));
            for folder in project.iter().flatten().chain([path]) {
                files.extend(now.files_under(folder).paths.iter().cloned());
            }
            files.extend(now.is_file(path).then(|| path.clone()));
        }

        // Moving a file touches its old folder, and not the file.
        past.moves.retain(|moved| is_wanted(&moved.from));
        let moved: BTreeSet<_> = past.moves.iter().map(|moved| &moved.to).collect();
        past.texts.retain(|path, _| is_wanted(path) || moved.contains(path));

        let links = Links::among(now, files.iter().chain(paths).chain(&past.links));
        files.retain(|file| !past.compared.contains(&links.real_path(file)));
        let mut snapshot = now.reloaded();
        for (real, bytes) in &past.texts {
            links.names_of(real).for_each(|name| snapshot.suppose(&name, bytes.clone()));
        }
        let under_each_name = |moved: &Move| {
            let (from, to) = (links.names_of(&moved.from), links.names_of(&moved.to));
            from.zip(to).map(|(from, to)| Move { from, to }).collect::<Vec<_>>()
        };
        let moves = past.moves.iter().flat_map(under_each_name).collect();
        Ok(Self { snapshot, moves, uncompared: files, changed: past.texts.into_keys().collect() })
    }
}

/// What git tells of an earlier state. Its paths pass through no link.
#[derive(Default)]
struct Past {
    tops: BTreeSet<Utf8PathBuf>,
    /// What each changed file held, or `None` if it was not there.
    texts: BTreeMap<Utf8PathBuf, Option<Vec<u8>>>,
    moves: Vec<Move>,
    /// The files whose old state is known, changed or not.
    compared: BTreeSet<Utf8PathBuf>,
    links: Vec<Utf8PathBuf>,
}

impl Past {
    fn add(&mut self, repository: &Repository, commit: &str) -> Result<()> {
        self.tops.insert(repository.top().to_owned());
        let (tree, mut changed) = (repository.tree(commit)?, repository.unstaged()?);
        let mut moves = Vec::new();
        for change in repository.staged_since(commit).context(PARTIAL_CLONE)? {
            if let Some(from) = change.moved_from {
                moves
                    .push(Move { from: repository.path(&from), to: repository.path(&change.name) });
                changed.insert(from);
            }
            changed.insert(change.name);
        }
        self.compared.extend(tree.keys().chain(&changed).map(|name| repository.path(name)));

        let links = tree.iter().filter(|(_, object)| object.kind == ObjectKind::Link);
        self.links.extend(links.map(|(name, _)| repository.path(name)));

        let mut old_files = Vec::new();
        for name in &changed {
            let path = repository.path(name);
            match tree.get(name) {
                // A folder is a repository of its own, which tells nothing of that commit.
                None if path.is_dir() && !path.is_symlink() => {}
                None => _ = self.texts.insert(path, None),
                Some(old) => old_files.extend(files_at(repository, &tree, name, old)?),
            }
        }
        self.put_back(repository, old_files)?;
        moves.extend(moves::unstaged(repository.top(), &self.texts, &moves));
        self.moves.extend(moves);

        for (name, object) in tree.iter().filter(|(_, it)| it.kind == ObjectKind::Submodule) {
            let path = repository.path(name);
            if path.join(".git").exists()
                && let Ok(submodule) = Repository::containing(&path)
                && !self.tops.contains(submodule.top())
                && submodule.resolve(&object.id).is_ok()
            {
                self.add(&submodule, &object.id)?;
            }
        }
        Ok(())
    }

    /// Notes the old text of each file, given by its name and its blob's id.
    fn put_back(&mut self, repository: &Repository, files: Vec<(String, &str)>) -> Result<()> {
        let linked: BTreeSet<_> = self.links.iter().filter_map(|it| paths::real_path(it)).collect();
        // A linked file is read under its link's name, whatever it is called itself.
        let is_read = |name: &str| {
            Format::of(name).is_some()
                || name.ends_with(".gitignore")
                || linked.contains(&repository.path(name))
        };
        let names: Vec<_> = files.iter().map(|(name, _)| name.as_str()).collect();
        let filtered = repository.filtered(&names)?;
        let (mut paths, mut ids) = (Vec::new(), Vec::new());
        for (name, id) in &files {
            let path = repository.path(name);
            if is_read(name) && !filtered.contains(name) {
                paths.push(path);
                ids.push(*id);
            } else if is_read(name) && path.exists() {
                self.compared.remove(&path);
            } else {
                self.texts.insert(path, Some(Vec::new()));
            }
        }
        for (path, bytes) in paths.into_iter().zip(repository.blobs(&ids).context(PARTIAL_CLONE)?) {
            self.texts.insert(path, Some(bytes.context(PARTIAL_CLONE)?));
        }
        Ok(())
    }
}

/// The files that were found at or below `name`, each with its blob's id.
fn files_at<'a>(
    repository: &Repository,
    tree: &'a BTreeMap<String, Object>,
    name: &str,
    old: &'a Object,
) -> Result<Vec<(String, &'a str)>> {
    let target = match old.kind {
        ObjectKind::File => return Ok(vec![(name.to_owned(), &old.id)]),
        ObjectKind::Submodule => return Ok(Vec::new()),
        ObjectKind::Link => repository.blobs(&[&old.id])?.pop().flatten().context(PARTIAL_CLONE)?,
    };
    let link = repository.path(name);
    let target = paths::join(link.parent().unwrap_or(&link), &*String::from_utf8_lossy(&target));
    let target = paths::relative(&target, repository.top());
    let through_link = |(stored, object): (&String, &'a Object)| {
        let rest = paths::below(Utf8Path::new(stored), Utf8Path::new(&target))?;
        Some((paths::relative(&paths::join(&link, rest), repository.top()), object.id.as_str()))
    };
    Ok(tree.iter().filter(|(_, it)| it.kind == ObjectKind::File).filter_map(through_link).collect())
}
