//! The YAML keys that v4 files use. Every set is open: an unknown key is no fault.

use super::{Folder, V4File};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    Any,
    Text,
    Flag,
    List,
    Map,
}

pub struct Key {
    pub name: &'static str,
    pub shape: Shape,
    pub meaning: &'static str,
}

const fn key(name: &'static str, shape: Shape, meaning: &'static str) -> Key {
    Key { name, shape, meaning }
}

use Shape::{Any, Flag, List, Map, Text};

const HEADER: &[Key] = &[
    key("agent", Map, "Who the agent is"),
    key("persona", Map, "How it behaves"),
    key("commands", Any, "What a user can ask for with `*name`"),
    key("dependencies", Map, "The files it may load, by folder"),
    key("activation-instructions", Any, "What it does when it starts"),
    key("core_principles", Any, "Rules it always follows"),
    key("IDE-FILE-RESOLUTION", Any, "How it finds a dependency's file in an IDE; bundles drop it"),
    key("REQUEST-RESOLUTION", Any, "How it matches a request to a command; bundles drop it"),
];
const AGENT: &[Key] = &[
    key("name", Text, "The name it answers to"),
    key("id", Text, "Its file name without `.md`"),
    key("title", Text, "Its job"),
    key("icon", Text, "An emoji"),
    key("whenToUse", Any, "When to choose this agent"),
    key("customization", Any, "Instructions that win over all others"),
];
const PERSONA: &[Key] = &[
    key("role", Any, "Its role"),
    key("style", Any, "Its tone"),
    key("identity", Any, "What it is"),
    key("focus", Any, "What it attends to"),
    key("core_principles", Any, "Rules it always follows"),
];
const DEPENDENCIES: &[Key] = &[
    key("tasks", List, "Files in `tasks/`"),
    key("templates", List, "Files in `templates/`"),
    key("checklists", List, "Files in `checklists/`"),
    key("data", List, "Files in `data/`"),
    key("utils", List, "Files in `utils/`"),
    key("workflows", List, "Files in `workflows/`"),
];
const TEAM: &[Key] = &[
    key("bundle", Map, "The team's name, icon and description"),
    key("agents", List, "Agent ids, or \"*\" for every core agent"),
    key("workflows", List, "Files in `workflows/`"),
];
const BUNDLE: &[Key] = &[
    key("name", Text, "The team's name"),
    key("icon", Text, "An emoji"),
    key("description", Text, "What the team is for"),
];
const WORKFLOW_FILE: &[Key] = &[key("workflow", Map, "The whole workflow")];
const WORKFLOW: &[Key] = &[
    key("id", Text, "Its file name without `.yaml`"),
    key("name", Text, "The name shown to users"),
    key("description", Text, "What the workflow is for"),
    key("type", Text, "`greenfield` or `brownfield`"),
    key("project_types", List, "The kinds of project that it suits"),
    key("sequence", List, "The steps, in order"),
    key("flow_diagram", Any, "The steps as a Mermaid diagram"),
    key("decision_guidance", Any, "When to choose this workflow"),
    key("handoff_prompts", Any, "What one agent tells the next"),
];
const STEP: &[Key] = &[
    key("step", Any, "The step's name"),
    key("action", Any, "What is done"),
    key("validates", Any, "The documents it checks"),
    key("optional", Any, "Whether the step may be skipped"),
    key("optional_steps", Any, "What may be done first"),
    key("repeats", Any, "What the step is repeated for"),
    key("agent", Any, "Who does this step"),
    key("uses", Any, "The template, checklist or task it uses"),
    key("creates", Any, "The document it writes"),
    key("updates", Any, "The document it changes"),
    key("requires", Any, "What must exist first"),
    key("condition", Any, "When the step applies"),
    key("notes", Any, "Guidance for the step"),
];
const TEMPLATE_FILE: &[Key] = &[
    key("template", Map, "The template's name and output"),
    key("workflow", Map, "How the interview runs"),
    key("sections", List, "The document's level-2 sections"),
    key("agent_config", Map, "Which sections an agent may edit"),
];
const AGENT_CONFIG: &[Key] =
    &[key("editable_sections", Any, "The sections that the agent may change")];
const TEMPLATE: &[Key] = &[
    key("id", Text, "A unique id"),
    key("name", Text, "The name shown to users"),
    key("version", Text, "The template's version"),
    key("description", Text, "What the document is for"),
    key("output", Map, "Where and how the document is written"),
];
const OUTPUT: &[Key] = &[
    key("format", Text, "`markdown` or `yaml`"),
    key("filename", Text, "The document's path in the project"),
    key("title", Text, "Its level-1 heading"),
];
const INTERVIEW: &[Key] = &[
    key("mode", Text, "`interactive`, `non-interactive` or `yolo`"),
    key("elicitation", Any, "The task that refines a section"),
    key("custom_elicitation", Any, "This template's own refinement options"),
];
const SECTION: &[Key] = &[
    key("id", Text, "Unique among its siblings"),
    key("title", Text, "The heading; without it there is none"),
    key("instruction", Any, "Guidance for the model, never output"),
    key("type", Text, "`bullet-list`, `numbered-list`, `table`, `code`, `mermaid`..."),
    key("template", Any, "Body text with placeholders"),
    key("content", Any, "Fixed body text"),
    key("item_template", Any, "The text of each list item"),
    key("items", List, "Fixed list items"),
    key("prefix", Text, "What precedes each item's number, such as `FR`"),
    key("columns", List, "A table's header"),
    key("rows", List, "A table's rows"),
    key("language", Text, "A code block's language"),
    key("mermaid_type", Text, "The kind of diagram"),
    key("elicit", Flag, "Stop here and refine with the user"),
    key("repeatable", Flag, "May occur several times"),
    key("condition", Any, "When the section applies"),
    key("examples", Any, "Examples for the model, never output"),
    key("choices", Any, "The values to choose from"),
    key("owner", Text, "The role that writes it"),
    key("editors", Any, "The roles that may change it"),
    key("sections", List, "Sections one level down"),
];
const CONFIG: &[Key] = &[
    key("markdownExploder", Flag, "Whether shard-doc calls a tool"),
    key("prd", Map, "Where the PRD and its shards are"),
    key("architecture", Map, "Where the architecture and its shards are"),
    key("qa", Map, "Where gates and assessments go"),
    key("customTechnicalDocuments", Any, "Further documents to consult"),
    key("devLoadAlwaysFiles", List, "What the developer agent always reads"),
    key("devDebugLog", Text, "The developer agent's log"),
    key("devStoryLocation", Text, "The folder of stories"),
    key("slashPrefix", Text, "The prefix of IDE commands"),
];
const PRD: &[Key] = &[
    key("prdFile", Text, "The whole PRD"),
    key("prdVersion", Text, "`v3` or `v4`"),
    key("prdSharded", Flag, "Whether agents read the shards"),
    key("prdShardedLocation", Text, "The folder of shards"),
    key("epicFilePattern", Text, "The epics' file names; `{n}` is the number"),
];
const ARCHITECTURE: &[Key] = &[
    key("architectureFile", Text, "The whole architecture"),
    key("architectureVersion", Text, "`v3` or `v4`"),
    key("architectureSharded", Flag, "Whether agents read the shards"),
    key("architectureShardedLocation", Text, "The folder of shards"),
];
const QA: &[Key] = &[key("qaLocation", Text, "The folder of gates and assessments")];

const PACK: &[Key] = &[
    key("name", Text, "The pack's id, by custom its folder's name"),
    key("version", Text, "What the installer compares to offer an upgrade"),
    key("short-title", Text, "The name that the installer lists"),
    key("description", Text, "What the pack is for"),
    key("author", Any, "Who made it"),
    key("slashPrefix", Text, "The folder of its IDE commands, as in `/prefix:agents:name`"),
    key("dependencies", Any, "Under `agents`, the core's agents that it needs"),
];

/// The known keys of the map that `path` leads to.
pub fn at(kind: V4File, path: &[&str]) -> &'static [Key] {
    match (kind, path) {
        (V4File::In(Folder::Agents), []) => HEADER,
        (V4File::In(Folder::Agents), ["agent"]) => AGENT,
        (V4File::In(Folder::Agents), ["persona"]) => PERSONA,
        (V4File::In(Folder::Agents), ["dependencies"]) => DEPENDENCIES,
        (V4File::In(Folder::Teams), []) => TEAM,
        (V4File::In(Folder::Teams), ["bundle"]) => BUNDLE,
        (V4File::In(Folder::Workflows), [.., steps]) if steps.ends_with("sequence") => STEP,
        (V4File::In(Folder::Workflows), []) => WORKFLOW_FILE,
        (V4File::In(Folder::Workflows), ["workflow"]) => WORKFLOW,
        (V4File::In(Folder::Templates), []) => TEMPLATE_FILE,
        (V4File::In(Folder::Templates), ["template"]) => TEMPLATE,
        (V4File::In(Folder::Templates), ["template", "output"]) => OUTPUT,
        (V4File::In(Folder::Templates), ["workflow"]) => INTERVIEW,
        (V4File::In(Folder::Templates), _) if path.iter().all(|&key| key == "sections") => SECTION,
        (V4File::In(Folder::Templates), ["agent_config"]) => AGENT_CONFIG,
        (V4File::PackConfig, []) => PACK,
        (V4File::CoreConfig, []) => CONFIG,
        (V4File::CoreConfig, ["prd"]) => PRD,
        (V4File::CoreConfig, ["architecture"]) => ARCHITECTURE,
        (V4File::CoreConfig, ["qa"]) => QA,
        _ => &[],
    }
}
