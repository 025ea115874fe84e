import * as vscode from "vscode";

export function currentFile(uri = vscode.window.activeTextEditor?.document.uri): string {
  if (uri?.scheme !== "file") {
    throw new Error("open a file of a BMad project first.");
  }
  return uri.toString();
}

/** A file or folder that tells the server which project is meant. */
export async function currentPlace(): Promise<string> {
  const { activeTextEditor, visibleTextEditors } = vscode.window;
  const shown = [activeTextEditor, ...visibleTextEditors].map((editor) => editor?.document.uri);
  const file = shown.find((uri) => uri?.scheme === "file");
  const folders = vscode.workspace.workspaceFolders ?? [];
  if (file || folders.length < 2) {
    return currentFile(file ?? folders[0]?.uri);
  }
  return currentFile((await vscode.window.showWorkspaceFolderPick())?.uri);
}

/** Opens a file, at a line counted from 0. */
export async function openAt(uri: string, line = 0): Promise<void> {
  const selection = new vscode.Range(line, 0, line, 0);
  await vscode.window.showTextDocument(vscode.Uri.parse(uri), { selection });
}

/** The command of a row that leads to a place. */
export function opening(uri: string | null, line: number | null): vscode.Command | undefined {
  const selection = new vscode.Range(line ?? 0, 0, line ?? 0, 0);
  return uri
    ? { title: "Open", command: "vscode.open", arguments: [vscode.Uri.parse(uri), { selection }] }
    : undefined;
}
