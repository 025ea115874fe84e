import type { Files } from "./session.js";

const skill = (name: string, body: string) =>
  `---\nname: ${name}\ndescription: Does ${name}. Use when asked.\n---\n\n${body}\n`;

/** A small v6 install with an override, two parties and one epic. */
export const v6Project: Files = {
  "_bmad/_config/manifest.yaml": "installation:\n  version: 6.12.0\n",
  "_bmad/config.toml": `[core]
project_name = "Shop"
output_folder = "{project-root}/out"

[modules.bmm]
planning_artifacts = "{project-root}/out/plans"
implementation_artifacts = "{project-root}/out/work"

[agents.bmad-agent-scout]
name = "Ida"
title = "Scout"
`,
  "_bmad/custom/config.toml": '[core]\nproject_name = "Tool Shop"\n',
  "_bmad/custom/survey.toml": '[workflow]\ndepth = "deep"\n',
  ".claude/skills/survey/SKILL.md": skill("survey", "Survey to {workflow.depth}."),
  ".claude/skills/survey/customize.toml": '[workflow]\ndepth = "shallow"\n',
  ".agents/skills/survey/SKILL.md": skill("survey", "Survey to {workflow.depth}."),
  ".agents/skills/survey/customize.toml": '[workflow]\ndepth = "shallow"\n',
  ".claude/skills/bmad-correct-course/SKILL.md": skill("bmad-correct-course", "Work through `./checklist.md`."),
  ".claude/skills/bmad-correct-course/checklist.md": "- Is the trigger known?\n",
  ".claude/skills/bmad-party-mode/SKILL.md": skill("bmad-party-mode", "Let them talk."),
  ".claude/skills/bmad-party-mode/customize.toml": `[workflow]
party_memory = true
memory_dir = "{output_folder}/party-mode/memories"

[[workflow.party_members]]
code = "critic"
name = "Cato"
persona = "Doubts everything."

[[workflow.party_groups]]
id = "bridge"
name = "The Bridge"
scene = "A ship's bridge in fog."
members = ["scout", "critic"]
memory = true

[[workflow.party_groups]]
id = "lobby"
name = "The Lobby"
members = ["critic"]
`,
  "out/plans/epics.md": `# Epics

## Epic 1: Lending

### Story 1.1: Reserve a tool

As a member, I want to reserve a tool, so that it is there.

### Story 1.2: Return a tool

As a member, I want to return a tool, so that others can use it.
`,
};
