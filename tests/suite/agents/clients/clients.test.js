// Each real client loads what `callsheet setup` wrote, and passes the hook's words to its model.
import assert from "node:assert/strict";
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";

import { CLIENTS } from "./clients.js";
import { startModel } from "./model.js";

const REPOSITORY = fileURLToPath(new URL("../../../..", import.meta.url));
const STORY = "docs/stories/1.1.light-the-lamp.md";
const LINK = { old: "[the plan](../prd.md)", new: "[the plan](../prb.md)" };
const HAND_IN = { old: "InProgress", new: "Review" };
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
async function prepare(context, name, edit = LINK) {
  const top = realpathSync(mkdtempSync(join(tmpdir(), "callsheet-agents-")));
  const [project, home] = [join(top, "project"), join(top, "home")];
  const places = { project, story: join(project, STORY), edit };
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
  return { client, model, run, env, project };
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

const isHeld = (request) => request.includes("but its claims fail");

function addressOf(server) {
  return new Promise((resolve, reject) => {
    server.stdout.on("data", (line) => /http:\S+/.exec(line)?.forEach(resolve));
    server.on("exit", () => reject(new Error("the server ended")));
  });
}

/** All that the model hears in a turn that hands in a story with this File List. */
async function handIn(context, name, listed) {
  const { client, model, run, env, project } = await prepare(context, name, HAND_IN);
  await run("callsheet", "setup", name);
  const record = `## Tasks\n\n- [x] Light it\n\n## Dev Agent Record\n\n### File List\n\n- ${listed}\n`;
  writeAll(project, { [STORY]: `${PROJECT[STORY]}\n${record}`, "src/lamp.js": "light();\n" });
  if (client.server) {
    const server = spawn(name, client.server, { cwd: project, env });
    const ended = once(server, "exit");
    try {
      await run(name, ...client.work, "--attach", await addressOf(server));
      // The plugin speaks once the turn has ended, and the model's answer ends it again.
      await setTimeout(10_000);
    } finally {
      server.kill("SIGKILL");
      await ended;
    }
  } else {
    await run(name, ...client.work);
  }
  assert.match(readFileSync(join(project, STORY), "utf8"), /^Review$/m);
  return model.heard;
}

for (const name of Object.keys(CLIENTS)) {
  test(`${name} is held once on a false claim`, async (context) => {
    const heard = await handIn(context, name, "src/invented.js");
    const held = heard.filter(isHeld);
    assert.equal(held.length, 1);
    assert.match(held[0], /claims fail.*src\/invented\.js/);
  });

  test(`${name} hears nothing of a true claim`, async (context) => {
    const heard = await handIn(context, name, "src/lamp.js");
    assert.doesNotMatch(heard.join(), /Callsheet: (this|look)/);
  });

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
