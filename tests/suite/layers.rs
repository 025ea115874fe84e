//! One crate cannot enforce the structure of `docs/architecture.md`, so this does.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;

use crate::support::files_below;

const LAYERS: [&str; 16] = [
    "syntax",
    "project",
    "language",
    "write",
    "check",
    "ide",
    "links",
    "documents",
    "method",
    "sprint",
    "dialects",
    "coding_agents",
    "commands",
    "lsp",
    "mcp",
    "cli",
];
/// A command declares its own flags.
const PROTOCOLS: [(&str, &[&str]); 3] =
    [("tower_lsp_server", &["lsp"]), ("rmcp", &["mcp"]), ("clap", &["cli", "commands"])];

/// A source file without its comments, strings and unit tests.
struct File {
    path: String,
    code: String,
}

type Module = Vec<String>;

impl File {
    fn new(path: &str, text: &str) -> Self {
        static PROSE: LazyLock<Regex> = LazyLock::new(|| {
            let raw_strings = r###"(?-u:\b)r(?:##".*?"##|#".*?"#|"[^"]*")"###;
            let quoted = r#"'(?:\\.|[^\\'])'|"(?:\\.|[^"\\])*""#;
            regex(&format!(r"(?s)//[^\n]*|/\*.*?\*/|{raw_strings}|{quoted}"))
        });
        let code = PROSE.replace_all(text.split("#[cfg(test)]\nmod tests {").next().unwrap(), " ");
        Self { path: path.to_owned(), code: code.into_owned() }
    }

    fn module(&self) -> Module {
        let parts = self.path.trim_end_matches(".rs").split('/');
        parts.filter(|it| !["mod", "main", "lib"].contains(it)).map(str::to_owned).collect()
    }
}

fn regex(pattern: &str) -> Regex {
    Regex::new(pattern).unwrap()
}

/// Reads `a::{b, c::d}` from the start of `rest`.
fn read_tree(rest: &mut &str, mut path: Module, paths: &mut Vec<Module>) {
    loop {
        if let Some(group) = rest.strip_prefix('{') {
            *rest = group;
            while !rest.starts_with('}') {
                *rest = rest.trim_start_matches([',', ' ', '\n']);
                read_tree(rest, path.clone(), paths);
                *rest = &rest[rest.find([',', '}']).unwrap()..];
            }
            *rest = &rest[1..];
            return;
        }
        let end = rest.find(|it: char| !it.is_alphanumeric() && it != '_').unwrap_or(rest.len());
        match &rest[..end] {
            "crate" => path.clear(),
            "super" => _ = path.pop(),
            "self" | "" => {}
            name => path.push(name.to_owned()),
        }
        *rest = &rest[end..];
        let Some(deeper) = rest.strip_prefix("::") else { return paths.push(path) };
        *rest = deeper;
    }
}

/// Each module with a path that it starts with `crate`, `super` or `self`, from the crate's root.
fn imports(files: &[File]) -> Vec<(Module, Module)> {
    let start = regex(r"(?:^|[^:\w])(?:crate|super|self)::");
    let imports_of = |file: &File| {
        let starts = start
            .find_iter(&file.code)
            .map(|it| it.start() + it.as_str().find(['c', 's']).unwrap());
        let mut paths = Vec::new();
        starts.for_each(|at| read_tree(&mut &file.code[at..], file.module(), &mut paths));
        paths.into_iter().map(|path| (file.module(), path)).collect::<Vec<_>>()
    };
    files.iter().flat_map(imports_of).collect()
}

fn misplaced_imports(files: &[File]) -> BTreeSet<String> {
    let depth =
        |module: &Module| LAYERS.iter().position(|it| module.first().is_some_and(|top| top == it));
    let mut faults = BTreeSet::new();
    for (from, to) in imports(files) {
        if depth(&from).zip(depth(&to)).is_some_and(|(own, used)| own < used) {
            faults.insert(format!("{} uses {}", from.join("::"), to[0]));
        }
    }
    for (file, (library, homes)) in
        files.iter().flat_map(|it| PROTOCOLS.map(|protocol| (it, protocol)))
    {
        if file.code.contains(&format!("{library}::"))
            && !homes.iter().any(|home| file.path.starts_with(home))
        {
            faults.insert(format!("{} uses {library}", file.path));
        }
    }
    faults
}

/// The modules that reach themselves through their siblings, at any depth. A folder counts as one
/// module beside its own siblings.
fn circles(files: &[File]) -> BTreeSet<String> {
    let mut uses: BTreeMap<Module, BTreeSet<Module>> = BTreeMap::new();
    for (from, to) in imports(files) {
        let shared = from.iter().zip(&to).take_while(|(a, b)| a == b).count();
        if shared < from.len().min(to.len()) {
            uses.entry(from[..=shared].to_vec()).or_default().insert(to[..=shared].to_vec());
        }
    }
    let reaches_itself = |start: &&Module| {
        let (mut seen, mut pending) = (BTreeSet::new(), vec![*start]);
        while let Some(module) = pending.pop() {
            pending.extend(uses.get(module).into_iter().flatten().filter(|it| seen.insert(*it)));
        }
        seen.contains(start)
    };
    uses.keys().filter(reaches_itself).map(|module| module.join("::")).collect()
}

fn source() -> Vec<File> {
    let top = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let is_product = |it: &String| {
        it.ends_with(".rs") && !it.ends_with("tests.rs") && !it.ends_with("testing.rs")
    };
    let read = |path: String| {
        File::new(&path, &std::fs::read_to_string(top.join(&path)).unwrap().replace("\r\n", "\n"))
    };
    files_below(&top).into_iter().filter(is_product).map(read).collect()
}

#[track_caller]
fn assert_finds(detect: fn(&[File]) -> BTreeSet<String>, files: &[(&str, &str)], faults: &[&str]) {
    let files: Vec<_> = files.iter().map(|(path, text)| File::new(path, text)).collect();
    assert_eq!(Vec::from_iter(detect(&files)), faults);
}

#[test]
fn a_layer_knows_only_those_below_it_and_protocols_stay_in_their_front_end() {
    assert_eq!(misplaced_imports(&source()), BTreeSet::new());
    let tops: BTreeSet<_> =
        source().iter().filter_map(|file| file.module().into_iter().next()).collect();
    let known = LAYERS.into_iter().chain(["fuzz"]).map(str::to_owned);
    assert_eq!(tops, known.collect());
    let planted = [
        ("check/a.rs", "use crate::{syntax::Span, commands::{self, x}};"),
        ("ide/mod.rs", "fn f() { super::lsp::serve() }"),
        ("mcp/a.rs", "use clap::Args; // crate::cli"),
    ];
    let faults = ["check::a uses commands", "ide uses lsp", "mcp/a.rs uses clap"];
    assert_finds(misplaced_imports, &planted, &faults);
}

#[test]
fn modules_do_not_import_each_other_in_a_circle() {
    assert_eq!(circles(&source()), BTreeSet::new());
    let planted = [
        ("lsp/a.rs", "use super::{b::B, outside};"),
        ("lsp/b/inner.rs", "use crate::lsp::c;"),
        ("lsp/c.rs", "fn f() { super::a::g() }"),
        ("lsp/outside.rs", "use crate::project::Plan;"),
        ("sprint/read/tickets/a.rs", "use super::b;"),
        ("sprint/read/tickets/b.rs", "use super::a;"),
    ];
    let faults =
        ["lsp::a", "lsp::b", "lsp::c", "sprint::read::tickets::a", "sprint::read::tickets::b"];
    assert_finds(circles, &planted, &faults);
}
