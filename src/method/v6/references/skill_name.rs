use crate::method::v6::catalog::{find_among, find_in_home, skills};
use crate::method::v6::context::skill_at;
use crate::method::v6::{Context, SKILL_FILE, renames};
use crate::project::{Candidate, Lookup, Need, Reference, ReferenceKind, Resolution};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SkillName {
    /// In a field.
    Field,
    /// A word in prose that may be one.
    Mention,
    /// A slash command in a help CSV.
    Command,
}

impl ReferenceKind for SkillName {
    fn resolve(&self, at: &Lookup, reference: &Reference) -> Resolution {
        Context::of(at).skill(reference, *self).unwrap_or(Resolution::Unknown)
    }

    fn candidates(&self, at: &Lookup, _: &Reference) -> Vec<Candidate> {
        Context::of(at).skill_candidates()
    }
}

impl Context<'_> {
    fn skill(&self, reference: &Reference, kind: SkillName) -> Option<Resolution> {
        let id = &self.document.text()[reference.span];
        let catalogs = self.catalogs();
        if let Some(folder) = find_among(self.snapshot, catalogs, self.document.folder(), id) {
            return Some(skill_at(folder, reference.span));
        }
        if let Some(file) = catalogs.iter().find_map(|catalog| catalog.commands.get(id)) {
            return Some(Resolution::file(file.clone(), None));
        }
        // `vendor:name` is a plugin's, and tool folders are often left out of a checkout.
        if reference.need <= Need::Optional || id.contains([':', '{', '<']) {
            return None;
        }
        if kind == SkillName::Command {
            let has_pointers = catalogs
                .iter()
                .flat_map(|it| it.commands.values())
                .any(|it| it.extension() == Some("md"));
            return (has_pointers && self.scope.in_install).then_some(Resolution::MISSING);
        }
        if let Some(folder) =
            self.scope.install.as_ref().and_then(|_| find_in_home(self.snapshot, id))
        {
            return Some(Resolution::file(folder.join(SKILL_FILE), None));
        }
        let (_, sibling) = self.skills().next()?;
        let expected = Some(sibling.with_file_name(id).join(SKILL_FILE));
        (!self.is_out_of_sight(id)).then_some(Resolution::Missing { expected })
    }

    fn skill_candidates(&self) -> Vec<Candidate> {
        let skills = skills(self.snapshot, self.document.folder()).into_iter();
        let commands: Vec<_> = self.catalogs().iter().flat_map(|it| it.commands.clone()).collect();
        let mut all: Vec<_> =
            skills.chain(commands).map(|(id, file)| Candidate::file(id, file)).collect();
        if !self.sees_core() {
            all.extend(renames::shipped().map(|id| Candidate::described(id, "Ships with BMad")));
        }
        all
    }
}
