//! Input far beyond real use. Under a 1 GB cap it is checked or refused by name; a cap on
//! processor time turns a quadratic pass into a failure instead of a hang.

use serde_json::json;

use crate::support::{Client, Output, Project};

const CAPS: &str = "ulimit -v 1048576; ulimit -t 120";
const PLACES: [&str; 5] = [
    ".bmad-core/templates/a.md",
    ".bmad-core/agents/a.md",
    ".claude/skills/bmad-a/SKILL.md",
    "_bmad/bmm/workflows/w/instructions.xml",
    "_bmad-output/planning-artifacts/epics.md",
];

fn project_with(paths: &[&str], text: &str) -> Project {
    let project =
        Project::new(&[("_bmad/_config/manifest.yaml", "installation: {version: 6.12.0}")]);
    paths.iter().for_each(|path| project.write(path, text));
    project
}

#[track_caller]
fn check_capped(paths: &[&str], text: &str) -> Output {
    let script = format!("{CAPS}; exec \"$0\" check --format github");
    let output = Project::output_of(project_with(paths, text).shell(&script));
    assert!(output.status < 2 && !output.stdout.contains("Callsheet failed"), "{}", output.stderr);
    output
}

#[test]
fn a_hundred_thousand_unclosed_openers() {
    for (opener, rule) in [
        ("[[LLM: x\n", "unclosed-"),
        ("{{a ", "unclosed-"),
        ("<<REPEAT: a>>\n", "unclosed-"),
        ("^^CONDITION: a^^", "unclosed-"),
        ("@{example: ", "malformed-markup"),
        ("@{example}\n", "unclosed-"),
        ("<step n=\"1\">", "unbalanced-tag"),
        ("```a\n", "unclosed-"),
    ] {
        let output = check_capped(&PLACES, &opener.repeat(100_000));
        assert!(output.stdout.contains(&format!("title={rule}")), "{opener}");
    }
}

#[test]
fn a_line_of_five_megabytes() {
    let piece = "é `a` [b](./c.md) {root}/x tasks#yy {{z}} [Source: q.md#r] plain words that only take up room ";
    let output = check_capped(&PLACES, &piece.repeat(5_000_000 / piece.len()));
    assert!(output.stdout.contains("there is no file `./c.md` (and 4999 more places)"));
}

#[test]
fn deep_nesting_and_alias_bombs() {
    let yaml = [".bmad-core/templates/a.yaml"];
    for deep in ["[".repeat(100_000), "- ".repeat(100_000)] {
        assert!(check_capped(&yaml, &deep).stdout.contains("nested more than 255 levels"));
    }
    assert!(
        check_capped(&["callsheet.toml"], &format!("a = {}", "[".repeat(100_000)))
            .stdout
            .contains("invalid-toml")
    );
    let mut bomb = "k0: &k0 [x, x, x, x, x, x, x, x, x]\n".to_owned();
    for level in 1..50 {
        bomb += &format!("k{level}: &k{level} [{}]\n", format!("*k{}, ", level - 1).repeat(9));
    }
    assert_eq!(check_capped(&yaml, &bomb).status, 0);
    assert_eq!(check_capped(&PLACES[..1], &"> ".repeat(50_000)).status, 0);
}

#[test]
fn a_file_over_the_limit_is_refused_by_name() {
    let project = project_with(&PLACES[..1], "");
    std::fs::File::create(project.path(PLACES[0])).unwrap().set_len(4 << 30).unwrap();
    for command in ["check", &format!("shard {}", PLACES[0])] {
        let output = Project::output_of(project.shell(&format!("{CAPS}; exec \"$0\" {command}")));
        assert!(
            (output.stdout + &output.stderr).contains("larger than the limit of 16 MiB"),
            "{command}"
        );
    }
}

#[test]
fn every_request_survives_deep_nesting() {
    let text = ["> ".repeat(5000), "<<REPEAT: a>>\n".repeat(5000), "<</REPEAT>>\n".repeat(5000)]
        .join("x\n\n");
    let project = project_with(&PLACES[..1], &text);
    let mut client =
        Client::start_from(&project, project.shell(&format!("{CAPS}; exec \"$0\" lsp")), json!({}));
    let mut params = client.at(PLACES[0], "§<</REPEAT");
    params["positions"] = json!([params["position"]]);
    for method in [
        "documentSymbol",
        "foldingRange",
        "selectionRange",
        "semanticTokens/full",
        "hover",
        "completion",
    ] {
        assert!(
            !client.request(&format!("textDocument/{method}"), params.clone()).is_null(),
            "{method}"
        );
    }
}
