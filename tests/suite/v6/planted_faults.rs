//! One fault at a time, planted in a copy of a release, must give one finding on its line.

use crate::support::{Project, corpus};

/// Each plant is `rule | path | old | new`. The finding is expected on the line of `§` in `new`.
/// Without `old`, `new` is the whole file.
fn assert_found(name: &str, plants: &str) {
    let project = Project::copy_of(&corpus(name));
    let mut failures = Vec::new();
    for plant in plants.trim().lines().map(|line| line.trim().replace("\\n", "\n")) {
        let [rule, path, old, new] = plant.split('|').map(str::trim).collect::<Vec<_>>()[..] else {
            panic!("{plant}");
        };
        let original = (!old.is_empty()).then(|| project.read(path));
        let marked = original.as_ref().map_or(new.to_owned(), |text| text.replacen(old, new, 1));
        let before = &marked[..marked.find('§').unwrap_or_else(|| panic!("{path} has no {old}"))];
        let line = before.matches('\n').count() + 1;
        project.write(path, marked.replace('§', ""));
        let faults: Vec<_> =
            project.check(&[path]).into_iter().filter(|it| it.is_fault()).collect();
        if !matches!(&faults[..], [only] if only.line == line && only.rule == rule) {
            failures.push(format!("{plant} (line {line}): {faults:?}"));
        }
        match original {
            Some(text) => project.write(path, text),
            None => std::fs::remove_file(project.path(path)).unwrap(),
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

const SKILLS: &str = r#"
    invalid-skill | PLAN/bmad-prd/SKILL.md | name: bmad-prd | §name: bmad-pdr
    invalid-skill | PLAN/bmad-prd/SKILL.md | description: | §descripton:
    missing-file | PLAN/bmad-prd/SKILL.md | references/validate.md | §references/validat.md
    missing-file | PLAN/bmad-prd/customize.toml | = "assets/prd-template.md" | = §"assets/prd.md"
    missing-file | SHIP/bmad-correct-course/SKILL.md | scripts/resolve_customization.py | §scripts/resolve.py
    missing-file | SHIP/bmad-build/workflow.md | [[bmad-snapshot: | §[[bmad-snapshot:x
    unknown-variable | SHIP/bmad-correct-course/SKILL.md | {workflow.persistent_facts} | §{workflow.facts}
    unknown-variable | SHIP/bmad-build/step-02-plan.md | {{. | §{{.no_
    unknown-skill | AGENTS/bmad-agent-pm/customize.toml | "bmad-prd" | §"bmad-nothing"
    unknown-skill | PLAN/bmad-prd/customize.toml | [\n  "skill:bmad-review | [\n  §"skill:bmad-reveiw
    unknown-skill | MODULE/module-help.csv | ,bmad-ux, | §,bmad-create-ux-design,
    unknown-target | SHIP/bmad-correct-course/SKILL.md | <goto step="3"> | §<goto step="13">
    unbalanced-tag | SHIP/bmad-correct-course/SKILL.md | <step n="2" | §<check if="a">\n<step n="2"
"#;

fn skills_at(folders: [&str; 4]) -> String {
    let places = ["PLAN", "SHIP", "AGENTS", "MODULE"].into_iter().zip(folders);
    places.fold(SKILLS.to_owned(), |plants, (name, folder)| plants.replace(name, folder))
}

#[test]
#[ignore = "needs the corpus"]
fn in_skills() {
    let skills = ".claude/skills";
    assert_found("v6.12-installed", &skills_at([skills, skills, skills, "_bmad/bmm"]));
    let sources =
        ["src/bmm-skills/plan", "src/bmm-skills/ship", "src/bmm-skills/agents", "src/bmm-skills"];
    assert_found("v6.12-source", &skills_at(sources));
}

#[test]
#[ignore = "needs the corpus"]
fn in_overrides_and_parties() {
    let plants = r#"
        invalid-toml | @bmad-prd.toml | | [workflow]\n§on_complete = done
        orphan-override | @bmad-pdr.toml | | # Ours\n§[workflow]
        orphan-override | @bmad-quick-dev.user.toml | | §[workflow]
        unknown-override-key | @bmad-prd.toml | | [workflow]\n§persistant_facts = []
        unknown-override-key | @bmad-prd.toml | | §[agent]\npersistent_facts = []
        unknown-override-key | @config.toml | # [agents.bmad-agent-pm] | [core]\n§ouput_folder = "x"
        wrong-override-type | @bmad-agent-pm.toml | | [agent]\n§principles = "One"
        keyless-item | @bmad-agent-pm.toml | | §[[agent.menu]]\ndescription = "d"\nprompt = "p"
        partial-item | @bmad-agent-pm.toml | | [[agent.menu]]\n§code = "CC"\nprompt = "p"
        partial-item | @bmad-party-mode.toml | | [[workflow.party_members]]\n§code = "sec-hawk"\nicon = "x"
        missing-file | @bmad-prd.toml | | [workflow]\n§prd_template = "{project-root}/docs/ours.md"
        unknown-skill | @bmad-prd.toml | | [workflow]\n§doc_standards = ["skill:bmad-editorial-review"]
        invalid-party | @bmad-party-mode.toml | | [workflow]\n§default_party = "code-review"
        invalid-party | @bmad-party-mode.toml | | [workflow]\n§party_mode = "solo"
        invalid-party | @bmad-party-mode.toml | | [[workflow.party_groups]]\nid = "a"\nmembers = ["pm",\n§"Marry"]
        clashing-handle | @bmad-party-mode.toml | | [[workflow.party_members]]\ncode = "new"\n§name = "Mary"
    "#;
    assert_found("v6.12-installed", &plants.replace('@', "_bmad/custom/"));
}

#[test]
#[ignore = "needs the corpus"]
fn in_agents_and_workflows() {
    let shared = r#"
        missing-file | @workflows/4-implementation/dev-story/workflow.yaml | /instructions.xml | §/steps.xml
        missing-file | @workflows/4-implementation/dev-story/workflow.yaml | 4-implementation/dev-story" | §dev-story"
        unknown-variable | @workflows/4-implementation/dev-story/workflow.yaml | }:user_name | §}:username
        unknown-target | @workflows/4-implementation/dev-story/instructions.xml | <goto anchor="task_check" | §<goto anchor="tasks"
        missing-file | @workflows/2-plan-workflows/create-prd/steps-c/step-02-discovery.md | step-02b-vision.md | §step-02c.md
        unknown-target | @teams/team-fullstack.yaml | - architect | §- arhcitect
    "#;
    let installed = r#"missing-file | @agents/pm.md | correct-course/workflow.yaml | §course/workflow.yaml
        invalid-agent | _bmad/_config/agents/bmm-pm.customize.yaml | memories: [] | §memorys: []"#;
    let source = r#"missing-file | @agents/pm.agent.yaml | workflow-edit-prd.md | §edit.md
        invalid-agent | @agents/pm.agent.yaml | icon: | §icn:"#;
    assert_found("v6.0-installed", &[shared, installed].concat().replace('@', "_bmad/bmm/"));
    assert_found("v6.0-source", &[shared, source].concat().replace('@', "src/bmm/"));
}
