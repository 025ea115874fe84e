use crate::method::seams::skills;
use crate::method::seams::skills::Skill;
use crate::method::v7::module::{RECORD_FILE, SKILL_FILE};
use crate::project::spelling::{Spelling, Style};
use crate::project::{Candidate, Lookup, Reference, ReferenceKind, Resolution};

/// The folder of a skill, or of a module's record, in a module's files.
#[derive(Debug)]
pub struct SkillId;

struct InSight(Vec<Skill>);

fn in_sight(at: &Lookup) -> std::rc::Rc<InSight> {
    at.shared(|| InSight(skills::visible(at.snapshot, at.document.folder())))
}

impl ReferenceKind for SkillId {
    fn resolve(&self, at: &Lookup, reference: &Reference) -> Resolution {
        let id = at.written(reference);
        if id.contains(['/', '\\', '.', ':', '{']) {
            return Resolution::Unknown;
        }
        let beside = at
            .snapshot
            .first_file(&at.document.folder().with_file_name(id), &[SKILL_FILE, RECORD_FILE]);
        let elsewhere = || Some(in_sight(at).0.iter().find(|(known, _)| known == id)?.1.clone());
        let Some(file) = beside.or_else(elsewhere) else { return Resolution::MISSING };
        let names = file.parent().unwrap_or(&file).to_owned();
        Resolution::file(file, Some(Spelling { span: reference.span, names, style: Style::Name }))
    }

    fn candidates(&self, at: &Lookup, _: &Reference) -> Vec<Candidate> {
        in_sight(at).0.iter().map(|(id, file)| Candidate::file(id, file.clone())).collect()
    }
}
