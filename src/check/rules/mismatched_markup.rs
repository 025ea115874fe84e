use crate::check::{Check, Evidence, Rule};
use crate::syntax::markup::Fault;

pub static RULE: Rule = Rule {
    name: "mismatched-markup",
    evidence: Evidence::Broken,
    summary: "A closer does not match the open block",
    explanation: "`^^/CONDITION: b^^` cannot close `^^CONDITION: a^^`, and a block cannot close while one opened
inside it is still open. The agent must guess where each ends. The fix gives the closer the
opener's name.",
    check,
};

fn check(cx: &mut Check) {
    let (text, path) = (cx.text, &cx.document.path);
    for problem in cx.markup_problems() {
        let closer = &text[problem.span];
        match &problem.fault {
            Fault::Mismatched { opener, expected } => {
                cx.report(problem.span, format!("`{closer}` does not match `{}`", &text[*opener]))
                    .related(path, *opener, "opened here")
                    .replacement(expected, false);
            }
            Fault::Crossed { inner } => {
                let message = format!(
                    "`{closer}` comes before the end of `{}`; close that first",
                    &text[*inner]
                );
                cx.report(problem.span, message).related(path, *inner, "still open");
            }
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::check::testing::fixed;

    #[test]
    fn the_closer_takes_the_name_of_the_opener() {
        let files = "=== .bmad-core/templates/a.md\n^^CONDITION: a^^ x ^^/CONDITION: b^^";
        assert_eq!(fixed(&super::RULE, files, "Change").1, "^^CONDITION: a^^ x ^^/CONDITION: a^^");
    }
}
