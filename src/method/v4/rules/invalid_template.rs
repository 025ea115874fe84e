use rustc_hash::FxHashMap;

use super::shape;
use crate::check::{Check, Evidence, Rule};
use crate::method::v4::{Folder, V4File, folder_of, keys};
use crate::syntax::data::{Node, Value};
use crate::syntax::{Format, lines};

pub static RULE: Rule = Rule {
    name: "invalid-template",
    evidence: Evidence::Broken,
    summary: "A YAML template is misshapen",
    explanation: "`sections` must be a list of mappings with distinct ids, and `template.output.filename` should say
where the document goes. Real templates omit ids, titles and instructions, and add keys and types of
their own, so only a near miss of a known key is reported. YAML with neither `template` nor
`sections` is not taken for a template.",
    check,
};

const KIND: V4File = V4File::In(Folder::Templates);

fn check(cx: &mut Check) {
    let is_template =
        folder_of(cx.document) == Some(Folder::Templates) && cx.document.format() == Format::Yaml;
    if !is_template {
        return;
    }
    let Some(root) = cx.facts.parsed_root() else { return };
    let has = |key| shape::has(root, key, keys::at(KIND, &[]));
    if !has("template") && !has("sections") {
        return;
    }
    if let Some(body) =
        root.entry("template").filter(|it| it.value.text().is_some_and(|it| it.contains('\n')))
    {
        let message = "this template is in a format of its own, with the document under `template`; create-doc expects an `id` and an `output` there";
        cx.report(body.key.span, message).evidence(Evidence::Contradiction).caused_by("own format");
        return;
    }
    shape::check(cx, KIND, root);
    if let Some(lack) = first_lack(root) {
        let span = root
            .entry("template")
            .map_or_else(|| lines::line_at(cx.text, root.span.start), |it| it.key.span);
        cx.report(
            span,
            format!("this template has no `{lack}`, so create-doc cannot tell where to write"),
        )
        .evidence(Evidence::Contradiction);
    }
    root.walk(&mut |path, node| {
        if !path.is_empty() && path.iter().all(|&key| key == "sections") {
            check_siblings(cx, node.items());
        }
    });
}

fn first_lack(root: &Node) -> Option<String> {
    let path = ["template", "output", "filename"];
    let depth = (0..path.len()).find(|&depth| {
        let map = root.at(&path[..depth]).filter(|map| map.is_map() || map.is_null());
        map.is_some_and(|map| !shape::has(map, path[depth], keys::at(KIND, &path[..depth])))
    })?;
    Some(path[..=depth].join("."))
}

fn check_siblings(cx: &mut Check, sections: &[Node]) {
    let path = &cx.document.path;
    let mut seen = FxHashMap::default();
    for section in sections {
        if !section.is_map() && section.value != Value::Opaque {
            cx.report(
                section.span,
                format!("a section must be a mapping, not {}", section.describe()),
            );
        }
        let Some(id) = section.get("id").filter(|id| id.text().is_some()) else { continue };
        let first = *seen.entry(id.text()).or_insert(id.span);
        if first != id.span {
            cx.report(
                id.span,
                format!("a sibling section already has the id `{}`", &cx.text[id.span]),
            )
            .evidence(Evidence::Contradiction)
            .related(path, first, "first used here");
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::check::testing::assert_finds;

    #[test]
    fn a_format_of_the_teams_own_is_one_warning() {
        let files = "=== .bmad-core/templates/a.yaml\nsections: [{subsections: []}]\ntemplate: |\n  # A\n  b\n";
        assert_finds(&super::RULE, files, &[("template", "warning: this template is in a format")]);
    }

    #[test]
    fn shapes_and_typos_are_found_and_free_keys_are_not() {
        let files = "
            === .bmad-core/templates/a.yaml
            template: {id: a, output: {format: markdown}}
            sections:
              - {id: one, elicit: maybe, type: my-own, my_key: 1}
              - {id: one, titel: Two, subsections: []}
              - just text
              - sections: {id: x}
            === .bmad-core/templates/deployment.yaml
            kind: Deployment";
        let expected = [
            ("template", "no `template.output.filename`"),
            ("elicit", "`true` or `false`"),
            ("one", "already has the id"),
            ("titel", "did you mean `title`"),
            ("subsections", "did you mean `sections`"),
            ("just text", "must be a mapping"),
            ("sections", "error: `sections` must be a list"),
        ];
        assert_finds(&super::RULE, files, &expected);
    }
}
