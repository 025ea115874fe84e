//! The kinds of v4 file.

use crate::project::Document;

/// A file's kind comes from the folder it is in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum V4File {
    In(Folder),
    CoreConfig,
    /// A pack's `config.yaml`.
    PackConfig,
    /// A guide, or a file that no agent can name.
    Other,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Folder {
    Tasks,
    Templates,
    Checklists,
    Data,
    Utils,
    Workflows,
    Agents,
    Teams,
}

impl Folder {
    pub const ALL: [Self; 8] = [
        Self::Tasks,
        Self::Templates,
        Self::Checklists,
        Self::Data,
        Self::Utils,
        Self::Workflows,
        Self::Agents,
        Self::Teams,
    ];

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|folder| folder.name() == name)
    }

    pub fn name(self) -> &'static str {
        self.words().0
    }

    /// What one of its files is called.
    pub fn noun(self) -> &'static str {
        self.words().1
    }

    fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::Tasks => ("tasks", "task"),
            Self::Templates => ("templates", "template"),
            Self::Checklists => ("checklists", "checklist"),
            Self::Data => ("data", "data file"),
            Self::Utils => ("utils", "util"),
            Self::Workflows => ("workflows", "workflow"),
            Self::Agents => ("agents", "agent"),
            Self::Teams => ("agent-teams", "team"),
        }
    }
}

/// The folder that a v4 document is in.
pub fn folder_of(document: &Document) -> Option<Folder> {
    match document.place.of_kind() {
        Some(V4File::In(folder)) => Some(folder),
        _ => None,
    }
}
