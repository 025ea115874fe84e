//! `callsheet resolve` against BMad's own scripts, on a fresh install and generated overrides.

use std::path::PathBuf;
use std::process::{Command, Stdio};

use fastrand::Rng;

use crate::support::Project;

const STACKS: usize = 300;
const PARTY: &str = "bmad-party-mode";
const SKILLS: [&str; 5] = ["bmad-agent-pm", "bmad-review", "bmad-code-review", "bmad-prd", PARTY];
const HANDLES: [&str; 10] =
    ["pm", "PM", "bmad-agent-dev", "Mary", "sec-hawk", "vex", "New", "new", "bmad-guest", "nobody"];
const GROUPS: [&str; 4] = ["code-review-crew", "ours", "Ours", "open"];

fn tool(variable: &str) -> PathBuf {
    std::env::var_os(variable).unwrap_or_else(|| panic!("set {variable}")).into()
}

fn fresh_install() -> Project {
    let project = Project::new(&[]);
    let output = Command::new("node")
        .arg(tool("CALLSHEET_UPSTREAM").join("tools/installer/bmad-cli.js"))
        .args(
            "install --directory . --modules bmm --tools claude-code --user-name Sam --yes"
                .split(' '),
        )
        .current_dir(&project.root)
        .stdin(Stdio::null())
        .output()
        .unwrap();
    assert!(project.path("_bmad/config.toml").exists(), "{output:?}");
    project
}

struct Generator(Rng);

impl Generator {
    fn pick(&mut self, choices: &[&'static str]) -> &'static str {
        self.0.choice(choices).unwrap()
    }

    fn several(&mut self, most: usize, mut one: impl FnMut(&mut Self) -> String) -> Vec<String> {
        (0..self.0.usize(..=most)).map(|_| one(self)).collect()
    }

    fn text(&mut self) -> String {
        self.pick(&["''", "'a'", "\"é \\\"🎉\\\"\\t\\u0001\"", "'''\ntwo\nlines'''", "'C:\\x'"])
            .into()
    }

    fn value(&mut self) -> String {
        match self.0.u8(..8) {
            0 => self.pick(&["true", "false", "0", "-7", "0x1F", "1_000", "2.5", "1e3"]).into(),
            1 | 2 => format!("[{}]", self.several(3, Self::text).join(", ")),
            3 => format!("{{ {}.x = {} }}", self.pick(&["a", "b"]), self.value()),
            _ => self.text(),
        }
    }

    /// Some of `keys`, each once, with a value from `value`.
    fn fields(&mut self, keys: &[&str], value: fn(&mut Self) -> String) -> String {
        let mut keys = keys.to_vec();
        self.0.shuffle(&mut keys);
        keys.truncate(self.0.usize(..=keys.len()));
        keys.iter().map(|key| format!("{key} = {}\n", value(self))).collect()
    }

    /// Mostly the right identifier; now and then none, the other one, or one that is fatal.
    fn identifier(&mut self, key: &str, names: &[&'static str]) -> String {
        match self.0.u8(..40) {
            0 | 1 => String::new(),
            2 | 3 => format!("{} = 'x'\n", if key == "id" { "code" } else { "id" }),
            4 => format!("{key} = ''\n"),
            _ => format!("{key} = '{}'\n", self.pick(names)),
        }
    }

    fn items(&mut self, array: &str, key: &str, names: &[&'static str]) -> String {
        let item = |it: &mut Self| {
            let fields = it.fields(&["name", "icon", "persona", "skill"], Self::text);
            format!("[[{array}]]\n{}{fields}", it.identifier(key, names))
        };
        self.several(3, item).concat()
    }

    fn skill_layer(&mut self) -> String {
        let keys = ["persistent_facts", "on_complete", "icon", "principles", "novel", "\"a.b\""];
        [
            format!("[agent]\n{}", self.fields(&keys, Self::value)),
            format!("[workflow]\n{}", self.fields(&keys, Self::value)),
            self.items("agent.menu", "code", &["PRD", "CC", "cc", "NEW"]),
            self.items("workflow.lenses", "code", &["prose", "structure", "new"]),
            self.items("workflow.review_layers", "id", &["blind-hunter", "new"]),
        ]
        .concat()
    }

    fn party_layer(&mut self) -> String {
        let group = |it: &mut Self| {
            let members = it.several(4, |it| format!("'{}'", it.pick(&HANDLES))).join(", ");
            let fields = it.fields(&["name", "scene", "memory"], Self::text);
            format!(
                "[[workflow.party_groups]]\n{}{fields}members = [{members}]\n",
                it.identifier("id", &GROUPS)
            )
        };
        [
            format!("[workflow]\n{}", self.fields(&["party_mode", "party_memory"], Self::value)),
            self.fields(&["default_party"], |it| format!("'{}'", it.pick(&GROUPS))),
            self.items("workflow.party_members", "code", &HANDLES),
            self.several(3, group).concat(),
        ]
        .concat()
    }

    fn central_layer(&mut self) -> String {
        let name = |it: &mut Self| format!("'{}'", it.pick(&HANDLES));
        [
            format!(
                "[core]\n{}",
                self.fields(&["user_name", "output_folder", "novel"], Self::value)
            ),
            format!("[agents.{}]\n", self.pick(&["bmad-agent-pm", "bmad-guest", "New"])),
            self.fields(&["name", "team"], name),
            format!("[modules.{}]\n", self.pick(&["bmm", "other"])),
            self.fields(&["project_knowledge", "novel"], Self::value),
        ]
        .concat()
    }

    fn write_stack(&mut self, project: &Project, name: &str, layer: fn(&mut Self) -> String) {
        for ending in ["toml", "user.toml"] {
            let path = format!("_bmad/custom/{name}.{ending}");
            match self.0.u8(..60) {
                ..12 => _ = std::fs::remove_file(project.path(&path)),
                12 => project.write(&path, self.pick(&["a = ", "a = { b = 1, }", "\u{feff}a = 1"])),
                13..20 => project.write(&path, layer(self).replace('\n', "\r\n")),
                _ => project.write(&path, layer(self)),
            }
        }
    }
}

/// Asserts that both print the same bytes or both refuse, and tells which.
fn agree(project: &Project, ours: &[&str], script: &str, theirs: &[&str]) -> bool {
    let mut python = Command::new(tool("CALLSHEET_PYTHON"));
    python.args([script, "--project-root", "."]).args(theirs).current_dir(&project.root);
    let (expected, actual) =
        (python.output().unwrap(), project.run(&[&["resolve"], ours].concat()));
    let layers = project.path("_bmad/custom");
    let layers = || std::fs::read_dir(&layers).unwrap().map(|it| it.unwrap().path());
    let show = || layers().map(|it| format!("# {it:?}\n{}", std::fs::read_to_string(&it).unwrap()));
    assert!(
        actual.stdout.as_bytes() == expected.stdout,
        "{ours:?} printed\n{}{}\nbut the script\n{}{}\nfor\n{}",
        actual.stdout,
        actual.stderr,
        String::from_utf8_lossy(&expected.stdout),
        String::from_utf8_lossy(&expected.stderr),
        show().collect::<String>()
    );
    expected.status.success()
}

#[test]
#[ignore = "needs the bmad-method package, Node.js and Python"]
fn resolve_prints_what_bmads_scripts_print() {
    let project = fresh_install();
    assert!(project.succeed(&["check", "--strict"]).contains("no faults"));
    let mut random = Generator(Rng::with_seed(612));
    let party_folder = format!(".claude/skills/{PARTY}");
    let (mut parties, mut refusals) = (0, 0);
    for _ in 0..STACKS {
        let skill = random.pick(&SKILLS);
        random.write_stack(&project, skill, Generator::skill_layer);
        random.write_stack(&project, PARTY, Generator::party_layer);
        random.write_stack(&project, "config", Generator::central_layer);
        let folder = format!(".claude/skills/{skill}");
        let script = "_bmad/scripts/resolve_customization.py";
        refusals += usize::from(!agree(&project, &["skill", skill], script, &["--skill", &folder]));
        let is_sound = agree(&project, &["config"], "_bmad/scripts/resolve_config.py", &[]);
        // The party script skips a layer that it cannot read, where we refuse.
        if is_sound && project.run(&["resolve", "skill", PARTY]).status == 0 {
            let group = ["--party", random.pick(&GROUPS)];
            let group = if random.0.bool() { &group[..] } else { &[] };
            let theirs = [&["--skill", &party_folder], group].concat();
            let script = format!("{party_folder}/scripts/resolve_party.py");
            parties +=
                usize::from(agree(&project, &[&["party"], group].concat(), &script, &theirs));
        }
    }
    assert!(
        parties > 200 && (5..STACKS / 4).contains(&refusals),
        "{parties} parties, {refusals} refusals"
    );
}
