use super::*;
use crate::testing::Fixture;

#[test]
fn random_markup_renders_without_a_panic() {
    #[rustfmt::skip]
    let pieces = [
        "[[LLM: ", "[[LLM ", "[LLM: ", "]]", "]", "[[WEB ONLY]]", "{{", "}}", "{{x}}", "{x}", "<<REPEAT: r>>",
        "<</REPEAT>>", "<<REPEAT: r>", "^^CONDITION: c^^", "^^/CONDITION: c^^", "@{example}", "@{example: é}",
        "@{/example}", "{{#if c}}", "{{#each r}}", "{{else}}", "{{/if}}", "{{/each}}", "<!--", "-->", "```",
        "```mermaid", "`", "\n", "\n", "\n\n", "\r", " ", "\u{a0}", "- ", "| ", "# ", "中", "---\n", "k: ",
    ];
    let given = [("x", "a\n|b"), ("r", "2"), ("c", "no")].map(|(a, b)| (a.into(), b.into()));
    let mut random = fastrand::Rng::with_seed(5);
    for _ in 0..4000 {
        let text: String =
            (0..random.usize(..24)).map(|_| random.choice(pieces).unwrap()).collect();
        let values = Values::new(&given[..random.usize(..4)], Vec::new());
        let mut renderer = Renderer::new(values, random.bool());
        let rendered = markdown::render(&format!("Start\n\n{text}"), random.bool(), &mut renderer);
        assert!(rendered.unwrap().starts_with("Start"), "{text:?}");
        yaml_text::fill(&text, &renderer.values);
    }
}

#[test]
fn a_path_that_lacks_values_offers_a_draft() {
    let project = Fixture::new("");
    let request =
        Request { template: "story".into(), folder: project.root.clone(), ..Request::default() };
    let error = plan(&project.snapshot, &request).unwrap_err().downcast::<NeedsValues>().unwrap();
    assert_eq!(project.relative(&error.draft), "docs/stories/epic_number.story_number.story.md");
}

#[test]
fn a_templates_text_comes_only_from_the_project() {
    let project = Fixture::new("=== notes.md\nmine\n=== app/.bmad-core/templates/a-tmpl.md\n# A\n");
    let text = |name| template_text(&project.snapshot, &project.root.join("app"), name);
    assert_eq!(text("a").unwrap(), "# A\n");
    assert!(text("../notes.md").unwrap_err().to_string().contains("outside the project"));
}
