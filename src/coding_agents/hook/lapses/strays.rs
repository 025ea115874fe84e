//! New story files that are not named after their keys, in the one folder that all the others are
//! in. Many teams name theirs freely, so it is no finding.

use camino::Utf8Path;

use super::{Interval, Lapse, Sprints};
use crate::sprint::model::Story;

pub(super) fn find(interval: &Interval, sprints: &Sprints) -> Vec<Lapse> {
    let places: Vec<_> = sprints.old.stories.iter().filter_map(key_and_file).collect();
    let Some(folder) = places.first().and_then(|(_, path)| path.parent()) else {
        return Vec::new();
    };
    let expected = |key: &str| folder.join(format!("{key}.md"));
    if places.iter().any(|(key, path)| expected(key) != *path) {
        return Vec::new();
    }
    let odd = |(old, new): (Option<&Story>, Option<&Story>)| {
        let (key, path) = key_and_file(new?).filter(|_| old.is_none_or(|it| it.file.is_none()))?;
        let usual = interval.shown(&expected(key));
        let text =
            format!("a workflow will look for this story by its key, as {usual}; move it there");
        (expected(key) != path).then(|| interval.lapse(path, &text))
    };
    sprints.pairs().into_iter().filter_map(odd).collect()
}

fn key_and_file(story: &Story) -> Option<(&str, &Utf8Path)> {
    let file = story.file.as_ref().filter(|file| !file.is_spec())?;
    Some((&story.key.as_ref()?.0, &file.document.path))
}
