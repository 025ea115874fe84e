//! Finds the story or the epic that a user names.

use anyhow::{Result, bail};

use super::{Sprint, Story, Target};
use crate::language::{Id, WrittenId};

impl Sprint {
    /// By its key, its id in any spelling, the name of its file, or its id in another tracker.
    pub fn find(&self, typed: &str) -> Result<Target> {
        let (typed, number) = (typed.trim(), Id::typed(typed));
        let (lower, is_phrase) = (typed.to_lowercase(), typed.contains(char::is_alphabetic));
        let stories = |is_meant: &dyn Fn(&Story) -> bool| -> Vec<Target> {
            let meant = self.stories.iter().enumerate().filter(|(_, story)| is_meant(story));
            meant.map(|(index, _)| Target::Story(index)).collect()
        };
        let is_alias = |alias: &String| alias.to_lowercase() == lower.trim_end_matches(".md");
        let names_an_epic = lower.starts_with("epic") && WrittenId::in_name(typed).is_empty();
        let readings = [
            stories(&|it| it.key.as_ref().is_some_and(|(key, _)| key == typed)),
            stories(&|it| {
                it.id == typed || !names_an_epic && number.is_some() && it.number == number
            }),
            self.find_epic(typed).map(Target::Epic).into_iter().collect(),
            stories(&|it| it.aliases.iter().any(is_alias)),
            stories(&|it| {
                self.finds_by_title && is_phrase && it.title.to_lowercase().contains(&lower)
            }),
        ];
        match readings.iter().find(|it| !it.is_empty()).map(Vec::as_slice) {
            Some(&[target]) => Ok(target),
            Some(several) => bail!(self.ambiguous(typed, several)),
            None => bail!(self.unknown(typed)),
        }
    }

    pub fn find_story(&self, typed: &str) -> Result<usize> {
        match self.find(typed)? {
            Target::Story(index) => Ok(index),
            epic => bail!("`{}` is an epic; name one of its stories", self.label(epic)),
        }
    }

    /// By its id, as `epic-2` too, or by its folder.
    pub fn find_epic(&self, typed: &str) -> Option<usize> {
        let (id, number) = (typed.strip_prefix("epic-").unwrap_or(typed), Id::typed(typed));
        let by_key = self.epics.iter().position(|epic| epic.key.as_deref() == Some(typed));
        by_key.or_else(|| {
            self.epics.iter().position(|it| it.id == id || number.is_some() && it.number == number)
        })
    }

    fn ambiguous(&self, typed: &str, meant: &[Target]) -> String {
        let id = self.label(meant[0]);
        if meant.iter().any(|&other| self.label(other) != id) {
            let ids: Vec<_> = meant.iter().map(|&it| self.label(it)).collect();
            return format!("`{typed}` could mean several stories: {}", ids.join(", "));
        }
        let stories = self.stories.iter().filter(|story| story.id == id);
        let names: Vec<_> =
            stories.clone().map(Story::unique_name).filter(|name| *name != id).collect();
        if names.len() < meant.len() {
            let titles: Vec<_> = stories.map(|story| format!("\"{}\"", story.title)).collect();
            let name = names.first().map(|it| format!(", or name {it}")).unwrap_or_default();
            return format!("{} have the id {id}; give one another{name}", titles.join(" and "));
        }
        format!("several stories have the id {id}; name one of {}", names.join(", "))
    }

    /// Names the stories around the place where `typed` would be.
    fn unknown(&self, typed: &str) -> String {
        let lead = typed.split(char::is_alphabetic).next().unwrap_or_default();
        let meant = Id::typed(typed).or_else(|| Id::parse(lead.trim_end_matches(['-', '.', '_'])));
        let counted: Vec<_> = self.stories.iter().filter(|it| it.is_counted()).collect();
        let place = match meant {
            Some(_) => counted.iter().filter(|it| Id::parse(&it.id) < meant).count(),
            None => self.next().unwrap_or(0),
        };
        let near = counted.iter().skip(place.saturating_sub(2)).take(4).map(|it| &*it.id);
        match near.collect::<Vec<_>>().join(", ") {
            near if near.is_empty() => format!("there is no story `{typed}`, nor any other"),
            near => format!("there is no story `{typed}`; the nearest are {near}"),
        }
    }
}
