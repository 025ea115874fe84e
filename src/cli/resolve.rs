use anyhow::Result;

use super::{Context, Status};
use crate::commands::Command;
use crate::commands::resolve::{Question, Resolve};
use crate::method::v6::resolve_json;
use crate::method::v6::resolve_json::UnknownParty;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(subcommand)]
    subject: Subject,
}

#[derive(clap::Subcommand)]
enum Subject {
    /// The central configuration, as resolve_config.py prints it
    Config(Options),
    /// A skill's customization, as resolve_customization.py prints it
    Skill {
        /// The skill's id, or its folder
        name: String,
        #[command(flatten)]
        options: Options,
    },
    /// Party Mode's roster, as resolve_party.py prints it
    Party {
        /// The group to seat, instead of the default room
        #[arg(long, visible_alias = "group", value_name = "ID")]
        party: Option<String>,
    },
}

#[derive(Default, clap::Args)]
struct Options {
    /// Give each value with the layer and the file that it comes from
    #[arg(long)]
    explain: bool,
    /// Print only this dotted key; may be repeated. A key that is not set is left out
    #[arg(short, long = "key", value_name = "KEY")]
    keys: Vec<String>,
}

impl Arguments {
    pub fn run(self, context: &mut Context) -> Result<Status> {
        let (question, name, options) = match self.subject {
            Subject::Config(options) => (Question::Config, None, options),
            Subject::Skill { name, options } => (Question::Skill, Some(name), options),
            Subject::Party { party } => (Question::Party, party, Options::default()),
        };
        context.begin(false);
        let answer = Resolve::new(question, name, options.explain).run(context);
        if let Some(UnknownParty { json, .. }) =
            answer.as_ref().err().and_then(|it| it.downcast_ref())
        {
            context.print(format!("{json:#}\n"))?;
        }
        context.print(format!("{:#}\n", resolve_json::select(answer?.json, &options.keys)))
    }
}
