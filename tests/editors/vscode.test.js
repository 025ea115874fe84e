import assert from "node:assert/strict";
import { existsSync, linkSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { afterEach, describe, test } from "node:test";
import { AGENT, EPICS, journey, OVERRIDE, PRD, STORIES, TRACKER } from "./support/journey.js";
import { draftAhead, falseClaim, tickets } from "./support/sprints.js";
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
  afterEach(({ passed }) => passed || editor.recover());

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
    await editor.open(PRD);
    await editor.insert("Unsaved ");
    await editor.open(AGENT);
    await editor.command("Callsheet: Create Document");
    await editor.shows(".quick-input-list", /architecture-tmpl/);
    await editor.pick("prd-tmpl");
    await editor.shows(".monaco-dialog-box", /prd\.md/);
    assert.equal(workspace.read(PRD), "# Mine\n");
    await editor.page.getByRole("button", { name: "Overwrite" }).click();
    await editor.showsFile("docs/prd.md");
    await editor.showsReport(/Product Requirements Document/);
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
      await editor.answer(new RegExp(key), typed);
    }
    await editor.showsFile("docs/stories/1.4.tides.md");
  });

  test("the Sprint view opens a story, changes its status and follows the disk", async () => {
    // The view follows the active tab, which a document that opens late can take.
    await eventually(async () => {
      await editor.open(TRACKER);
      await editor.sprintRow(/2\.1 Borrow a packet.*drift/, 8);
    }, 60);
    const story = await editor.sprintRow("Next: 2.2 Return seeds");
    await story.click();
    await editor.showsFile("2-2-return-seeds.md");
    await story.hover();
    await story.getByRole("button", { name: "Set Story Status" }).click();
    await editor.shows(".quick-input-title", /Status of Story 2\.2/);
    await editor.pick("review");
    await workspace.holds(`${STORIES}/2-2-return-seeds.md`, /Status: review/);
    await editor.sprintRow(/2\.2 Return seeds.*review/);
    workspace.write(TRACKER, workspace.read(TRACKER).replace("packet: review", "packet: done"));
    await editor.sprintRow("Epic 2 · 1/3");
  });

  test("a story is split and inserted from the palette", async () => {
    await editor.open(TRACKER);
    await editor.command("Callsheet: Split Story");
    await editor.shows(".quick-input-list", /Share a tip/);
    await editor.pick("3.2 Share");
    await editor.answer(/titles/, "Write a tip; Read tips");
    await workspace.holds(EPICS, /Story 3\.3: Read tips/);
    await editor.showsFile(EPICS);
    await editor.showsReport(/Read tips/);
    await editor.open(EPICS, workspace.find(EPICS, "3.2: ‸Write"));
    await editor.runAction("Insert a story after 3.2");
    await editor.answer(/title/, "Weigh seeds");
    await workspace.holds(TRACKER, /-weigh-seeds: backlog/);
    await editor.showsAdded(EPICS, "‸### Story 3.3: Weigh seeds");
  });

  test("a lens verifies a story, and the Sprint view marks and fixes its false claim", async () => {
    const story = falseClaim(workspace, "review");
    await editor.open(story);
    await editor.sprintRow(/2\.2 Return seeds.*claims fail/);
    await editor.page.locator(".codelens-decoration a", { hasText: "Verify story 2.2" }).click();
    await editor.showsReport(/FAILED +Changed files are listed/);
    await editor.onSprintRow("2.2 Return seeds", "Add Changed Files");
    await workspace.holds(story, /^- src\/returns\.js$/m);
    await editor.sprintRow(/2\.2 Return seeds\s*review$/);
  });

  test("a split takes an open tab along, and lists what it left", async () => {
    const { before, after, notes } = draftAhead(workspace, "split");
    await editor.command("View: Close All Editors");
    await editor.open(before);
    await editor.command("View: Keep Editor");
    await editor.sprintRow("Epic 3");
    await editor.command("Callsheet: Split Story");
    await editor.shows(".quick-input-list", /Log a harvest/);
    await editor.pick("3.1 Log");
    await editor.answer(/titles/, "Weigh a harvest; Log it");
    await editor.shows(".tabs-container", /3-3-share-a-tip/);
    assert.doesNotMatch(await editor.text(".tabs-container"), /3-2-share-a-tip/);
    assert.match(workspace.read(notes), /3-3-share-a-tip\.md/);

    await editor.page.locator(".panel .monaco-list-row", { hasText: "prd.md:5" }).click();
    await editor.showsFile("planning-artifacts/prd.md");
    await editor.shows(".statusbar", /Ln 5,/);
    await editor.page.locator(".tab", { hasText: "3-3-share-a-tip" }).click();
    await editor.showsFile("3-3-share-a-tip.md");
    await editor.press("Control+End");
    await editor.insert("More.");
    await editor.save();
    assert.match(workspace.read(after), /^# Story 3\.3[^]*More\./);
    assert.ok(!existsSync(workspace.path(before)));
    await editor.command("Callsheet: Clear Notes");
  });

  test("a v7 ticket goes from planned to done in the Sprint view", async () => {
    const epic = tickets(workspace, "ferry");
    await editor.open(`${epic}/tickets.toml`);
    await editor.sprintRow(/1\.2 Timetable.*waits on 1\.1/);
    await editor.onSprintRow(/1\.1 Piers.*planned/, "Start Story");
    await editor.showsFile("story-piers.md");
    await editor.sprintRow(/1\.1 Piers.*draft/);
    for (const status of ["in-progress", "done"]) {
      await editor.untilAsked(() => editor.onSprintRow("1.1 Piers", "Set Story Status"));
      await editor.shows(".quick-input-title", /Status of Story 1\.1/);
      await editor.pick(status);
      await editor.sprintRow(new RegExp(`1\\.1 Piers.*${status}`));
    }
    assert.match(workspace.read(`${epic}/story-piers-plan.md`), /status: done/);
    await editor.sprintRow("Next: 1.2 Timetable");

    const list = `${epic}/tickets.toml`;
    await editor.open(list, workspace.find(list, "after = [‸1]"));
    await editor.press("Delete");
    await editor.insert("9");
    await editor.press("Control+Space");
    await editor.shows(".suggest-widget.visible", /Piers/);
    await editor.press("Escape");
    await editor.command("View: Revert and Close Editor");

    await editor.untilAsked(() => editor.onSprintRow("Epic 1", "Add Story"));
    await editor.answer(/title/, "Fares");
    await editor.sprintRow("1.3 Fares");
    renameSync(workspace.path("ferry/_bmad-output"), join(workspace.home, "moved-away"));
    await eventually(async () => assert.doesNotMatch(await editor.text(".sidebar"), /Piers/));
  });

  test("an insert that would renumber begun work offers an id with a letter", async () => {
    await editor.open(TRACKER);
    await editor.sprintRow("Return seeds");
    await editor.command("Callsheet: Insert Story");
    await editor.shows(".quick-input-list", /Return seeds/);
    await editor.pick("2.2 Return");
    await editor.answer(/title/, "Renew a loan");
    await editor.page.getByRole("button", { name: "Insert as 2.1a" }).click();
    await workspace.holds(TRACKER, /2-1a-renew-a-loan: backlog/);
    await editor.showsAdded(EPICS, "‸### Story 2.1a");
  });

  test("Show Stories of This File leads from a source file to its story", async () => {
    await editor.open("seeds/src/loans.txt");
    await editor.command("Callsheet: Show Stories of This File");
    await editor.shows(".quick-input-list", /Return seeds/);
    await editor.pick("2.2");
    await editor.showsFile("2-2-return-seeds.md");
  });

  test("New makes a task, and Check Upgrade names an edited stock file", async () => {
    await editor.open(AGENT);
    await editor.command("Callsheet: New Agent, Skill or Module");
    await editor.shows(".quick-input-title", /New/);
    await editor.pick("task");
    await editor.shows(".quick-input-message", /name/);
    await editor.insert("Count/");
    await editor.page.locator(".quick-input-box .monaco-inputbox.error").waitFor();
    await editor.press("Control+a");
    await editor.insert("count-jars");
    await editor.answer(/Its name/, "");
    await editor.showsFile("tasks/count-jars.md");
    workspace.write("v4/.bmad-core/data/bmad-kb.md", "# Ours\n");
    await editor.command("Callsheet: Check Upgrade");
    await editor.shows(".quick-input-list", /project alone/);
    await editor.pick("This project alone");
    await editor.shows(".view-lines", /bmad-kb\.md/);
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
