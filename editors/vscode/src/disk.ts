import * as vscode from "vscode";

/** Lets a program finish writing, and the server hear of it. */
const SETTLING_MS = 300;

/** Calls `react` once after each burst of changes to the files that `glob` matches. */
export function afterDiskChanges(glob: string, react: () => unknown): vscode.Disposable {
  const watcher = vscode.workspace.createFileSystemWatcher(glob);
  let pending: NodeJS.Timeout | undefined;
  const postpone = () => {
    clearTimeout(pending);
    pending = setTimeout(react, SETTLING_MS);
  };
  // A folder that comes or goes is reported under its own name alone.
  const entries = vscode.workspace.createFileSystemWatcher("**/*", false, true);
  const events = [watcher.onDidChange, entries.onDidCreate, entries.onDidDelete];
  // An open file counts as its tab shows it, and a tab can follow the disk late.
  const tabs = vscode.workspace.onDidChangeTextDocument(({ document }) => {
    if (!document.isDirty && vscode.languages.match({ scheme: "file", pattern: glob }, document)) {
      postpone();
    }
  });
  return vscode.Disposable.from(
    watcher,
    entries,
    tabs,
    ...events.map((listen) => listen(postpone)),
    {
      dispose: () => {
        clearTimeout(pending);
      },
    },
  );
}
