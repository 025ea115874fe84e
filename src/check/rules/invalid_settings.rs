use crate::check::{self, Check, Evidence, Rule, closest, manual};
use crate::project::settings;
use crate::syntax::data::{Entry, Node};

pub static RULE: Rule = Rule {
    name: "invalid-settings",
    evidence: Evidence::Broken,
    summary: "`callsheet.toml` has a key or a value that means nothing",
    explanation: "The entry is ignored and the rest of the file still applies. The fix takes the nearest known
name. A root that does not exist is a warning.",
    check,
};

fn check(cx: &mut Check) {
    if !cx.document.is(settings::SettingsFile) {
        return;
    }
    let Some(root) = cx.facts.parsed_root() else { return };
    for entry in root.entries() {
        match entry.name() {
            "rules" if entry.value.is_map() => {
                entry.value.entries().iter().for_each(|it| check_level(cx, it))
            }
            "statuses" if entry.value.is_map() => {
                entry.value.entries().iter().for_each(|it| check_meaning(cx, &it.value))
            }
            name @ ("rules" | "statuses") => {
                _ = cx.report(entry.value.span, format!("`{name}` must be a table"))
            }
            "exclude" | "history" | "roots" => check_paths(cx, entry),
            _ => unknown(cx, &entry.key, "setting", settings::KEYS.map(|(key, _)| key)),
        }
    }
}

fn check_level(cx: &mut Check, entry: &Entry) {
    if check::named(entry.name()).is_none() {
        unknown(cx, &entry.key, "rule", check::all().map(|rule| rule.name));
    } else if !manual::levels().any(|level| entry.value.string() == Some(level)) {
        unknown(cx, &entry.value, "severity", manual::levels());
    }
}

fn check_meaning(cx: &mut Check, meaning: &Node) {
    if !meaning.string().is_some_and(|it| settings::MEANINGS.contains(&it)) {
        unknown(cx, meaning, "status", settings::MEANINGS);
    }
}

fn check_paths(cx: &mut Check, entry: &Entry) {
    if !entry.value.is_list() {
        cx.report(entry.value.span, format!("`{}` must be a list of strings", entry.name()));
    }
    for item in entry.value.items() {
        let Some(written) = item.string() else {
            cx.report(item.span, format!("expected a string, found {}", item.describe()));
            continue;
        };
        if entry.name() != "roots" {
            if let Err(error) = settings::glob(written) {
                cx.report(item.span, format!("invalid glob: {}", error.kind()));
            }
        } else if !cx.snapshot.is_folder(&settings::root_path(cx.document.folder(), written)) {
            cx.report(item.span, format!("there is no folder `{written}`"))
                .evidence(Evidence::Contradiction);
        }
    }
}

fn unknown(cx: &mut Check, node: &Node, what: &str, known: impl IntoIterator<Item = &'static str>) {
    let span = node.content(cx.text);
    let known: Vec<_> = known.into_iter().collect();
    let problem = format!("unknown {what} `{}`", &cx.text[span]);
    match closest(&cx.text[span], known.iter().copied()) {
        Some(near) => cx.report(span, problem + &near.advice()).replacement(near.text, false),
        None if known.len() < 10 => {
            cx.report(span, format!("{problem}; expected one of {}", known.join(", ")))
        }
        None => cx.report(span, format!("{problem}; `callsheet explain` lists them")),
    };
}

#[cfg(test)]
mod tests {
    use crate::check::testing::assert_finds;

    #[test]
    fn unknown_names_get_a_suggestion() {
        let files = "
            === callsheet.toml
            exlude = []
            exclude = ['a[', 3]
            roots = ['gone']
            [rules]
            missing-dependancy = 'off'
            encoding = 'warn'
            [statuses]
            parked = 'defered'";
        let expected = [
            ("exlude", "did you mean `exclude`"),
            ("'a['", "invalid glob"),
            ("3", "found a number"),
            ("'gone'", "warning: there is no folder"),
            ("missing-dependancy", "did you mean `missing-dependency`"),
            ("warn", "did you mean `warning`"),
            ("defered", "did you mean `deferred`"),
        ];
        assert_finds(&super::RULE, files, &expected);
    }
}
