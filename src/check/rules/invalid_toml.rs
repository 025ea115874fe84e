use crate::check::{Check, Rule, Severity};
use crate::syntax::Format;

pub static RULE: Rule = Rule {
    name: "invalid-toml",
    severity: Some(Severity::Error),
    summary: "TOML does not parse",
    explanation: "BMad's scripts stop at a configuration layer that does not parse, so the skill that needs it
cannot start. Only the first error is reported.",
    check,
};

fn check(cx: &mut Check) {
    let error = cx.facts.data.as_ref().and_then(|tree| tree.error.as_ref());
    if cx.document.format() == Format::Toml
        && let Some(error) = error
    {
        cx.report(error.span, format!("invalid TOML: {}", error.message));
    }
}

#[cfg(test)]
mod tests {
    use crate::check::testing::assert_finds;

    #[test]
    fn a_repeated_key_is_an_error() {
        let files = "=== callsheet.toml\nroots = []\nroots = []\n";
        assert_finds(&super::RULE, files, &[("roots", "duplicate key")]);
    }
}
