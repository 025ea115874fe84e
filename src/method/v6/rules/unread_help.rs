use rustc_hash::FxHashSet;

use crate::check::{Check, Evidence, Rule};
use crate::language::prose;
use crate::method::v6::details::details;
use crate::syntax::csv::Table;

pub static RULE: Rule = Rule {
    name: "unread-help",
    evidence: Evidence::Contradiction,
    summary: "A skill's help is in a file that `bmad-help` does not read",
    explanation: "A module's setup skill writes its rows to `_bmad/module-help.csv`, while `bmad-help` reads only
`_bmad/_config/bmad-help.csv`, and so never offers the skill. Install the module with BMad's installer, or
copy the rows there; the next install writes that file anew.",
    check,
};

fn check(cx: &mut Check) {
    let Some(table) = details(cx.facts).and_then(|it| it.table.as_ref()) else { return };
    let install = cx.document.folder();
    if cx.document.file_name() != "module-help.csv"
        || cx.context().scope.install.as_deref() != Some(install)
    {
        return;
    }
    let Ok(read) = cx.snapshot.source(&install.join("_config/bmad-help.csv")) else { return };
    let read = Table::parse(&read.text);
    // The column that names a skill has had several titles.
    let mut known: FxHashSet<_> = read.rows.iter().flatten().map(|cell| cell.text.trim()).collect();
    known.extend(["", "_meta"]);
    let skills = table.rows.iter().filter_map(|row| table.get(row, "skill"));
    let unread: Vec<_> = skills.filter(|cell| known.insert(cell.text.trim())).collect();
    if let Some(first) = unread.first() {
        let names = prose::listed(unread.iter().map(|cell| format!("`{}`", cell.text)));
        let message = format!(
            "help reads only `_config/bmad-help.csv`, which lacks {names}; copy the rows there, or install the module"
        );
        cx.report(first.span, message);
    }
}
