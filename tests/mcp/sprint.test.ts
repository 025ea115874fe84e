import assert from "node:assert/strict";
import { test } from "node:test";

import { Session } from "./session.js";
import { v6Project } from "./v6-project.js";

const [epics, tracker] = ["out/plans/epics.md", "out/work/sprint-status.yaml"];
const traced = {
  ...v6Project,
  [epics]: v6Project[epics].replace("it is there.", "it is there.\n\nCovers: FR12"),
  "out/plans/prd.md": "# PRD\n\n- FR12: A member can reserve.\n- FR13: A member can donate.\n",
};

type Listed = { epics: { stories?: { id: string }[] }[] };
const ids = ({ epics }: Listed) => epics.flatMap((epic) => epic.stories ?? []).map((story) => story.id);

test("a story goes from next to done", async (t) => {
  const session = await Session.open(t, traced);
  await session.call("sprint_sync");
  const { id, key } = (await session.json("sprint_status", { brief: true })).next;
  const story = `out/work/${key}.md`;
  await session.call("sprint_start", { dry_run: true });
  assert(!session.has(story));
  await session.call("sprint_start");
  assert.match(await session.call("story_context", { id }), /A member can reserve/);
  for (const status of ["ready-for-dev", "in-progress", "review", "done"]) {
    await session.call("sprint_set", { id, status });
    assert.match(session.read(tracker), new RegExp(`${key}: ${status}\n`));
    assert.deepEqual((await session.json("sprint_status")).drift, []);
    const { diagnostics } = await session.json("check", { paths: ["out"] });
    // No work is done here, which is a fault only once the story is handed in.
    const isDue = (it: { rule: string }) => it.rule === "false-claim" && ["review", "done"].includes(status);
    assert.deepEqual(
      diagnostics.filter((it: { rule: string }) => !isDue(it)),
      [],
    );
  }
  assert.match(session.read(story), /\nDone\n/);
  const { done, next } = await session.json("sprint_status", { brief: true });
  assert.deepEqual([done, next.id], [1, "1.2"]);

  session.write(story, `${session.read(story)}\n## File List\n\n- src/tools.ts\n`);
  assert.equal((await session.json("stories_of_file", { path: "src/tools.ts" })).stories[0].id, id);
  const { requirements, uncovered } = await session.json("sprint_coverage");
  assert.deepEqual([requirements[0].state, uncovered], ["done", ["FR13"]]);
  await session.refuses("sprint_set", { id: "1.9", status: "done" }, /nearest are 1\.1, 1\.2/);
  await session.refuses("sprint_set", { id, status: "done", tracker: "../x.yaml" }, /outside the project/);
});

test("stories are replanned, and listed by filter and by page", async (t) => {
  const session = await Session.open(t, v6Project);
  await session.call("sprint_sync");
  await session.call("sprint_set", { id: "1.1", status: "done" });
  await session.refuses("sprint_insert", { id: "1.1", title: "Join" }, /`done`.*force/);
  await session.call("sprint_insert", { id: "1.2", title: "Fetch a tool" });
  await session.call("sprint_split", { id: "1.3", titles: ["Clean a tool", "Shelve a tool"] });
  await session.call("sprint_renumber", { from: "1.4", to: "1.7" });
  assert.deepEqual(ids(await session.json("sprint_status", { brief: true })), []);
  const first = await session.json("sprint_status", { status: "open", limit: 2 });
  const second = await session.json("sprint_status", { status: "open", offset: first.next_offset });
  assert.deepEqual([ids(first), ids(second), second.next_offset], [["1.2", "1.3"], ["1.7"], null]);
  await session.refuses("sprint_status", { status: "dun" }, /none of the statuses/);
});

test("resolve and find_references take the ids of stories and requirements", async (t) => {
  const session = await Session.open(t, { ...traced, "out/plans/notes.md": "After Story 1.2.\n" });
  for (const [name, defined, used] of [
    ["FR12", "out/plans/prd.md", epics],
    ["1.2", epics, "out/plans/notes.md"],
  ]) {
    assert.equal((await session.json("resolve", { name })).targets[0].path, defined);
    const { references } = await session.json("find_references", { name });
    assert.deepEqual(references.map((it: { path: string }) => it.path), [used]);
  }
  await session.call("sprint_start", { id: "1.2" });
  assert.match((await session.json("resolve", { name: "1.2" })).targets[0].path, /^out\/work\/1-2-/);
});
