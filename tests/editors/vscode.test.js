import assert from "node:assert/strict";
import { linkSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { AGENT, journey, OVERRIDE, PRD } from "./support/journey.js";
import { VsCode } from "./support/vscode.js";
import { eventually, Workspace } from "./support/workspace.js";

describe("VS Code", () => {
  const workspace = Workspace.ofCorpus();
  const editor = new VsCode(workspace);
  const onlyServer = () =>
    eventually(() => {
      const servers = workspace.servers();
      assert.equal(servers.length, 1);
      return servers[0];
    });
  journey(editor);

  test("the server is the one in the extension, and the status bar shows it", async () => {
    assert.match(await onlyServer(), /extensions\/.*\/server\/callsheet$/);
    await editor.shows(".statusbar", /Callsheet/);
  });

  test("Show Merged Configuration applies the override, and follows the disk", async () => {
    workspace.write(OVERRIDE, '[agent]\nrole = "Keeps the scope small"\n');
    await editor.open(OVERRIDE);
    await editor.command("Callsheet: Show Merged Configuration");
    await editor.shows(".view-lines", /"role": "Keeps the scope small"/);
    await editor.shows(".tab", /bmad-agent-pm \(merged\)/);
    workspace.write(OVERRIDE, '[agent]\nrole = "Counts the cost"\n');
    await editor.shows(".view-lines", /"role": "Counts the cost"/);
    await editor.command("View: Close All Editors");
  });

  test("Create Document offers the templates and asks before it overwrites", async () => {
    workspace.write(PRD, "# Mine\n");
    await editor.open(AGENT);
    await editor.command("Callsheet: Create Document");
    await editor.shows(".quick-input-list", /architecture-tmpl/);
    await editor.pick("prd-tmpl");
    await editor.shows(".monaco-dialog-box", /prd\.md/);
    assert.equal(workspace.read(PRD), "# Mine\n");
    await editor.page.getByRole("button", { name: "Overwrite" }).click();
    await editor.showsFile("docs/prd.md");
    assert.match(workspace.read(PRD), /^## Requirements$/m);
  });

  test("Create Document asks for the values in a story's name", async () => {
    await editor.open(AGENT);
    await editor.command("Callsheet: Create Document");
    await editor.shows(".quick-input-list", /architecture-tmpl/);
    await editor.pick("story-tmpl");
    for (const [key, typed] of [
      ["epic_num", ""],
      ["story_num", "4"],
      ["story_title_short", "tides"],
    ]) {
      await editor.shows(".quick-input-message", new RegExp(key));
      await editor.insert(typed);
      await editor.press("Enter");
    }
    await editor.showsFile("docs/stories/1.4.tides.md");
  });

  test("Shard, then Assemble, carries a shard's edit into the document", async () => {
    const [plan, shard] = ["v4/docs/plan.md", "v4/docs/plan/two.md"];
    const text = "# Plan\n\n## One\n\nFirst.\n\n## Two\n\nSecond.\n";
    workspace.write(plan, text);
    await editor.open(plan);
    await editor.command("Callsheet: Shard Document");
    await editor.showsFile("docs/plan/index.md");
    workspace.write(shard, workspace.read(shard).replace("Second", "Edited"));
    await editor.command("Callsheet: Assemble Shards");
    await editor.page.getByRole("button", { name: "Overwrite" }).click();
    await eventually(() => assert.equal(workspace.read(plan), text.replace("Second", "Edited")));
    await editor.showsFile("docs/plan.md");
  });

  test("the graph is drawn, and a click opens a file", async () => {
    await editor.open(AGENT);
    await editor.command("Callsheet: Show Dependency Graph");
    const graph = editor.graph();
    await graph.getByRole("button", { name: "Fit" }).click();
    await graph.locator(".node", { hasText: "tasks/shard-doc.md" }).first().click();
    await editor.showsFile("tasks/shard-doc.md");
  });

  test("a reference count opens the references", async () => {
    await editor.open("v4/.bmad-core/tasks/correct-course.md");
    await editor.page.locator(".codelens-decoration a", { hasText: /\d/ }).first().click();
    await editor.shows(".peekview-widget", /pm\.md/);
    await editor.press("Escape");
  });

  test("markup is highlighted in Markdown", async () => {
    workspace.write("plain/markup.md", "Say {{name}} twice\n");
    await editor.open("plain/markup.md");
    await editor.shows(".view-line > span > span", /^\{\{name\}\}$/m);
  });

  test("Show Log has the server's log, at the level of the setting", async () => {
    editor.configure({ "callsheet.server.log": "info" });
    await editor.command("Callsheet: Show Log");
    await editor.shows(".panel .view-lines", /\[info\] +initializing/);
  });

  test("Restart finds the program on PATH when the extension has none", async () => {
    rmSync(await onlyServer());
    await editor.command("Callsheet: Restart Server");
    await eventually(async () => assert.equal(await onlyServer(), workspace.program));
  });

  test("the setting chooses the program, and a wrong one is named", async () => {
    editor.configure({ "callsheet.server.path": "tools/absent" });
    await editor.shows(".notification-toast", /cannot start: \S+tools\/absent does not exist/);
    const chosen = join(workspace.home, "chosen");
    linkSync(workspace.program, chosen);
    editor.configure({ "callsheet.server.path": "~/chosen" });
    await eventually(async () => assert.equal(await onlyServer(), chosen));
  });
});
