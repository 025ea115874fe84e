use super::*;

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
