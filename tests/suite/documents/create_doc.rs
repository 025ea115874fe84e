use indoc::indoc;

use crate::support::Project;

const MARKDOWN: &str = indoc! {r#"
    # {{Project Name}} Plan

    [[LLM: The default path and filename unless specified is docs/plan.md]]

    ## Goals [[LLM: keep --> short]]

    [[LLM: Ask first.

    ## Not a heading]]

    - {{goal}}
    - [[LLM: more]]
    @{example: - Ship it}

    @{example-1: A config}

    ```yaml
    sample: 1
    ```

    ^^CONDITION: has_ui^^

    ## Screens

    ^^/CONDITION: has_ui^^

    <<REPEAT: epic>>

    ## Epic {{epic_number}}

    <<REPEAT section="story" count="2-4">>
    - Story {{epic_number}}.{{story_number}}
    <</REPEAT>>

    <</REPEAT>>

    @{example}
    Sample
    @{/example}

    Write `[[LLM: x]]` for {{a few words}}.
"#};

const YAML: &str = indoc! {r#"
    template:
      name: Survey
      output: {format: markdown, filename: "docs/{{area}}.md", title: "{{area}} Survey"}
    sections:
      - {id: intro, title: Intro, instruction: Be brief., content: "On {{area}}.", examples: [Sample]}
      - id: needs
        title: Needs
        sections:
          - {id: functional, title: Functional, type: numbered-list, prefix: FR}
          - {id: done, type: checklist, items: [Tested, "Read [[LLM: ask]]", Owner: me]}
      - {id: stack, title: Stack, type: table, columns: [Part, Choice], rows: [[Store, "{{store}}"]]}
      - {id: flow, title: Flow, type: mermaid, template: "graph TD\n  a[{{store}}]", condition: It has parts}
      - {id: run, title: Run, type: code, language: sh, template: "echo {date}"}
      - {id: step, title: Steps, type: numbered-list, repeatable: true, template: "{{step}}"}
      - {id: status, title: Status, type: choice, choices: [Draft, Done]}
"#};

fn project_with(name: &str, template: &str) -> Project {
    let config = "qa:\n  qaLocation: quality\nprd:\n  prdFile: plans/prd.md\n";
    let path = format!(".bmad-core/templates/{name}");
    Project::new(&[(".bmad-core/core-config.yaml", config), (&path, template)])
}

#[track_caller]
pub fn rendered(project: &Project, template: &str, options: &[&str]) -> String {
    let options = options
        .iter()
        .flat_map(|&it| if it.starts_with("--") { vec![it] } else { vec!["--set", it] });
    let arguments: Vec<_> =
        ["create-doc", template, "--force"].into_iter().chain(options).collect();
    project.read(project.succeed(&arguments).strip_prefix("Wrote ").unwrap().trim_end())
}

#[test]
fn a_markdown_template_loses_its_markup() {
    let project = project_with("plan-tmpl.md", MARKDOWN);
    let expected = indoc! {"
        # Atlas Plan

        ## Goals

        - {{goal}}

        ## Screens

        ## Epic {{epic_number}}

        - Story {{epic_number}}.{{story_number}}

        Write `[[LLM: x]]` for {{a few words}}.
    "};
    assert_eq!(rendered(&project, "plan", &["project_name=Atlas"]), expected);
    assert!(project.path("docs/plan.md").exists());
    project.write(".bmad-core/templates/plan-tmpl.md", MARKDOWN.replace('\n', "\r\n"));
    assert_eq!(rendered(&project, "plan", &["projectName=Atlas"]), expected.replace('\n', "\r\n"));
}

#[test]
fn values_decide_conditions_and_repeats() {
    let project = project_with("plan-tmpl.md", MARKDOWN);
    let numbers = ["epic_number=1", "epic_number=2", "story_number=1", "story_number=2"];
    let text = rendered(
        &project,
        "plan-tmpl",
        &[&numbers[..], &["has_ui=no", "epic=2", "story=2"]].concat(),
    );
    let expected = "{{goal}}\n\n## Epic 1\n\n- Story 1.1\n- Story 1.2\n\n## Epic 2\n\n- Story 2.1\n- Story 2.2\n\nWrite";
    assert!(text.contains(expected), "{text}");
    assert!(!rendered(&project, "plan", &["epic=0"]).contains("Epic"));
    let said = project.succeed(&["create-doc", "plan", "--force", "--set", "has_iu=no"]);
    assert!(said.contains("no use for: has_iu"), "{said}");
    assert!(project.refuse(&["create-doc", "plan", "--set", "epic=99999"]).contains("at most"));
}

#[test]
fn guidance_is_kept_in_comments_that_it_cannot_close() {
    let text = rendered(&project_with("plan-tmpl.md", MARKDOWN), "plan", &["--guidance"]);
    assert!(text.contains("## Goals <!-- keep --&gt; short -->\n"), "{text}");
    assert!(
        text.contains("<!--\nAsk first.\n\n## Not a heading\n-->\n") && !text.contains("Sample")
    );
    let text = rendered(&project_with("s.yaml", YAML), "s", &["--guidance", "area=a"]);
    assert!(text.contains("## Intro\n\n<!-- Be brief. -->\n"), "{text}");
}

#[test]
fn faulty_markup_stays_out_too() {
    let template = "# T\n\n[[LLM: never\n\nclosed\n\n## One\n\n[[LLM no colon]]\n\n<<REPEAT: x>>\nTwo\n\n^^/CONDITION: y^^\n";
    let project = project_with("t.md", template);
    assert!(
        project.succeed(&["create-doc", "t"]).contains("line 3 of the template has faulty markup")
    );
    assert_eq!(project.read("docs/t.md"), "# T\n\n## One\n\nTwo\n");
}

#[test]
fn a_yaml_template_renders_every_type() {
    let project = project_with("survey-tmpl.yaml", YAML);
    let values = ["area=Pay", "store=a|[b]", "step=Ask", "step=Do\nit"];
    let expected = indoc! {r"
        # Pay Survey

        ## Intro

        On Pay.

        ## Needs

        ### Functional

        - FR1: {{functional}}

        - [ ] Tested
        - [ ] Read
        - [ ] Owner: me

        ## Stack

        | Part | Choice |
        | --- | --- |
        | Store | a\|[b] |

        ## Flow

        ```mermaid
        graph TD
          a[a#124;#91;b#93;]
        ```

        ## Run

        ```sh
        echo {date}
        ```

        ## Steps

        1. Ask

        2. Do
           it

        ## Status

        {{Draft | Done}}
    "};
    assert_eq!(rendered(&project, "survey", &values), expected);
    let text = rendered(&project, "survey", &["area=a", "flow=false", "status=Done"]);
    assert!(!text.contains("Flow") && text.ends_with("## Status\n\nDone\n"), "{text}");
}

#[test]
fn values_stay_text_in_yaml() {
    let template = indoc! {r#"
        template:
          output: {format: yaml, filename: "qa.qaLocation/{{id}}.yml"}
        double: "{{why}}" # kept
        single: '{{why}}'
        plain: Since {{why}}
        # Samples
        examples: {a: b}
    "#};
    let (project, why) = (project_with("gate.yaml", template), r#"it's: "odd" # \ yes"#);
    let text = rendered(&project, "gate", &["id=1.2", &format!("why={why}")]);
    assert_eq!(text, project.read("quality/1.2.yml"));
    let gate: std::collections::BTreeMap<String, String> = serde_yaml::from_str(&text).unwrap();
    assert_eq!(gate.into_values().collect::<Vec<_>>(), [why, &format!("Since {why}"), why]);
}

#[test]
fn code_that_looks_like_markup_is_text() {
    let template =
        "# T\n\na[b[0]], [[Wiki]] and `{{#if a}}`\n\n```hbs\n{{#if x}}y{{/if}} <!-- z -->\n```\n";
    assert_eq!(rendered(&project_with("t.md", template), "t", &[]), template);
}

#[test]
fn a_dated_proposal_starts_in_any_project() {
    let v4 = project_with("other.md", "");
    let with_output = Project::new(&[("_bmad-output/planning-artifacts/prd.md", "")]);
    let cases = [
        (Project::new(&[]), "docs"),
        (v4, "plans"),
        (with_output, "_bmad-output/planning-artifacts"),
    ];
    for (project, folder) in cases {
        let text = rendered(&project, "sprint-change-proposal", &[]);
        let date = text.lines().next().unwrap().strip_prefix("# Sprint Change Proposal: ").unwrap();
        assert!(date.parse::<jiff::civil::Date>().is_ok(), "{date}");
        assert!(project.path(&format!("{folder}/sprint-change-proposal-{date}.md")).exists());
    }
}

#[test]
fn the_projects_template_wins_over_the_starters() {
    let project = project_with("prd-tmpl.md", "# Ours\n");
    assert_eq!(rendered(&project, "prd", &[]), "# Ours\n");
    let list = project.succeed(&["create-doc"]);
    assert_eq!((list.matches("prd-tmpl").count(), list.matches("story-tmpl").count()), (1, 1));
}

#[test]
fn nothing_is_overwritten_unasked() {
    let project = project_with("plan-tmpl.md", MARKDOWN);
    assert!(
        project.succeed(&["create-doc", "plan", "--dry-run"]).starts_with("create docs/plan.md")
    );
    assert!(!project.path("docs").exists());
    project.write("docs/plan.md", "mine");
    assert!(project.refuse(&["create-doc", "plan"]).contains("--force"));
    project.succeed(&["create-doc", "plan", "-o", "other.md"]);
    assert_eq!(project.read("docs/plan.md"), "mine");
    assert!(project.read("other.md").contains("## Goals"));
}

#[test]
fn an_output_path_stays_in_the_project() {
    let project = Project::new(&[
        ("app/.bmad-core/templates/out.md", "---\ndefaultOutput: ../out.md\n---\n# T\n"),
        ("app/.bmad-core/templates/s.yaml", YAML),
    ]);
    let run =
        |arguments| project.command(arguments).current_dir(project.path("app")).output().unwrap();
    assert_eq!(run(&["create-doc", "out"]).status.code(), Some(2));
    assert!(!project.path("out.md").exists());
    assert!(run(&["create-doc", "s", "--set", "area=../../a: b"]).status.success());
    assert!(project.path("app/docs/a-b.md").exists());
}

#[test]
fn errors_say_what_to_do() {
    let project = project_with("s.yaml", YAML);
    project.write("bad.yaml", "sections:\n  - a: [\n");
    assert!(project.refuse(&["create-doc", "s"]).contains("--set area="));
    assert!(project.refuse(&["create-doc", "architecure"]).contains("`architecture`"));
    assert!(project.refuse(&["create-doc", "bad.yaml"]).contains("not valid YAML"));
    assert!(project.refuse(&["create-doc", "s", "--set", "area"]).contains("KEY=VALUE"));
}
