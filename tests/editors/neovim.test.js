import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { checkout } from "../../packaging/staging.js";
import { AGENT, EPICS, journey, PRD, STORIES, TRACKER } from "./support/journey.js";
import { Neovim } from "./support/neovim.js";
import { draftAhead, falseClaim } from "./support/sprints.js";
import { eventually, Workspace } from "./support/workspace.js";

describe("Neovim", () => {
  const workspace = Workspace.ofCorpus();
  const editor = new Neovim(workspace);
  journey(editor);

  test(":Callsheet create-doc offers the templates", async () => {
    await editor.open(AGENT);
    await editor.attached();
    await editor.command("Callsheet create-doc project_name=Tide\\ Tables");
    await editor.choose("project-brief-tmpl");
    await editor.showsFile("docs/brief.md");
    assert.match(workspace.read("v4/docs/brief.md"), /^# .*Tide Tables/m);
  });

  test(":Callsheet create-doc completes a name and asks before it overwrites", async () => {
    const before = workspace.read(PRD);
    await editor.open(AGENT);
    await editor.attached();
    editor.write(":Callsheet create-doc project_name=Second prd-t");
    await editor.press("Tab", "Enter");
    await editor.shows(/Overwrite/);
    assert.equal(workspace.read(PRD), before);
    await editor.choose("Overwrite");
    await eventually(() => assert.match(workspace.read(PRD), /^# Second/m));
  });

  test(":Callsheet create-doc asks for the values in a story's name", async () => {
    await editor.open(AGENT);
    await editor.attached();
    await editor.command("Callsheet create-doc story-tmpl");
    for (const prompt of [/epic_num: 1/, /story_num: 1/]) {
      await editor.shows(prompt);
      await editor.press("Enter");
    }
    await editor.shows(/story_title_short:/);
    editor.write("tides");
    await editor.press("Enter");
    await eventually(() => assert.match(workspace.read("v4/docs/stories/1.1.tides.md"), /1\.1/));
    await editor.press("Enter");
  });

  test(":Callsheet sprint picks a story, and completes ids and statuses", async () => {
    await editor.open(TRACKER);
    await editor.attached();
    await editor.command("Callsheet sprint");
    await editor.shows(/Return seeds {2}<- next/);
    await editor.choose("2.2 ");
    await editor.showsFile("2-2-return-seeds.md");
    await editor.attached();
    editor.write(":Callsheet sprint set 2.2 rev");
    await editor.press("Tab", "Enter");
    await workspace.holds(`${STORIES}/2-2-return-seeds.md`, /Status: review/);
    await editor.shows(/Status: review/);
  });

  test(":Callsheet sprint splits a story, and an action asks for a title", async () => {
    await editor.open(TRACKER);
    await editor.attached();
    await editor.command("Callsheet sprint split 3.2 Write a tip; Read tips");
    await workspace.holds(EPICS, /Story 3\.3: Read tips/);
    await editor.open(EPICS, workspace.find(EPICS, "3.2: ‸Write"));
    await editor.runAction("Insert");
    await editor.shows(/Title of the new story/);
    editor.write("Weigh seeds");
    await editor.press("Enter");
    await workspace.holds(TRACKER, /-weigh-seeds: backlog/);
  });

  test(":Callsheet verify shows the checks, and fixes the File List", async () => {
    const story = falseClaim(workspace, "review");
    await editor.open(story);
    await editor.attached();
    await editor.command("Callsheet verify");
    await editor.showsReport(/FAILED +Changed files are listed/);
    await editor.command("Callsheet verify 2.2 --fix");
    await editor.shows(/^.{0,3}- src\/returns\.js/m);
  });

  test("a split takes an open buffer along, and lists what it left", async () => {
    const { before, after } = draftAhead(workspace, "split");
    // The server does not hear of this buffer's changes.
    workspace.write(before.replace(".md", ".txt"), "ideas\n");
    await editor.open(before.replace(".md", ".txt"));
    await editor.insert("Unsaved ");
    await editor.open(before);
    await editor.attached();
    await editor.command("Callsheet sprint split 3.1 Weigh a harvest; Log it");
    await editor.tells(/prd\.md\|5/);
    await editor.command("buffer share-a-tip.txt");
    await editor.showsFile("3-3-share-a-tip.txt");
    await editor.save();
    await workspace.holds(after.replace(".md", ".txt"), /^Unsaved ideas/);
    await editor.command("buffer share-a-tip.md");
    await editor.showsFile("3-3-share-a-tip.md");
    await editor.insert("More. ");
    await editor.save();
    await workspace.holds(after, /More\./);
    assert.ok(!existsSync(workspace.path(before)));
  });

  test(":Callsheet new makes a task, and upgrade-check names an edited stock file", async () => {
    await editor.open(AGENT);
    await editor.attached();
    await editor.command("Callsheet new task count-jars");
    await editor.tells(/count-jars/);
    await editor.showsFile("tasks/count-jars.md");
    workspace.write("v4/.bmad-core/data/bmad-kb.md", "# Ours\n");
    await editor.attached();
    await editor.command("Callsheet upgrade-check");
    await editor.shows(/bmad-kb\.md/);
    await editor.command("quit");
  });

  test(":Callsheet log shows the server's log", async () => {
    await editor.command("Callsheet log");
    await editor.command("?publishing diagnostics");
    await editor.shows(/publishing diagnostics/);
    await editor.command("quit");
  });

  test(":Callsheet shard-doc splits the buffer's file", async () => {
    workspace.write("v4/docs/plan.md", "# Plan\n\n## One\n\nFirst.\n\n## Two\n\nSecond.\n");
    await editor.open("v4/docs/plan.md");
    await editor.attached();
    await editor.command("Callsheet shard-doc");
    await editor.showsFile("docs/plan/index.md");
    assert.match(workspace.read("v4/docs/plan/two.md"), /Second\./);
  });

  test("the grammar highlights markup and leaves wiki links alone", async () => {
    workspace.write("plain/markup.md", "[[LLM: Ask **first**.]]\n\n<<REPEAT>>\n\n[[wiki]]\n");
    await editor.open("plain/markup.md");
    const captures = async (row, column) => {
      const file = workspace.path(`captures-${row}-${column}`);
      const found = `vim.treesitter.get_captures_at_pos(0, ${row}, ${column})`;
      const names = `vim.tbl_map(function(it) return it.lang .. ':' .. it.capture end, ${found})`;
      await editor.command("lua vim.treesitter.start(); vim.treesitter.get_parser():parse(true)");
      await editor.command(`lua vim.fn.writefile(${names}, '${file}')`);
      return eventually(() => workspace.read(file));
    };
    assert.match(await captures(0, 2), /bmad:keyword.directive/);
    assert.match(await captures(0, 14), /markup.strong/);
    assert.match(await captures(2, 3), /bmad:keyword/);
    assert.doesNotMatch(await captures(4, 0), /bmad/);
  });

  test("the plugin's highlight query is the grammar's", () => {
    const read = (path) => readFileSync(join(checkout, path), "utf8");
    const shipped = read("editors/neovim/queries/bmad/highlights.scm");
    assert.equal(shipped, read("grammar/queries/highlights.scm"));
  });

  test(":checkhealth finds the program, the server and the grammar", async () => {
    await editor.command("checkhealth callsheet");
    await editor.shows(/OK callsheet \d[^]*OK Running in[^]*OK The parser/);
  });
});
