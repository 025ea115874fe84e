use crate::check::{Check, Evidence, Rule};
use crate::method::v6::V6File;
use crate::method::v6::details::details;

use crate::syntax::Span;
use crate::syntax::csv::Table;

pub static RULE: Rule = Rule {
    name: "invalid-csv",
    evidence: Evidence::Contradiction,
    summary: "A CSV row does not fit its header",
    explanation: "A comma outside quotes shifts every later cell under the wrong column, and an open quote swallows the
rows after it. Short rows and trailing empty cells are fine. A help CSV also needs a column that names
what to run, and `true` or `false` under `required`.",
    check,
};

fn check(cx: &mut Check) {
    let Some(table) = details(cx.facts).and_then(|it| it.table.as_ref()) else { return };

    if let Some(quote) = table.unclosed_quote {
        cx.report(quote, "this quote is never closed");
        return;
    }
    // A comment above the header would be taken for it.
    if table.header.first().is_none_or(|it| it.text.starts_with('#')) {
        return;
    }
    let file = cx.document.path.as_str();
    for row in &table.rows {
        if let Some(cell) = table.surplus(row)
            && !row[0].text.starts_with('#')
        {
            let (cells, columns) = (row.len(), table.header.len());
            cx.report(cell.span, format!("this row has {cells} cells under {columns} columns; quote the value that holds a comma")).caused_by(file);
        }
    }
    if cx.v6_kind() == Some(V6File::Catalog) && cx.document.file_name().ends_with("-help.csv") {
        check_help(cx, table);
    }
}

fn check_help(cx: &mut Check, table: &Table) {
    if ["skill", "workflow-file", "command"].iter().all(|name| table.column(name).is_none()) {
        cx.report(table.header[0].span, "a help CSV needs a `skill` column");
    }
    for row in table.rows.iter().filter(|row| table.surplus(row).is_none()) {
        let is_flag = |text: &str| ["true", "false"].iter().any(|it| text.eq_ignore_ascii_case(it));
        let Some(column) = table.column("required") else { return };
        let is_shifted = row.get(column).is_none_or(|it| it.text.is_empty());
        let mut beside =
            [column + 1, column.wrapping_sub(1)].into_iter().filter_map(|at| row.get(at));
        let wrong = if is_shifted {
            beside.find(|it| is_flag(&it.text))
        } else {
            row.get(column).filter(|it| !is_flag(&it.text))
        };
        if let Some(cell) = wrong {
            let file = cx.document.path.as_str();
            cx.report(
                Span::new(row[0].span.start, cell.span.end),
                "`required` must be `true` or `false`; a comma may be missing or spare before it",
            )
            .caused_by(format!("{file} required"));
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::check::testing::assert_finds;

    #[test]
    fn shifted_cells_and_open_quotes() {
        let files = "
            === _bmad/m/data/a.csv
            a,b
            1,\"x
            === _bmad/m/module-help.csv
            skill,description,required
            a,\"x, y\",true,,
            b
            c,x, y,false
            d,,output";
        assert_finds(
            &super::RULE,
            files,
            &[("\"", "never closed"), ("false", "4 cells under 3"), ("d,,output", "`required`")],
        );
    }
}
