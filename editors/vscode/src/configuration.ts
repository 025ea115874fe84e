import * as vscode from "vscode";
import { messageOf } from "./errors";
import type { Server } from "./server";

const SCHEME = "callsheet-merged";

/** A read-only view of a v6 configuration with its layers merged, which follows saved changes. */
export class MergedConfiguration implements vscode.TextDocumentContentProvider, vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<vscode.Uri>();
  readonly onDidChange = this.changed.event;
  private readonly subscriptions = vscode.Disposable.from(
    this.changed,
    vscode.workspace.registerTextDocumentContentProvider(SCHEME, this),
    vscode.workspace.onDidSaveTextDocument(() => {
      this.refresh();
    }),
  );

  constructor(private readonly server: Server) {}

  async show(uri: string, explain: boolean): Promise<void> {
    // Asked first so that a failure is a message, not a tab.
    await this.server.ask("callsheet.resolve", { uri, explain });
    const query = JSON.stringify({ uri, explain });
    const view = vscode.Uri.from({ scheme: SCHEME, path: "Merged configuration.json", query });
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
