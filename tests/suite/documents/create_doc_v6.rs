use super::create_doc::rendered;
use crate::support::Project;

#[test]
fn a_v6_template_keeps_its_front_matter_and_drops_its_comments() {
    let template = "---\ntitle: '{title}'\n---\n\n# {title}\n\n<!-- Be brief -->\n\n\
                    {{#if web}}Web{{else}}App{{/if}} for {audience}\n";
    let project = Project::new(&[("spec-template.md", template)]);
    let text = rendered(&project, "spec-template.md", &["title=It's", "web=false"]);
    assert_eq!(text, "---\ntitle: 'It''s'\n---\n\n# It's\n\nApp for {audience}\n");
    assert_eq!(text, project.read("docs/spec.md"));
}

#[test]
fn a_v6_project_gives_its_templates_and_its_configuration() {
    let config = "[core]\nproject_name = \"Atlas\"\nuser_name = \"Kim\"\n\n[modules.bmm]\nplanning_artifacts = \"{project-root}/plans\"\n";
    let project = Project::new(&[
        ("_bmad/config.toml", config),
        ("_bmad/_config/manifest.yaml", "installation:\n  version: 6.12.0\n"),
        ("_bmad/bmm/workflows/create-story/template.md", "# Our story\n"),
        (
            ".claude/skills/bmad-architecture/SKILL.md",
            "---\nname: bmad-architecture\ndescription: Designs.\n---\n",
        ),
        (
            ".claude/skills/bmad-architecture/assets/spine-template.md",
            "# {project_name}\n\n## By {{user_name}}\n",
        ),
    ]);
    for name in ["spine", "architecture", "bmad-architecture", "bmad-architecture/spine-template"] {
        assert_eq!(rendered(&project, name, &[]), "# Atlas\n\n## By Kim\n", "{name}");
    }
    let story = ["epic_num=1", "story_num=2", "story_title=Maps"];
    assert_eq!(rendered(&project, "story", &story), "# Our story\n");
    assert!(
        project
            .succeed(&["create-doc", "sprint-change-proposal"])
            .starts_with("Wrote plans/sprint-")
    );
    assert_eq!(
        project.succeed(&["shard", "plans/spine.md"]),
        "Split plans/spine.md into 1 shard in plans/spine\n"
    );
}

#[test]
fn a_guide_gives_the_document_that_it_quotes() {
    let guide = "# Brief Template\n\n```markdown\n# Brief: {Product Name}\n\n## Problem\n```\n\nAdapt it.\n";
    let project = Project::new(&[("brief-template.md", guide)]);
    assert_eq!(
        rendered(&project, "brief-template.md", &["product_name=A"]),
        "# Brief: A\n\n## Problem\n"
    );
    assert!(rendered(&project, "brief-template.md", &["--guidance"]).ends_with("Adapt it.\n-->\n"));
}
