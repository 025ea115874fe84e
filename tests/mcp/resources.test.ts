import assert from "node:assert/strict";
import { test } from "node:test";
import { pathToFileURL } from "node:url";

import { Session } from "./session.js";

test("each document is listed once, across pages, and can be read", async (t) => {
  const notes = Array.from({ length: 600 }, (_, n) => [`.bmad-core/data/笔记 ${n}#.md`, `Note ${n}\n`]);
  const session = await Session.open(t, Object.fromEntries(notes));
  const { resources } = await session.client.listResources();
  assert.deepEqual(resources.map((it) => it.name).sort(), notes.map(([name]) => name).sort());
  const [{ uri, name, mimeType }] = resources;
  assert.equal(mimeType, "text/markdown");
  assert.deepEqual((await session.client.readResource({ uri })).contents, [{ uri, mimeType, text: session.read(name) }]);
  await assert.rejects(session.client.listResources({ cursor: "x" }), /cursor/);
});

test("nothing but the project's documents can be read", async (t) => {
  const session = await Session.starter(t, { "notes.env": "private", "../private.md": "private" });
  session.link(".bmad-core/data/door.md", "../private.md");
  const read = (name: string) => session.client.readResource({ uri: pathToFileURL(session.path(name)).href });
  await assert.rejects(read("notes.env"), /not a BMad document/);
  await assert.rejects(read("gone.md"), /no file/);
  await assert.rejects(read("../private.md"), /outside the project/);
  await assert.rejects(read(".bmad-core/data/door.md"), /outside the project/);
  await assert.rejects(session.client.readResource({ uri: "note:1" }), /not a file URI/);
  assert(!JSON.stringify(await session.client.listResources()).includes("door.md"));
});
