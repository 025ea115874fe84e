// Retakes the pictures in the READMEs. It needs what .ci/editors installs on PATH.

import { cpSync, rmSync } from "node:fs";
import { join } from "node:path";
import { checkout } from "../../packaging/staging.js";
import { VsCode } from "./support/vscode.js";
import { Workspace } from "./support/workspace.js";

const AGENT = ".bmad-core/agents/keeper.md";

const TRACKER = "_bmad-output/implementation-artifacts/sprint-status.yaml";

const workspace = new Workspace();
const editor = new VsCode(workspace);
const capture = async (name, folder = "editors/vscode/images") => {
  // Widgets fade in.
  await editor.page.waitForTimeout(1500);
  await editor.page.screenshot({ path: join(checkout, folder, `${name}.png`) });
};

try {
  cpSync(join(checkout, "examples/lighthouse"), workspace.folder, { recursive: true });
  await editor.start({ width: 1280, height: 720 });

  await editor.open(AGENT, workspace.find(AGENT, "write-‸lgo"));
  await editor.page.locator(".squiggly-error").first().waitFor();
  await editor.page.locator(".codelens-decoration").first().waitFor({ state: "attached" });
  await editor.problems();
  await editor.openActions("Change to");
  await capture("diagnostic");
  await editor.press("Escape");
  await editor.press("Control+j");

  await editor.command("Callsheet: Show Dependencies of This File");
  await editor.command("View: Toggle Primary Side Bar Visibility");
  await editor.graph().locator(".node").first().waitFor();
  await capture("graph");
  await editor.command("View: Close All Editors");
  await editor.command("View: Toggle Primary Side Bar Visibility");

  // The starter method has more tasks to choose from.
  cpSync(join(checkout, "bmad-core"), workspace.path("starter/.bmad-core"), { recursive: true });
  const manager = "starter/.bmad-core/agents/pm.md";
  await editor.open(manager, workspace.find(manager, "- execute-checklist.md‸"));
  await editor.insert("\n- ");
  await editor.press("Control+Space");
  await capture("completion");
  await editor.press("Escape");
  await editor.command("View: Revert and Close Editor");

  for (const name of [".bmad-core", "docs", "starter"])
    rmSync(workspace.path(name), { recursive: true });
  cpSync(join(checkout, "tests/editors/seed-library"), workspace.folder, { recursive: true });
  await editor.open(TRACKER, workspace.find(TRACKER, "packet: re‸view"));
  await editor.sprintRow("Return seeds");
  await editor.page.locator(".squiggly-warning").first().waitFor();
  await editor.problems();
  await capture("editor", "docs/images");
} finally {
  await editor.stop();
  await workspace.remove();
}
