import assert from "node:assert/strict";
import { test } from "node:test";

import { Session } from "./session.js";
import { v6Project } from "./v6-project.js";

const guide = "# Guide\n\nOpening.\n\n## One\n\nFirst.\n\n## Two\n\nSecond.\n";

test("every tool has a schema and hints, and rejects arguments that it does not know", async (t) => {
  const session = await Session.starter(t);
  const { tools } = await session.client.listTools();
  const named = (readOnly: boolean) =>
    tools.filter((tool) => tool.annotations?.readOnlyHint === readOnly).map((tool) => tool.name);
  assert.deepEqual(named(true), [
    "check",
    "verify",
    "find_references",
    "resolve",
    "sprint_status",
    "sprint_coverage",
    "stories_of_file",
    "story_context",
    "upgrade_check",
    "generate_search_queries",
  ]);
  assert.deepEqual(named(false), [
    "fix",
    "fix_file_list",
    "rename",
    "create_doc",
    "shard_doc",
    "assemble_doc",
    "sprint_sync",
    "sprint_start",
    "sprint_set",
    "sprint_insert",
    "sprint_split",
    "sprint_renumber",
    "new",
    "append_memlog",
  ]);
  for (const { name, inputSchema } of tools) {
    await session.refuses(name, { bogus: 1 }, /unknown field `bogus`/);
    assert(inputSchema.properties, name);
    assert.doesNotMatch(JSON.stringify(inputSchema), /"type":\[|"format":|null/, name);
    for (const key of Object.keys(inputSchema.properties ?? {})) {
      await session.refuses(name, { [key]: -1.5 }, new RegExp(`bad argument \`${key}\``));
    }
    if (inputSchema.required?.length) await session.refuses(name, {}, /missing field/);
  }
  await assert.rejects(session.client.callTool({ name: "chek" }), /did you mean `check`/);
});

test("a client of the 2026-07-28 protocol is served too", async (t) => {
  const session = await Session.open(t, {}, { versionNegotiation: { mode: { pin: "2026-07-28" } } });
  assert.equal((await session.json("check")).summary.files, 0);
  assert.match(await session.prompt("swot", { entity: "a shop" }), /a shop/);
});

test("check sees the disk as it is at each call", async (t) => {
  const session = await Session.starter(t);
  assert.deepEqual((await session.json("check", { stock: true })).diagnostics, []);
  const dev = ".bmad-core/agents/dev.md";
  session.write(dev, session.read(dev).replace("- develop-story.md", "- develop-stroy.md"));
  const { diagnostics } = await session.json("check", { paths: [dev] });
  const missing = diagnostics.find((it: { rule: string }) => it.rule === "missing-dependency");
  assert.equal(missing.path, dev);
  assert.match(session.read(dev).split("\n")[missing.line - 1], /develop-stroy/);
  await session.refuses("check", { paths: ["nowhere"] }, /no file or folder/);
});

test("check gives hints only when asked", async (t) => {
  const session = await Session.starter(t, { "docs/stories/1.1.story.md": "# Story 1.1: A\n\nStatus: Done\n\n[a](gone.md)\n" });
  const hints = async (input: Record<string, unknown>) =>
    (await session.json("check", input)).diagnostics.filter((it: { severity: string }) => it.severity === "hint");
  assert.notDeepEqual(await hints({ min_severity: "hint" }), []);
  assert.deepEqual(await hints({}), []);
});

test("find_references and resolve work by name, by path and by place", async (t) => {
  const session = await Session.starter(t);
  const task = ".bmad-core/tasks/develop-story.md";
  const byName = await session.json("find_references", { name: "develop-story" });
  assert.deepEqual(await session.json("find_references", { path: task }), byName);
  const { path, line, column } = byName.references.find(
    (it: { path: string; text: string }) => it.path.endsWith("/dev.md") && it.text === "- develop-story.md",
  );
  assert.equal((await session.json("find_references", { path, line, column })).total, byName.total);
  for (const input of [{ path, line, column }, { name: "develop-story" }]) {
    assert.equal((await session.json("resolve", input)).targets[0].path, task);
  }
  for (const tool of ["find_references", "resolve"]) {
    await session.refuses(tool, {}, /either `name` or `path`/);
    await session.refuses(tool, { name: "develop-stroy" }, /develop-stroy/);
    await session.refuses(tool, { path, line }, /together/);
    await session.refuses(tool, { path, line: 999, column: 1 }, /no line 999/);
  }
  await session.refuses("resolve", { path, line: 1, column: 1 }, /nothing at that place/);
});

test("resolve merges the layers of a v6 project", async (t) => {
  const session = await Session.open(t, v6Project);
  assert.equal((await session.json("resolve", { what: "config" })).core.project_name, "Tool Shop");
  assert.equal((await session.json("resolve", { what: "skill", name: "survey" })).workflow.depth, "deep");
  assert.match(await session.call("resolve", { what: "skill", name: "survey", explain: true }), /custom\/survey.toml/);
  assert.equal((await session.json("resolve", { what: "party", name: "bridge" })).members.length, 2);
  await session.refuses("resolve", { what: "skill" }, /`name`/);
  await session.refuses("resolve", { what: "party", name: "deck" }, /deck/);
});

test("create_doc fills values and never overwrites unasked", async (t) => {
  const session = await Session.starter(t);
  assert.match(await session.call("create_doc", { template: "prd", dry_run: true }), /create docs\/prd.md/);
  assert(!session.has("docs"));
  await session.call("create_doc", { template: "prd", values: { project_name: "Lend" } });
  assert.match(session.read("docs/prd.md"), /^# Lend /);
  session.write("docs/prd.md", "mine");
  await session.refuses("create_doc", { template: "prd" }, /already exists.*`force`/);
  assert.equal(session.read("docs/prd.md"), "mine");
  await session.call("create_doc", { template: "prd", force: true, guidance: true });
  assert.match(session.read("docs/prd.md"), /<!--/);
  await session.refuses("create_doc", { template: "story" }, /epic_number.*`values`/);
  await session.refuses("create_doc", { template: "nothing" }, /nothing/);
});

test("shard_doc and assemble_doc give back every byte and keep edits", async (t) => {
  const session = await Session.starter(t, { "docs/guide.md": guide });
  await session.call("shard_doc", { path: "docs/guide.md" });
  assert.equal(await session.call("assemble_doc", { path: "docs/guide" }), guide);
  session.write("docs/guide/two.md", "# Two\n\nEdited.\n");
  await session.refuses("shard_doc", { path: "docs/guide.md" }, /`force`/);
  const back = { path: "docs/guide", output: "docs/guide.md" };
  await session.refuses("assemble_doc", back, /`force`/);
  await session.call("assemble_doc", { ...back, force: true });
  assert.equal(session.read("docs/guide.md"), guide.replace("Second", "Edited"));
});

test("sprint_sync builds the tracker that sprint_status reads", async (t) => {
  const session = await Session.open(t, v6Project);
  const tracker = "out/work/sprint-status.yaml";
  assert.equal((await session.json("sprint_status")).tracker, null);
  await session.call("sprint_sync", { dry_run: true });
  assert(!session.has(tracker));
  await session.call("sprint_sync");
  assert.match(session.read(tracker), /1-2-return-a-tool: backlog/);
  assert.match(await session.call("sprint_status"), /1-1-reserve-a-tool/);
  const empty = await Session.open(t);
  for (const tool of ["sprint_status", "sprint_sync"]) await empty.refuses(tool, {}, /epics|project/);
});

test("long answers are cut by size, and can be read to their end", async (t) => {
  const numbers = Array.from({ length: 30 }, (_, at) => at + 1);
  const keys = numbers.flatMap((epic) => numbers.map((story) => `  ${epic}-${story}-sow: backlog\n`));
  const long = `# Long\n\n## One\n\n${"Many words on a line.\n".repeat(3000)}`;
  const faulty = numbers.map((n) => [`.bmad-core/data/${n}.md`, "]]\n\n".repeat(10)]);
  const session = await Session.open(t, {
    ...Object.fromEntries(faulty),
    "docs/long.md": long,
    "docs/sprint-status.yaml": `development_status:\n${keys.join("")}`,
  });
  const small = async (tool: string, input = {}) => {
    const text = await session.call(tool, input);
    assert(text.length < 32_000, `${tool} gave ${text.length} bytes`);
    return JSON.parse(text);
  };

  const first = await small("check", { paths: [".bmad-core"] });
  const second = await small("check", { paths: [".bmad-core"], offset: first.diagnostics.length });
  assert(first.summary.omitted > 0);
  assert.equal(second.diagnostics.length + second.summary.omitted, first.summary.omitted);

  const { total, epics } = await small("sprint_status");
  assert.deepEqual([total, epics[0].stories.length, epics[29].omitted], [900, 30, 30]);
  assert.equal((await small("sprint_status", { epic: "30" })).epics[0].stories.length, 30);

  const busy = await Session.open(t, {
    "docs/sprint-status.yaml": `development_status:\n${keys.join("").replaceAll("backlog", "in-progress")}`,
    ".bmad-core/core-config.yaml": "",
  });
  for (const input of [{}, { brief: true }, { status: "open" }]) {
    const text = await busy.call("sprint_status", input);
    const { in_progress, omitted } = JSON.parse(text);
    assert(text.length < 32_000, `sprint_status gave ${text.length} bytes`);
    assert.equal(in_progress.length + omitted.in_progress, 900);
  }

  await session.call("shard_doc", { path: "docs/long.md" });
  let joined = "";
  for (let offset = 0; offset !== undefined; ) {
    const part = await small("assemble_doc", { path: "docs/long", offset });
    joined += part.text;
    offset = part.next_offset;
  }
  assert.equal(joined, long);
});

test("story_context gives a story, within the size that is asked for", async (t) => {
  const session = await Session.open(t, v6Project);
  assert.match(await session.call("story_context", { id: "1.2" }), /^# Story 1\.2: Return a tool/i);
  await session.refuses("story_context", { max_bytes: 10 }, /too few/);
  await session.refuses("story_context", { id: "9.9" }, /no story `9.9`/);
});

test("append_memlog keeps every entry of calls that overlap", async (t) => {
  const session = await Session.open(t, v6Project);
  await session.call("append_memlog", { party: "bridge", text: "Fog\nlifted", type: "moment", by: "critic" });
  await Promise.all([1, 2, 3, 4].map((n) => session.call("append_memlog", { party: "bridge", text: `Bell ${n}` })));
  const memlog = session.read("out/party-mode/memories/bridge/.memlog.md");
  assert.match(memlog, /^---\nupdated: \d{4}-.*\n---\n\n- \(moment by critic\) Fog lifted\n(- Bell \d\n){4}$/);
  await session.refuses("append_memlog", { party: "lobby", text: "x" }, /memory is off/);
  await session.refuses("append_memlog", { party: "deck", text: "x" }, /deck/);
  await session.refuses("append_memlog", { text: " " }, /empty/);
});

test("generate_search_queries answers with a JSON array in the query's language", async (t) => {
  const session = await Session.open(t);
  for (const [query, subject] of [
    ["What are the challenges in recycling batteries?", /recycling batteries/],
    ["我想了解一下电池回收有哪些难点", /^电池回收 [^a-z]+$/],
  ] as const) {
    const phrases: string[] = await session.json("generate_search_queries", { query });
    assert.equal(new Set(phrases).size, 5);
    for (const phrase of phrases) assert.match(phrase, subject);
  }
  await session.refuses("generate_search_queries", { query: " ?" }, /no words/);
});

test("no tool reads or writes outside the project", async (t) => {
  const session = await Session.starter(t, { "docs/guide.md": guide, "../outside/private.md": guide });
  await session.call("shard_doc", { path: "docs/guide.md" });
  session.link("door", "../outside");
  for (const outside of ["../outside", session.path("../outside"), "door"]) {
    const [file, fresh] = [`${outside}/private.md`, `${outside}/new.md`];
    for (const [tool, input] of [
      ["check", { paths: [outside] }],
      ["find_references", { path: file }],
      ["resolve", { path: file, line: 1, column: 1 }],
      ["create_doc", { template: file, output: "copy.md" }],
      ["create_doc", { template: "prd", output: file, force: true }],
      ["shard_doc", { path: file, output: "copy" }],
      ["shard_doc", { path: "docs/guide.md", output: fresh }],
      ["assemble_doc", { path: outside }],
      ["assemble_doc", { path: "docs/guide", output: fresh }],
    ] as const) {
      await session.refuses(tool, input, /outside the project/);
    }
  }
  assert.equal(session.read("../outside/private.md"), guide);
  assert(!session.has("../outside/new.md") && !session.has("copy.md") && !session.has("copy"));
});

test("a server started in the home folder serves none of it", async (t) => {
  const session = await Session.open(t, { "notes.md": guide }, { isHome: true });
  await session.refuses("shard_doc", { path: "notes.md" }, /callsheet mcp DIR/);
  await assert.rejects(session.prompt("create-doc", { template: session.path("notes.md") }), /outside the project/);
  assert.match(await session.prompt("create-doc", { template: "prd" }), /<template>/);
  assert.deepEqual((await session.client.listResources()).resources, []);
});

test("a configured folder cannot lead a write outside", async (t) => {
  const config = v6Project["_bmad/config.toml"].replace("out/work", "../work").replace('/out"', '/../out"');
  const session = await Session.open(t, { ...v6Project, "_bmad/config.toml": config });
  await session.refuses("sprint_sync", {}, /outside the project/);
  await session.refuses("append_memlog", { text: "x" }, /outside the project/);
  assert(!session.has("../work") && !session.has("../out"));
});
