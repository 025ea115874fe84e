//! Runs each `.txt` file of this folder as a test of the real program.
//!
//! A case is a header of the lines below, then files, each begun by a line `=== path`. A path
//! that ends in `/` is an empty folder.
//!
//! ```text
//! why: TEXT                      what the case shows
//! run: ARGUMENTS                 runs the program; the next three lines speak of this run
//! exit: N
//! has: REGEX                     in its output, standard error included
//! lacks: REGEX
//! count: N                       `check` gives exactly N errors and warnings
//! finding: PATH[:LINE] [REGEX]   an error or a warning there, whose message matches
//! noted: PATH[:LINE] [REGEX]     the same, of any severity
//! file: PATH REGEX               the file exists and matches
//! same: PATH                     the file is as the case wrote it
//! ```

use std::fs;
use std::path::Path;
use std::process::Command;

use libtest_mimic::{Arguments, Failed, Trial};
use regex::Regex;
use serde_json::Value;

fn main() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases");
    let mut paths: Vec<_> = fs::read_dir(folder).unwrap().map(|it| it.unwrap().path()).collect();
    paths.retain(|path| path.extension().is_some_and(|it| it == "txt"));
    paths.sort();
    let trials = paths.into_iter().map(|path| {
        let name = path.file_stem().unwrap().to_string_lossy().into_owned();
        Trial::test(name, move || run(&fs::read_to_string(path).unwrap()))
    });
    libtest_mimic::run(&Arguments::from_args(), trials.collect()).exit();
}

fn run(case: &str) -> Result<(), Failed> {
    let project = tempfile::tempdir()?;
    let root = project.path();
    let starts = Regex::new(r"(?m)^=== (.+)\n")?;
    let mut parts = starts.split(case);
    let header = parts.next().unwrap();
    let names = starts.captures_iter(case).map(|it| it.get(1).unwrap().as_str());
    let files: Vec<_> = names.zip(parts).collect();
    for (name, text) in &files {
        if name.ends_with('/') {
            fs::create_dir_all(root.join(name))?;
            continue;
        }
        fs::create_dir_all(root.join(name).parent().unwrap())?;
        fs::write(root.join(name), text)?;
    }

    let (mut status, mut output) = (None, String::new());
    for line in header.lines().filter(|line| !line.is_empty()) {
        let (word, value) = line.split_once(": ").ok_or(format!("unknown line: {line}"))?;
        let (place, pattern) = value.split_once(' ').unwrap_or((value, ""));
        let matches =
            |pattern, text: &str| Regex::new(&format!("(?m){pattern}")).unwrap().is_match(text);
        let read = |path| fs::read_to_string(root.join(path)).ok();
        let holds = match word {
            "why" => true,
            "run" => {
                let ran = call(root, &shlex::split(value).ok_or("unclosed quote")?);
                output = String::from_utf8([ran.stdout, ran.stderr].concat())?;
                status = ran.status.code();
                true
            }
            "exit" => status == Some(value.parse()?),
            "has" | "lacks" => matches(value, &output) == (word == "has"),
            "count" => diagnostics(root, true).len() == value.parse::<usize>()?,
            "finding" | "noted" => diagnostics(root, word == "finding").iter().any(|it| {
                let path = it["path"].as_str().unwrap();
                (place == path || place == format!("{path}:{}", it["line"]))
                    && matches(pattern, it["message"].as_str().unwrap())
            }),
            "file" => read(place).is_some_and(|text| matches(pattern, &text)),
            "same" => read(value).is_some_and(|text| files.contains(&(value, &text))),
            _ => return Err(format!("unknown line: {line}").into()),
        };
        if !holds {
            let findings = String::from_utf8(call(root, &["check".into()]).stdout)?;
            return Err(format!("not so: {line}\n\n{output}\n{findings}").into());
        }
    }
    Ok(())
}

fn call(root: &Path, arguments: &[String]) -> std::process::Output {
    let program = std::env::var_os("CALLSHEET_BIN");
    let mut command = Command::new(program.unwrap_or(env!("CARGO_BIN_EXE_callsheet").into()));
    command.args(arguments).current_dir(root).env_remove("GITHUB_WORKSPACE").output().unwrap()
}

fn diagnostics(root: &Path, only_serious: bool) -> Vec<Value> {
    let least = if only_serious { "warning" } else { "hint" };
    let arguments = ["check", "--format", "json", "--min-severity", least];
    let output = call(root, &arguments.map(String::from));
    let report: Value = serde_json::from_slice(&output.stdout).unwrap();
    report["diagnostics"].as_array().unwrap().clone()
}
