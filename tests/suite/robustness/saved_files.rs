//! However an editor or a spreadsheet saved a file, the findings are those of the clean one.

use crate::support::{KEEPER, Project, example};

const TEMPLATE: &str = ".bmad-core/templates/log-tmpl.yaml";
const TRACKER: &str = "_bmad-output/implementation-artifacts/sprint-status.yaml";
const OVERRIDE: &str = "_bmad/custom/bmad-tend.toml";
const HELP: &str = "_bmad/bmm/module-help.csv";
const PRD: &str = "_bmad-output/planning-artifacts/prd.md";
const SAMPLES: [&str; 6] = [KEEPER, TEMPLATE, TRACKER, OVERRIDE, HELP, PRD];

/// A project in which each sample has a fault.
fn project() -> Project {
    let project = example();
    project.replace(TEMPLATE, "{{wind}}", "{{wind}");
    for (path, text) in [
        ("_bmad/_config/manifest.yaml", "installation:\n  version: 6.12.0\n"),
        ("_bmad/config.toml", "[core]\nproject_name = \"Lamp\"\n"),
        (
            ".claude/skills/bmad-tend/SKILL.md",
            "---\nname: bmad-tend\ndescription: Tend the lamp.\n---\n# Tend\n",
        ),
        (".claude/skills/bmad-tend/customize.toml", "[workflow]\non_complete = \"\"\n"),
        (OVERRIDE, "# Café\n[workflow]\non_compelte = \"Rest\"\n"),
        (
            HELP,
            "module,skill,display-name,menu-code,description\nLamp,bmad-tend,Tend,T,\"Clean, then light\"\nLamp,bmad-tned,Café,U,x\n",
        ),
        (
            TRACKER,
            "project: Café\ndevelopment_status:\n  epic-1: in-progress\n  1-1-light: glowing\n",
        ),
        (PRD, "# Café\n\n## Goals\n\nSee [the brief](./brief.md).\n"),
    ] {
        project.write(path, text);
    }
    project
}

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(bytes).collect()
}

fn variants(text: &str) -> [(&'static str, Vec<u8>); 6] {
    let windows = text.replace('\n', "\r\n");
    [
        ("byte-order mark", format!("\u{feff}{text}").into()),
        ("UTF-16 LE", utf16(&windows, u16::to_le_bytes)),
        ("UTF-16 BE", utf16(text, u16::to_be_bytes)),
        ("no final newline", text.trim_end().into()),
        ("trailing spaces", text.replace('\n', "  \n").into()),
        ("CRLF", windows.into()),
    ]
}

#[test]
fn every_variant_gives_the_findings_of_the_clean_file() {
    let project = project();
    let clean = project.faults();
    for path in SAMPLES {
        assert!(clean.iter().any(|fault| fault.path == path), "{path} has no fault: {clean:#?}");
        let text = project.read(path);
        for (name, bytes) in variants(&text) {
            project.write(path, bytes);
            let mut faults = project.faults();
            // BMad's own scripts stop at such TOML, so there it is a fault of its own.
            if path == OVERRIDE && (name.contains("mark") || name.contains("UTF-16")) {
                let cause =
                    faults.iter().position(|it| it.path == path && it.message.contains("UTF-8"));
                faults.remove(cause.unwrap_or_else(|| panic!("{name} is not named: {faults:#?}")));
            }
            assert_eq!(faults, clean, "{path} with {name}");
        }
        project.write(path, text);
    }
}

#[test]
fn a_csv_from_a_spreadsheet_reads_alike() {
    let project = project();
    let messages =
        || project.faults().into_iter().map(|it| (it.line, it.message)).collect::<Vec<_>>();
    let clean = messages();
    project.write(HELP, "\u{feff}module;skill;display-name;menu-code;description;;\r\n\"Lamp\";\"bmad-tend\";Tend;T;Clean, then light;;\r\nLamp;\"bmad-tned\";Café;U;x;;\r\n;;;;;;\r\n");
    assert_eq!(messages(), clean);
    project.write(HELP, "MODULE,SKILL\nLamp,bmad-tend\nLamp,bmad-tned\n");
    assert_eq!(messages(), clean);
}

#[test]
fn what_comes_along_with_pasted_text_is_named() {
    let project = project();
    for (path, spaced) in [(TEMPLATE, "id: "), (TRACKER, "epic-1: "), (OVERRIDE, "= ")] {
        let text = project.read(path);
        for (pasted, cause) in [
            (format!("```\n{text}```\n"), "code fence"),
            (text.replacen(spaced, &spaced.replace(' ', "\u{a0}"), 1), "no-break space"),
        ] {
            project.write(path, pasted);
            let faults = project.check(&[path]);
            assert!(faults.iter().any(|it| it.message.contains(cause)), "{path}: {faults:#?}");
        }
    }
}

#[test]
fn a_fix_keeps_the_encoding_and_the_line_ends() {
    let project = project();
    let text = project.read(KEEPER);
    let fixed = text.replace("log-tmpl.md", "log-tmpl.yaml");
    for ((name, before), (_, after)) in variants(&text).into_iter().zip(variants(&fixed)) {
        project.write(KEEPER, before);
        project.run(&["check", "--fix"]);
        assert_eq!(project.contents()[KEEPER], after, "{name}");
    }
}

#[test]
fn latin1_and_tabs_are_named_and_never_rewritten() {
    let project = project();
    for path in SAMPLES {
        let text = project.read(path).replace("Keeper", "Café").replace("Night", "Café");
        let latin1: Vec<u8> =
            text.chars().map(|character| u8::try_from(character).unwrap_or(b'x')).collect();
        project.write(path, &latin1);
        assert!(
            project
                .check(&[path])
                .iter()
                .any(|it| it.rule == "encoding" && it.message.contains("Latin-1")),
            "{path}"
        );
        project.run(&["check", "--fix", path]);
        assert_eq!(project.contents()[path], latin1);
        project.write(path, text);
    }
    for path in [KEEPER, TEMPLATE, TRACKER] {
        project.write(path, project.read(path).replace("\n  ", "\n\t"));
        let faults: Vec<_> = project.faults().into_iter().filter(|it| it.path == path).collect();
        assert!(
            faults.len() == 1 && faults[0].message.contains("a tab cannot indent"),
            "{faults:#?}"
        );
    }
}

#[test]
fn names_may_hold_spaces_and_any_script() {
    let project = Project::new(&[
        (
            "мой проект/.bmad-core/agents/助手.md",
            "```yaml\nagent: {id: 助手}\ndependencies: {tasks: [plan é.md, 计划, 计画]}\n```",
        ),
        ("мой проект/.bmad-core/tasks/plan é.md", "tasks#计划 and `{root}/tasks/plan é.md`"),
        ("мой проект/.bmad-core/tasks/计划.md", "# 计划"),
    ]);
    let messages: Vec<_> = project.check(&[]).into_iter().map(|it| it.message).collect();
    assert_eq!(messages, ["there is no task `计画`; did you mean `计划.md`?"]);
}

#[test]
fn utf16_without_a_mark_gets_one_finding_and_is_never_written() {
    let project = project();
    for path in SAMPLES {
        let text = project.read(path);
        for order in [u16::to_le_bytes, u16::to_be_bytes] {
            let bytes = utf16(&text, order).split_off(2);
            project.write(path, &bytes);
            let found = project.check(&["--fix", path]);
            assert!(
                matches!(&found[..], [it] if it.rule == "encoding" && it.message.contains("not UTF-8")),
                "{found:#?}"
            );
            assert_eq!(project.contents()[path], bytes);
        }
        project.write(path, text);
    }
}

#[test]
fn a_name_with_decomposed_accents_is_found_by_the_typed_one() {
    let project = project();
    project.write("docs/re\u{301}sume\u{301}/cafe\u{301}.md", "# Menu\n");
    project.write("docs/prd.md", "# A\n\n[a](résumé/café.md) [b](résumé/thé.md)\n");
    let found = project.check(&["docs"]);
    assert!(matches!(&found[..], [only] if only.message.contains("thé.md")), "{found:#?}");
}
