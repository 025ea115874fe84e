use crate::check::{Check, Evidence, Rule};
use crate::syntax::{Format, lines};

pub static RULE: Rule = Rule {
    name: "invalid-toml",
    evidence: Evidence::Broken,
    summary: "TOML does not parse",
    explanation: "BMad's scripts stop at a configuration layer that does not parse, so the skill that needs it
cannot start. Only the first error is reported.",
    check,
};

fn check(cx: &mut Check) {
    if cx.document.format() == Format::Toml
        && let Some(error) = cx.facts.data.as_ref().and_then(|tree| tree.error.as_ref())
        && !is_slot(cx, error.span.start)
    {
        cx.report(error.span, format!("invalid TOML: {}", error.message));
    }
}

/// A template becomes TOML only once its slots are filled.
fn is_slot(cx: &Check, offset: usize) -> bool {
    cx.document.file_name().contains("template")
        && cx.text[lines::line_at(cx.text, offset)].contains('{')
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
