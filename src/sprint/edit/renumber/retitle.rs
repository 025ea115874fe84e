//! The names that change with a story's title. BMad's sprint script finds a key by the title, and
//! a file by the key.

use super::names::Names;
use crate::language::Id;
use crate::links::sections;
use crate::project::{Document, Snapshot};
use crate::sprint::edit::{file_name, layout};
use crate::sprint::facts::outline::Item;
use crate::sprint::facts::tracker::Role;
use crate::sprint::read::{Planned, Sources, Tracked};

impl Names {
    pub fn retitle(&mut self, snapshot: &Snapshot, sources: &Sources, id: Id, title: &str) {
        let tracked = Tracked::of(snapshot, sources);
        if let Some(key) = tracked.row(id, Role::Story).map(|it| tracked.text(it.key)) {
            self.respelt.extend(file_name::like(key, id, id, title).map(|it| (key.to_owned(), it)));
        }
        if let Some(entry) = Planned::of(snapshot, sources).stories.get(&id) {
            for document in sources.plans.iter().filter_map(|it| snapshot.document(it)) {
                layout::items(&document)
                    .filter(|it| it.id == id && document.text()[it.title] == *entry.title())
                    .for_each(|item| self.reword(&document, item, title));
            }
        }
        if let Some(file) = tracked.file(snapshot, id) {
            file.record().title.iter().for_each(|item| self.reword(&file.document, item, title));
            let (old, folder) = (file.stem(), file.document.folder());
            if let Some(new) = file_name::like(old, id, id, title).filter(|new| new != old) {
                for name in snapshot.listing(folder).files() {
                    if let Some(rest) = name.strip_prefix(old).filter(|it| it.starts_with('.')) {
                        self.add_move(folder, name, &format!("{new}{rest}"), false);
                    }
                }
                self.respelt.insert(old.to_owned(), new);
            }
        }
        self.respelt.retain(|old, new| old != new);
    }

    /// The id with the title is also how indexes and citations name the story.
    fn reword(&mut self, document: &Document, item: &Item, title: &str) {
        let text = document.text();
        if item.title.is_empty() {
            return;
        }
        let old = &text[item.span.start..item.title.end];
        let new = format!("{}{title}", &text[item.span.start..item.title.start]);
        if let Some(heading) = document.headings().iter().find(|it| it.span.covers(item.span)) {
            let reworded = text[heading.content].replace(old, &new);
            let anchor = |title: &str| format!("#{}", sections::slug(title));
            self.respelt.insert(anchor(&heading.title), anchor(&reworded));
        }
        self.respelt.insert(old.to_owned(), new);
    }
}
