use crate::check::{Check, Evidence, Rule};
use crate::method::v6::{V6File, strict_toml};
use crate::syntax::encoding::Encoding;

pub static RULE: Rule = Rule {
    name: "unsupported-toml",
    evidence: Evidence::Broken,
    summary: "A layer is valid TOML that BMad's scripts cannot read",
    explanation: "The scripts use Python's `tomllib`, which reads TOML 1.0, and print JSON. They stop at a byte order
mark, an inline table over several lines or with a trailing comma, the escapes `\\e` and `\\x`, and an
unquoted date.",
    check,
};

fn check(cx: &mut Check) {
    let is_layer = matches!(
        cx.v6_kind(),
        Some(V6File::Defaults | V6File::Override | V6File::Rules | V6File::Config)
    );
    if !is_layer {
        return;
    }
    let Some(root) = cx.facts.parsed_root() else { return };
    // An editor hides the encoding, and one that is no Unicode has its own rule.
    let saved = cx.snapshot.saved_source(&cx.document.path).ok().map(|source| source.encoding);
    let encoding = saved.filter(|it| !matches!(it, Encoding::Invalid { .. })).unwrap_or_default();
    for (span, cause) in strict_toml::faults(cx.text, encoding, root) {
        cx.report(span, cause);
    }
}

#[cfg(test)]
mod tests {
    use crate::check::testing::assert_finds;

    #[test]
    fn what_python_refuses() {
        let files = "=== _bmad/config.toml\n\u{feff}a = { b = 1, }\nc = {\nd = 1 }\ne = 2026-01-02\nf = \"\\e\"\n\
                     ok = { g.h = [\n1,\n], i = \"\\\\e,\", j = {} }";
        let expected = [
            ("a = { b = 1, }", "byte order mark"),
            ("{ b = 1, }", "trailing comma"),
            ("{\nd = 1 }", "line break"),
            ("2026-01-02", "date"),
            ("\"\\e\"", "TOML 1.0"),
        ];
        assert_finds(&super::RULE, files, &expected);
    }
}
