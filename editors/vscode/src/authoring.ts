import * as vscode from "vscode";
import { askForText } from "./remedies";
import type { Reports } from "./reports";
import type { Server } from "./server";

export async function createResource(server: Server, uri: string): Promise<void> {
  const kinds = await server.ask<{ name: string; description: string }[]>("callsheet.newKinds", {
    uri,
  });
  if (kinds.length === 0) {
    throw new Error("open a file of a project with a BMad install or source first.");
  }
  const items = kinds.map(({ name, description }) => ({ label: name, description }));
  const kind = (
    await vscode.window.showQuickPick(items, { title: "New", placeHolder: "Choose a kind" })
  )?.label;
  const tryOut = (name: string) => server.ask("callsheet.new", { uri, kind, name, dry_run: true });
  const name =
    kind && (await askForText(`New ${kind}`, "Its name, such as release-notes", "", tryOut));
  if (name) {
    await server.run("callsheet.new", { uri, kind, name });
  }
}

/** Shows what the next upgrade of BMad would do to the team's changes. */
export async function checkUpgrade(server: Server, reports: Reports, uri: string): Promise<void> {
  const choices = [
    { label: "This project alone", compares: false },
    { label: "Against the next release…", description: "Choose its folder", compares: true },
  ];
  const choice = await vscode.window.showQuickPick(choices, { title: "Check Upgrade" });
  const options = { canSelectFolders: true, canSelectFiles: false, title: "The next release" };
  const next = choice?.compares ? (await vscode.window.showOpenDialog(options))?.[0] : undefined;
  if (!choice || (choice.compares && !next)) {
    return;
  }
  const argument = { uri, new: next?.toString() };
  const { text } = await server.ask<{ text: string }>("callsheet.upgradeCheck", argument);
  await reports.show("Upgrade check", text);
}
