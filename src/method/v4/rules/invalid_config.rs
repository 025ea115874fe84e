use super::shape;
use crate::check::{Check, Evidence, Rule};
use crate::method::v4::{V4File, keys};
use crate::syntax::data::Node;

pub static RULE: Rule = Rule {
    name: "invalid-config",
    evidence: Evidence::Broken,
    summary: "`core-config.yaml` or a pack's `config.yaml` is misshapen",
    explanation: "Agents find the PRD, the architecture and the stories through this file. A known key must have a
value of the right shape, a sharded document needs its folder, and `epicFilePattern` needs `{n}`.
The paths need not exist yet, and keys of your own are fine.",
    check,
};

fn check(cx: &mut Check) {
    let kinds = [V4File::CoreConfig, V4File::PackConfig];
    let Some(kind) = kinds.into_iter().find(|&kind| cx.document.is(kind)) else { return };
    let Some(root) = cx.facts.parsed_root() else { return };
    if !root.is_map() && !root.is_null() {
        cx.report(
            root.span,
            format!("the configuration must be a mapping, not {}", root.describe()),
        );
    }
    shape::check(cx, kind, root);
    if kind == V4File::PackConfig {
        return;
    }
    for name in ["prd", "architecture"] {
        let Some(section) = root.get(name) else { continue };
        let location = format!("{name}ShardedLocation");
        let is_located = shape::has(section, &location, keys::at(V4File::CoreConfig, &[name]))
            && !section.get(&location).is_some_and(Node::is_null);
        let sharded = section.entry(&format!("{name}Sharded"));
        if let Some(sharded) = sharded.filter(|it| it.value.boolean() == Some(true) && !is_located)
        {
            cx.report(
                sharded.key.span,
                format!("agents cannot find the shards without `{location}`"),
            )
            .evidence(Evidence::Contradiction);
        }
    }
    let pattern = root.at(&["prd", "epicFilePattern"]);
    if let Some(pattern) =
        pattern.filter(|it| it.text().is_some_and(|text| !text.contains(['{', '*'])))
    {
        cx.report(pattern.span, "`epicFilePattern` needs `{n}` where the epic's number goes")
            .evidence(Evidence::Contradiction);
    }
}

#[cfg(test)]
mod tests {
    use crate::check::testing::assert_finds;

    #[test]
    fn shapes_typos_and_gaps_are_found() {
        let files = "
            === .bmad-core/core-config.yaml
            prd: {prdSharded: true, epicFilePattern: epic.md}
            devLoadAlwaysFiles: docs/a.md
            devStoryLocaton: docs/stories
            customTechnicalDocuments: null
            ours: 1";
        let expected = [
            ("prdSharded", "prdShardedLocation"),
            ("epic.md", "needs `{n}`"),
            ("devLoadAlwaysFiles", "must be a list"),
            ("devStoryLocaton", "did you mean `devStoryLocation`"),
        ];
        assert_finds(&super::RULE, files, &expected);
    }
}
