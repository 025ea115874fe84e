//! What `bmod.toml`, `roster.toml` and `retired.toml` define and refer to.

use crate::method::v7::V7File::{self, Record, Retired, Roster};
use crate::method::v7::references::{ModuleFile, RosterMember, SkillId};
use crate::project::{Facts, Need, Reference, Symbol};
use crate::syntax::Format;

pub fn read(kind: V7File, text: &str) -> Facts {
    let mut facts = Facts::parse(Format::Toml, text);
    let (mut references, mut symbols) = (Vec::new(), Vec::new());
    facts.root().walk(&mut |keys, node| {
        let Some(value) = node.string().filter(|it| !matches!(*it, "" | "*")) else { return };
        let span = node.content(text);
        let symbol = |kind| Symbol { name: value.to_owned(), kind, span, extent: span };
        references.push(match (kind, keys) {
            (Record, ["bmod", "skills"] | ["bmod", "knowledge", "skills"] | ["skill", "bmod"])
            | (Roster, ["members", "skill"])
            | (Retired, ["renamed", "to"]) => Reference::new(span, SkillId, Need::Expected),
            (
                Record,
                [_, "required_skills" | "recommended_skills"]
                | [_, "required_skills" | "recommended_skills", "skill"],
            ) => Reference::new(span, SkillId, Need::Likely),
            (Record, ["bmod", "knowledge", "path"] | ["skill", "scripts"]) => {
                Reference::new(span, ModuleFile, Need::Required)
            }
            (Roster, ["groups", "members"]) => Reference::new(span, RosterMember, Need::Expected),
            (Roster, ["members", "code"]) => return symbols.push(symbol("member")),
            (Roster, ["groups", "id"]) => return symbols.push(symbol("group")),
            (Record, ["bmod", "config_questions", "key"]) => return symbols.push(symbol("key")),
            _ => return,
        });
    });
    (facts.references, facts.symbols) = (references, symbols);
    facts
}
