// Retakes the pictures in the extension's README. It needs what .ci/editors installs on PATH.

import { cpSync } from "node:fs";
import { join } from "node:path";
import { checkout } from "../../packaging/staging.js";
import { VsCode } from "./support/vscode.js";
import { Workspace } from "./support/workspace.js";

const AGENT = ".bmad-core/agents/keeper.md";

const workspace = new Workspace();
const editor = new VsCode(workspace);
const capture = async (name) => {
  // Widgets fade in.
  await editor.page.waitForTimeout(1500);
  await editor.page.screenshot({ path: join(checkout, `editors/vscode/images/${name}.png`) });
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
} finally {
  await editor.stop();
  workspace.remove();
}
