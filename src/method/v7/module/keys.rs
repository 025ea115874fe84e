//! The keys of a module's files, for completion and hover.

use crate::method::v7::V7File;

/// Keys with what each is for.
pub type Keys = &'static [(&'static str, &'static str)];

const REQUIRED: (&str, &str) = ("required_skills", "Skills that it cannot work without");
const RECOMMENDED: (&str, &str) = ("recommended_skills", "Skills that setup mentions once");
const SOURCE: (&str, &str) =
    ("source", "Where it is installed from: github:owner/repo, https://, file: or plugin:");

const BMOD: Keys = &[
    ("code", "The module's name in the configuration and under _bmad"),
    ("version", "Its version, as SemVer"),
    ("update_source", "Where updates come from: github:owner/repo, https://, file: or plugin:"),
    ("skills", "The folders of its skills"),
    ("knowledge", "Help documents beyond help/help.md"),
    ("config_questions", "What setup asks, to fill in modules.<code>"),
    ("pre_install_message", "Shown before setup"),
    ("post_install_message", "Shown after setup"),
    REQUIRED,
    RECOMMENDED,
];
const SKILL: Keys = &[
    ("bmod", "The folder of its module's record, such as bmod-method"),
    SOURCE,
    ("help", "When BMad's help offers it. Callsheet does not check it"),
    ("scripts", "Files under scripts/ that setup copies into _bmad"),
    REQUIRED,
    RECOMMENDED,
];
pub const QUESTION: Keys = &[
    ("key", "The setting that the answer becomes"),
    ("prompt", "The question"),
    ("default", "The answer that is offered"),
    ("scope", "team, or user for an answer that is not committed"),
];
const MEMBER: Keys = &[
    ("code", "The handle that groups seat it by"),
    ("skill", "The agent's skill. Without one it is a guest, seated only by groups"),
    ("name", "What it is called"),
    ("icon", "An emoji before its words"),
    ("title", "Its role"),
    ("persona", "How it thinks and speaks"),
    ("capabilities", "What it can do"),
    ("model", "The model that plays it"),
];
const GROUP: Keys = &[
    ("id", "What `default_party` and `--party` name it by"),
    ("name", "What it is called"),
    ("scene", "The setting that the room plays in"),
    ("members", "Who is seated. With none, the scene decides"),
    ("memory", "Whether the room remembers between sessions"),
];

pub fn at(kind: V7File, path: &[&str]) -> Keys {
    match (kind, path) {
        (V7File::Record, []) => {
            &[("bmod", "The record of a module"), ("skill", "A skill's place in its module")]
        }
        (V7File::Record, ["bmod"]) => BMOD,
        (V7File::Record, ["skill"]) => SKILL,
        (V7File::Record, ["bmod", "config_questions"]) => QUESTION,
        (V7File::Record, ["bmod", "knowledge"]) => &[
            ("path", "A document in this folder"),
            ("skills", "The skills that it is about, or \"*\""),
        ],
        (V7File::Record, [_, "required_skills" | "recommended_skills"]) => &[
            ("skill", "Its folder's name"),
            SOURCE,
            ("version", "The lowest version that will do"),
        ],
        (V7File::Roster, []) => {
            &[("members", "Agents and guests"), ("groups", "Rooms for Party Mode")]
        }
        (V7File::Roster, ["members"]) => MEMBER,
        (V7File::Roster, ["groups"]) => GROUP,
        (V7File::Retired, []) => {
            &[("renamed", "Skills that have another name now"), ("removed", "Skills that are gone")]
        }
        (V7File::Retired, ["renamed"]) => &[("from", "The old name"), ("to", "The new name")],
        _ => &[],
    }
}
