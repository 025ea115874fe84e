import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";

import { Session } from "./session.js";
import { v6Project } from "./v6-project.js";

const names = async (session: Session) => (await session.client.listPrompts()).prompts.map((it) => it.name);

function assertHolds(text: string, ...parts: string[]) {
  for (const part of parts) assert(text.includes(part), `no ${part} in:\n${text}`);
}

test("the frameworks work with no project", async (t) => {
  const session = await Session.open(t);
  for (const [name, argument, heading] of [
    ["5whys", "problem", "## Root Cause"],
    ["5w3h", "topic", "## How It Feels"],
    ["scqa", "situation", "## Complication"],
    ["swot", "entity", "## Threats"],
    ["pestle", "domain", "## Environmental"],
  ]) {
    const subject = `图书馆 {{${argument}}} $1`;
    const text = await session.prompt(name, { [argument]: subject });
    assert.match(text, /^You are /);
    assertHolds(text, `\n${subject}\n`, heading, "<example>", "language that the user wrote in");
    for (const input of [{}, { [argument]: " " }]) {
      assertHolds(await session.prompt(name, input), `Take the ${argument} from what I have said`);
    }
  }
  assertHolds(await session.prompt("5whys", { problem: "why" }), "only the first word");
  await assert.rejects(session.prompt("swat"), /did you mean `swot`/);
});

test("a project adds and replaces frameworks, and a broken one says why", async (t) => {
  const framework = (name: string, task: string) =>
    JSON.stringify({
      name,
      description: "Ours",
      arguments: [{ name: "plan", description: "The plan" }],
      role: "You are a pessimist.",
      task,
      structure: "## Causes",
    });
  const session = await Session.open(t, {
    ".bmad-core/frameworks/premortem.json": framework("premortem", "Assume {{plan}} failed."),
    ".bmad-core/frameworks/swot.json": framework("swot", "Weigh {{plan}}."),
    ".bmad-core/frameworks/unused.json": framework("unused", "Weigh it."),
    ".bmad-core/frameworks/torn.json": "{",
  });
  assertHolds(await session.prompt("premortem", { plan: "launch" }), "Assume launch failed.");
  assertHolds(await session.prompt("swot", { plan: "launch" }), "Weigh launch.");
  await assert.rejects(session.prompt("unused", { plan: "x" }), /never uses \{\{plan\}\}/);
  await assert.rejects(session.prompt("torn"), /torn.json is not a framework.*line 1/);
});

test("every listed prompt renders, and rejects an argument that it does not know", async (t) => {
  for (const session of [await Session.open(t), await Session.starter(t), await Session.open(t, v6Project)]) {
    const { prompts } = await session.client.listPrompts();
    assert.equal(new Set(await names(session)).size, prompts.length);
    for (const { name, description, arguments: all = [] } of prompts) {
      const input = Object.fromEntries(all.filter((it) => it.required).map((it) => [it.name, "prd"]));
      assert(description, name);
      assert.doesNotMatch(await session.prompt(name, input), /\{root\}/, name);
      await assert.rejects(session.prompt(name, { ...input, bogus: "x" }), /has no argument `bogus`/);
    }
  }
});

test("each agent and task is a prompt, and a pack's twin gets the pack's name", async (t) => {
  const session = await Session.starter(t, { ".bmad-kit/tasks/shard-doc.md": "Cut in {root}." });
  const listed = await names(session);
  for (const file of ["agents", "tasks"].flatMap((it) => fs.readdirSync(session.path(`.bmad-core/${it}`)))) {
    assert(listed.includes(file.replace(".md", "")), file);
  }
  const dev = await session.prompt("dev", { request: "Build 1.1" });
  assertHolds(dev, session.read(".bmad-core/agents/dev.md").trim(), "- .bmad-core/tasks/develop-story.md", "Build 1.1");
  assertHolds(await session.prompt("shard-doc"), "# Shard a Document");
  assertHolds(await session.prompt("bmad-kit.shard-doc"), "Cut in .bmad-kit.");
});

test("a skill is one prompt, with its overrides merged", async (t) => {
  const session = await Session.open(t, v6Project);
  assert.deepEqual((await names(session)).filter((name) => name.includes("survey")), ["survey"]);
  assertHolds(await session.prompt("survey"), "Survey to {workflow.depth}.", '"depth": "deep"');
});

test("create-doc and correct-course bring what they need, the project's own first", async (t) => {
  for (const session of [await Session.open(t), await Session.starter(t)]) {
    const interview = await session.prompt("create-doc", { template: "prd", request: "all at once" });
    assertHolds(interview, "# Create a Document", "# Template Format", "instruction:", "<request>\nall at once");
    await assert.rejects(session.prompt("create-doc"), /needs the argument `template`/);
    await assert.rejects(session.prompt("create-doc", { template: "nothing" }), /nothing/);
    const change = await session.prompt("correct-course", { issue: "The API is gone" });
    assertHolds(change, "HALT", "change-checklist.md\">", "## 1. Issue Summary", "The API is gone");
  }
  const own = await Session.open(t, { ".bmad-core/tasks/create-doc.md": "Ask in rhyme." });
  assertHolds(await own.prompt("create-doc", { template: "prd" }), "Ask in rhyme.");
  const v6 = await Session.open(t, v6Project);
  assertHolds(await v6.prompt("correct-course"), "Work through", "Is the trigger known?");
});

test("party-mode has the roster, the scene, and the memlog when memory is on", async (t) => {
  const session = await Session.open(t, v6Project);
  await session.call("append_memlog", { party: "bridge", text: "Cato lost a bet" });
  const bridge = await session.prompt("party-mode", { party: "bridge", topic: "Deposits" });
  assertHolds(bridge, "Let them talk.", '"Ida"', "<scene>\nA ship's bridge in fog.", "- Cato lost a bet", "Deposits");
  session.write("out/party-mode/memories/lobby/.memlog.md", "---\nupdated: x\n---\n\n- Forgotten\n");
  const lobby = await session.prompt("party-mode", { party: "lobby" });
  assert(lobby.includes("Memory is off") && !lobby.includes("Forgotten"));
  assertHolds(await session.prompt("party-mode"), "remembers nothing yet");
  await assert.rejects(session.prompt("party-mode", { party: "deck" }), /deck/);
  const split = await session.prompt("party-mode", { topic: "should", party: "we" });
  assertHolds(split, "<topic>\nshould we", "default party", "only the first word");
});

test("party-mode casts a v4 project's agents or one team", async (t) => {
  const session = await Session.starter(t);
  assertHolds(await session.prompt("party-mode"), "- Analyst, defined in", "- Developer, defined in");
  const team = await session.prompt("party-mode", { party: "team-delivery" });
  assert(team.includes("- Developer") && !team.includes("- Analyst"));
  await assert.rejects(session.prompt("party-mode", { party: "dev" }), /not a team/);
});

test("a link cannot pull an outside file into a prompt", async (t) => {
  const session = await Session.starter(t, { "../private.md": "private words" });
  for (const name of ["tasks/door.md", "templates/door-tmpl.md", "checklists/change-checklist.md", "frameworks/door.json"]) {
    session.link(`.bmad-core/${name}`, "../private.md");
  }
  await assert.rejects(session.prompt("door"), /outside the project/);
  await assert.rejects(session.prompt("create-doc", { template: "door" }), /outside the project/);
  assert.doesNotMatch(await session.prompt("correct-course"), /private words/);
  assert.doesNotMatch(JSON.stringify(await session.client.listPrompts()), /private words/);
});
