import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { describe, test } from "node:test";
import { Helix } from "./support/helix.js";
import { EPICS, journey, STORIES, TRACKER } from "./support/journey.js";
import { draftAhead } from "./support/sprints.js";
import { eventually, Workspace } from "./support/workspace.js";

describe("Helix", () => {
  const workspace = Workspace.ofCorpus();
  const editor = new Helix(workspace);
  journey(editor);

  test("actions on a tracker's key set a status and insert a story", async () => {
    await editor.open(TRACKER, workspace.find(TRACKER, "2-2-‸return"));
    await editor.runAction("Set story 2.2 to review");
    await workspace.holds(`${STORIES}/2-2-return-seeds.md`, /Status: review/);
    await editor.command("reload-all");
    await editor.open(TRACKER, workspace.find(TRACKER, "3-1-‸log"));
    await editor.runAction("Insert a story after 3.1");
    await workspace.holds(EPICS, /Story 3\.3: Share a tip/);
  });

  test("an insert takes an open buffer along", async () => {
    const { before, after } = draftAhead(workspace, "insert");
    const tracker = before.replace(/[^/]*$/, "sprint-status.yaml");
    await editor.open(before);
    await editor.open(tracker, workspace.find(tracker, "3-1-‸log"));
    await editor.runAction("Insert a story after 3.1");
    await editor.showsFile("epics.md");
    await editor.command("reload-all");
    await editor.command("buffer-previous");
    await editor.command("buffer-previous");
    await editor.showsFile("3-3-share-a-tip.md");
    await editor.insert("More. ");
    await editor.save();
    await workspace.holds(after, /^More\. # Story 3\.3/);
    assert.ok(!existsSync(workspace.path(before)));
  });

  test("every language keeps its default servers", () => {
    const servers = (language, XDG_CONFIG_HOME) => {
      const options = { env: { ...workspace.env, XDG_CONFIG_HOME }, encoding: "utf8" };
      const report = execFileSync("hx", ["--health", language], options);
      return [...report.matchAll(/^ {2}\S+ (\S+):/gm)].map(([, name]) => name);
    };
    assert.ok(servers("markdown", workspace.folder).includes("marksman"));
    for (const language of ["markdown", "yaml", "toml", "xml", "csv"]) {
      const expected = ["callsheet", ...servers(language, workspace.folder)];
      assert.deepEqual(servers(language, workspace.env.XDG_CONFIG_HOME), expected);
    }
  });

  test("the grammar colours markup and keeps Markdown's own styles", async () => {
    workspace.write("plain/markup.md", "# Title\n\na{{name}}b**bold**c^^CONDITION^^d\n");
    await editor.open("plain/markup.md");
    await eventually(() => {
      // Each change of style is an escape sequence, shown here as a bar.
      const screen = editor.colouredScreen().replace(/(\p{Cc}\[[\d;]*m)+/gu, "|");
      assert.ok(screen.includes("a|{{|name|}}|b|**bold**|c|^^CONDITION^^|d"), screen);
    });
  });
});
