// What a user does in every editor, on copies of real v4 and v6 installs.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { after, before, test } from "node:test";
import { falseClaim } from "./sprints.js";
import { eventually } from "./workspace.js";

export const AGENT = "v4/.bmad-core/agents/pm.md";
export const PRD = "v4/docs/prd.md";
export const OVERRIDE = "v6/_bmad/custom/bmad-agent-pm.toml";
export const EPICS = "seeds/_bmad-output/planning-artifacts/epics.md";
export const STORIES = "seeds/_bmad-output/implementation-artifacts";
export const TRACKER = `${STORIES}/sprint-status.yaml`;
const SKILL = "v6/.claude/skills/bmad-agent-pm/SKILL.md";

export function journey(editor) {
  const { workspace } = editor;
  const callsheet = (...words) =>
    execFileSync(workspace.program, words, { cwd: workspace.path("v4"), encoding: "utf8" });
  const reports = (pattern) =>
    eventually(async () => assert.match(await editor.problems(), pattern));
  const openAt = (file, marked) => editor.open(file, workspace.find(file, marked));
  const savesAs = (file, check) =>
    eventually(async () => {
      await editor.save();
      await eventually(() => check(workspace.read(file)), 3);
    });

  before(() => editor.start());
  after(async () => {
    await editor.stop();
    await workspace.remove();
  });

  test("the server stays off outside BMad projects", async () => {
    await editor.open("plain/notes.md");
    await editor.loaded?.();
    await assert.rejects(eventually(() => assert.ok(workspace.servers().length > 0), 3));
  });

  test("the server starts in a project that has only its output", async () => {
    await editor.open("bare/_bmad-output/sprint-status.yaml");
    await reports(/`dnoe`/);
  });

  test("the server starts in a project that has only a tracker", async () => {
    workspace.write("lone/docs/sprint-status.yaml", "development_status:\n  1-1-sow: doen\n");
    await editor.open("lone/docs/sprint-status.yaml");
    await reports(/`doen`/);
  });

  test("a mistyped dependency is flagged, and its fix clears the diagnostic", async () => {
    const original = workspace.read(AGENT);
    await openAt(AGENT, "    - shard-d‸oc.md");
    await editor.insert("x");
    await reports(/shard-dxoc.*did you mean/i);
    await editor.runAction("Change to");
    await eventually(async () => assert.doesNotMatch(await editor.problems(), /dxoc/));
    await savesAs(AGENT, (text) => assert.equal(text, original));
  });

  test("definition jumps from a dependency to its task", async () => {
    await openAt(AGENT, "    - corr‸ect-course.md");
    await editor.goToDefinition();
    await editor.showsFile("tasks/correct-course.md");
  });

  test("a task name completes, also after a hyphen", async () => {
    const file = "v4/.bmad-core/agents/po.md";
    const listing = (name, text) => text.replace("  tasks:\n", `  tasks:\n    - ${name}\n`);
    const original = workspace.read(file);
    workspace.write(file, listing("risk-p", original));
    await openAt(file, "- risk-‸p");
    await reports(/`risk-p`/);
    await editor.complete("risk-profile.md");
    await savesAs(file, (text) => assert.equal(text, listing("risk-profile.md", original)));
  });

  test("create-doc leaves the whole PRD on disk and shows it", async () => {
    callsheet("create-doc", "prd-tmpl", "-o", "expected.md");
    await openAt(AGENT, "    - prd‸-tmpl.yaml");
    await editor.runAction("Create document from");
    await editor.showsFile("docs/prd.md");
    assert.match(workspace.read(PRD), /^## Requirements$/m);
    assert.equal(workspace.read(PRD), workspace.read("v4/expected.md"));
  });

  test("shard-doc leaves shards on disk that assemble into the PRD", async () => {
    await openAt(PRD, "\n‸## Requirements");
    await editor.runAction("Shard");
    await editor.showsFile("docs/prd/index.md");
    assert.ok(readdirSync(workspace.path("v4/docs/prd")).includes("requirements.md"));
    assert.equal(callsheet("assemble", "docs/prd"), workspace.read(PRD));
  });

  test("a story is started from its heading in the epics", async () => {
    await openAt(EPICS, "2.3: ‸Get a reminder");
    await editor.runAction("Start story 2.3");
    await editor.tells?.(/Next: add tasks/);
    await editor.showsFile("2-3-get-a-reminder.md");
    assert.match(workspace.read(`${STORIES}/2-3-get-a-reminder.md`), /A member can get a reminder/);
  });

  test("a v6 SKILL.md reaches the server", async () => {
    workspace.write(SKILL, `${workspace.read(SKILL)}\nRead \`{skill-root}/steps/absent.md\`.\n`);
    await openAt(SKILL, "steps/ab‸sent.md");
    // Typed and not saved, so the server can only have heard it from the editor.
    await editor.insert("x");
    await reports(/there is no file .*abxsent/);
    await savesAs(SKILL, (text) => assert.match(text, /abxsent/));
  });

  test("a v6 override reaches the server", async () => {
    workspace.write(OVERRIDE, '[agent]\nrole = "Keeps the scope small"\n');
    await openAt(OVERRIDE, "ro‸le");
    await editor.insert("l");
    await reports(/`(agent\.)?rolle`/);
    await editor.runAction("Change to");
    await eventually(async () => assert.doesNotMatch(await editor.problems(), /rolle/));
    await savesAs(OVERRIDE, (text) => assert.match(text, /^role = /m));
  });

  test("a false claim is flagged, verified in full, and fixed", async () => {
    const story = falseClaim(workspace, "claims");
    await openAt(story, "### File ‸List");
    await reports(/File List lacks 1 changed file/);
    await editor.runAction("Verify story 2.2");
    await editor.showsReport(/FAILED +Changed files are listed[^]*src\/returns\.js/);
    await openAt(story, "### File ‸List");
    await editor.runAction("Add ");
    await savesAs(story, (text) => assert.match(text, /^- src\/returns\.js$/m));
    await eventually(async () => assert.doesNotMatch(await editor.problems(), /List lacks/));
  });
}
