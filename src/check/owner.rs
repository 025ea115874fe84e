//! Whose a file is: the manifest says, else git, else the file's place. Nothing here parses it.

use std::sync::Arc;

use camino::{Utf8Path, Utf8PathBuf};
use rustc_hash::FxHashMap;

use crate::project::git::{Object, Repository};
use crate::project::{Move, Origin, Place, Query, Snapshot, paths, stock};
use crate::syntax::encoding;

/// A commit that changes this many files is taken for an installer's.
const LARGE_COMMIT: usize = 50;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Owner {
    #[default]
    Team,
    /// Installed, and then edited by the team.
    Edited,
    /// Installed by its place and name, with neither a manifest nor history to say if it was edited.
    Presumed,
    Installed,
    /// A skill that has nothing to do with BMad.
    Foreign,
}

pub fn of(snapshot: &Snapshot, place: &Place, path: &Utf8Path) -> Owner {
    let is_listed = || stock::recorded_hash(snapshot, path).is_some();
    match place.kind.origin(snapshot, place, path) {
        Origin::Configuration => Owner::Team,
        Origin::Leftover => Owner::Installed,
        _ if stock::is_unchanged(snapshot, path) => Owner::Installed,
        _ if is_listed() => Owner::Edited,
        Origin::Team => Owner::Team,
        Origin::Foreign => Owner::Foreign,
        Origin::Shipped => by_history(snapshot, place, path).unwrap_or(Owner::Presumed),
        Origin::Vendored => by_history(snapshot, place, path).unwrap_or(Owner::Installed),
    }
}

/// `None` if git cannot tell.
fn by_history(snapshot: &Snapshot, place: &Place, path: &Utf8Path) -> Option<Owner> {
    let history = History::around(snapshot, place, path)?;
    let Some(brought) = history.versions(path)?.iter().find(|it| it.is_of_large_commit) else {
        return Some(Owner::Team);
    };
    let text = &snapshot.source(path).ok()?.text;
    if !stock::with_any_line_ends(text, |text| brought.blob.holds(text)) {
        return Some(Owner::Edited);
    }
    (!brought.hides_earlier_commits).then_some(Owner::Installed)
}

/// The text of an edited file as it was installed, if the disk or git still has it.
pub fn original(snapshot: &Snapshot, path: &Utf8Path) -> Option<String> {
    let hash = stock::recorded_hash(snapshot, path);
    let is_original = |text: &String| hash.as_ref().is_some_and(|it| stock::has_hash(text, it));
    let twins = snapshot.companions(&Move { from: path.to_owned(), to: path.to_owned() });
    let on_disk = twins.iter().map(|twin| &*twin.from).chain([path]);
    let mut saved = on_disk.filter_map(|it| Some(snapshot.saved_source(it).ok()?.text.clone()));
    if let Some(text) = saved.find(is_original) {
        return Some(text);
    }
    let history = History::around(snapshot, &*snapshot.place(path)?, path)?;
    let versions = history.versions(path)?.iter();
    let wanted = versions.filter(|version| hash.is_some() || version.is_of_large_commit);
    let ids: Vec<_> = wanted.map(|version| version.blob.id.as_str()).collect();
    let blobs = history.repository.blobs(&ids).ok()?.into_iter();
    let mut texts = blobs.map(|bytes| Some(encoding::decode(bytes?).0));
    if hash.is_some() { texts.flatten().find(is_original) } else { texts.next()? }
}

/// The commits of the files in one top folder of a project. Git is asked once for each snapshot.
struct History {
    repository: Repository,
    /// By git's name for a file, the newest first.
    files: FxHashMap<String, Vec<Version>>,
}

struct Version {
    blob: Object,
    is_of_large_commit: bool,
    /// It is of the first commit of a shallow clone, which may hold any edit.
    hides_earlier_commits: bool,
}

impl History {
    fn around(snapshot: &Snapshot, place: &Place, path: &Utf8Path) -> Option<Arc<Self>> {
        let top: Utf8PathBuf = paths::below(path, &place.project)?.iter().take(1).collect();
        snapshot.get::<Self>(&place.project.join(top))
    }

    fn versions(&self, path: &Utf8Path) -> Option<&[Version]> {
        self.files.get(&self.repository.name(path)?).map(Vec::as_slice)
    }
}

impl Query for History {
    type Value = Option<Arc<Self>>;

    fn compute(snapshot: &Snapshot, folder: &Utf8Path) -> Self::Value {
        folder.ancestors().find(|above| snapshot.entry(&above.join(".git")).is_some())?;
        let repository = Repository::containing(folder).ok()?;
        let name = repository.name(folder).filter(|name| !name.is_empty())?;
        let commits = repository.log(&["--no-renames", "--full-diff", "--", &name]).ok()?;
        let boundary = commits.len().checked_sub(1).filter(|_| repository.is_shallow());
        let mut files = FxHashMap::<_, Vec<_>>::default();
        for (index, commit) in commits.into_iter().enumerate() {
            let hides_earlier_commits = Some(index) == boundary;
            let is_of_large_commit = hides_earlier_commits || commit.changes.len() >= LARGE_COMMIT;
            for change in commit.changes.into_iter().filter(|it| it.name.starts_with(&name)) {
                let version = |blob| Version { blob, is_of_large_commit, hides_earlier_commits };
                files.entry(change.name).or_default().extend(change.new.map(version));
            }
        }
        Some(Arc::new(Self { repository, files }))
    }
}
