import * as vscode from "vscode";
import { afterDiskChanges } from "./disk";
import { messageOf } from "./errors";
import type { Server } from "./server";

const SCHEME = "callsheet-merged";

/** A read-only view of a v6 configuration with its layers merged, which follows the disk. */
export class MergedConfiguration implements vscode.TextDocumentContentProvider, vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<vscode.Uri>();
  readonly onDidChange = this.changed.event;
  private readonly subscriptions = vscode.Disposable.from(
    this.changed,
    vscode.workspace.registerTextDocumentContentProvider(SCHEME, this),
    afterDiskChanges("**/*.toml", () => {
      this.refresh();
    }),
    // An open file counts as its tab shows it, and a tab can follow the disk late.
    vscode.workspace.onDidChangeTextDocument(({ document }) => {
      if (document.uri.path.endsWith(".toml")) {
        this.refresh();
      }
    }),
  );

  constructor(private readonly server: Server) {}

  async show(uri: string, explain: boolean): Promise<void> {
    // Asked first so that a failure is a message, not a tab.
    const { skill } = await this.server.ask<{ skill: string | null }>("callsheet.resolve", {
      uri,
      named: true,
    });
    const path = `${skill ?? "config"} (${explain ? "layers" : "merged"}).json`;
    const query = JSON.stringify({ uri, explain });
    const view = vscode.Uri.from({ scheme: SCHEME, path, query });
    this.refresh();
    await vscode.window.showTextDocument(view, { viewColumn: vscode.ViewColumn.Beside });
  }

  provideTextDocumentContent(view: vscode.Uri): Promise<string> {
    return this.server
      .ask("callsheet.resolve", JSON.parse(view.query) as object)
      .catch((error: unknown) => ({ error: messageOf(error) }))
      .then((merged) => `${JSON.stringify(merged, null, 2)}\n`);
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  private refresh(): void {
    for (const { uri } of vscode.workspace.textDocuments) {
      if (uri.scheme === SCHEME) {
        this.changed.fire(uri);
      }
    }
  }
}
