//! The keys of the v6 files that have no `customize.toml` to take them from.

use super::V6File;

/// A name and its meaning.
pub type Key = (&'static str, &'static str);

const SKILL: &[Key] = &[
    ("name", "The skill's id, which must equal its folder's name"),
    ("description", "What the skill does and when to use it"),
    ("metadata", "Further facts; `lifecycle: shim` marks a deprecated skill"),
    ("license", "The licence's name or file"),
    ("compatibility", "What the skill needs of its environment"),
    ("allowed-tools", "The tools that it may use without asking"),
];
const SKILL_METADATA: &[Key] =
    &[("lifecycle", "`shim` marks a deprecated skill, which a fresh install leaves out")];
const AGENT: &[Key] = &[
    ("metadata", "The agent's id, name, title and icon"),
    ("persona", "Who the agent is"),
    ("critical_actions", "Steps that run on activation"),
    ("menu", "What the user can ask for"),
    ("prompts", "Texts that a menu item reaches with `action: \"#id\"`"),
    ("memories", "Facts that the agent keeps"),
    ("discussion", "Whether the agent converses freely"),
    ("conversational_knowledge", "What it draws on in a discussion"),
    ("webskip", "Leaves the agent out of web bundles"),
];
const AGENT_OVERRIDE: &[Key] = &[
    ("agent", "`metadata.name` renames the agent"),
    ("persona", "Replaces the whole persona"),
    ("critical_actions", "Appended to the agent's own"),
    ("memories", "Appended to the agent's own"),
    ("menu", "Appended to the agent's own"),
    ("prompts", "Appended to the agent's own"),
];
const METADATA: &[Key] = &[
    ("id", "A label, by custom the compiled file's path"),
    ("name", "The persona's name"),
    ("title", "The persona's job"),
    ("icon", "An emoji"),
    ("module", "The module's code"),
    ("capabilities", "What the agent is good at"),
    ("hasSidecar", "Whether a sidecar folder lies beside it"),
];
const PERSONA: &[Key] = &[
    ("role", "What the agent does"),
    ("identity", "Its background"),
    ("communication_style", "How it speaks"),
    ("principles", "What it holds to"),
];
const MENU_ITEM: &[Key] = &[
    ("trigger", "`kebab-name`, or `XX or fuzzy match on kebab-name`"),
    ("description", "The line shown in the menu"),
    ("workflow", "A `workflow.yaml` to run"),
    ("validate-workflow", "A workflow whose checklist to run"),
    ("exec", "A file to follow, or `skill:NAME`"),
    ("action", "An instruction, or `#id` of a prompt"),
    ("tmpl", "A template"),
    ("data", "A file passed as context"),
    ("workflow-install", "Where the installer copies the workflow"),
    ("checklist", "A checklist"),
    ("document", "The document to validate"),
    ("ide-only", "Hidden in web bundles"),
    ("web-only", "Shown only in web bundles"),
    ("discussion", "Whether the item opens a discussion"),
    ("multi", "The label of several triggers"),
    ("triggers", "The triggers under a `multi` label"),
];
const PROMPT: &[Key] = &[
    ("id", "What `action: \"#id\"` names"),
    ("content", "The prompt"),
    ("description", "What it is for"),
];
const MODULE: &[Key] = &[
    ("code", "The module's folder under `_bmad/`"),
    ("name", "Its display name"),
    ("description", "What it is for"),
    ("default_selected", "Whether the installer ticks it"),
    ("header", "Shown above its questions"),
    ("subheader", "Shown under the header"),
    ("directories", "Folders that the installer creates"),
    ("agents", "The roster that Party Mode casts from"),
    ("module_version", "Its version, shown in the install's manifest"),
    ("post-install-notes", "Shown once the module is installed"),
];
/// Any other table of a module is a question, whose answer becomes the setting of that name.
const QUESTION: &[Key] = &[
    ("prompt", "What the installer asks, as one line or a list of lines"),
    ("default", "The answer if none is given; it may use `{output_folder}` and other settings"),
    ("result", "What is stored, with `{value}` for the answer"),
    ("scope", "`user` keeps the answer in config.user.toml, and not in the team's file"),
    ("single-select", "Options, of which the user picks one"),
    ("multi-select", "Options, of which the user picks any"),
    ("required", "Whether an empty answer is refused"),
    ("regex", "A pattern that the answer must match"),
    ("example", "A sample answer, shown with the question"),
];
const OPTION: &[Key] = &[("value", "What is stored"), ("label", "What the user sees")];
const MODULE_AGENT: &[Key] = &[
    ("code", "The id of the agent's skill"),
    ("name", "The persona's name"),
    ("title", "The persona's job"),
    ("icon", "An emoji"),
    ("description", "How the agent thinks and speaks"),
    ("team", "The team that it belongs to; by default the module's code"),
];
const DEFAULTS: &[Key] = &[
    ("agent", "What a team can change in an agent"),
    ("workflow", "What a team can change in any other skill"),
];
const AGENT_DEFAULTS: &[Key] = &[
    ("name", "The persona's name"),
    ("title", "The persona's job"),
    ("icon", "An emoji that leads its messages"),
    ("role", "What the agent does"),
    ("identity", "Its background"),
    ("communication_style", "How it speaks"),
    ("principles", "What it holds to; an override appends"),
    ("menu", "What the user can ask for; an override replaces an item by its `code`"),
    PREPEND,
    APPEND,
    FACTS,
];
const WORKFLOW_DEFAULTS: &[Key] =
    &[PREPEND, APPEND, FACTS, ("on_complete", "What to do when the skill has finished")];
const PREPEND: Key =
    ("activation_steps_prepend", "Steps that run before the greeting; an override appends");
const APPEND: Key =
    ("activation_steps_append", "Steps that run after the greeting; an override appends");
const FACTS: Key =
    ("persistent_facts", "Sentences, or `file:` paths, to keep in mind; an override appends");
const CONFIG: &[Key] = &[
    ("core", "Settings that every module shares"),
    ("modules", "A table of settings for each module"),
    ("agents", "A table for each agent that Party Mode can seat"),
];
const ROSTER_AGENT: &[Key] = &[
    ("name", "The persona's name"),
    ("title", "The persona's job"),
    ("icon", "An emoji"),
    ("description", "How the agent thinks and speaks"),
    ("module", "The module's code"),
    ("team", "The team that it belongs to"),
];
const SKILL_MENU_ITEM: &[Key] = &[
    ("code", "What the user types; a shipped item with this code is replaced whole"),
    ("description", "The line shown in the menu"),
    ("skill", "The skill to invoke"),
    ("prompt", "An instruction to follow instead of a skill"),
];
const PARTY_MEMBER: &[Key] = &[
    ("code", "The member's handle"),
    ("name", "The persona's name"),
    ("icon", "An emoji"),
    ("title", "The persona's job"),
    ("persona", "How the member thinks and speaks"),
    ("capabilities", "What it can do when spawned"),
    ("model", "The model that plays it"),
];
const PARTY_GROUP: &[Key] = &[
    ("id", "What `--party` and `default_party` name"),
    ("name", "The room's display name"),
    ("scene", "The setting that the room plays"),
    ("members", "Handles; without any, the scene casts the room"),
    ("memory", "Whether the room keeps a memlog"),
];
const REVIEWER: &[Key] = &[
    ("name", "Its display name"),
    ("instruction", "What the reviewer does; empty switches it off"),
    ("when", "When it runs"),
];

pub const PARTY_MODES: [&str; 4] = ["session", "auto", "subagent", "agent-team"];

/// The keys of the map that `path` leads to. List items share their list's path.
pub fn at(kind: V6File, path: &[&str]) -> &'static [Key] {
    match (kind, path) {
        (V6File::Skill, []) => SKILL,
        (V6File::Skill, ["metadata"]) => SKILL_METADATA,
        (V6File::Module, []) => MODULE,
        (V6File::Module, ["agents"]) => MODULE_AGENT,
        (V6File::Module, [key]) if MODULE.iter().all(|known| known.0 != *key) => QUESTION,
        (V6File::Module, [_, "single-select" | "multi-select"]) => OPTION,
        (V6File::Defaults, []) => DEFAULTS,
        (V6File::Defaults, ["agent"]) => AGENT_DEFAULTS,
        (V6File::Defaults, ["workflow"]) => WORKFLOW_DEFAULTS,
        (V6File::Config, []) => CONFIG,
        (V6File::Config, ["agents", _]) => ROSTER_AGENT,
        (V6File::AgentSource, []) => &[("agent", "The whole agent")],
        (V6File::AgentSource, ["agent"]) => AGENT,
        (V6File::AgentOverride, []) => AGENT_OVERRIDE,
        (V6File::AgentOverride, ["agent"]) => &AGENT[..1],
        (V6File::AgentSource | V6File::AgentOverride, ["agent", section] | [section]) => {
            match *section {
                "metadata" => METADATA,
                "persona" => PERSONA,
                "menu" => MENU_ITEM,
                "prompts" => PROMPT,
                _ => &[],
            }
        }
        (V6File::Rules, []) => &[("rules", "Overrides, each for all the skills that it matches")],
        (V6File::Rules, ["rules"]) => &[
            ("id", "A name that no other rule of this file has"),
            ("match", "Globs on the names of skills' folders; `*` if there is none"),
            ("agent", "Keys of `[agent]` in each skill's customize.toml"),
            ("workflow", "Keys of `[workflow]` in each skill's customize.toml"),
        ],
        (V6File::Defaults | V6File::Override, ["agent", "menu"]) => SKILL_MENU_ITEM,
        (V6File::Defaults | V6File::Override, ["workflow", list]) => match *list {
            "party_members" => PARTY_MEMBER,
            "party_groups" => PARTY_GROUP,
            "review_layers" | "oneshot_review_layers" | "lenses" => REVIEWER,
            _ => &[],
        },
        _ => &[],
    }
}
