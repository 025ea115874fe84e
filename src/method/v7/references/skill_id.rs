use crate::method::bmod::{RECORD_FILE, SKILL_FILE};
use crate::method::v6;
use crate::project::spelling::{Spelling, Style};
use crate::project::{Candidate, Lookup, Reference, ReferenceKind, Resolution};

/// The folder of a skill, or of a module's record, in a module's files.
#[derive(Debug)]
pub struct SkillId;

impl ReferenceKind for SkillId {
    fn resolve(&self, at: &Lookup, reference: &Reference) -> Resolution {
        let id = at.written(reference);
        if id.contains(['/', '\\', '.', ':', '{']) {
            return Resolution::Unknown;
        }
        let beside = at
            .snapshot
            .first_file(&at.document.folder().with_file_name(id), &[SKILL_FILE, RECORD_FILE]);
        let elsewhere =
            || Some(v6::find_skill(at.snapshot, at.document.folder(), id)?.join(SKILL_FILE));
        let Some(file) = beside.or_else(elsewhere) else { return Resolution::MISSING };
        let names = file.parent().unwrap_or(&file).to_owned();
        Resolution::file(file, Some(Spelling { span: reference.span, names, style: Style::Name }))
    }

    fn candidates(&self, at: &Lookup, _: &Reference) -> Vec<Candidate> {
        let skills = v6::skills(at.snapshot, at.document.folder()).into_iter();
        skills.map(|(id, file)| Candidate::file(id, file)).collect()
    }
}
