use super::overrides::{Field, each_field, head};
use crate::check::{Check, Evidence, Rule};
use crate::method::v6::Context;
use crate::method::v6::merge::{IDENTIFIERS, Merged};
use crate::project::Edit;

pub static RULE: Rule = Rule {
    name: "wrong-override-type",
    evidence: Evidence::Broken,
    summary: "An override gives a value another type than the shipped one",
    explanation: "A value of another type replaces the shipped one instead of merging with it: a string drops the whole
list, and `\"false\"` counts as true. An identifier that is empty or no string stops BMad's scripts, as
does any wrong type in a rendered skill.",
    check,
};

fn check(cx: &mut Check) {
    each_field(cx, |cx, field| {
        if let Some(default) = field.default() {
            check_value(cx, field, default);
            check_items(cx, field, default);
        }
    });
}

fn check_value(cx: &mut Check, field: Field, default: &Merged) {
    let Field { key, value, .. } = field;
    let (wanted, got) = (default.describe(), value.describe());
    let is_prose = [wanted, got].iter().all(|it| matches!(*it, "a string" | "a list"));
    if wanted == got || key == "on_complete" && is_prose && !is_rendered(cx) {
        return;
    }
    let keys = field.keys();
    let advice = match (wanted, got) {
        ("a list", "a table") => format!("; write `[[{}]]` for each item", keys.join(".")),
        ("a list", _) if !default.items().is_empty() => {
            "; as it is, it drops the shipped items".to_owned()
        }
        _ => String::new(),
    };
    let written = cx.facts.root().at(&keys).map(|node| node.span);
    let fixed = written.and_then(|span| match (wanted, value.string()?) {
        ("a list", _) => Some((span, format!("[{}]", &cx.text[span]))),
        ("a boolean", flag @ ("true" | "false")) => Some((span, flag.to_owned())),
        ("a number", digits) => Some((span, digits.parse::<i64>().ok()?.to_string())),
        _ => None,
    });
    let report = cx.report(value.span, format!("`{key}` must be {wanted}, not {got}{advice}"));
    if let Some((span, text)) = fixed {
        report.edit(format!("Make it {wanted}"), Edit::replace(span, text), false);
    }
}

fn check_items(cx: &mut Check, field: Field, default: &Merged) {
    let shipped = default.items();
    let Some(model) =
        shipped.first().filter(|it| shipped.iter().all(|other| other.describe() == it.describe()))
    else {
        return;
    };
    for item in field.value.items() {
        if item.describe() != model.describe() {
            let message = format!(
                "each item of `{}` must be {}, not {}",
                field.key,
                model.describe(),
                item.describe()
            );
            cx.report(head(cx, item), message);
        }
        for (key, value) in item.entries() {
            let wanted = shipped.iter().find_map(|it| it.get(key)).map(Merged::describe);
            if let Some(wanted) = wanted.filter(|it| *it != value.describe()) {
                cx.report(
                    value.span,
                    format!("`{key}` must be {wanted}, not {}", value.describe()),
                );
            } else if wanted.is_some() && IDENTIFIERS.contains(&&**key) && value.text() == Some("")
            {
                cx.report(value.span, format!("`{key}` must not be empty"));
            }
        }
    }
}

fn is_rendered(cx: &Check) -> bool {
    let skill = cx.document.kind().owner(cx.snapshot, cx.document);
    let skill = skill.and_then(|it| cx.snapshot.document(&it));
    skill.is_some_and(|it| Context::new(cx.snapshot, &it).is_rendered())
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::check::testing::{assert_finds, fixed};
    use crate::method::v6::rules::install;

    #[test]
    fn values_items_and_fields_keep_their_types() {
        let files = install(
            "
            === _bmad/custom/bmad-party-mode.toml
            [workflow]
            party_memory = 'false'
            on_complete = ['a']
            party_groups = ['x', { id = '', members = 'critic' }]
            [workflow.party_members]",
        );
        let expected = [
            ("party_memory", "a boolean, not a string"),
            ("'x'", "must be a table"),
            ("id", "not be empty"),
            ("members", "a list"),
            ("party_members", "write `[[workflow.party_members]]`"),
        ];
        assert_finds(&RULE, &files, &expected);
    }

    #[test]
    fn a_string_becomes_a_list() {
        let files = install("=== _bmad/custom/bmad-agent-pm.toml\nagent.principles = 'a' # why");
        assert_eq!(fixed(&RULE, &files, "a list").1, "agent.principles = ['a'] # why");
    }
}
