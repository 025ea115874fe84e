//! What could stand in a reference or in a key.

use super::catalog::skills;
use super::config::CORE_KEYS;
use super::explain::preview;
use super::facts::{self, Step, Target};
use super::merge::{IDENTIFIERS, Merged};
use super::party::alias;
use super::resolver::Resolver;
use super::{V6File, history, keys, kind_of};
use crate::project::{Candidate, Reference};

impl Resolver<'_> {
    pub fn candidates(&self, reference: &Reference) -> Vec<Candidate> {
        let candidates = facts::target(reference).and_then(|target| {
            Some(match target {
                &Target::Path { base, .. } => self.path_candidates(reference.span, base),
                Target::Skill | Target::Mention | Target::Command => self.skill_candidates(),
                Target::OwnName => vec![Candidate::described(
                    self.document.folder().file_name()?,
                    "The folder's name",
                )],
                Target::Setting(table) => entries(self.stack()?.merged.get(table)?).collect(),
                Target::RenderedKey => self.config_candidates(),
                Target::RenderedPath => {
                    let config = self.config();
                    let first = config.0.iter().filter_map(|(key, all)| Some((key, all.first()?)));
                    first
                        .map(|(key, it)| {
                            Candidate::described(format!("{}.{key}", it.table), &it.value)
                        })
                        .collect()
                }
                Target::SourcedKey => {
                    let settings = self.sourced_settings()?.into_iter();
                    settings.map(|(key, it)| Candidate::described(key, it.value)).collect()
                }
                Target::Variable => self.variable_candidates(),
                Target::Key(path) => self.keys(&key_names(path.split_last()?.1)),
                Target::Choice(path) => self.choices(path)?,
                Target::Local(kind) => {
                    let symbols = self.document.facts.symbols.iter().filter(|it| it.kind == *kind);
                    symbols.map(|it| Candidate::described(&it.name, *kind)).collect()
                }
                Target::Agent => {
                    self.agents().into_iter().map(|(name, it)| Candidate::file(name, it)).collect()
                }
                Target::PartyMember => {
                    let roster = self.roster()?;
                    let handles = roster.members.iter().flat_map(|member| {
                        let about = format!("{}, {}", member.field("name"), member.field("title"));
                        [&member.code, alias(&member.code), member.field("name")]
                            .map(|it| Candidate::described(it, &about))
                    });
                    handles.collect()
                }
                Target::PartyGroup => {
                    let roster = self.roster()?;
                    let groups = roster.groups().filter_map(|(group, id)| {
                        Some(Candidate::described(
                            id.text()?,
                            group.get("name").unwrap_or(id).text()?,
                        ))
                    });
                    groups.collect()
                }
            })
        });
        unique(candidates.unwrap_or_default())
    }

    /// The keys of the table at `path`: those of the layers below, and the known ones.
    pub fn keys(&self, path: &[&str]) -> Vec<Candidate> {
        let Some(kind) = kind_of(self.document) else { return Vec::new() };
        let known = keys::at(kind, path).iter();
        let mut keys: Vec<_> =
            known.map(|&(name, meaning)| Candidate::described(name, meaning)).collect();
        let stack = self.stack().filter(|_| matches!(kind, V6File::Override | V6File::Config));
        let below = stack.as_ref().and_then(|it| Some(&it.layer(&self.document.path)?.below));
        if let Some(table) = below.and_then(|it| it.at(path.iter().copied())) {
            keys.extend(std::iter::once(table).chain(table.items()).flat_map(entries));
        }
        unique(keys)
    }

    fn skill_candidates(&self) -> Vec<Candidate> {
        let skills = skills(self.snapshot, self.document.folder()).into_iter();
        let commands: Vec<_> = self.catalogs().iter().flat_map(|it| it.commands.clone()).collect();
        let mut all: Vec<_> =
            skills.chain(commands).map(|(id, file)| Candidate::file(id, file)).collect();
        if !self.sees_core() {
            all.extend(history::shipped().map(|id| Candidate::described(id, "Ships with BMad")));
        }
        all
    }

    fn config_candidates(&self) -> Vec<Candidate> {
        let config = self.config();
        let set = config
            .0
            .iter()
            .filter_map(|(key, all)| Some(Candidate::described(key, &all.first()?.value)));
        set.chain(CORE_KEYS.map(|key| Candidate::described(key, "Set by the installer"))).collect()
    }

    fn variable_candidates(&self) -> Vec<Candidate> {
        let mut all = vec![Candidate::described("project-root", "The project's folder")];
        if let Some(stack) = self.stack() {
            all.push(Candidate::described("skill-root", "The skill's folder"));
            all.push(Candidate::described("skill-name", "The skill's id"));
            for (name, table) in stack.merged.entries() {
                all.extend(
                    entries(table)
                        .map(|it| Candidate { text: format!("{name}.{}", it.text), ..it }),
                );
            }
        }
        let definers = self.definers();
        for document in std::iter::once(self.document).chain(definers.iter().map(|it| &**it)) {
            let variables =
                facts::details(&document.facts).into_iter().flat_map(|it| &it.variables);
            all.extend(
                variables.map(|(name, it)| Candidate::described(name, &document.text()[it.value])),
            );
        }
        all.extend(self.config_candidates());
        all
    }

    /// The values that the skill ships for a key, and those that its comment quotes.
    fn choices(&self, path: &[Step]) -> Option<Vec<Candidate>> {
        let stack = self.stack()?;
        let keys = key_names(path);
        let (key, above) = keys.split_last()?;
        let table = stack.layer(&self.document.path)?.below.at(above.iter().copied())?;
        let mut choices = Vec::new();
        if *key == "party_mode" {
            choices.extend(
                keys::PARTY_MODES.map(|mode| Candidate::described(mode, "How members speak")),
            );
        }
        for owner in std::iter::once(table).chain(table.items()) {
            let Some(value) = owner.get(key) else { continue };
            let label = ["description", "name"].iter().find_map(|it| owner.get(it)?.text());
            let about = label.filter(|_| IDENTIFIERS.contains(key)).unwrap_or("The shipped value");
            choices.extend(
                value
                    .string()
                    .filter(|it| !it.is_empty())
                    .map(|it| Candidate::described(it, about)),
            );
            let comment = stack.layers[value.layer].comment_above(value.span.start);
            let quoted = comment.split('"').skip(1).step_by(2).filter(|_| table.is_table());
            let words = quoted.filter(|it| !it.is_empty() && !it.contains(char::is_whitespace));
            choices
                .extend(words.map(|it| Candidate::described(it, "Named in the skill's comment")));
        }
        Some(choices)
    }
}

fn key_names(path: &[Step]) -> Vec<&str> {
    path.iter().filter_map(Step::key).collect()
}

fn entries(table: &Merged) -> impl Iterator<Item = Candidate> {
    table.entries().iter().map(|(key, value)| Candidate::described(key, preview(value)))
}

fn unique(mut candidates: Vec<Candidate>) -> Vec<Candidate> {
    let mut seen = rustc_hash::FxHashSet::default();
    candidates.retain(|it| !it.text.is_empty() && seen.insert(it.text.clone()));
    candidates
}
