//! A project in a temporary folder, and the command line run in it.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde::Deserialize;

pub struct Project {
    pub root: PathBuf,
    _folder: tempfile::TempDir,
}

#[derive(Debug)]
pub struct Output {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

#[derive(Clone, Debug, Deserialize, PartialEq, Eq, PartialOrd, Ord)]
pub struct Finding {
    pub path: String,
    pub line: usize,
    pub column: usize,
    pub severity: String,
    pub rule: String,
    pub message: String,
}

impl Finding {
    pub fn is_fault(&self) -> bool {
        self.severity == "error" || self.severity == "warning"
    }
}

/// A file or folder of the corpus of BMad releases. It fails where there is none.
pub fn corpus(name: &str) -> PathBuf {
    let beside = || Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/corpus");
    let path = std::env::var_os("CALLSHEET_CORPUS").map_or_else(beside, PathBuf::from).join(name);
    assert!(path.exists(), "{} is missing; set CALLSHEET_CORPUS", path.display());
    path
}

/// The paths of all files below `root`, from there, in order.
pub fn files_below(root: &Path) -> Vec<String> {
    let (mut files, mut pending) = (Vec::new(), vec![root.to_owned()]);
    while let Some(folder) = pending.pop() {
        for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
            let path = entry.path();
            if entry.file_type().unwrap().is_dir() {
                pending.push(path);
            } else {
                files.push(path.strip_prefix(root).unwrap().to_str().unwrap().replace('\\', "/"));
            }
        }
    }
    files.sort();
    files
}

impl Project {
    pub fn new(files: &[(&str, &str)]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let project = Self { root: dunce::canonicalize(folder.path()).unwrap(), _folder: folder };
        for (path, text) in files {
            project.write(path, text);
        }
        project
    }

    pub fn copy_of(source: &Path) -> Self {
        let project = Self::new(&[]);
        for path in files_below(source) {
            project.write(&path, fs::read(source.join(&path)).unwrap());
        }
        project
    }

    /// A copy of a folder of this repository.
    pub fn from_repository(folder: &str) -> Self {
        Self::copy_of(&Path::new(env!("CARGO_MANIFEST_DIR")).join(folder))
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.root.join(path)
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), content).unwrap();
    }

    #[track_caller]
    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap_or_else(|error| panic!("{path}: {error}"))
    }

    /// Replaces the first `old` in a file, which must be there.
    #[track_caller]
    pub fn replace(&self, path: &str, old: &str, new: &str) {
        let text = self.read(path);
        assert!(text.contains(old), "{path} has no {old:?}");
        self.write(path, text.replacen(old, new, 1));
    }

    /// Every file with its bytes.
    pub fn contents(&self) -> BTreeMap<String, Vec<u8>> {
        let with_bytes = |path: String| (path.clone(), fs::read(self.path(&path)).unwrap());
        files_below(&self.root).into_iter().map(with_bytes).collect()
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(super::program());
        command.args(arguments).current_dir(&self.root).env_remove("CLICOLOR_FORCE");
        command.envs(["HOME", "USERPROFILE"].map(|name| (name, self.root.join("home"))));
        command
    }

    /// `script` for `sh`, in which `$0` is the program.
    pub fn shell(&self, script: &str) -> Command {
        let mut command = Command::new("sh");
        command.args(["-c", script, &super::program()]).current_dir(&self.root);
        command
    }

    #[track_caller]
    pub fn run(&self, arguments: &[&str]) -> Output {
        Self::output_of(self.command(arguments))
    }

    #[track_caller]
    pub fn output_of(mut command: Command) -> Output {
        let output = command.output().unwrap();
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|it| String::from_utf8_lossy(&it).into_owned());
        assert!(!stderr.contains("panicked"), "{stderr}");
        Output { status: output.status.code().expect("no signal"), stdout, stderr }
    }

    /// Standard output of a command that must succeed.
    #[track_caller]
    pub fn succeed(&self, arguments: &[&str]) -> String {
        let output = self.run(arguments);
        assert_eq!(output.status, 0, "{arguments:?}: {output:#?}");
        output.stdout
    }

    /// Standard error of a command that must refuse.
    #[track_caller]
    pub fn refuse(&self, arguments: &[&str]) -> String {
        let output = self.run(arguments);
        assert_eq!(output.status, 2, "{arguments:?}: {output:#?}");
        output.stderr
    }

    /// The findings of `check` with these further arguments.
    #[track_caller]
    pub fn check(&self, arguments: &[&str]) -> Vec<Finding> {
        let output = self.run(&[&["check", "--format", "json"], arguments].concat());
        let mut report: serde_json::Value =
            serde_json::from_str(&output.stdout).expect(&output.stderr);
        serde_json::from_value(report["diagnostics"].take()).unwrap()
    }

    /// The errors and warnings, stock files included.
    #[track_caller]
    pub fn faults(&self) -> Vec<Finding> {
        self.check(&["--stock"]).into_iter().filter(Finding::is_fault).collect()
    }
}
