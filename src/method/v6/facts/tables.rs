//! The references in help CSVs, manifests and party lists. Columns go by name.

use super::Finder;
use super::finder::leading_name;
use crate::method::v6::V6File;
use crate::method::v6::references::SkillName;
use crate::project::Need;
use crate::syntax::csv::Table;

pub fn extract(finder: &mut Finder) {
    let table = Table::parse(finder.text);
    let is_read = finder.kind == V6File::Catalog && table.unclosed_quote.is_none();
    // A row with cells to spare has them under the wrong columns, which has its own rule.
    let is_aligned = |row: &&Vec<_>| table.surplus(row).is_none();
    let columns: Vec<_> = table.header.iter().map(|it| it.text.to_ascii_lowercase()).collect();
    let rows = if is_read { &table.rows[..] } else { &[] };
    for row in rows.iter().filter(is_aligned) {
        for (column, cell) in columns.iter().zip(row).filter(|it| !it.1.text.is_empty()) {
            read_cell(finder, column, &finder.text[cell.span]);
        }
    }
    finder.details.table = Some(table);
}

fn read_cell<'a>(finder: &mut Finder<'a>, column: &str, cell: &'a str) {
    match column {
        "skill" if cell == "_meta" => {}
        "skill" => finder.add(cell, SkillName::Field, Need::Expected),
        // Each is `skill` or `skill:action`.
        "preceded-by" | "followed-by" | "after" | "before" => {
            let names = cell.split([',', '|', ';', ' ']).map(leading_name);
            for name in names.filter(|name| !name.is_empty()) {
                let need = if name.contains('-') { Need::Expected } else { Need::Optional };
                finder.add(name, SkillName::Field, need);
            }
        }
        "workflow-file" | "path" => {
            if !finder.skill_entry(cell, Need::Expected) {
                finder.bound_path(cell, Need::Expected);
            }
        }
        "command" if leading_name(cell) == cell => {
            finder.add(cell, SkillName::Command, Need::Expected)
        }
        _ => finder.scan(cell, Need::Optional),
    }
}
