import * as vscode from "vscode";

export interface Move {
  from: string;
  to: string;
}

/** Reopens each tab of a moved file at its new path, where saving it makes no second file. */
export async function followMoves(moves: Move[]): Promise<void> {
  const tabs = vscode.window.tabGroups.all.flatMap((group) => group.tabs);
  const stale = tabs.flatMap((tab) => {
    const to = tab.input instanceof vscode.TabInputText && destination(tab.input.uri, moves);
    const options = {
      viewColumn: tab.group.viewColumn,
      preview: tab.isPreview,
      preserveFocus: true,
      background: !tab.isActive,
    };
    return to ? [{ tab, to, options }] : [];
  });
  // All close first, since a file may take the old name of another.
  const closing = stale.map(({ tab }) => tab);
  await vscode.window.tabGroups.close(closing, true);
  for (const { to, options } of stale) {
    await vscode.commands.executeCommand("vscode.open", to, options);
  }
}

function destination({ scheme, path }: vscode.Uri, moves: Move[]): vscode.Uri | undefined {
  for (const move of scheme === "file" ? moves : []) {
    const [from, to] = [vscode.Uri.parse(move.from).path, vscode.Uri.parse(move.to)];
    if (path === from || path.startsWith(`${from}/`)) {
      return to.with({ path: to.path + path.slice(from.length) });
    }
  }
  return undefined;
}

/** Shows the new text of files that the user chose to overwrite. Undo brings unsaved text back. */
export async function reloadOverwritten(written: string[]): Promise<void> {
  const paths = new Set(written.map((uri) => vscode.Uri.parse(uri).fsPath));
  for (const document of vscode.workspace.textDocuments) {
    if (document.isDirty && paths.has(document.uri.fsPath)) {
      await vscode.window.showTextDocument(document);
      // The command acts on the active editor, which must not have become another.
      if (vscode.window.activeTextEditor?.document === document) {
        await vscode.commands.executeCommand("workbench.action.files.revert");
      }
    }
  }
}
