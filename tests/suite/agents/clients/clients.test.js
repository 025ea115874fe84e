// Each real client loads what `callsheet setup` wrote, and passes the hook's words to its model.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";

import { CLIENTS, LINK } from "./clients.js";
import { startModel } from "./model.js";

const REPOSITORY = fileURLToPath(new URL("../../../..", import.meta.url));
const STORY = "docs/stories/1.1.light-the-lamp.md";
const PROJECT = {
  ".bmad-core/core-config.yaml": "devStoryLocation: docs/stories\n",
  "docs/prd.md": "# PRD\n\n## Epic 1: Lamp\n\n### Story 1.1: Light the lamp\n",
  [STORY]: `# Story 1.1: Light the lamp\n\n## Status\n\nInProgress\n\n## Dev Notes\n\n${LINK.old}\n`,
};

function writeAll(folder, files) {
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
}

/** A project, an empty home folder and a scripted model for one client. */
async function prepare(context, name) {
  const top = realpathSync(mkdtempSync(join(tmpdir(), "callsheet-agents-")));
  const [project, home] = [join(top, "project"), join(top, "home")];
  const places = { project, story: join(project, STORY) };
  const model = await startModel(CLIENTS[name](places).calls);
  context.after(() => {
    model.stop();
    rmSync(top, { recursive: true, force: true, maxRetries: 5 });
  });
  const client = CLIENTS[name]({ ...places, url: model.url });
  writeAll(project, PROJECT);
  writeAll(home, client.home);
  const env = { PATH: process.env.PATH, HOME: home, PWD: project, NO_COLOR: "1", ...client.env };
  async function run(program, ...parameters) {
    const running = promisify(execFile)(program, parameters, {
      cwd: project,
      env,
      timeout: 90_000,
    });
    running.child.stdin.end();
    const { stdout, stderr } = await running;
    return stdout + stderr;
  }
  await run("git", "init", "--quiet");
  return { client, model, run, env };
}

async function assertTheModelHears(name, { client, model, run }) {
  const output = await run(name, ...client.work);
  const expected = [client.offered ?? "story_context", "this edit caused 1 new fault"];
  if (!client.hearsOnlyOfEdits) expected.push("0 of 1 stories", "this turn leaves 1 new fault");
  const unheard = expected.filter((words) => !model.heard.some((it) => it.includes(words)));
  assert.deepEqual(unheard, [], output);
  const times = model.heard.map((it) => it.split("this edit caused").length - 1);
  assert.equal(Math.max(...times), 1);
}

for (const name of Object.keys(CLIENTS)) {
  test(`${name} lists the server, and its model hears of the link that it broke`, async (context) => {
    const session = await prepare(context, name);
    await session.run("callsheet", "setup", name);
    assert.match(await session.run(name, ...session.client.list), session.client.listed);
    await assertTheModelHears(name, session);
  });

  test(`${name} works for a teammate who has no callsheet`, async (context) => {
    const { client, model, run, env } = await prepare(context, name);
    await run("callsheet", "setup", name);
    const folders = env.PATH.split(delimiter);
    env.PATH = folders.filter((it) => !existsSync(join(it, "callsheet"))).join(delimiter);
    const output = await run(name, ...client.work);
    assert.ok(
      model.heard.some((it) => it.includes("prb.md")),
      output,
    );
  });
}

test("copilot hears once, though it runs Claude Code's hooks too", async (context) => {
  const session = await prepare(context, "copilot");
  await session.run("callsheet", "setup", "claude");
  await session.run("callsheet", "setup", "copilot");
  await assertTheModelHears("copilot", session);
});

test("copilot hears through Claude Code's hooks alone", async (context) => {
  const session = await prepare(context, "copilot");
  await session.run("callsheet", "setup", "claude");
  await assertTheModelHears("copilot", session);
});

test("claude hears once from the plugin and its settings", async (context) => {
  const session = await prepare(context, "claude");
  await session.run("callsheet", "setup", "claude");
  await session.run("claude", "plugin", "marketplace", "add", REPOSITORY);
  await session.run("claude", "plugin", "install", "callsheet@callsheet");
  await assertTheModelHears("claude", session);
});

test("the Claude Code plugin is valid, installs, and does the same", async (context) => {
  const session = await prepare(context, "claude");
  const plugin = (...parameters) => session.run("claude", "plugin", ...parameters);
  await plugin("validate", "--strict", REPOSITORY);
  await plugin("validate", "--strict", join(REPOSITORY, "editors/claude-code"));
  await plugin("marketplace", "add", REPOSITORY);
  await plugin("install", "callsheet@callsheet");
  assert.match(await session.run("claude", "mcp", "list"), session.client.listed);
  await assertTheModelHears("claude", session);
});
