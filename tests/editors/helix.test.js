import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { describe, test } from "node:test";
import { Helix } from "./support/helix.js";
import { journey } from "./support/journey.js";
import { eventually, Workspace } from "./support/workspace.js";

describe("Helix", () => {
  const workspace = Workspace.ofCorpus();
  const editor = new Helix(workspace);
  journey(editor);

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
