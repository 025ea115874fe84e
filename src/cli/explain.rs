use anyhow::{Result, bail};

use super::{Context, Status};
use crate::rules;

#[derive(clap::Args)]
pub struct Arguments {
    /// A rule's name, such as missing-dependency
    rule: Option<String>,
}

impl Arguments {
    pub fn run(self, context: &Context) -> Result<Status> {
        let Some(name) = self.rule else {
            let width = rules::all().map(|rule| rule.name.len()).max().unwrap_or(0);
            let line = |rule: &rules::Rule| {
                format!("{:width$}  {:7}  {}\n", rule.name, rule.default_level(), rule.summary)
            };
            return context.print(rules::all().map(line).collect::<String>());
        };
        match rules::named(&name) {
            Some(rule) => context.print(format!("{name}\n\n{}", rule.documentation())),
            None => bail!(
                "there is no rule `{name}`{}",
                rules::did_you_mean(&name, rules::all().map(|it| it.name))
            ),
        }
    }
}
