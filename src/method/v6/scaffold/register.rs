//! The lists by which BMad's help and Party Mode know of a skill.

use anyhow::{Result, ensure};
use camino::Utf8Path;

use crate::method::draft::{Draft, filled};
use crate::project::paths;
use crate::syntax::csv::Table;
use crate::syntax::{lines, toml, yaml};

pub const HELP_FILE: &str = "module-help.csv";
const HELP_COLUMNS: &str = "module,skill,display-name,menu-code,description,action,args,phase,preceded-by,followed-by,required,output-location,outputs";

const ROSTER_FIELDS: [(&str, &str); 4] = [
    ("name", "@title@"),
    ("title", "Adviser"),
    ("icon", "🧭"),
    ("description", "Answers from the project's documents. Brief, concrete and candid."),
];

/// Only a release with a central configuration has a roster that lasts.
pub fn in_team_roster(draft: &mut Draft, install: &Utf8Path) -> Result<()> {
    if !draft.snapshot.is_file(&install.join("config.toml")) {
        return Ok(());
    }
    let (name, path) = (draft.name, paths::join(install, "custom/config.toml"));
    let (text, shown) = (draft.read(&path)?, draft.shown(&path));
    let tree = toml::parse(&text);
    ensure!(tree.error.is_none(), "{shown} has a syntax error; fix it first");
    // A persona that is in the roster already only gains a skill.
    if tree.root.at(&["agents", name]).is_some() {
        return Ok(());
    }
    let fields = ROSTER_FIELDS.map(|(key, value)| format!("{key} = \"{value}\"\n")).concat();
    let table = filled(&format!("\n[agents.@name@]\nteam = \"custom\"\n{fields}"), name);
    let edited = draft.insert(&path, text.len(), &table)?;
    ensure!(
        toml::parse(&edited).error.is_none(),
        "{shown} writes `agents` inline, so none can be added"
    );
    Ok(())
}

pub fn roster_item(id: &str, indent: &str) -> String {
    let fields =
        ROSTER_FIELDS.map(|(key, value)| format!("{indent}  {key}: \"{value}\"\n")).concat();
    filled(&format!("{indent}- code: \"@name@\"\n{fields}"), id)
}

pub fn in_module_roster(draft: &mut Draft, module: &Utf8Path) -> Result<()> {
    let (name, path) = (draft.name, module.join("module.yaml"));
    if !draft.snapshot.is_file(&path) {
        return Ok(());
    }
    let (text, shown) = (draft.read(&path)?, draft.shown(&path));
    let tree = yaml::parse(&text);
    ensure!(tree.error.is_none(), "{shown} has a syntax error; fix it first");
    let edited = match tree.root.entry("agents") {
        Some(agents) => {
            let first =
                agents.value.items().first().map(|it| &text[lines::line_at(&text, it.span.start)]);
            let indent = first.map_or("  ", |line| &line[..line.len() - line.trim_start().len()]);
            let key = agents.key.span.end;
            let next_line = text[key..].find('\n').map_or(text.len(), |at| key + at + 1);
            draft.insert(&path, next_line, &roster_item(name, indent))?
        }
        None => {
            draft.insert(&path, text.len(), &format!("\nagents:\n{}", roster_item(name, "  ")))?
        }
    };
    ensure!(
        yaml::parse(&edited).error.is_none(),
        "{shown} writes `agents` inline, so none can be added"
    );
    Ok(())
}

pub fn new_help(code: &str, skills: &[&str]) -> String {
    let (module, mut help) = (filled("@title@", code), format!("{HELP_COLUMNS}\n"));
    for id in skills {
        help += &help_row(&Table::parse(&help), &module, id);
    }
    help
}

pub fn in_help(draft: &mut Draft, module: &Utf8Path) -> Result<()> {
    let path = module.join(HELP_FILE);
    let text = draft.read(&path)?;
    let table = Table::parse(&text);
    if table.header.iter().any(|it| it.text == "skill") {
        let record = yaml::parse(&draft.read(&module.join("module.yaml"))?).root;
        let listed = table.rows.last().and_then(|row| table.get(row, "module")).map(|it| &*it.text);
        let title = listed.or(record.text_at(&["name"])).unwrap_or_default();
        draft.insert(&path, text.len(), &help_row(&table, title, draft.name))?;
    }
    Ok(())
}

fn help_row(table: &Table, module: &str, id: &str) -> String {
    let initials: String = id.split('-').map(|it| it[..1].to_uppercase()).collect();
    let is_free = |code: &String| {
        !table.rows.iter().any(|row| table.get(row, "menu-code").is_some_and(|it| it.text == *code))
    };
    let numbered = (2..).map(|number| format!("{initials}{number}"));
    let code = std::iter::once(initials.clone()).chain(numbered).find(is_free).unwrap_or_default();
    let cell = |column: &str| match column {
        "module" if module.contains([',', '"', '\n']) => {
            format!("\"{}\"", module.replace('"', "\"\""))
        }
        "module" => module.to_owned(),
        "skill" => id.to_owned(),
        "display-name" => filled("@title@", id),
        "description" => filled("Start @title@.", id),
        "menu-code" => code.clone(),
        "phase" => "anytime".to_owned(),
        "required" => "false".to_owned(),
        _ => String::new(),
    };
    table.header.iter().map(|it| cell(&it.text)).collect::<Vec<_>>().join(",") + "\n"
}
