use crate::check::report::Cause;
use crate::check::{Diagnostic, Evidence, Rule};
use crate::project::ReadError;
use crate::syntax::Span;

pub static RULE: Rule = Rule {
    name: "unreadable-file",
    evidence: Evidence::Broken,
    summary: "A BMad file cannot be read",
    explanation:
        "The file was not checked, and an agent may not be able to load it either. The message
names the cause: its permissions, its size, or that it is a pipe or a device.",
    // There is no document to check, so the engine reports this itself.
    check: |_| {},
};

pub fn diagnostic(cause: &str) -> Diagnostic {
    let is_encoding = cause == ReadError::NotText.to_string();
    let rule = if is_encoding { &super::encoding::RULE } else { &RULE };
    let diagnostic =
        Diagnostic::new(rule, Span::default(), format!("this cannot be checked: {cause}"));
    // One linked folder may hold hundreds of files.
    let is_shared = cause == ReadError::LinkedOut.to_string();
    Diagnostic {
        cause: is_shared.then(|| Cause { key: cause.to_owned(), summary: None }),
        ..diagnostic
    }
}
