//! Module records, renamed skills, rosters and Jinja in an install.

use indoc::indoc;
use serde_json::{Value, json};

use crate::support::{Client, Project};

const RECORD: &str = ".claude/skills/bmod-harbour/bmod.toml";
const ROSTER: &str = ".claude/skills/bmod-harbour/roster.toml";
const MEMBER: &str = ".claude/skills/harbour-moor/bmod.toml";
const TEMPLATE: &str = ".claude/skills/harbour-moor/workflow.md";
const PARTY: &str = "_bmad/custom/bmad-party-mode.toml";

fn install() -> Project {
    let project = Project::new(&[
        ("_bmad/config.toml", "[core]\noutput_folder = \"out\"\n"),
        (
            RECORD,
            indoc! {r#"
            [bmod]
            code = "harbour"
            version = "1.0.0"
            update_source = "github:acme/harbour"
            skills = ["harbour-moor", "harbour-agent-pilot", "harbour-agent-clerk"]
            mascot = "gull"

            [[bmod.config_questions]]
            key = "berth"
            prompt = "Which berth?"
            default = ""
        "#},
        ),
        (
            ROSTER,
            indoc! {r#"
            members = [
              { code = "harbour-agent-pilot", skill = "harbour-agent-pilot", name = "Pia", persona = "Calm." },
              { code = "harbour-agent-clerk", skill = "harbour-agent-clerk", name = "Cleo" },
              { code = "gull", name = "Gus" },
            ]
            groups = [{ id = "quay", members = ["pilot", "clerk", "gull"] }, { id = "deck", scene = "Wet." }]
        "#},
        ),
        (
            ".claude/skills/bmod-harbour/retired.toml",
            "renamed = [{ from = \"harbour-tie\", to = \"harbour-moor\" }]\nremoved = [\"harbour-tow\"]\n",
        ),
        (
            ".claude/skills/harbour-agent-pilot/customize.toml",
            "[agent]\nname = \"Pia\"\ntitle = \"Pilot\"\npersistent_facts = []\n",
        ),
        (
            ".claude/skills/harbour-moor/customize.toml",
            "[workflow]\nropes = [\"bow\"]\nfast = true\n",
        ),
        (".claude/skills/harbour-moor/step-01.md", "Tie up.\n"),
        (
            TEMPLATE,
            indoc! {r#"
            {% for agent in workflow.ropes if workflow.fast %}{{ agent.upper() }} {{ loop.index }}{% endfor %}
            {{ config.core.output_folder }} {{ config.berth }} {{ initiative_folder }} {date}
            {% raw %}{{.kept}}{% endraw %} {% if tide is defined %}{{ tide }}{% endif %}
            Follow `{{ rendered("step-01.md") }}`.
        "#},
        ),
        (
            ".claude/skills/bmad-party-mode/customize.toml",
            "[workflow]\ndefault_party = \"\"\nparty_members = []\nparty_groups = []\n",
        ),
    ]);
    for skill in ["bmod-harbour", "harbour-moor", "harbour-agent-pilot", "bmad-party-mode"] {
        let body =
            if skill == "harbour-moor" { "Run render_skill.py --skill here." } else { "Work." };
        project.write(
            &format!(".claude/skills/{skill}/SKILL.md"),
            format!("---\nname: {skill}\ndescription: Works. Use when asked.\n---\n\n{body}\n"),
        );
        if skill != "bmod-harbour" {
            project.write(
                &format!(".claude/skills/{skill}/bmod.toml"),
                "[skill]\nbmod = \"bmod-harbour\"\nsource = \"github:acme/harbour\"\n",
            );
        }
    }
    project
}

/// Each change to a file, alone, gives one error or warning with these words.
#[track_caller]
fn assert_each(project: &Project, path: &str, changes: &[(&str, &str, &str)]) {
    let sound = project.read(path);
    for (old, new, words) in changes {
        assert!(sound.contains(old), "{path} has no {old:?}");
        project.write(path, sound.replacen(old, new, 1));
        let found: Vec<_> = project
            .faults()
            .iter()
            .map(|it| format!("{}:{} {}", it.severity, it.line, it.message))
            .collect();
        assert!(matches!(&found[..], [only] if only.contains(words)), "{new:?} gave {found:#?}");
    }
    project.write(path, sound);
}

fn party(project: &Project, arguments: &[&str]) -> Value {
    serde_json::from_str(&project.succeed(&[&["resolve", "party"], arguments].concat())).unwrap()
}

fn names(room: &Value) -> Vec<&str> {
    room["members"].as_array().unwrap().iter().map(|it| it["name"].as_str().unwrap()).collect()
}

#[test]
fn a_sound_install_has_no_fault() {
    assert_eq!(install().faults(), []);
}

#[test]
fn records_and_rosters_are_held_to_their_shape() {
    let project = install();
    assert_each(
        &project,
        RECORD,
        &[
            ("version = \"1.0.0\"\n", "", "error:1 this table needs a `version`"),
            ("\"harbour\"", "\"custom\"", "error:2 a `code` is"),
            ("github:acme/harbour", "github:acme", "error:4 a source starts"),
            ("github:acme/harbour", "npm:harbour", "warning:4 a source starts"),
            ("-clerk", "-pilot", "error:5 `skills` has \"harbour-agent-pilot\" twice"),
            (
                "mascot = \"gull\"",
                "pre_install_message = 3",
                "error:6 `pre_install_message` is a string",
            ),
            ("mascot = \"gull\"", "required_skills = [3]", "error:6 `required_skills` takes names"),
            (
                "mascot = \"gull\"",
                "knowledge = [{ path = \"SKILL.md\", skills = \"all\" }]",
                "`skills` is a list",
            ),
            (
                "mascot = \"gull\"",
                "knowledge = [{ path = \"../harbour-moor/SKILL.md\" }]",
                "stays inside",
            ),
            ("default = \"\"", "default = 3", "error:11 a question needs a `default`"),
            (
                "mascot = \"gull\"",
                "knowledge = [{ path = \"tides.md\" }]",
                "error:6 there is no file",
            ),
        ],
    );
    assert_each(
        &project,
        MEMBER,
        &[
            ("source = \"github:acme/harbour\"\n", "", "error:1 this table needs a `source`"),
            ("[skill]", "[skill]\nscripts = [\"SKILL.md\"]", "error:2 a script is a path under"),
        ],
    );
    assert_each(
        &project,
        ROSTER,
        &[
            ("code = \"gull\", ", "", "warning:4 this member has no `code`"),
            ("\"deck\"", "\"quay\"", "warning:6 this roster already has the group"),
        ],
    );
}

#[test]
fn a_modules_sources_must_agree_with_its_record() {
    let project = install();
    std::fs::rename(project.path(".claude"), project.path("harbour")).unwrap();
    let found: Vec<_> = project.faults().into_iter().map(|it| it.message).collect();
    assert!(found.iter().any(|it| it.contains("do not list `bmad-party-mode`")), "{found:#?}");
    assert!(found.iter().any(|it| it.contains("no skill `harbour-agent-clerk`")), "{found:#?}");
}

#[test]
fn a_renamed_skill_is_offered_its_new_name() {
    let project = install();
    let renamed = "the skill `harbour-tie` is now `harbour-moor`";
    assert_each(
        &project,
        MEMBER,
        &[("[skill]", "[skill]\nrequired_skills = [\"harbour-tie\"]", renamed)],
    );
}

#[test]
fn the_default_room_has_the_installed_agents_and_a_group_its_guests() {
    let project = install();
    assert_eq!(names(&party(&project, &[])), ["Pia"]);
    let quay = party(&project, &["--party", "quay"]);
    assert_eq!(names(&quay), ["Pia", "Cleo", "Gus"]);
    assert_eq!(quay["members"][0]["title"], "Pilot");
    assert_eq!(quay["members"][1]["installed"], false);
    assert_eq!(quay["members"][2]["source"], "roster");
}

#[test]
fn rosters_yield_to_the_skill_and_the_user_but_not_to_an_old_configuration() {
    let project = install();
    project.write("_bmad/custom/harbour-agent-pilot.toml", "agent.name = \"Pat\"\n");
    project.write(
        "_bmad/custom/config.toml",
        indoc! {r#"
        [agents]
        harbour-agent-pilot = { name = "Old", description = "Bold." }
        harbour-agent-clerk = { name = "Gone" }
        cook = { name = "Kit" }
    "#},
    );
    let room = party(&project, &[]);
    assert_eq!(names(&room), ["Pat", "Kit"]);
    assert_eq!(room["members"][0]["persona"], "Bold.");

    project.write(
        PARTY,
        indoc! {r#"
        [workflow]
        default_party = "deck"
        party_members = [{ code = "gull", name = "Gil" }]
        party_groups = [{ id = "deck", members = ["gull", "pilot"] }]
    "#},
    );
    let room = party(&project, &[]);
    assert_eq!((names(&room), &room["scene"]), (vec!["Gil", "Pat"], &Value::Null));
    assert_eq!(project.faults(), []);
    assert_each(
        &project,
        PARTY,
        &[
            ("\"pilot\"", "\"pilto\"", "did you mean `pilot`"),
            ("= \"deck\"\n", "= \"quai\"\n", "did you mean `quay`"),
        ],
    );

    project.write(".claude/skills/bmod-air/bmod.toml", "bmod.code = \"air\"\n");
    project.write(
        ".claude/skills/bmod-air/roster.toml",
        "members = [{ code = \"air-agent-pilot\" }, { code = \"gull\" }]\n",
    );
    let room = party(&project, &[]);
    assert_eq!(room["unresolved"], json!(["pilot"]));
    assert_eq!(
        room["roster_problems"],
        json!(["harbour roster.toml: the member `gull` is already defined"])
    );
}

#[test]
fn what_stops_a_render_is_found_only_in_a_rendered_skill() {
    let project = install();
    assert_each(
        &project,
        TEMPLATE,
        &[
            ("{% endfor %}", "", "error:1 invalid Jinja: this `for` has no"),
            ("{date}", "{{.date}}", "error:2 invalid Jinja"),
            ("{date}", "{{#if date}}", "error:2 invalid Jinja"),
            ("{date}", "{#date}", "error:2 invalid Jinja: `{#` opens a comment"),
            ("{date}", "{{date}}", "warning:2 `date` is not defined"),
            ("workflow.fast", "workflow.fats", "error:1 the skill's customize.toml has no `fats`"),
            ("config.berth", "config.core.berth", "warning:2 the central configuration has no"),
            ("step-01.md", "step-02.md", "error:4 this skill has no template `step-02.md`"),
        ],
    );
    project.write("_bmad/scripts/render_skill.py", "import jinja2\nnames = {\"moon\": 1}\n");
    assert_each(&project, TEMPLATE, &[("{date}", "{{date}} {{ moon }}", "error:2 `date`")]);
    project.write(".claude/skills/harbour-agent-pilot/notes.md", "{{#if x}} {{date}} {{/if}}\n");
    assert_eq!(project.faults(), []);
}

#[test]
fn settings_and_templates_are_references() {
    let project = install();
    let mut client = Client::start(&project);
    for (context, target, candidate) in [
        ("workflow.ro§pes", "harbour-moor/customize.toml", "fast"),
        ("core.out§put", "_bmad/config.toml", "modules.harbour.berth"),
        ("config.be§rth", "bmod-harbour/bmod.toml", "core.output_folder"),
        ("step-§01", "harbour-moor/step-01.md", "step-01.md"),
    ] {
        let found = client.request("textDocument/definition", client.at(TEMPLATE, context));
        assert!(found.to_string().contains(target), "{context}: {found}");
        let items = client.request("textDocument/completion", client.at(TEMPLATE, context));
        assert!(
            items.to_string().contains(&format!("\"label\":\"{candidate}\"")),
            "{context}: {items}"
        );
    }
}

#[test]
fn a_source_record_agrees_with_its_skills_and_its_retired_names() {
    let (record, member) = ("src/skills/bmod-quay/bmod.toml", "src/skills/quay-moor/bmod.toml");
    let retired = "src/skills/bmod-quay/retired.toml";
    let project = Project::new(&[
        (
            record,
            "[bmod]\ncode = \"quay\"\nversion = \"1.0.0\"\nupdate_source = \"github:a/b\"\nskills = [\"quay-moor\"]\n",
        ),
        (member, "[skill]\nbmod = \"bmod-quay\"\nsource = \"github:a/b\"\n"),
        (
            retired,
            "renamed = [{ from = \"quay-tie\", to = \"quay-moor\" }]\nremoved = [\"quay-tow\"]\n",
        ),
        (
            "src/skills/bmod-pier/bmod.toml",
            "[bmod]\ncode = \"pier\"\nversion = \"1.0.0\"\nupdate_source = \"github:a/b\"\n",
        ),
        (
            "src/skills/quay-moor/SKILL.md",
            "---\nname: quay-moor\ndescription: Use when mooring.\n---\nWork.\n",
        ),
        (
            "src/skills/quay-new/SKILL.md",
            "---\nname: quay-new\ndescription: Use when new.\n---\nWork.\n",
        ),
    ]);
    assert_eq!(project.faults(), []);
    assert_each(
        &project,
        record,
        &[("\"quay-moor\"", "\"quay-moor\", \"quay-new\"", "has no bmod.toml")],
    );
    assert_each(
        &project,
        member,
        &[
            ("a/b", "a/c", "updated from `github:a/b`"),
            ("bmod-quay", "bmod-pier", "belongs to `bmod-pier`"),
        ],
    );
    assert_each(
        &project,
        retired,
        &[
            ("quay-tow", "quay-moor", "retires it"),
            ("quay-tow", "quay-tie", "both renamed and removed"),
            ("}]", "}, { from = \"quay-lash\", to = \"quay-moor\" }]", "has this `to`"),
        ],
    );
}
