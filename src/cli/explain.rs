use anyhow::{Result, bail};

use super::{Context, Status};
use crate::check;

#[derive(clap::Args)]
pub struct Arguments {
    /// A rule's name, such as missing-dependency
    rule: Option<String>,
}

impl Arguments {
    pub fn run(self, context: &Context) -> Result<Status> {
        let Some(name) = self.rule else {
            let width = check::all().map(|rule| rule.name.len()).max().unwrap_or(0);
            let line = |rule: &check::Rule| {
                format!("{:width$}  {:7}  {}\n", rule.name, rule.default_level(), rule.summary)
            };
            return context.print(check::all().map(line).collect::<String>());
        };
        match check::named(&name) {
            Some(rule) => context.print(format!("{name}\n\n{}", rule.documentation())),
            None => bail!(
                "there is no rule `{name}`{}",
                check::did_you_mean(&name, check::all().map(|it| it.name))
            ),
        }
    }
}
