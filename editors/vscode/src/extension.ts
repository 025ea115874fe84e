import * as vscode from "vscode";
import { registerCommands } from "./commands";
import { isInProject } from "./project";
import { Server } from "./server";

let server: Server | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const created = new Server(context.extensionPath);
  server = created;

  const startFor = async ({ uri }: { uri: vscode.Uri }) => {
    if (!created.isWanted && uri.scheme === "file" && (await isInProject(uri.fsPath))) {
      await created.start();
    }
  };
  context.subscriptions.push(
    created,
    ...registerCommands(created),
    vscode.workspace.onDidOpenTextDocument(startFor),
    vscode.workspace.onDidChangeWorkspaceFolders(({ added }) => Promise.all(added.map(startFor))),
    vscode.workspace.onDidGrantWorkspaceTrust(async () => {
      if (created.isWanted) {
        await created.restart();
      }
    }),
    vscode.workspace.onDidChangeConfiguration(async (change) => {
      const readAtStart = ["callsheet.server", "callsheet.showStockFindings"];
      if (created.isWanted && readAtStart.some((name) => change.affectsConfiguration(name))) {
        await created.restart();
      }
    }),
  );
  const { workspaceFolders = [], textDocuments } = vscode.workspace;
  void Promise.all([...workspaceFolders, ...textDocuments].map(startFor));
}

export async function deactivate(): Promise<void> {
  await server?.stop();
}
