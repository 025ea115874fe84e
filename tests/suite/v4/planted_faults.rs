//! One fault at a time, planted at a random place, must give one finding on its line.

use regex::Regex;

use super::CORPORA;
use crate::support::{Project, corpus};

/// In files whose path matches `files`, a match of `pattern` becomes `replacement`.
/// The finding is expected on the line where the group `at` starts.
struct Plant {
    rule: &'static str,
    files: &'static str,
    pattern: &'static str,
    replacement: &'static str,
}

const fn plant(
    rule: &'static str,
    files: &'static str,
    pattern: &'static str,
    replacement: &'static str,
) -> Plant {
    Plant { rule, files, pattern, replacement }
}

const AGENTS: &str = r"agents/.*\.md$";
const PROSE: &str = r"(templates|checklists)/.*\.md$";
const TEMPLATES: &str = r"templates/.*\.yaml$";
const WORKFLOWS: &str = r"workflows/.*\.yaml$";
const FIRST_TASK: &str = r"(?m)^(  tasks:\n)(?<at>    - )([\w-]+)(\.md)?$";
const INSTRUCTION: &str = r"(?m)^(?<at>\[\[LLM:)([^\[\]`]*)\]\]$";
const REPEAT: &str = r"(?m)^(?<at><<REPEAT: \w+>>)([^<]*)<</REPEAT>>$";
const REPEAT_END: &str = r"(?m)^(<<REPEAT: \w+>>[^<]*)(?<at><</REPEAT>>)$";
const CONDITION_END: &str = r"(?m)^(?<at>\^\^/CONDITION: )(\w+)\^\^$";

const PLANTS: &[Plant] = &[
    plant("missing-dependency", AGENTS, FIRST_TASK, "$1$2${3}q$4"),
    plant("missing-dependency", AGENTS, FIRST_TASK, "$1$2$3.yaml"),
    plant("missing-dependency", AGENTS, r"(?m)^(?<at>    - )create-doc", "${1}Create-Doc"),
    plant("duplicate-dependency", AGENTS, r"(?m)^(  tasks:\n)(    - .*\n)(?<at>)", "$1$2$2"),
    plant("id-mismatch", AGENTS, r"(?m)^(?<at>  id: )", "${1}other-"),
    plant("invalid-agent-header", AGENTS, r"(?m)^(?<at>dependencies):", "dependancies:"),
    plant("invalid-agent-header", AGENTS, r"(?m)^(?<at>agent:\n)(.*\n)  id: .*\n", "$1$2"),
    plant("invalid-yaml", AGENTS, r"(?m)^(?<at>  (role|title)):", "$1"),
    plant("invalid-yaml", AGENTS, r"(?m)^(?<at>persona|commands|dependencies|  tasks):", "$1"),
    plant("invalid-yaml", AGENTS, r"(?m)^(?<at>  (name|role): )([\w ]+)$", "$1\"$3"),
    plant("invalid-yaml", AGENTS, r"(?m)^(?<at>  (name|role): )([\w ]+)$", "$1[$3"),
    plant("invalid-yaml", AGENTS, r"(?m)^(?<at>  )(title:)", "\t$2"),
    plant(
        "invalid-yaml",
        TEMPLATES,
        r"(?m)^( +- id: .*\n)(?<at> +title: )([\w ]+)$",
        "$1$2$3: more: text",
    ),
    plant("invalid-yaml", TEMPLATES, r"(?m)^( +- id: .*\n)(?<at> +title: )([\w ]+)$", "$1$2\"$3"),
    plant("invalid-yaml", TEMPLATES, r"(?m)^( +- id: .*\n)(?<at> +title: )", "$1 $2"),
    plant("invalid-yaml", TEMPLATES, r"(?m)^( +- id: .*\n)(?<at> +title): ([\w ]+)$", "$1$2 $3"),
    plant("duplicate-key", TEMPLATES, r"(?m)^( +- id: .*\n)( +title: [\w ]+\n)(?<at>)", "$1$2$2"),
    plant("invalid-template", TEMPLATES, r"(?m)^(?<at> +elicit: )true$", "${1}often"),
    plant(
        "invalid-config",
        r"core-config\.yaml$",
        r"(?m)^(?<at>devStoryLocation)",
        "devStoryLocaton",
    ),
    plant("unknown-reference", r"agent-teams/", r"(?m)^(agents:\n)(?<at>  - )(\w)", "$1${2}zz$3"),
    plant("unknown-reference", WORKFLOWS, r"(?m)^(?<at> +- agent: )(pm|architect|sm)$", "$1${2}zz"),
    plant("unknown-reference", WORKFLOWS, r"(?m)^(?<at> +(uses|task): )([\w-]+)$", "$1${3}zz"),
    plant("unknown-reference", PROSE, r"(?<at>tasks#advanced)-", "$1-zz"),
    plant(
        "unknown-reference",
        r"tasks/.*\.md$",
        r"(?<at>(\{root\}|\.bmad-core)/)(core-config|checklists/\w)",
        "$1${3}zz",
    ),
    plant("unclosed-markup", PROSE, INSTRUCTION, "$1$2"),
    plant("unclosed-markup", PROSE, INSTRUCTION, "$1$2]"),
    plant("malformed-markup", PROSE, INSTRUCTION, "[[LLM$2]]"),
    plant("malformed-markup", PROSE, INSTRUCTION, "[LLM:$2]]"),
    plant("unopened-markup", PROSE, r"(?m)^\[\[LLM:([^\[\]`]*)(?<at>\]\])$", "$1$2"),
    plant("unclosed-markup", PROSE, REPEAT, "$1$2"),
    plant("malformed-markup", PROSE, REPEAT, "<<REPEAT: x>$2<</REPEAT>>"),
    plant("malformed-markup", PROSE, REPEAT_END, "$1<</REPEET>>"),
    plant("unopened-markup", PROSE, r"\A([^<]*\n)(?<at><<REPEAT: )", "$1<</REPEAT>>\n$2"),
    plant("mismatched-markup", PROSE, CONDITION_END, "${1}other^^"),
    plant("malformed-markup", PROSE, CONDITION_END, "$1$2^"),
    plant(
        "unclosed-markup",
        PROSE,
        r"(?m)^(?<at>\^\^CONDITION: \w+\^\^)([^^]*)\^\^/CONDITION: \w+\^\^",
        "$1$2",
    ),
    plant("malformed-markup", PROSE, r"(?m)^(?<at>@\{/example\})", "@{/exmaple}"),
    plant("unclosed-markup", PROSE, r"(?m)^(?<at>#+ [^{\n]*\{\{[\w ]+)\}\}", "$1"),
    plant("unclosed-markup", TEMPLATES, r"(?m)(?<at>:\*\* \{\{\w+\})\}", "$1"),
    plant("unclosed-fence", PROSE, r"(?m)^(?<at>```\w+\n)([^`]*\n)```$", "$1$2"),
    plant("unclosed-fence", AGENTS, r"(?ms)^(?<at>```yaml\n)(.*?\n)```$", "$1$2"),
];
const TRIES: usize = 4;

#[test]
#[ignore = "needs the corpus"]
fn each_planted_fault_is_reported_once_on_its_line() {
    let mut random =
        fastrand::Rng::with_seed(std::env::var("SEED").map_or(3, |seed| seed.parse().unwrap()));
    let mut planted = vec![0; PLANTS.len()];
    let mut failures = Vec::new();
    for name in CORPORA {
        let project = Project::copy_of(&corpus(name));
        let faulty: Vec<_> = project.faults().into_iter().map(|fault| fault.path).collect();
        let mut files = project.contents();
        files.retain(|path, _| !faulty.contains(path) && !path.starts_with(".claude"));
        for (index, plant) in PLANTS.iter().enumerate() {
            let [is_wanted, pattern] =
                [plant.files, plant.pattern].map(|it| Regex::new(it).unwrap());
            let mut wanted: Vec<_> =
                files.iter().filter(|(path, _)| is_wanted.is_match(path)).collect();
            random.shuffle(&mut wanted);
            let texts =
                wanted.into_iter().map(|(path, bytes)| (path, std::str::from_utf8(bytes).unwrap()));
            // In a task's code fence a path may be an example, and is a hint by design.
            let counts = |path: &str, before: &str| {
                plant.rule != "unknown-reference"
                    || !path.contains("tasks/")
                    || before.matches("\n```").count().is_multiple_of(2)
            };
            let places = texts.map(|(path, text)| {
                let all = pattern
                    .captures_iter(text)
                    .filter(|it| counts(path, &text[..it.get_match().start()]));
                (path, text, all.collect::<Vec<_>>())
            });
            for (path, text, all) in places.filter(|it| !it.2.is_empty()).take(TRIES) {
                let found = random.choice(all).unwrap();
                let mut damaged = text[..found.get_match().start()].to_owned();
                found.expand(plant.replacement, &mut damaged);
                project.write(path, damaged + &text[found.get_match().end()..]);
                let line = text[..found.name("at").unwrap().start()].matches('\n').count() + 1;
                let faults: Vec<_> =
                    project.check(&[path]).into_iter().filter(|it| it.is_fault()).collect();
                if !matches!(&faults[..], [only] if only.line == line && only.rule == plant.rule) {
                    failures.push(format!(
                        "{name}/{path}:{line} {} ({}): {faults:?}",
                        plant.rule, plant.replacement
                    ));
                }
                project.write(path, text);
                planted[index] += 1;
            }
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
    assert!(!planted.contains(&0), "a kind of fault was never planted: {planted:?}");
}
