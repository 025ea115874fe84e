//! What the editor asks about each kind of v7 file.

use camino::{Utf8Path, Utf8PathBuf};

use super::{V7File, module};
use crate::method::bmod::SKILL_FILE;
use crate::project::Origin;
use crate::project::{Candidate, Document, Facts, FileInfo, FileKind, Snapshot};
use crate::syntax::{Format, Parsers};

impl V7File {
    fn is_module_file(self) -> bool {
        matches!(self, Self::Record | Self::Roster | Self::Retired)
    }
}

impl FileKind for V7File {
    fn facts(&self, format: Format, text: &str, _: &mut Parsers) -> Facts {
        match self {
            Self::Record | Self::Roster | Self::Retired => module::facts::read(*self, text),
            Self::Store => Facts::parse(format, text),
        }
    }

    fn tables(&self) -> &'static [&'static str] {
        &["[bmod]", "[skill]", "[[members]]", "[[groups]]"]
    }

    fn keys(&self, _: &Snapshot, _: &Document, path: &[&str]) -> Vec<Candidate> {
        let keys = module::keys::at(*self, path).iter();
        keys.map(|&(key, about)| Candidate::described(key, about)).collect()
    }

    fn owner(&self, snapshot: &Snapshot, document: &Document) -> Option<Utf8PathBuf> {
        let skill = document.folder().join(SKILL_FILE);
        (self.is_module_file() && snapshot.is_file(&skill)).then_some(skill)
    }

    /// A module's files are copied with the skill that they lie in.
    fn original(
        &self,
        snapshot: &Snapshot,
        path: &Utf8Path,
        place: &FileInfo,
    ) -> Option<Utf8PathBuf> {
        if !self.is_module_file() {
            return None;
        }
        let twin =
            snapshot.original_of(&place.root.join(SKILL_FILE))?.with_file_name(path.file_name()?);
        (snapshot.source(&twin).ok()?.text == snapshot.source(path).ok()?.text).then_some(twin)
    }

    /// A module's files came with the skill that they lie in.
    fn origin(&self, snapshot: &Snapshot, place: &FileInfo, _: &Utf8Path) -> Origin {
        let skill = place.root.join(SKILL_FILE);
        let theirs = snapshot.place(&skill).filter(|_| self.is_module_file());
        theirs.map_or(Origin::Team, |it| it.kind.origin(snapshot, &it, &skill))
    }

    fn is_record(&self, _: &Document) -> bool {
        *self == Self::Retired
    }
}
