//! The only caller of git. It reads a repository, and never changes or fetches anything.
//!
//! A folder can arrive with its `.git/config`, which may name programs. None of them is run: no
//! filter, hook, file monitor, pager, signature check or remote helper.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Write;
use std::process::{Command, Stdio};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{SystemTime, UNIX_EPOCH};

use anyhow::{Context, Result, bail, ensure};
use camino::{Utf8Path, Utf8PathBuf};
use sha1::Sha1;
use sha2::{Digest, Sha256};

use super::{paths, stock};

static IS_FORBIDDEN: AtomicBool = AtomicBool::new(false);

const SETTINGS: [&str; 3] =
    ["core.fsmonitor=", "core.hooksPath=/dev/null", "log.showSignature=false"];
const ENVIRONMENT: [(&str, &str); 4] = [
    // `status` would write the index.
    ("GIT_OPTIONAL_LOCKS", "0"),
    ("GIT_NO_LAZY_FETCH", "1"),
    // This stops a fetch in a git that is too old to know the former.
    ("GIT_ALLOW_PROTOCOL", ""),
    ("GIT_LITERAL_PATHSPECS", "1"),
];
/// Git exports these to its hooks. They would make every folder the top of the hook's repository.
const INHERITED: [&str; 4] = ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR"];
/// Changes as `read_change` reads them.
const RAW: [&str; 4] = ["--raw", "-z", "--no-abbrev", "--find-renames"];

/// Makes this process run no git from now on, as in a workspace that the user does not trust.
pub fn forbid() {
    IS_FORBIDDEN.store(true, Ordering::Relaxed);
}

/// One working tree: a clone, a linked worktree or a submodule. A file's *name* is its path from
/// the top, with `/`.
pub struct Repository {
    top: Utf8PathBuf,
    is_shallow: bool,
    filters: OnceLock<BTreeSet<String>>,
}

/// What git stores under a name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Object {
    /// Of a blob, or of a submodule's commit.
    pub id: String,
    pub kind: ObjectKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ObjectKind {
    File,
    /// A symbolic link. Its blob is the path that it leads to.
    Link,
    Submodule,
}

/// How one file differs between two states.
#[derive(Clone, Debug)]
pub struct Change {
    pub name: String,
    pub moved_from: Option<String>,
    /// `None` for a file that was added.
    pub old: Option<Object>,
    /// `None` for a file that was deleted.
    pub new: Option<Object>,
}

#[derive(Default)]
pub struct Commit {
    pub id: String,
    /// The oldest commit of a shallow clone has none.
    pub parents: Vec<String>,
    pub subject: String,
    /// Against its parent. A merge has none.
    pub changes: Vec<Change>,
}

impl Repository {
    /// The innermost working tree that holds `path`, which need not exist.
    pub fn containing(path: &Utf8Path) -> Result<Self> {
        let folder = path.ancestors().find(|it| it.is_dir()).unwrap_or(path);
        let answer = text(run(
            git(folder),
            &["rev-parse", "--is-shallow-repository", "--show-toplevel"],
            "",
        )?);
        let (is_shallow, top) = answer.split_once('\n').unwrap_or_default();
        let top = paths::real_path(top.trim_end_matches('\n').into());
        let top = top.with_context(|| format!("git has no working tree in {folder}"))?;
        Ok(Self { top, is_shallow: is_shallow == "true", filters: OnceLock::new() })
    }

    /// With every link followed.
    pub fn top(&self) -> &Utf8Path {
        &self.top
    }

    pub fn path(&self, name: &str) -> Utf8PathBuf {
        paths::join(&self.top, name)
    }

    /// The name of the file that `path` leads to, if that lies below the top. It need not exist.
    pub fn name(&self, path: &Utf8Path) -> Option<String> {
        let real = path.ancestors().find_map(|existing| {
            Some(paths::join(&paths::real_path(existing)?, path.strip_prefix(existing).ok()?))
        })?;
        real.starts_with(&self.top).then(|| paths::relative(&real, &self.top))
    }

    /// The id of the commit that `revision` names.
    pub fn resolve(&self, revision: &str) -> Result<String> {
        let wanted = format!("{revision}^{{commit}}");
        let id = self.line(&["rev-parse", "--verify", "--quiet", "--end-of-options", &wanted]);
        id.ok().with_context(|| {
            format!(
                "git knows no revision `{revision}`; a shallow clone or a new repository may lack it"
            )
        })
    }

    /// The commit at which `HEAD` parted from `revision`, which may be written `main...HEAD`.
    /// Where git knows none, as in a shallow clone, it is the revision itself.
    pub fn merge_base(&self, revision: &str) -> Result<String> {
        let plain = ["...HEAD", "..."].iter().find_map(|end| revision.strip_suffix(end));
        let commit = self.resolve(plain.unwrap_or(revision))?;
        Ok(self.line(&["merge-base", &commit, "HEAD"]).unwrap_or(commit))
    }

    /// The commit of `HEAD` in `folder`, and then those of all branches.
    pub fn tips(folder: &Utf8Path) -> Result<Vec<String>> {
        let tips =
            text(run(git(folder), &["rev-parse", "HEAD", "--branches", "--remotes", "--"], "")?);
        Ok(tips.lines().filter(|line| *line != "--").map(str::to_owned).collect())
    }

    /// What `HEAD` is built on, apart from the commits that were made since `time`, when the
    /// repository had these `tips`. A merge gives several.
    pub fn bases(&self, time: SystemTime, tips: &BTreeSet<String>) -> Result<Vec<String>> {
        let since = format!("--max-age={}", time.duration_since(UNIX_EPOCH)?.as_secs());
        let known: String = tips.iter().map(|tip| format!("^{tip}\n")).collect();
        let arguments = ["rev-list", "--boundary", "--ignore-missing", &since, "HEAD", "--stdin"];
        let commits = self.text(&arguments, &known)?;
        let bases: Vec<_> =
            commits.lines().filter_map(|line| line.strip_prefix('-')).map(str::to_owned).collect();
        if bases.is_empty() { Ok(vec![self.resolve("HEAD")?]) } else { Ok(bases) }
    }

    /// All that a commit holds, by name.
    pub fn tree(&self, commit: &str) -> Result<BTreeMap<String, Object>> {
        let listing = self.text(&["ls-tree", "-r", "-z", "--end-of-options", commit], "")?;
        let entry = |record: &str| {
            let (fields, name) = record.split_once('\t')?;
            let mut fields = fields.split(' ');
            Some((name.to_owned(), Object::new(fields.next()?, fields.nth(1)?)?))
        };
        Ok(listing.split_terminator('\0').filter_map(entry).collect())
    }

    /// The commits that `git log` lists for `selection`, such as `["-10", "--", name]`, with their
    /// changes, from one process. A user's text must come after `--` or `--end-of-options`.
    pub fn log(&self, selection: &[&str]) -> Result<Vec<Commit>> {
        let format = ["log", "--format=%H %P%x01%s", "--root", "--no-follow", "--no-color"];
        let log = self.text(&[&format, &RAW[..], selection].concat(), "")?;
        let (mut fields, mut commits) = (log.split_terminator('\0'), Vec::<Commit>::new());
        while let Some(field) = fields.next().map(str::trim_start) {
            match commits.last_mut() {
                Some(commit) if field.starts_with(':') => {
                    commit.changes.extend(read_change(field, &mut fields));
                }
                _ => commits.push(Commit::read(field)),
            }
        }
        Ok(commits)
    }

    /// These commits, with their changes.
    pub fn commits<'a>(&self, ids: impl IntoIterator<Item = &'a str>) -> Result<Vec<Commit>> {
        // A command line has room for a few hundred ids on every system.
        let (ids, mut commits) = (Vec::from_iter(ids), Vec::new());
        for ids in ids.chunks(500) {
            let log = |renames| {
                self.log(&[&["--no-walk", renames, "--end-of-options"], ids, &["--"]].concat())
            };
            // A partial clone lacks the texts by which git tells a move.
            commits.extend(log("--find-renames").or_else(|_| log("--no-renames"))?);
        }
        Ok(commits)
    }

    /// The names of the files that `HEAD` has, and of those that were deleted before it.
    pub fn names_ever(&self) -> Result<Vec<String>> {
        let deleted = self.log(&["--no-renames", "--diff-filter=D", "HEAD", "--"])?;
        let deleted = deleted.into_iter().flat_map(|commit| commit.changes).map(|it| it.name);
        Ok(self.tree("HEAD")?.into_keys().chain(deleted).collect())
    }

    pub fn is_shallow(&self) -> bool {
        self.is_shallow
    }

    /// How the working tree differs from `HEAD`. An old object is named `HEAD:NAME`, and a new one
    /// has an empty id.
    pub fn uncommitted(&self) -> Result<Vec<Change>> {
        let mut changes = BTreeMap::<&str, bool>::new();
        let status = self.status()?;
        let is_staged = |state| status.split_terminator('\0').any(|it| it.starts_with(state));
        // A partial clone lacks the texts by which git tells a move.
        let staged = (is_staged('A') && is_staged('D')).then(|| self.staged_since("HEAD").ok());
        let moves = staged.iter().flatten().flatten();
        let origins: BTreeMap<&str, &str> =
            moves.filter_map(|it| Some((&*it.name, it.moved_from.as_deref()?))).collect();
        for (state, name) in status.split_terminator('\0').filter_map(|it| it.split_at_checked(3)) {
            // A file that was taken out of the index alone is listed twice.
            *changes.entry(name).or_default() |= !state.contains(['?', 'A']);
        }
        for origin in origins.values().filter(|it| !self.path(it).exists()) {
            changes.remove(origin);
        }
        let object = |id| Object { id, kind: ObjectKind::File };
        let change = |(name, was_there): (&str, bool)| {
            let origin = origins.get(name).copied();
            Change {
                name: name.to_owned(),
                moved_from: origin.map(str::to_owned),
                old: origin.or(was_there.then_some(name)).map(|it| object(format!("HEAD:{it}"))),
                new: self.path(name).symlink_metadata().is_ok().then(|| object(String::new())),
            }
        };
        Ok(changes.into_iter().map(change).collect())
    }

    /// How the index differs from `commit`: all that was committed or staged since.
    pub fn staged_since(&self, commit: &str) -> Result<Vec<Change>> {
        let range = ["--cached", "--ignore-submodules=dirty", "--end-of-options", commit, "--"];
        let diff = self.text(&[&["diff-index"], &RAW[..], &range].concat(), "")?;
        let mut fields = diff.split_terminator('\0');
        Ok(std::iter::from_fn(|| read_change(fields.next()?, &mut fields)).collect())
    }

    /// The names of the files that may differ from the index: edited, deleted, new and not ignored,
    /// or marked so that git does not look. Ask a submodule for its own.
    pub fn unstaged(&self) -> Result<BTreeSet<String>> {
        let status = self.status()?;
        let edited = status.split_terminator('\0').filter(|record| record.get(1..2) != Some(" "));
        // `h` is assume-unchanged. `S` is skip-worktree, which a sparse checkout leaves out.
        let index = self.text(&["ls-files", "-v", "-z"], "")?;
        let unwatched = index.split_terminator('\0').filter_map(|record| {
            let (flag, name) = record.split_once(' ')?;
            (flag == "h" || flag.eq_ignore_ascii_case("s") && self.path(name).exists())
                .then_some(name)
        });
        let names = edited.filter_map(|record| record.get(3..)).chain(unwatched);
        Ok(names.map(str::to_owned).collect())
    }

    /// Those of `names` that pass through a filter, such as git-crypt's, so that their blobs are
    /// not their text.
    pub fn filtered(&self, names: &[&str]) -> Result<BTreeSet<String>> {
        let filters = self.filters()?;
        if filters.is_empty() || names.is_empty() {
            return Ok(BTreeSet::new());
        }
        let answer = self.text(&["check-attr", "-z", "--stdin", "filter"], &names.join("\0"))?;
        let fields: Vec<_> = answer.split_terminator('\0').collect();
        let filtered = fields.chunks_exact(3).filter(|record| filters.contains(record[2]));
        Ok(filtered.map(|record| record[0].to_owned()).collect())
    }

    /// The bytes of each blob, named by its id or as `COMMIT:NAME`, from one process. `None` is one
    /// that the repository lacks.
    pub fn blobs(&self, objects: &[&str]) -> Result<Vec<Option<Vec<u8>>>> {
        if objects.is_empty() {
            return Ok(Vec::new());
        }
        // A line break would start another request.
        let requests: String = objects.iter().map(|it| it.replace('\n', " ") + "\n").collect();
        let answer = run(git(&self.top), &["cat-file", "--batch=%(objectsize)"], &requests)?;
        let mut rest = answer.as_slice();
        let mut next = || {
            let header = rest.split_off(..=memchr::memchr(b'\n', rest)?)?;
            let size: usize = str::from_utf8(header).ok()?.trim_end().parse().ok()?;
            Some(rest.split_off(..=size)?[..size].to_vec())
        };
        Ok(objects.iter().map(|_| next()).collect())
    }

    fn status(&self) -> Result<String> {
        let mut command = git(&self.top);
        for filter in self.filters()? {
            for setting in ["clean=", "process=", "required=false"] {
                command.args(["-c", &format!("filter.{filter}.{setting}")]);
            }
        }
        // A look into a submodule would run the filters of its configuration.
        let status =
            ["status", "--porcelain", "-z", "-uall", "--no-renames", "--ignore-submodules=all"];
        run(command, &status, "").map(text)
    }

    /// The names of the filters that any configuration defines.
    fn filters(&self) -> Result<&BTreeSet<String>> {
        if let Some(known) = self.filters.get() {
            return Ok(known);
        }
        let keys = self.text(&["config", "--list", "--name-only", "-z"], "")?;
        let filter = |key: &str| Some(key.strip_prefix("filter.")?.rsplit_once('.')?.0.to_owned());
        let filters: BTreeSet<_> = keys.split_terminator('\0').filter_map(filter).collect();
        // `-c` cannot spell such a name.
        if let Some(odd) = filters.iter().find(|it| it.contains(['=', char::REPLACEMENT_CHARACTER]))
        {
            bail!("cannot switch off git's filter `{odd}` in {}; rename it", self.top);
        }
        Ok(self.filters.get_or_init(|| filters))
    }

    fn text(&self, arguments: &[&str], input: &str) -> Result<String> {
        run(git(&self.top), arguments, input).map(text)
    }

    fn line(&self, arguments: &[&str]) -> Result<String> {
        Ok(self.text(arguments, "")?.trim_end().to_owned())
    }
}

impl Commit {
    fn read(header: &str) -> Self {
        let (ids, subject) = header.split_once('\x01').unwrap_or((header, ""));
        let mut ids = ids.split_whitespace().map(str::to_owned);
        let id = ids.next().unwrap_or_default();
        Self { id, parents: ids.collect(), subject: subject.to_owned(), changes: Vec::new() }
    }
}

impl Object {
    /// Whether it is a blob of exactly this text.
    pub fn holds(&self, text: &str) -> bool {
        let blob = format!("blob {}\0{text}", text.len());
        let digest = if self.id.len() == 64 {
            Sha256::digest(blob).to_vec()
        } else {
            Sha1::digest(blob).to_vec()
        };
        stock::hex(&digest) == self.id
    }

    fn new(mode: &str, id: &str) -> Option<Self> {
        let kind = match mode {
            "000000" => return None,
            "120000" => ObjectKind::Link,
            "160000" => ObjectKind::Submodule,
            _ => ObjectKind::File,
        };
        Some(Self { id: id.to_owned(), kind })
    }
}

/// Reads `:OLD_MODE NEW_MODE OLD_ID NEW_ID STATUS`, and takes the one or two names that follow.
fn read_change<'a>(header: &str, names: &mut impl Iterator<Item = &'a str>) -> Option<Change> {
    let fields: Vec<_> = header.strip_prefix(':')?.split(' ').collect();
    let [old_mode, mode, old_id, id, status] = fields[..] else { return None };
    let moved_from = if status.starts_with('R') { names.next().map(str::to_owned) } else { None };
    let (old, new) = (Object::new(old_mode, old_id), Object::new(mode, id));
    Some(Change { name: names.next()?.to_owned(), moved_from, old, new })
}

fn git(folder: &Utf8Path) -> Command {
    let mut command = Command::new("git");
    command.args(["--no-pager", "-C", folder.as_str()]).envs(ENVIRONMENT);
    command.args(SETTINGS.iter().flat_map(|setting| ["-c", setting]));
    for name in INHERITED {
        command.env_remove(name);
    }
    command
}

fn run(mut git: Command, arguments: &[&str], input: &str) -> Result<Vec<u8>> {
    ensure!(!IS_FORBIDDEN.load(Ordering::Relaxed), "git is not run in an untrusted workspace");
    git.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = git.spawn().context("cannot run git")?;
    let pipe = child.stdin.take().filter(|_| !input.is_empty());
    let output = std::thread::scope(|scope| {
        // Git answers while it reads, so one thread would leave both pipes full.
        if let Some(mut pipe) = pipe {
            scope.spawn(move || pipe.write_all(input.as_bytes()));
        }
        child.wait_with_output()
    })?;
    ensure!(output.status.success(), "git failed: {}", text(output.stderr).trim());
    Ok(output.stdout)
}

fn text(bytes: Vec<u8>) -> String {
    String::from_utf8(bytes).unwrap_or_else(|it| String::from_utf8_lossy(it.as_bytes()).into())
}
